#include "tests/indefinite/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The smallest scaled eigenvalue, zeros aside, of a matrix that counts as well-conditioned. */
static const double WELL_CONDITIONED = 1e-8;

/* Of the log determinant, beyond what the condition explains. */
static const double DETERMINANT_ERROR = 1e-6;

static const double RANGE_TOLERANCE = 1e-8;

__attribute__((format(printf, 3, 4))) static void report(const trial *t, const char *verdict,
                                                         const char *format, ...)
{
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    printf("%s seed %d: %s\n    %s\n", verdict, t->seed, cause, t->text);
}

#define AGREE(t, condition, ...)                                                                   \
    ((condition) || (t)->is_wrong ? (void)0                                                        \
                                  : ((t)->is_wrong = true, report(t, "WRONG", __VA_ARGS__)))

static bool is_well_conditioned(const trial *t)
{
    return t->truth.smallest >= WELL_CONDITIONED;
}

static bool must_be_refused(const trial *t)
{
    return t->options.method == COPPICE_METHOD_CHOLESKY && t->truth.negative > 0;
}

/* In a graph, Cholesky cannot go on to look for null pivots. */
static bool may_be_refused(const trial *t)
{
    return must_be_refused(t) ||
           (t->how.in_graph && t->how.factors_first && t->truth.positive < t->truth.n);
}

static bool succeeds(trial *t, const char *step, coppice_status status)
{
    if (status == COPPICE_OK) {
        AGREE(t, !must_be_refused(t), "%s by Cholesky succeeded", step);
        return true;
    }
    bool is_refusal = status == COPPICE_NOT_POSITIVE_DEFINITE;
    AGREE(t,
          is_refusal ? t->options.method == COPPICE_METHOD_CHOLESKY
                     : status == COPPICE_SINGULAR || status == COPPICE_NO_CONVERGENCE ||
                           status == COPPICE_NOT_FINITE || status == COPPICE_LIMIT_EXCEEDED,
          "%s gave %s: %s", step, coppice_status_name(status), coppice_last_message());
    if (!t->has_failed && !(is_refusal && may_be_refused(t))) {
        t->has_failed = true;
        if (is_well_conditioned(t) || test_run()->verbose) {
            report(t, "failed", "%s gave %s: %s", step, coppice_status_name(status),
                   coppice_last_message());
        }
    }
    return false;
}

/* In the range of A, to free(). A matrix that is surely regular also gets loads that ignore its
 * scales. The second column is zero. */
static double *draw_loads(trial *t, int sides)
{
    int n = t->a.rows;
    double *x = draw_values(&t->random, (size_t)n * sides);
    if (t->truth.zero + t->truth.unclear == 0 && draw_one_in(&t->random, 2)) {
        return x;
    }
    /* A part along the null space would add only rounding to b, and that is outside the range. */
    for (int side = 0; side < sides; side++) {
        remove_parts(n, x + (size_t)side * n, null_vectors(&t->truth, t->truth.right),
                     t->truth.zero);
    }
    for (int e = 0; e < n * sides; e++) {
        x[e] *= e / n == 1 ? 0 : t->truth.scales.columns[e % n];
    }
    double *b = product_of(&t->a, x, sides);
    free(x);
    return b;
}

/* Lengths in the unscaled system mean little if the scales are wild. */
static bool is_evenly_scaled(const trial *t)
{
    return t->decades < 1;
}

static void check_null_space(trial *t, int nullity)
{
    int n = t->a.rows;
    int columns = value_width(&t->a) * nullity;
    double *basis = job_allocate((size_t)n * columns, sizeof *basis);
    double *zeros = job_allocate((size_t)n * columns, sizeof *zeros);
    entry_list a = oriented(&t->a, t->how);
    scaling own =
        t->how.is_transposed ? (scaling){t->own_scales.columns, t->own_scales.rows} : t->own_scales;
    if (succeeds(t, "the null space", try_null_space(&t->system, nullity, basis))) {
        double bound = t->truth.unclear > 0 ? SURELY_NOT_ZERO : NULL_ERROR;
        double error = orthonormality_error(n, columns, basis);
        AGREE(t, error <= 1e-13, "N^T N - I is %.1e", error);
        error = backward_error_of(&a, zeros, basis, nullity);
        AGREE(t, error <= bound, "|A N| / |A| |N| is %.1e", error);
        error = scaled_backward_error(&a, own, zeros, basis, nullity);
        AGREE(t, error <= bound || (nullity > 1 && !is_evenly_scaled(t)),
              "|A N| / |A| |N| is %.1e after equilibration", error);
    }
    free_entries(&a);
    free(basis);
    free(zeros);
}

static void check_eigenvalue_signs(trial *t, coppice_inertia found)
{
    const spectrum *truth = &t->truth;
    int width = value_width(&t->a);
    int positive = width * (int)found.positive;
    int negative = width * (int)found.negative;
    int zero = width * (int)found.zero;
    bool signs_exist = positive <= truth->n && negative <= truth->n &&
                       (negative <= 0 || truth->values[negative - 1] < -SURELY_ZERO) &&
                       (positive <= 0 || truth->values[truth->n - positive] > SURELY_ZERO);
    AGREE(t,
          signs_exist && positive >= truth->positive && negative >= truth->negative &&
              positive + negative + zero == truth->n,
          "the inertia is %d %d %d", positive / width, negative / width, zero / width);
    int sign = zero > 0 ? 0 : found.negative % 2 == 0 ? 1 : -1;
    AGREE(t, found.determinant_sign == sign, "the determinant's sign is %d",
          found.determinant_sign);
}

static double determinant_bound(const trial *t)
{
    return DETERMINANT_ERROR + REFINED_ERROR * t->truth.log_determinant_error;
}

/* A matrix that passes for symmetric may have counts of signs. A tiny singular value has no sure
 * effect on the determinant's. */
static void check_rank_and_sign(trial *t, coppice_inertia found)
{
    const spectrum *truth = &t->truth;
    AGREE(t,
          info_of(&t->system).method != COPPICE_METHOD_LU ||
              (found.positive == -1 && found.negative == -1),
          "LU counts %d positive and %d negative eigenvalues", (int)found.positive,
          (int)found.negative);
    int zero = value_width(&t->a) * (int)found.zero;
    AGREE(t, zero >= truth->zero && zero <= truth->zero + truth->unclear,
          "there are %d null pivots", (int)found.zero);
    if (zero == 0 && truth->smallest > 1e-13) {
        bool is_conjugated = t->how.is_transposed && t->how.is_adjoint;
        double expected = (is_conjugated ? -1 : 1) * truth->determinant_argument;
        AGREE(t,
              angle_between(found.determinant_argument, expected) <= fmin(3, determinant_bound(t)),
              "the determinant's argument is %.15g, not %.15g", found.determinant_argument,
              remainder(expected, 2 * M_PI));
    }
}

/* The sign of an imaginary determinant is a matter of rounding. */
static void check_argument_against_sign(trial *t, coppice_inertia found)
{
    double argument = found.determinant_argument;
    bool is_real = t->a.kind == NOT_COMPLEX || found.positive >= 0;
    AGREE(t,
          found.zero > 0 ? found.determinant_sign == 0 && argument == 0
          : is_real      ? abs(found.determinant_sign) == 1 &&
                          argument == (found.determinant_sign < 0 ? M_PI : 0)
                    : argument > -M_PI && argument <= M_PI && abs(found.determinant_sign) == 1 &&
                          found.determinant_sign * cos(argument) > -1e-12,
          "the determinant's sign is %d, and its argument %.17g", found.determinant_sign, argument);
}

static void check_inertia(trial *t)
{
    const spectrum *truth = &t->truth;
    coppice_inertia found = {.size = sizeof found};
    if (!succeeds(t, "the inertia", coppice_solver_get_inertia(t->system.cholesky, &found))) {
        return;
    }
    if (t->a.symmetric) {
        check_eigenvalue_signs(t, found);
    } else {
        check_rank_and_sign(t, found);
    }
    check_argument_against_sign(t, found);
    int zero = (int)found.zero;
    double expected = zero > 0 ? -INFINITY : truth->log_determinant;
    AGREE(t,
          found.log_determinant == expected ||
              (zero == 0 && fabs(found.log_determinant - expected) <= determinant_bound(t)),
          "the log determinant is %.15g, not %.15g", found.log_determinant, expected);
    if (zero > 0 && !t->is_wrong) {
        check_null_space(t, zero);
    }
}

/* The rounding of b gathers in the rows of the null pivots, unless the library removes it along a
 * basis. It keeps one of at most 32 vectors, and none for a first factorisation in a graph. */
static double backward_bound(const trial *t)
{
    int nullity = (t->truth.zero + t->truth.unclear) / value_width(&t->a);
    if (nullity == 0 || t->options.projects) {
        return REFINED_ERROR;
    }
    return t->how.in_graph && t->how.factors_first ? 1e-12 : nullity > 32 ? 1e-13 : REFINED_ERROR;
}

/* What that backward error allows, in the 2-norm. */
static double forward_bound(const trial *t)
{
    return 4 * sqrt(t->a.rows) * backward_bound(t) / t->truth.smallest;
}

static void check_shortest(trial *t, const double *b, const double *x)
{
    int n = t->a.rows;
    double *expected = least_squares_solution(&t->truth, b);
    double size = sqrt(dot(n, expected, expected));
    for (int i = 0; i < n; i++) {
        expected[i] -= x[i];
    }
    double distance = sqrt(dot(n, expected, expected));
    /* The null vectors are only as exact as the condition allows, and b has a part along them. */
    double of_rows = 0;
    double of_columns = 0;
    for (int i = 0; i < n; i++) {
        of_rows = fmax(of_rows, t->truth.scales.rows[i]);
        of_columns = fmax(of_columns, t->truth.scales.columns[i]);
    }
    double inverse_norm = of_rows * of_columns / t->truth.smallest;
    AGREE(t, distance <= forward_bound(t) * (size + inverse_norm * sqrt(dot(n, b, b))),
          "x is %.1e from the shortest least-squares solution, whose length is %.1e", distance,
          size);
    free(expected);
}

static void check_solution(trial *t, const double *b, const double *x)
{
    int n = t->a.rows;
    bool is_projected = t->options.projects && t->truth.zero + t->truth.unclear > 0;
    if (is_projected && t->truth.unclear > 0) {
        return; /* the range is a matter of opinion */
    }
    double error = backward_error_of(&t->a, b, x, t->how.sides);
    AGREE(t, error <= backward_bound(t), "the backward error is %.1e", error);
    if (is_projected && !is_evenly_scaled(t)) {
        return;
    }
    error = scaled_backward_error(&t->a, t->own_scales, b, x, t->how.sides);
    AGREE(t, error <= backward_bound(t), "the backward error is %.1e after equilibration", error);
    /* Which of many solutions comes depends on the scaling, and A does not tell the drawn one. */
    if (t->truth.zero + t->truth.unclear > 0 && !is_evenly_scaled(t)) {
        return;
    }
    error = scaled_backward_error(&t->a, t->truth.scales, b, x, t->how.sides);
    AGREE(t, error <= backward_bound(t), "the backward error is %.1e in the drawn scales", error);
    for (int side = 0; side < t->how.sides && t->truth.unclear == 0; side += 1 + side) {
        size_t first = (size_t)side * n;
        error = forward_error(&t->truth, b + first, x + first);
        AGREE(t, error <= forward_bound(t), "the forward error of column %d is %.1e", side, error);
        if (is_projected) {
            check_shortest(t, b + first, x + first);
        }
    }
}

/* Whether b is within the tolerance of the range depends on the scaling. */
static bool is_missed_in_both_scalings(const trial *t, const double *b, const double *x)
{
    double *product = product_of(&t->a, x, 1);
    double missed = 0;
    double size = 0;
    for (int i = 0; i < t->a.rows; i++) {
        missed = fmax(missed, fabs(b[i] - product[i]) * t->own_scales.rows[i]);
        size = fmax(size, fabs(b[i]) * t->own_scales.rows[i]);
    }
    free(product);
    return is_evenly_scaled(t) || missed > 100 * RANGE_TOLERANCE * size;
}

/* The last column gets a part along a null vector of A^T. */
static void check_load_outside_range(trial *t, double *b, double *x)
{
    int n = t->a.rows;
    size_t last = (size_t)(t->how.sides - 1) * n;
    const double *chosen =
        null_vectors(&t->truth, t->truth.left) + (size_t)n * draw_below(&t->random, t->truth.zero);
    for (int i = 0; i < n; i++) {
        b[last + i] += chosen[i] / t->truth.scales.rows[i];
    }
    coppice_status status = try_solve(&t->system, t->how, b, x);
    if (t->options.projects) {
        if (succeeds(t, "the projected solve", status) && is_evenly_scaled(t)) {
            check_shortest(t, b + last, x + last);
        }
    } else if (status != COPPICE_SINGULAR && succeeds(t, "a solve outside the range", status)) {
        AGREE(t, !is_missed_in_both_scalings(t, b + last, x + last),
              "b is outside the range, yet it solved");
    }
}

/* Kuhn's search. `row_of` holds rows from 1, and `seen` is for the columns. */
static bool finds_column(const entry_list *a, int row, int *row_of, bool *seen)
{
    for (int takes_over = 0; takes_over < 2; takes_over++) {
        for (const entry *e = a->entries; e < a->entries + a->count; e++) {
            if (e->row == row && !seen[e->column] && (takes_over || row_of[e->column] == 0)) {
                seen[e->column] = true;
                if (!takes_over || finds_column(a, row_of[e->column] - 1, row_of, seen)) {
                    row_of[e->column] = row + 1;
                    return true;
                }
            }
        }
    }
    return false;
}

static bool is_structurally_singular(const trial *t)
{
    int *row_of = job_allocate(t->a.rows, sizeof *row_of);
    bool is_singular = false;
    for (int row = 0; row < t->a.rows && !is_singular && t->truth.zero > 0; row++) {
        bool *seen = job_allocate(t->a.rows, sizeof *seen);
        is_singular = !finds_column(&t->a, row, row_of, seen);
        free(seen);
    }
    free(row_of);
    return is_singular;
}

/* Returns whether there is a solver. */
static bool analyse(trial *t)
{
    entry_list a = oriented(&t->a, t->how);
    entry_list seen = copy_entries(&a);
    dice random = {(uint64_t)t->seed};
    for (int k = 0; k < seen.count && sees_other_values(t); k++) {
        seen.entries[k].value *= pow(10, draw_between(&random, -3, 3));
    }
    coppice_context *context = shared_context();
    t->system = (factored){context, t->style, create_matrix(context, &seen, &t->style), NULL};
    coppice_status status =
        coppice_solver_analyse(t->system.matrix, &t->options, &t->system.cholesky);
    if (a.symmetric || t->options.method == COPPICE_METHOD_LDLT) {
        EXPECT_OK(status);
    } else if (is_structurally_singular(t)) {
        AGREE(t,
              status == COPPICE_SINGULAR ||
                  (status == COPPICE_OK && info_of(&t->system).method != COPPICE_METHOD_LU),
              "the analysis of a singular pattern gave %s", coppice_status_name(status));
    } else {
        succeeds(t, "the analysis", status);
    }
    if (sees_other_values(t)) {
        EXPECT_OK(replace_values(t->system.matrix, &a, &t->style));
    }
    free_entries(&seen);
    free_entries(&a);
    return status == COPPICE_OK;
}

static void check_trial(trial *t)
{
    if (!t->how.factors_first) {
        coppice_status status = coppice_solver_factor(t->system.cholesky, t->system.matrix);
        if (!succeeds(t, "the factorisation", status)) {
            return;
        }
    }
    if (t->asks_inertia_first) {
        check_inertia(t);
    }
    double *b = draw_loads(t, t->how.sides);
    double *x = job_allocate((size_t)t->a.rows * t->how.sides, sizeof *x);
    if (!t->has_failed && succeeds(t, "the solve", try_solve(&t->system, t->how, b, x))) {
        check_solution(t, b, x);
        t->how.factors_first = false;
        if (!t->asks_inertia_first) {
            check_inertia(t);
        }
        if (!t->has_failed && t->truth.zero > 0 && t->truth.unclear == 0) {
            check_load_outside_range(t, b, x);
        }
    }
    free(b);
    free(x);
}

void run_trials(void (*draw)(trial *t))
{
    int wrong = 0;
    int failed = 0;
    int well_conditioned = 0;
    for (int number = 0; number < test_run()->draws; number++) {
        int seed = test_run()->first_seed + number;
        trial t = {seed, .random = {~(uint64_t)seed}, .options = {.size = sizeof t.options}};
        draw(&t);
        describe_trial(&t);
        if (analyse(&t)) {
            check_trial(&t);
        }
        wrong += t.is_wrong;
        well_conditioned += is_well_conditioned(&t);
        failed += is_well_conditioned(&t) && t.has_failed;
        free_factored(&t.system);
        free_spectrum(&t.truth);
        free_entries(&t.a);
        free_scaling(&t.own_scales);
        free(t.given);
    }
    describe_case("%d draws from seed %d", test_run()->draws, test_run()->first_seed);
    printf("%d of %d draws were wrong; %d of the %d well-conditioned ones failed\n", wrong,
           test_run()->draws, failed, well_conditioned);
    EXPECT(wrong == 0, "%d draws gave a wrong answer", wrong);
    /* A small sample may exceed the rate by chance, within three standard deviations. */
    double allowed = well_conditioned / 100.0;
    allowed += test_run()->draws < 5000 ? 2 + 3 * sqrt(allowed) : 0;
    EXPECT(failed < allowed, "1%% or more of the draws failed");
}
