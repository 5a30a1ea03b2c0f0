/* Drawn matrices and options against dense LAPACK. A call may fail, but not give a wrong answer.
 * Every draw that differs is listed. `--seed S --draws 1 --verbose` repeats one, and prints its
 * matrix as a Matrix Market file. */
#include "tests/indefinite/families.h"
#include "tests/indefinite/groups.h"
#include "tests/indefinite/solved.h"
#include "tests/indefinite/spectrum.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The smallest scaled eigenvalue, zeros aside, of a matrix that counts as well-conditioned. */
static const double WELL_CONDITIONED = 1e-8;

/* Of the log determinant, beyond what the condition explains. */
static const double DETERMINANT_ERROR = 1e-6;

static const double RANGE_TOLERANCE = 1e-8;

typedef struct trial {
    int seed;
    dice random;
    family kind;
    double decades; /* of the scales, either way */
    entry_list a;
    spectrum truth;
    double *own_scales; /* found from A alone, while the truth knows the drawn ones */
    input_style style;
    coppice_solver_options options;
    int *given;
    solve_request how;
    bool asks_inertia_first;
    factored system;

    char text[400];
    bool has_failed; /* with a status, where an answer exists */
    bool is_wrong;
} trial;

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

/* The draw */

static int draw_order(dice *random)
{
    int choice = draw_below(random, 100);
    return choice < 20   ? 1 + draw_below(random, 8)
           : choice < 65 ? 9 + draw_below(random, 24)
           : choice < 92 ? 33 + draw_below(random, 64)
                         : 97 + draw_below(random, 204);
}

static void draw_matrix(trial *t)
{
    static const double decades[] = {0, 0, 0.3, 3, 12, 12};
    int n = draw_order(&t->random);
    t->kind = (family)(t->seed % FAMILIES);
    t->a = draw_member(&t->random, t->kind, n);
    t->decades = decades[draw_below(&t->random, COUNT_OF(decades))];
    double *scales = draw_scales(&t->random, n, t->decades);
    scale_rows_and_columns(&t->a, scales);
    for (int i = 0; i < n; i++) {
        scales[i] = 1 / scales[i];
    }
    t->truth = spectrum_of(&t->a, scales);
    t->own_scales = equilibrating_scales(&t->a);
    free(scales);
}

static void draw_options(trial *t)
{
    static const int side_counts[] = {1, 1, 1, 1, 1, 2, 3, 9, 17, 40};
    dice *random = &t->random;
    int n = t->a.rows;
    coppice_solver_options *options = &t->options;
    t->style = draw_style(random);
    options->size = sizeof *options;
    options->method = draw_one_in(random, 2) ? COPPICE_METHOD_AUTO : COPPICE_METHOD_LDLT;
    if (draw_one_in(random, t->truth.negative > 0 ? 25 : 3)) {
        options->method = COPPICE_METHOD_CHOLESKY;
    }
    options->ordering = (coppice_ordering)draw_below(random, COPPICE_ORDERING_DISSECTION + 1);
    t->given = draw_permutation(random, n);
    for (int k = 0; k < n; k++) {
        t->given[k] += t->style.index_base;
    }
    options->permutation = options->ordering == COPPICE_ORDERING_GIVEN ? t->given : NULL;
    /* At most five tiles a side, or the tasks would take most of the time. */
    if (draw_one_in(random, 3)) {
        options->tile_size = 8 + n / 5 + draw_below(random, n / 2);
        options->subtree_bytes = (int64_t)(1024 + n * n / 4) << draw_below(random, 4);
    }
    options->is_quasi_definite = draw_one_in(random, t->kind == QUASI_DEFINITE ? 2 : 40);
    options->projects = draw_one_in(random, 5);
    t->how.sides = side_counts[draw_below(random, COUNT_OF(side_counts))];
    t->how.in_place = draw_one_in(random, 3);
    t->how.in_graph = draw_one_in(random, 5);
    t->how.factors_first = draw_one_in(random, 2);
    t->asks_inertia_first = !t->how.factors_first && draw_one_in(random, 2);
}

/* The analysis does. */
static bool sees_other_values(const trial *t)
{
    return t->seed % 7 == 0;
}

static void describe(trial *t)
{
    const coppice_solver_options *options = &t->options;
    snprintf(t->text, sizeof t->text,
             "%s, n %d, scales 1e+-%g, inertia %d %d %d with %d unclear, smallest %.0e; method %d, "
             "ordering %d, tile_size %d, subtree_bytes %lld%s%s; %d sides%s%s%s%s",
             family_name(t->kind), t->a.rows, t->decades, t->truth.positive, t->truth.negative,
             t->truth.zero, t->truth.unclear, t->truth.smallest, options->method, options->ordering,
             options->tile_size, (long long)options->subtree_bytes,
             options->is_quasi_definite ? ", is_quasi_definite" : "",
             options->projects ? ", projects" : "", t->how.sides,
             t->how.in_place ? " in place" : "",
             !t->how.in_graph       ? ""
             : t->how.factors_first ? ", factor and solve in a graph"
                                    : ", solve in a graph",
             t->asks_inertia_first ? ", inertia first" : "",
             sees_other_values(t) ? ", analysed with other values" : "");
    describe_case("seed %d: %s; %s", t->seed, t->text, style_text(&t->style));
    if (test_run()->verbose && test_run()->draws == 1) {
        printf("%%%%MatrixMarket matrix coordinate real symmetric\n%d %d %d\n", t->a.rows,
               t->a.rows, t->a.count);
        for (const entry *e = t->a.entries; e < t->a.entries + t->a.count; e++) {
            printf("%d %d %.17g\n", e->row + 1, e->column + 1, e->value);
        }
    }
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
        remove_parts(n, x + (size_t)side * n, null_vector_of(&t->truth, 0), t->truth.zero);
    }
    for (int e = 0; e < n * sides; e++) {
        x[e] *= e / n == 1 ? 0 : t->truth.scales[e % n];
    }
    double *b = product_of(&t->a, x, sides);
    free(x);
    return b;
}

/* The checks */

/* Lengths in the unscaled system mean little if the scales are wild. */
static bool is_evenly_scaled(const trial *t)
{
    return t->decades < 1;
}

static void check_null_space(trial *t, int nullity)
{
    int n = t->a.rows;
    double *basis = job_allocate((size_t)n * nullity, sizeof *basis);
    double *zeros = job_allocate((size_t)n * nullity, sizeof *zeros);
    if (succeeds(t, "the null space", try_null_space(&t->system, nullity, basis))) {
        double bound = t->truth.unclear > 0 ? SURELY_NOT_ZERO : NULL_ERROR;
        double error = orthonormality_error(n, nullity, basis);
        AGREE(t, error <= 1e-13, "N^T N - I is %.1e", error);
        error = backward_error_of(&t->a, zeros, basis, nullity);
        AGREE(t, error <= bound, "|A N| / |A| |N| is %.1e", error);
        error = scaled_backward_error(&t->a, t->own_scales, zeros, basis, nullity);
        AGREE(t, error <= bound || (nullity > 1 && !is_evenly_scaled(t)),
              "|A N| / |A| |N| is %.1e after equilibration", error);
    }
    free(basis);
    free(zeros);
}

static void check_inertia(trial *t)
{
    const spectrum *truth = &t->truth;
    coppice_inertia found = {.size = sizeof found};
    if (!succeeds(t, "the inertia", coppice_solver_get_inertia(t->system.cholesky, &found))) {
        return;
    }
    int positive = (int)found.positive;
    int negative = (int)found.negative;
    int zero = (int)found.zero;
    bool signs_exist = positive <= truth->n && negative <= truth->n &&
                       (negative <= 0 || truth->values[negative - 1] < -SURELY_ZERO) &&
                       (positive <= 0 || truth->values[truth->n - positive] > SURELY_ZERO);
    AGREE(t,
          signs_exist && positive >= truth->positive && negative >= truth->negative &&
              positive + negative + zero == truth->n,
          "the inertia is %d %d %d", positive, negative, zero);
    int sign = zero > 0 ? 0 : negative % 2 == 0 ? 1 : -1;
    AGREE(t, found.determinant_sign == sign, "the determinant's sign is %d",
          found.determinant_sign);
    double expected = zero > 0 ? -INFINITY : truth->log_determinant;
    AGREE(t,
          found.log_determinant == expected ||
              (zero == 0 && fabs(found.log_determinant - expected) <=
                                DETERMINANT_ERROR + REFINED_ERROR * truth->log_determinant_error),
          "the log determinant is %.15g, not %.15g", found.log_determinant, expected);
    if (zero > 0 && !t->is_wrong) {
        check_null_space(t, zero);
    }
}

/* The rounding of b gathers in the rows of the null pivots, unless the library removes it along a
 * basis. It keeps one of at most 32 vectors, and none for a first factorisation in a graph. */
static double backward_bound(const trial *t)
{
    int nullity = t->truth.zero + t->truth.unclear;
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
    double largest_scale = 0;
    for (int i = 0; i < n; i++) {
        largest_scale = fmax(largest_scale, t->truth.scales[i]);
    }
    double inverse_norm = largest_scale * largest_scale / t->truth.smallest;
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
        missed = fmax(missed, fabs(b[i] - product[i]) * t->own_scales[i]);
        size = fmax(size, fabs(b[i]) * t->own_scales[i]);
    }
    free(product);
    return is_evenly_scaled(t) || missed > 100 * RANGE_TOLERANCE * size;
}

/* The last column gets a part along a null vector. */
static void check_load_outside_range(trial *t, double *b, double *x)
{
    int n = t->a.rows;
    size_t last = (size_t)(t->how.sides - 1) * n;
    const double *chosen = null_vector_of(&t->truth, draw_below(&t->random, t->truth.zero));
    for (int i = 0; i < n; i++) {
        b[last + i] += chosen[i] / t->truth.scales[i];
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

static void analyse(trial *t)
{
    entry_list seen = copy_entries(&t->a);
    dice random = {(uint64_t)t->seed};
    for (int k = 0; k < seen.count && sees_other_values(t); k++) {
        seen.entries[k].value *= pow(10, draw_between(&random, -3, 3));
    }
    t->system = solver_in(shared_context(), &seen, &t->style, &t->options);
    if (sees_other_values(t)) {
        EXPECT_OK(replace_values(t->system.matrix, &t->a, &t->style));
    }
    free_entries(&seen);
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

static void drawn_matrices(void **state)
{
    (void)state;
    int wrong = 0;
    int failed = 0;
    int well_conditioned = 0;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        int seed = test_run()->first_seed + draw;
        trial t = {seed, .random = {~(uint64_t)seed}};
        draw_matrix(&t);
        draw_options(&t);
        describe(&t);
        analyse(&t);
        check_trial(&t);
        wrong += t.is_wrong;
        well_conditioned += is_well_conditioned(&t);
        failed += is_well_conditioned(&t) && t.has_failed;
        free_factored(&t.system);
        free_spectrum(&t.truth);
        free_entries(&t.a);
        free(t.own_scales);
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

static const struct CMUnitTest tests[] = {cmocka_unit_test(drawn_matrices)};

const test_group random_group = {"random", tests, COUNT_OF(tests), NULL};
