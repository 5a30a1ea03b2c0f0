/* Conjugate gradients: when to stop, and what to report. */
#include "algorithms/cg/scaling.h"

#include "algorithms/direct/solver.h"
#include "algorithms/indefinite/perturbation.h"
#include "algorithms/matrix/residual.h"
#include "codelets/verdict/verdict.h"
#include "runtime/call.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <coppice/cg.h>

static const double DEFAULT_TOLERANCE = 1e-10;

/* Of a row of A x, relative to its diagonal term. */
static const double ROUNDING = 8 * DBL_EPSILON;

/* Steps between two looks from the host. Those after convergence are wasted, so a costly
 * preconditioner gets fewer. */
enum { JACOBI_BATCH = 32, FACTOR_BATCH = 4 };

/* Runs of steps that gain nothing. Near the limit that rounding sets, each is a new chance. */
enum { MOST_STALLS = 4 };

typedef struct progress {
    double tolerance;
    cg_sums right_side;
    int64_t steps;
    double residual;        /* |b - Ax| / |b| */
    double scaled_residual; /* the same, with each row divided by its diagonal entry */
    double imbalance;       /* the worst row's residual over the load; 0 until the others pass */
    double backward_error;
    bool is_at_rounding; /* the scaled residual can fall no further */
    bool is_indefinite;
} progress;

static double relative_norm(double squares, double whole)
{
    return squares == 0 ? 0 : sqrt(squares / whole);
}

/* The plain residual alone is blind to all other rows once a few are huge, as with penalties. */
static double worse_residual(const progress *at)
{
    return larger_magnitude(at->residual, at->scaled_residual);
}

/* Each test's figure over what it allows. The last is loose, since it need only find a residual
 * that both the others miss: that of a huge tie, which D hides, beside penalties, which hide the
 * rest.
 */
static double shortfall(const progress *at)
{
    double residual = at->is_at_rounding ? at->residual : worse_residual(at);
    return larger_magnitude(residual / at->tolerance, at->imbalance / sqrt(at->tolerance));
}

static solution_sizes measure(cg_iteration *cg, slab x, slab residual)
{
    solution_sizes sizes;
    solved_system system = {cg->a->values, cg->b, x, residual, .components = ONE_COMPONENT};
    submit_residual(&system);
    measure_solution(&system, NULL, cg->norms, &sizes);
    return sizes;
}

/* The load that a penalty puts on the other rows is the residual of D^-1 b. */
static double find_imbalance(cg_iteration *cg, const solution_sizes *sizes, double tolerance)
{
    double worst = sizes->of[IMBALANCE];
    if (worst <= sqrt(tolerance) * sizes->of[LOAD]) {
        return 0;
    }
    submit_diagonal_product(cg, -1, cg->b, cg->z);
    double load = measure(cg, cg->z, cg->q).of[IMBALANCE];
    return load > 0 ? worst / load : 0;
}

/* The recurrence drifts from the true residual, so each run of steps starts from that. */
static coppice_status restart(cg_iteration *cg, progress *at)
{
    solution_sizes sizes = measure(cg, cg->x, cg->r);
    TRY(explain_verdict(NULL, !isfinite(sizes.of[LARGEST_B])   ? B_IS_NOT_FINITE
                              : !isfinite(sizes.of[LARGEST_X]) ? X_OVERFLOWS
                                                               : X_IS_SOUND));
    at->backward_error = backward_error_from(&sizes);
    /* Unknowns in unlike units can look grown too, but they lose no load that matters. */
    bool is_adrift =
        has_grown(&sizes) && sizes.of[LOST_LOAD] > sqrt(at->tolerance) * sizes.of[LOAD];
    at->is_at_rounding = scaled_error_from(&sizes) <= 8 * ROUNDING && !is_adrift;
    submit_start(cg);
    cg_sums state = read_state(cg);
    at->residual = relative_norm(state.squares, at->right_side.squares);
    at->scaled_residual = relative_norm(state.scaled_squares, at->right_side.scaled_squares);
    at->is_indefinite = at->is_indefinite || state.faults > 0;
    at->imbalance = 0;
    if (shortfall(at) <= 1) {
        at->imbalance = find_imbalance(cg, &sizes, at->tolerance);
    }
    return settle(cg->home.context);
}

/* A guess may be so far off that it is out of range, or would leave no digit to the solution. */
static coppice_status start(cg_iteration *cg, bool has_guess, progress *at)
{
    if (has_guess && at->right_side.squares > 0 && isfinite(dot_product(cg, cg->x, cg->b))) {
        TRY(restart(cg, at));
        if (worse_residual(at) < 1 / DBL_EPSILON) {
            return COPPICE_OK;
        }
    }
    submit_slab_fill(cg->home.context, cg->x, 0);
    return restart(cg, at);
}

static coppice_status take_steps(cg_iteration *cg, int64_t limit, progress *at)
{
    /* Fewer steps than were submitted mean that the run has stopped, or that tasks were skipped. */
    cg_sums state = {0};
    int64_t submitted = 0;
    do {
        int64_t count =
            smaller(cg->preconditioner != NULL ? FACTOR_BATCH : JACOBI_BATCH, limit - submitted);
        for (int64_t s = 0; s < count; s++, submitted++) {
            submit_step(cg);
        }
        state = read_state(cg);
    } while (cg_goes_on(&cg->goal, &state) && submitted < limit &&
             state.steps == (double)submitted);
    TRY(settle(cg->home.context));
    at->steps += (int64_t)state.steps;
    at->is_indefinite = state.faults > 0;
    return COPPICE_OK;
}

static void aim_at(cg_iteration *cg, const progress *at, double tolerance)
{
    cg->goal.squares = tolerance * tolerance * at->right_side.squares;
    cg->goal.scaled_squares = tolerance * tolerance * at->right_side.scaled_squares;
}

/* A run after the first aims lower, which leaves room for the rounding that the first has met. */
static coppice_status iterate(cg_iteration *cg, const coppice_cg_options *options, progress *at)
{
    double aim = at->tolerance;
    aim_at(cg, at, aim);
    TRY(start(cg, options->x_is_guess, at));
    double best = INFINITY;
    for (int stalls = 0; stalls < MOST_STALLS && !at->is_indefinite && shortfall(at) > 1 &&
                         at->steps < options->max_iterations;) {
        TRY(take_steps(cg, options->max_iterations - at->steps, at));
        TRY(restart(cg, at));
        /* Negated, so that NaN counts as a stall. */
        stalls += !(shortfall(at) < best / 2);
        best = fmin(best, shortfall(at));
        aim = at->imbalance > 0 ? fmin(aim, worse_residual(at)) / (4 * shortfall(at))
                                : fmin(aim, at->tolerance / 4);
        aim_at(cg, at, aim);
    }
    return COPPICE_OK;
}

/* Whether x has grown along a direction in which A is zero but for rounding. Its residual is then
 * noise, and can be small by chance. */
static bool is_null_vector(cg_iteration *cg, const progress *at)
{
    submit_diagonal_product(cg, 1, cg->x, cg->p);
    cg_sums terms = sums_of(cg, cg->p);
    if (terms.faults > 0 || !isfinite(terms.product) ||
        ROUNDING * relative_norm(terms.squares, at->right_side.squares) <= at->tolerance) {
        return false;
    }
    /* x^T A x without a product, as r is b - A x. */
    double energy = dot_product(cg, cg->x, cg->b) - dot_product(cg, cg->x, cg->r);
    return fabs(energy) < ROUNDING * terms.product;
}

static coppice_status judge(cg_iteration *cg, const coppice_cg_options *options, const progress *at)
{
    if (is_null_vector(cg, at)) {
        return FAIL(
            COPPICE_SINGULAR,
            "the matrix is singular: in %lld iterations of conjugate gradients, the solution "
            "grew in a direction that nothing resists. Is a boundary condition missing?",
            (long long)at->steps);
    }
    if (at->is_indefinite) {
        return FAIL(COPPICE_NOT_POSITIVE_DEFINITE,
                    "the matrix is not positive definite: conjugate gradients stopped after %lld "
                    "iterations, at a relative residual of %.2g",
                    (long long)at->steps, at->residual);
    }
    if (at->imbalance > sqrt(at->tolerance)) {
        return FAIL(COPPICE_NO_CONVERGENCE,
                    "conjugate gradients did not converge: after %lld iterations a row is out of "
                    "balance by %.2g of the load",
                    (long long)at->steps, at->imbalance);
    }
    if (!(shortfall(at) <= 1)) {
        bool is_scaled = at->residual <= options->tolerance;
        return FAIL(COPPICE_NO_CONVERGENCE,
                    "conjugate gradients did not converge: after %lld iterations the %s "
                    "residual is %.2g, above %.2g%s",
                    (long long)at->steps, is_scaled ? "row-scaled" : "relative",
                    is_scaled ? at->scaled_residual : at->residual, options->tolerance,
                    at->steps < options->max_iterations ? ", and rounding keeps it from falling"
                                                        : "");
    }
    return COPPICE_OK;
}

/* The tolerance must hold for what is left of x in the caller's scale. */
static coppice_status confirm_unscaled(cg_iteration *cg, int exponent, progress *at)
{
    submit_shift(cg, cg->x, -exponent);
    submit_shift(cg, cg->x, exponent);
    TRY(restart(cg, at));
    return shortfall(at) <= 1 ? COPPICE_OK
                              : FAIL(COPPICE_NOT_FINITE,
                                     "the solution is too small: it underflows double precision");
}

static coppice_status solve_column(cg_iteration *cg, const coppice_cg_options *options,
                                   coppice_cg_result *result)
{
    int exponent = choose_scales(cg);
    submit_shift(cg, cg->b, exponent);
    submit_shift(cg, cg->x, exponent);
    progress at = {options->tolerance, .right_side = sums_of(cg, cg->b)};
    coppice_status status = iterate(cg, options, &at);
    status = status == COPPICE_OK ? judge(cg, options, &at) : status;
    if (status == COPPICE_OK && exponent != 0) {
        status = confirm_unscaled(cg, exponent, &at);
    }
    submit_shift(cg, cg->x, -exponent);
    result->iterations = larger(result->iterations, at.steps);
    result->residual = larger_magnitude(result->residual, at.residual);
    result->backward_error = larger_magnitude(result->backward_error, at.backward_error);
    return status;
}

/* Between one column of a vector and a column of the iteration's own. */
static void submit_column_copy(const coppice_vector *vector, int64_t column, slab own,
                               bool into_own)
{
    slab columns = slab_of(vector, (int)(column / vector->slab_width));
    for (int p = 0; p < own.parts->count; p++) {
        int32_t rows = part_size(own.parts, p);
        /* The block as one long column, in which the wanted one is a run of rows. */
        array whole = {columns.blocks[p], rows * columns.columns, 1};
        row_list place = {.offset = (int32_t)(column - columns.first_column) * rows};
        gather_link in = {whole.data, whole.rows, rows, .from = place};
        gather_link out = {own.blocks[p], rows, rows, .to = place};
        if (own.blocks[p] != NULL) {
            submit_gather(vector->home.context, into_own ? part_of_slab(own, p) : whole,
                          into_own ? GATHER_REPLACE : GATHER_OVERWRITE, NULL, into_own ? &in : &out,
                          1, (coppice_order){0});
        }
    }
}

static coppice_status check_arguments(const coppice_matrix *a, const coppice_vector *b,
                                      const coppice_vector *x,
                                      const coppice_cholesky *preconditioner)
{
    TRY(require_square(a));
    TRY(require_values(a));
    TRY(check_vector(b, "the right-hand side", a->home.context, a->shape.rows,
                     coppice_vector_columns(b)));
    TRY(check_vector(x, "the solution", a->home.context, a->shape.rows, coppice_vector_columns(b)));
    if (preconditioner != NULL && (preconditioner->factors.home.context != a->home.context ||
                                   preconditioner->plan->n != a->shape.rows)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the preconditioner has another order or context than the matrix");
    }
    if (preconditioner != NULL && preconditioner->factors.has_summary &&
        negative_eigenvalues(&preconditioner->factors) > 0) {
        return FAIL(COPPICE_NOT_POSITIVE_DEFINITE, "the preconditioner has a negative eigenvalue");
    }
    return preconditioner != NULL ? require_factor(&preconditioner->factors) : COPPICE_OK;
}

static coppice_status read_options(const coppice_matrix *a, const coppice_cg_options *given,
                                   coppice_cg_options *options)
{
    TRY(agree(a->home.context, read_sized(options, sizeof *options, given, "coppice_cg_options")));
    /* Rank 0's options hold, but each rank needs its own address of the preconditioner. */
    coppice_cholesky *own = options->preconditioner;
    broadcast(a->home.context, 0, options, sizeof *options);
    bool agrees = (own == NULL) == (options->preconditioner == NULL);
    options->preconditioner = own;
    if (!agrees || !(options->tolerance >= 0) || options->max_iterations < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, agrees ? "the tolerance or max_iterations is negative"
                                                     : "only some ranks gave a preconditioner");
    }
    options->tolerance = options->tolerance > 0 ? options->tolerance : DEFAULT_TOLERANCE;
    options->max_iterations =
        options->max_iterations > 0 ? options->max_iterations : larger(10 * a->shape.rows, 100);
    return COPPICE_OK;
}

static coppice_status prepare(cg_iteration *cg)
{
    coppice_context *context = cg->home.context;
    TRY(require_memory(context, "conjugate gradients", (double)array_bytes(cg->a->local_rows, 8)));
    TRY(agree(context, describe_iteration(cg)));
    TRY(submit_inspection(cg->a));
    TRY(cg->preconditioner != NULL ? prepare_inverse(cg->preconditioner, 1) : COPPICE_OK);
    submit_clearing(cg);
    return settle(context);
}

static coppice_status solve(cg_iteration *cg, const coppice_vector *b, const coppice_vector *x,
                            const coppice_cg_options *given, coppice_cg_result *result)
{
    coppice_context *context = cg->home.context;
    coppice_cg_options options;
    TRY(agree(context, read_options(cg->a, given, &options)));
    TRY(agree(context, check_arguments(cg->a, b, x, options.preconditioner)));
    if (cg->a->shape.rows == 0) {
        return COPPICE_OK;
    }
    cg->preconditioner = options.preconditioner != NULL ? &options.preconditioner->factors : NULL;
    TRY(prepare(cg));
    for (int64_t column = 0; column < b->columns; column++) {
        submit_column_copy(b, column, cg->b, true);
        if (options.x_is_guess) {
            submit_column_copy(x, column, cg->x, true);
        } else {
            submit_slab_fill(context, cg->x, 0);
        }
        /* x gets the last iterate even if that has failed. */
        coppice_status status = solve_column(cg, &options, result);
        submit_column_copy(x, column, cg->x, false);
        TRY(status);
    }
    return COPPICE_OK;
}

coppice_status coppice_cg(coppice_matrix *a, coppice_vector *b, coppice_vector *x,
                          const coppice_cg_options *options, coppice_cg_result *result)
{
    if (a == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL");
    }
    coppice_context *context = a->home.context;
    coppice_cg_result reached = {0};
    TRY(agree(context, result != NULL
                           ? write_sized(result, &reached, sizeof reached, "coppice_cg_result")
                           : COPPICE_OK));
    cg_iteration cg = {.home = {.context = context}, .a = a};
    coppice_status status = solve(&cg, b, x, options, &reached);
    store_release(&cg.home);
    if (result != NULL) {
        (void)write_sized(result, &reached, sizeof reached,
                          "coppice_cg_result"); /* checked above */
    }
    return finish_call(context, status);
}
