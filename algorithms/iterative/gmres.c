/* Restarted GMRES, preconditioned on the right. Each row of the residual is divided by its
 * allowance, so the cycles minimise the very norm in which the tests are to be passed. */
#include "algorithms/iterative/arnoldi.h"
#include "algorithms/iterative/preconditioner.h"
#include "algorithms/iterative/solve.h"
#include "algorithms/iterative/weights.h"
#include "codelets/integers.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

enum { DEFAULT_RESTART = 30 };

/* A cycle that leaves more of the residual has stalled. */
static const double STALLED = 1 - 1e-6;

typedef struct gmres {
    iteration it; /* first, so that the method's functions find the rest */
    arnoldi cycle;
    slab divisors;
    slab pivots;
    slab imaginary;
    slab allowances;
} gmres;

static coppice_status solve_roughly(void *object, slab v, slab z)
{
    gmres *of = object;
    submit_slab_map(of->it.home.context, v, MAP_TIMES, v, of->allowances.blocks);
    return precondition(&of->it, v, z);
}

static void submit_weighed_product(void *object, slab z, slab product)
{
    const gmres *of = object;
    submit_matrix_product(1, of->it.a->values, z, 0, product, product);
    submit_slab_map(of->it.home.context, product, MAP_OVER, product, of->allowances.blocks);
}

static coppice_status prepare(iteration *it)
{
    gmres *of = (gmres *)it;
    coppice_context *context = it->home.context;
    const partition *parts = it->x.parts;
    bool is_complex = it->a->shape.width == 2;
    of->divisors = describe_slab(&it->home, parts, 1);
    of->pivots = describe_slab(&it->home, parts, 1);
    of->imaginary = is_complex ? describe_slab(&it->home, parts, 1) : (slab){0};
    of->allowances = describe_slab(&it->home, parts, 1);
    TRY(agree(context, store_status(&it->home)));
    int64_t steps = smaller(it->options.restart > 0 ? it->options.restart : DEFAULT_RESTART,
                            smaller(coppice_matrix_rows(it->a), it->options.max_iterations));
    arnoldi_system system = {of, solve_roughly, submit_weighed_product, is_complex};
    TRY(start_arnoldi(context, parts, (int)steps, system, &of->cycle));
    TRY(submit_measures(it->a));
    TRY(settle(context));
    it->divisors = of->divisors.blocks;
    it->pivots = of->pivots.blocks;
    it->imaginary = of->imaginary.blocks;
    if (is_complex) {
        submit_imaginary_parts(it, of->imaginary);
    }
    submit_row_divisors(it, of->divisors);
    choose_pivots(it, &of->cycle.coefficients, of->pivots);
    return COPPICE_OK;
}

static coppice_status run(iteration *it, double aim, progress *at)
{
    gmres *of = (gmres *)it;
    coppice_context *context = it->home.context;
    submit_allowances(it, &at->right_side, of->allowances);
    for (double before = INFINITY;;) {
        submit_slab_map(context, of->cycle.residual, MAP_OVER, it->r, of->allowances.blocks);
        cycle_goal goal = {it->options.max_iterations - at->steps, aim, DBL_EPSILON};
        cycle_outcome got;
        coppice_status status = run_cycle(&of->cycle, goal, &got);
        at->steps += got.steps;
        TRY(status);
        submit_slab_sum(context, it->x, GATHER_ADD, of->cycle.correction);
        TRY(settle(context));
        at->has_lost_direction = got.breakdown == DIRECTION_IS_NOT_FINITE;
        /* Where rounding prevails, only the recurrence gains. */
        bool gains = got.last_residual < STALLED * got.first_residual &&
                     got.first_residual < STALLED * before;
        at->has_broken_down = !gains && got.breakdown == DIRECTION_IS_NULL;
        if (!gains || got.last_residual <= aim || got.steps == goal.steps ||
            at->has_lost_direction) {
            return COPPICE_OK;
        }
        before = got.first_residual;
        submit_matrix_product(-1, it->a->values, it->x, 1, it->b, it->r);
    }
}

/* Whether the terms of A x are so large that their rounding is as much as b. The residual is then
 * noise, and can be small by chance. Random factors keep the terms from cancelling. Unscaled, that
 * is also so for a regular matrix with some huge rows, so there it only overrules a success. */
static bool is_null_vector(iteration *it, const progress *at)
{
    submit_slab_map(it->home.context, it->p, MAP_RANDOM, it->p, NULL);
    submit_slab_map(it->home.context, it->p, MAP_TIMES, it->p, it->x.blocks);
    submit_matrix_product(1, it->a->values, it->p, 0, it->z, it->z);
    cg_sums terms = sums_of(it, it->z);
    double plain = shortfall(at) <= 1 ? relative_norm(terms.squares, at->right_side.squares) : 0;
    double scaled = relative_norm(terms.scaled_squares, at->right_side.scaled_squares);
    return ROUNDING * fmax(plain, scaled) >= 1;
}

static coppice_status diagnose(iteration *it, const progress *at)
{
    if (at->right_side.squares > 0 && is_null_vector(it, at)) {
        return FAIL(COPPICE_SINGULAR,
                    "the matrix is singular: in %lld iterations of GMRES, the solution grew in a "
                    "direction that nothing resists. Is a boundary condition missing?",
                    (long long)at->steps);
    }
    if (at->has_broken_down && !at->is_at_rounding &&
        shortfall(at) > fmax(1 / sqrt(at->tolerance), 1)) {
        return FAIL(COPPICE_SINGULAR,
                    "the matrix%s is singular, or too badly scaled: after %lld iterations GMRES "
                    "found no new direction, at a relative residual of %.2g",
                    is_jacobi(it) ? "" : " or the preconditioner", (long long)at->steps,
                    worse_residual(at));
    }
    return COPPICE_OK;
}

static void release(iteration *it)
{
    end_arnoldi(&((gmres *)it)->cycle);
}

coppice_status coppice_gmres(coppice_matrix *a, coppice_vector *b, coppice_vector *x,
                             const coppice_gmres_options *options, coppice_gmres_result *result)
{
    static const iterative_method method = {
        .name = "GMRES",
        .result_name = "coppice_gmres_result",
        .why_it_stalls = ", and has stopped falling. Unless the matrix is singular, a longer "
                         "restart or a better preconditioner may help",
        .prepare = prepare,
        .run = run,
        .diagnose = diagnose,
        .release = release};
    gmres with = {.it = {.a = a}};
    coppice_status status =
        read_sized(&with.it.options, sizeof *options, options, "coppice_gmres_options");
    return solve_iteratively(&method, &with.it, status, b, x, result);
}
