#include "algorithms/iterative/solve.h"

#include "algorithms/iterative/preconditioner.h"
#include "algorithms/iterative/scaling.h"
#include "algorithms/iterative/weights.h"
#include "algorithms/ties/stiff_rows.h"
#include "algorithms/vector/algebra.h"
#include "codelets/array/largest.h"
#include "codelets/integers.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

static const double DEFAULT_TOLERANCE = 1e-10;

/* GMRES can leave fifty times as much in x. */
static const double HARMLESS_SLACK = 2e-4;

/* Runs that gain nothing. Near the limit that rounding sets, each is a new chance. */
enum { MOST_STALLS = 4 };

/* A guess may be so far off that it is out of range, or would leave no digit to the solution. */
static coppice_status start(iteration *it, progress *at)
{
    if (it->options.x_is_guess && at->right_side.squares > 0 &&
        isfinite(dot_product(it, it->x, it->b))) {
        TRY(measure_progress(it, at));
        if (worse_residual(at) < 1 / DBL_EPSILON) {
            return COPPICE_OK;
        }
    }
    submit_slab_fill(it->home.context, it->x, 0);
    return measure_progress(it, at);
}

static bool goes_on(const iteration *it, const progress *at)
{
    return !at->is_indefinite && !at->has_lost_direction && shortfall(at) > 1 &&
           at->steps < it->options.max_iterations;
}

/* A recurrence drifts from the true residual, so each run starts from that. A run after the first
 * aims lower, which leaves room for the rounding that the first has met. */
static coppice_status iterate(const iterative_method *method, iteration *it, progress *at)
{
    TRY(start(it, at));
    double aim = at->tolerance;
    double best = INFINITY;
    for (int stalls = 0; stalls < MOST_STALLS && goes_on(it, at);) {
        TRY(method->run(it, aim, at));
        TRY(measure_progress(it, at));
        /* Negated, so that NaN counts as a stall. */
        stalls += !(shortfall(at) < best / 2);
        best = fmin(best, shortfall(at));
        aim = at->imbalance > 0 ? fmin(aim, worse_residual(at)) / (4 * shortfall(at))
                                : fmin(aim, at->tolerance / 4);
    }
    return COPPICE_OK;
}

static coppice_status judge(const iterative_method *method, iteration *it, const progress *at)
{
    if (at->has_lost_direction) {
        return FAIL(COPPICE_NOT_FINITE,
                    "%s stopped after %lld iterations: the preconditioner gave NaN or Inf, or "
                    "values so large that the step overflows",
                    method->name, (long long)at->steps);
    }
    TRY(method->diagnose(it, at));
    if (at->imbalance > sqrt(at->tolerance)) {
        return FAIL(COPPICE_NO_CONVERGENCE,
                    "%s did not converge: after %lld iterations a row is out of balance by %.2g of "
                    "the load",
                    method->name, (long long)at->steps, at->imbalance);
    }
    if (!(shortfall(at) <= 1)) {
        bool is_scaled = at->residual <= at->tolerance;
        const char *cause = at->steps >= it->options.max_iterations ? ""
                            : at->is_at_rounding ? ", and rounding keeps it from falling"
                                                 : method->why_it_stalls;
        return FAIL(
            COPPICE_NO_CONVERGENCE,
            "%s did not converge: after %lld iterations the %s residual is %.2g, above %.2g%s",
            method->name, (long long)at->steps, is_scaled ? "row-scaled" : "relative",
            is_scaled ? at->scaled_residual : at->residual, at->tolerance, cause);
    }
    return COPPICE_OK;
}

/* The tolerance must hold for what is left of x in the caller's scale. */
static coppice_status confirm_unscaled(iteration *it, int exponent, progress *at)
{
    submit_shift(it, it->x, -exponent);
    submit_shift(it, it->x, exponent);
    TRY(measure_progress(it, at));
    return shortfall(at) <= 1 ? COPPICE_OK
                              : FAIL(COPPICE_NOT_FINITE,
                                     "the solution is too small: it underflows double precision");
}

static coppice_status solve_column(const iterative_method *method, iteration *it,
                                   coppice_cg_result *result)
{
    int exponent = choose_scales(it);
    it->lent.has_shift = false;
    submit_shift(it, it->b, exponent);
    submit_shift(it, it->x, exponent);
    progress at = {it->options.tolerance, .right_side = sums_of(it, it->b)};
    coppice_status status = iterate(method, it, &at);
    status = status == COPPICE_OK ? judge(method, it, &at) : status;
    if (status == COPPICE_OK && exponent != 0) {
        status = confirm_unscaled(it, exponent, &at);
    }
    submit_shift(it, it->x, -exponent);
    submit_shift(it, it->b, -exponent);
    result->iterations = larger(result->iterations, at.steps);
    result->residual = larger_magnitude(result->residual, at.residual);
    result->backward_error = larger_magnitude(result->backward_error, at.backward_error);
    return status;
}

static int64_t default_iterations(const coppice_matrix *a)
{
    return larger(10 * coppice_matrix_rows(a), 100);
}

typedef struct method_at_work {
    const iterative_method *method;
    iteration *it;
} method_at_work;

/* An iterate that has not converged shows a tie all the better. */
static coppice_status solve_for_search(void *object, bool is_transposed, slab b, slab x)
{
    (void)is_transposed;
    const method_at_work *with = object;
    iteration *it = with->it;
    submit_slab_sum(it->home.context, it->b, GATHER_REPLACE, b);
    submit_slab_fill(it->home.context, it->x, 0);
    coppice_status status = solve_column(with->method, it, &(coppice_cg_result){0});
    submit_slab_sum(it->home.context, x, GATHER_REPLACE, it->x);
    bool has_iterate = status == COPPICE_SINGULAR || status == COPPICE_NO_CONVERGENCE ||
                       status == COPPICE_NOT_POSITIVE_DEFINITE;
    return has_iterate ? COPPICE_OK : status;
}

/* It keeps b and x. */
static coppice_status search_ties(const iterative_method *method, iteration *it)
{
    coppice_context *context = it->home.context;
    slab b = describe_slab(&it->home, it->b.parts, 1);
    slab x = describe_slab(&it->home, it->b.parts, 1);
    TRY(agree(context, store_status(&it->home)));
    submit_slab_sum(context, b, GATHER_REPLACE, it->b);
    submit_slab_sum(context, x, GATHER_REPLACE, it->x);
    coppice_gmres_options given = it->options;
    it->options.x_is_guess = false;
    it->options.tolerance = DEFAULT_TOLERANCE;
    it->options.max_iterations = default_iterations(it->a);
    tie_search search = {&it->home,
                         it->a->values,
                         NULL,
                         solve_for_search,
                         &(method_at_work){method, it},
                         HARMLESS_SLACK,
                         links_of(it->a).has_weak};
    TRY(find_loose_ties(&search, &it->ties));
    it->options = given;
    submit_slab_sum(context, it->b, GATHER_REPLACE, b);
    submit_slab_sum(context, it->x, GATHER_REPLACE, x);
    return COPPICE_OK;
}

/* Of the last column. Values without a loose tie are searched only once. */
static coppice_status refuse_loose_ties(const iterative_method *method, iteration *it)
{
    if (it->a->held_version == it->a->version || read_rough_sizes(it, it->b).largest == 0) {
        return COPPICE_OK;
    }
    if (!it->ties.are_any) {
        bool has_ties = false;
        TRY(find_stiff_rows(it->a->values, &has_ties));
        TRY(has_ties ? search_ties(method, it) : COPPICE_OK);
    }
    if (!it->ties.are_any) {
        it->a->held_version = it->a->version;
        return COPPICE_OK;
    }
    solved_system system = {it->a->values, it->b, it->x, it->z, .components = ONE_COMPONENT};
    solved_system slips;
    solution_sizes sizes;
    TRY(submit_slips(&it->ties, &system, it->q, &slips));
    measure_solution(&slips, NULL, it->norms, &sizes);
    TRY(settle(it->home.context));
    return has_slipped(&sizes) ? refuse_loose_tie() : COPPICE_OK;
}

static coppice_status check_arguments(const iteration *it, const coppice_vector *b,
                                      const coppice_vector *x)
{
    const coppice_matrix *a = it->a;
    TRY(require_square(a));
    TRY(require_values(a));
    TRY(check_vector(b, "the right-hand side", a->home.context, a->shape.rows,
                     coppice_vector_columns(b), a->shape.width));
    TRY(check_vector(x, "the solution", a->home.context, a->shape.rows, coppice_vector_columns(b),
                     a->shape.width));
    return check_preconditioner(it);
}

/* Rank 0's numbers hold, but each rank needs its own addresses. */
static coppice_status share_options(iteration *it)
{
    coppice_gmres_options *options = &it->options;
    coppice_gmres_options first = *options;
    broadcast(it->home.context, 0, &first, sizeof first);
    if ((options->preconditioner == NULL) != (first.preconditioner == NULL) ||
        (options->precondition == NULL) != (first.precondition == NULL)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "only some ranks gave a preconditioner");
    }
    if (!(first.tolerance >= 0) || first.max_iterations < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the tolerance or max_iterations is negative");
    }
    if (first.restart < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the restart length is negative");
    }
    options->tolerance = first.tolerance > 0 ? first.tolerance : DEFAULT_TOLERANCE;
    options->max_iterations =
        first.max_iterations > 0 ? first.max_iterations : default_iterations(it->a);
    options->x_is_guess = first.x_is_guess;
    options->restart = first.restart;
    return COPPICE_OK;
}

static coppice_status prepare(const iterative_method *method, iteration *it)
{
    coppice_context *context = it->home.context;
    TRY(require_memory(context, method->name, (double)array_bytes(it->a->local_rows, 8)));
    TRY(agree(context, describe_iteration(it)));
    TRY(method->prepare(it));
    TRY(prepare_preconditioner(it));
    it->soft_support = find_soft_support(it);
    submit_clearing(it);
    return settle(context);
}

static coppice_status solve_columns(const iterative_method *method, iteration *it,
                                    const coppice_vector *b, const coppice_vector *x,
                                    coppice_cg_result *result)
{
    coppice_context *context = it->home.context;
    TRY(agree(context, share_options(it)));
    TRY(agree(context, check_arguments(it, b, x)));
    if (it->a->shape.rows == 0) {
        return COPPICE_OK;
    }
    TRY(prepare(method, it));
    for (int64_t column = 0; column < b->columns; column++) {
        int number = (int)(column / b->slab_width);
        int32_t place = (int32_t)(column % b->slab_width);
        submit_column(context, it->b, 0, GATHER_REPLACE, slab_of(b, number), place);
        if (it->options.x_is_guess) {
            submit_column(context, it->x, 0, GATHER_REPLACE, slab_of(x, number), place);
        } else {
            submit_slab_fill(context, it->x, 0);
        }
        /* x gets the last iterate even if that has failed. */
        coppice_status status = solve_column(method, it, result);
        submit_column(context, slab_of(x, number), place, GATHER_OVERWRITE, it->x, 0);
        kept_failure otherwise;
        keep_failure(&otherwise, status);
        /* The rounding of a loose tie can pass for a negative eigenvalue. */
        bool is_near =
            status == COPPICE_NOT_POSITIVE_DEFINITE && result->residual <= it->options.tolerance;
        TRY(status == COPPICE_OK || is_near ? refuse_loose_ties(method, it) : COPPICE_OK);
        TRY(recall_failure(&otherwise));
    }
    return COPPICE_OK;
}

coppice_status solve_iteratively(const iterative_method *method, iteration *it,
                                 coppice_status status, const coppice_vector *b,
                                 const coppice_vector *x, coppice_cg_result *result)
{
    if (it->a == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL");
    }
    coppice_context *context = it->home.context = it->a->home.context;
    coppice_cg_result reached = {0};
    if (result != NULL) {
        coppice_status cleared = write_sized(result, &reached, sizeof reached, method->result_name);
        status = cleared != COPPICE_OK ? cleared : status;
    }
    TRY(agree(context, status));
    status = solve_columns(method, it, b, x, &reached);
    release_preconditioner(it);
    if (method->release != NULL) {
        method->release(it);
    }
    store_release(&it->home);
    if (result != NULL) {
        (void)write_sized(result, &reached, sizeof reached, method->result_name); /* checked */
    }
    return finish_call(context, status);
}
