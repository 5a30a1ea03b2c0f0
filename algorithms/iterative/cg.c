/* Preconditioned conjugate gradients.
 *
 * The scalars of a run stay in blocks, and a step does nothing once the run has stopped. So the
 * host can submit a batch of steps before it looks at the state. */
#include "algorithms/direct/solver.h"
#include "algorithms/indefinite/perturbation.h"
#include "algorithms/iterative/preconditioner.h"
#include "algorithms/iterative/solve.h"
#include "codelets/integers.h"
#include "runtime/call.h"

/* Steps between two looks from the host. Those after convergence are wasted, so a costly
 * preconditioner gets fewer. */
enum { JACOBI_BATCH = 32, FACTOR_BATCH = 4, FUNCTION_BATCH = 1 };

/* From this step on, a run asks at each doubling whether it still gains. */
enum { FIRST_REVIEW = 32 };

/* Rounding leaves far less, even in a preconditioner of single precision. */
static const double NOTABLE_ASYMMETRY = 1e-3;

static coppice_status prepare(iteration *it)
{
    const coppice_solver *nearby = it->options.preconditioner;
    if (nearby != NULL && !is_lu(&nearby->factors) && nearby->factors.has_summary &&
        negative_eigenvalues(&nearby->factors) > 0) {
        return FAIL(COPPICE_NOT_POSITIVE_DEFINITE, "the preconditioner has a negative eigenvalue");
    }
    it->pivots = it->divisors = it->a->diagonal;
    coppice_status status = submit_inspection(it->a);
    status = status == COPPICE_OK ? settle(it->home.context) : status;
    if (status == COPPICE_OK && it->a->is_complex_symmetric) {
        status = FAIL(COPPICE_NOT_SYMMETRIC, "the matrix is complex symmetric, but not Hermitian");
    }
    return status == COPPICE_NOT_SYMMETRIC
               ? FAIL(status, "%s. Conjugate gradients need %s, but GMRES does not",
                      coppice_last_message(),
                      it->a->shape.width == 2 ? "a Hermitian matrix" : "symmetry")
               : status;
}

/* All of a step but the product. */
static coppice_status submit_advance(iteration *it)
{
    shared_sums before = it->states[0];
    shared_sums after = it->states[1];
    cg_step step = submit_updates(it, it->r);
    if (is_jacobi(it)) {
        submit_total(it, &after);
    } else {
        TRY(precondition(it, it->r, it->z));
        submit_dot(it, &after, it->r, it->z);
    }
    for (int p = 0; p < it->x.parts->count; p++) {
        if (it->x.blocks[p] != NULL) {
            cg_part part = part_at(it, p);
            submit_cg_direction(it->home.context, &part, step, after.total);
        }
    }
    it->states[0] = after;
    it->states[1] = before;
    return COPPICE_OK;
}

/* From sums of zero the update takes no step, and the direction has no memory. */
static coppice_status submit_start(iteration *it)
{
    submit_slab_fill(it->home.context, it->p, 0);
    submit_slab_fill(it->home.context, it->q, 0);
    submit_zeros(it, &it->states[0]);
    return submit_advance(it);
}

static coppice_status submit_step(iteration *it)
{
    submit_matrix_product(1, it->a->values, it->p, 0, it->q, it->q);
    submit_dot(it, &it->curvature, it->p, it->q);
    return submit_advance(it);
}

/* Compares q . M r with r . M q, for q = A M r. Between steps nothing needs z and q. */
static coppice_status test_symmetry(iteration *it, bool *is_symmetric)
{
    *is_symmetric = true;
    if (is_jacobi(it)) {
        return COPPICE_OK;
    }
    TRY(precondition(it, it->r, it->z));
    submit_matrix_product(1, it->a->values, it->z, 0, it->q, it->q);
    double one_way = dot_product(it, it->q, it->z);
    TRY(precondition(it, it->q, it->z));
    *is_symmetric = !(fabs(dot_product(it, it->r, it->z) - one_way) > NOTABLE_ASYMMETRY * one_way);
    return COPPICE_OK;
}

static int batch_size(const iteration *it)
{
    return is_jacobi(it)                      ? JACOBI_BATCH
           : it->options.precondition == NULL ? FACTOR_BATCH
                                              : FUNCTION_BATCH;
}

/* An unsymmetric preconditioner would leave the residual as it is until the iterations run out. */
static coppice_status take_steps(iteration *it, int64_t limit, cg_sums *state)
{
    double reviewed = state->scaled_squares;
    bool is_symmetric = true;
    /* Fewer steps than were submitted mean that the run has stopped, or that tasks were skipped. */
    for (int64_t submitted = 0, review = FIRST_REVIEW;
         cg_goes_on(&it->goal, state) && isfinite(state->product) && is_symmetric &&
         submitted < limit && state->steps == (double)submitted;) {
        for (int64_t end = smaller(submitted + batch_size(it), limit); submitted < end;
             submitted++) {
            TRY(submit_step(it));
        }
        *state = read_total(&it->states[0]);
        if (submitted == review) {
            TRY(state->scaled_squares > reviewed / 2 ? test_symmetry(it, &is_symmetric)
                                                     : COPPICE_OK);
            reviewed = state->scaled_squares;
            review *= 2;
        }
    }
    return settle(it->home.context);
}

static coppice_status run(iteration *it, double aim, progress *at)
{
    it->goal.squares = aim * aim * at->right_side.squares;
    it->goal.scaled_squares = aim * aim * at->right_side.scaled_squares;
    TRY(submit_start(it));
    cg_sums state = read_total(&it->states[0]);
    TRY(take_steps(it, it->options.max_iterations - at->steps, &state));
    at->steps += (int64_t)state.steps;
    at->is_indefinite = state.faults > 0;
    if (!is_jacobi(it)) {
        at->has_lost_direction = !isfinite(state.product);
        at->has_broken_down |= state.product < 0 || (state.product == 0 && state.steps == 0);
    }
    return COPPICE_OK;
}

/* Whether x has grown along a direction in which A is zero but for rounding. Its residual is then
 * noise, and can be small by chance. */
static bool is_null_vector(iteration *it, const progress *at)
{
    submit_diagonal_product(it, 1, it->x, it->p);
    cg_sums terms = sums_of(it, it->p);
    if (terms.faults > 0 || !isfinite(terms.product) ||
        ROUNDING * relative_norm(terms.squares, at->right_side.squares) <= at->tolerance) {
        return false;
    }
    /* x^T A x without a product, as r is b - A x. */
    double energy = dot_product(it, it->x, it->b) - dot_product(it, it->x, it->r);
    return fabs(energy) < ROUNDING * terms.product;
}

static coppice_status blame_preconditioner(iteration *it, const progress *at)
{
    bool is_symmetric = true;
    TRY(at->has_broken_down ? COPPICE_OK : test_symmetry(it, &is_symmetric));
    if (is_symmetric && !at->has_broken_down) {
        return COPPICE_OK;
    }
    return FAIL(is_symmetric ? COPPICE_NOT_POSITIVE_DEFINITE : COPPICE_NOT_SYMMETRIC,
                "the preconditioner is not %s: conjugate gradients stopped after %lld iterations, "
                "at a relative residual of %.2g. GMRES takes any preconditioner",
                is_symmetric ? "positive definite" : "symmetric", (long long)at->steps,
                at->residual);
}

static coppice_status diagnose(iteration *it, const progress *at)
{
    if (is_null_vector(it, at)) {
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
    return shortfall(at) <= 1 || at->is_at_rounding ? COPPICE_OK : blame_preconditioner(it, at);
}

coppice_status coppice_cg(coppice_matrix *a, coppice_vector *b, coppice_vector *x,
                          const coppice_cg_options *options, coppice_cg_result *result)
{
    static const iterative_method method = {.name = "conjugate gradients",
                                            .result_name = "coppice_cg_result",
                                            .why_it_stalls = ", and rounding keeps it from falling",
                                            .prepare = prepare,
                                            .run = run,
                                            .diagnose = diagnose};
    coppice_cg_options given = {0};
    coppice_status status = read_sized(&given, sizeof given, options, "coppice_cg_options");
    iteration it = {.a = a,
                    .options = {.tolerance = given.tolerance,
                                .max_iterations = given.max_iterations,
                                .x_is_guess = given.x_is_guess,
                                .preconditioner = given.preconditioner,
                                .precondition = given.precondition,
                                .precondition_data = given.precondition_data}};
    return solve_iteratively(&method, &it, status, b, x, result);
}
