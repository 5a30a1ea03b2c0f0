#include "algorithms/iterative/progress.h"

#include "algorithms/iterative/preconditioner.h"
#include "algorithms/iterative/weights.h"
#include "algorithms/matrix/residual.h"
#include "runtime/call.h"
#include "runtime/status.h"

double relative_norm(double squares, double whole)
{
    return squares == 0 ? 0 : sqrt(squares / whole);
}

double worse_residual(const progress *at)
{
    return larger_magnitude(at->residual, at->scaled_residual);
}

/* The last test is loose, since it need only find a residual that both the others miss: that of a
 * huge tie, which its divisor hides, beside penalties, which hide the rest. */
double shortfall(const progress *at)
{
    double residual = at->is_at_rounding ? at->residual : worse_residual(at);
    return larger_magnitude(residual / at->tolerance, at->imbalance / sqrt(at->tolerance));
}

static solution_sizes measure(iteration *it, slab x, slab residual)
{
    solution_sizes sizes;
    solved_system system = {it->a->values, it->b, x, residual, .components = ONE_COMPONENT};
    submit_residual(&system);
    measure_solution(&system, NULL, it->norms, &sizes);
    return sizes;
}

/* The load that a penalty puts on the other rows is the residual of Jacobi's solution. */
static double find_imbalance(iteration *it, const solution_sizes *sizes, double tolerance)
{
    double worst = sizes->of[IMBALANCE];
    if (worst <= sqrt(tolerance) * sizes->of[LOAD]) {
        return 0;
    }
    submit_diagonal_product(it, -1, it->b, it->z);
    double load = measure(it, it->z, it->q).of[IMBALANCE];
    return load > 0 ? worst / load : 0;
}

/* Ties with a gap put their size into b, and into Jacobi's residual, though they balance each
 * other. What they leave is borne by the soft rows. */
static double imbalance_of_ties(const iteration *it, const solution_sizes *sizes)
{
    const double *of = sizes->of;
    return it->soft_support > 0 && of[LARGEST_X] > 0
               ? of[IMBALANCE] / of[LARGEST_X] / it->soft_support
               : 0;
}

coppice_status measure_progress(iteration *it, progress *at)
{
    solution_sizes sizes = measure(it, it->x, it->r);
    TRY(explain_verdict(NULL, !isfinite(sizes.of[LARGEST_B])   ? B_IS_NOT_FINITE
                              : !isfinite(sizes.of[LARGEST_X]) ? X_OVERFLOWS
                                                               : X_IS_SOUND));
    at->backward_error = backward_error_from(&sizes);
    /* Unknowns in unlike units can look grown too, but they lose no load that matters. */
    bool is_adrift =
        has_grown(&sizes) && sizes.of[LOST_LOAD] > sqrt(at->tolerance) * sizes.of[LOAD];
    at->is_at_rounding = scaled_error_from(&sizes) <= 8 * ROUNDING && !is_adrift;
    cg_sums sums = sums_of(it, it->r);
    at->residual = relative_norm(sums.squares, at->right_side.squares);
    at->scaled_residual = relative_norm(sums.scaled_squares, at->right_side.scaled_squares);
    at->is_indefinite = at->is_indefinite || sums.faults > 0;
    at->imbalance = 0;
    if (shortfall(at) <= 1) {
        at->imbalance = fmax(find_imbalance(it, &sizes, at->tolerance),
                             at->is_at_rounding ? 0 : imbalance_of_ties(it, &sizes));
        /* Where the pivots are the divisors, the scaled residual has seen to it. */
        if (it->pivots != it->divisors) {
            at->imbalance = fmax(at->imbalance, imbalance_of_terms(it, sizes.of[LARGEST_X]));
        }
    }
    return settle(it->home.context);
}
