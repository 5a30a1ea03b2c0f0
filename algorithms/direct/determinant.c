/* The determinant, and the smallest pivot, which can show that a matrix is singular. They are
 * worked out only when needed. */
#include "algorithms/direct/solver.h"

#include "codelets/array/copy.h"
#include "codelets/array/fold.h"
#include "codelets/cholesky/pivots.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <float.h>
#include <math.h>

/* The last pivot of a singular part is the rounding of sums over all the columns of that part. */
static double rounding_level(const front_plan *plan, int64_t column)
{
    return DBL_EPSILON * fmax(64, 4 * (double)(column + 1 - plan->first_descendant[column]));
}

static void merge_summaries(void *into, const void *next, size_t bytes)
{
    (void)bytes;
    merge_pivots(into, next);
}

static const pivot_summary NO_PIVOTS = {.min_ratio = INFINITY};

static void submit_front(const factorisation *factors, const front *of)
{
    for (int s = 0; s < of->pivot_segments; s++) {
        const front_tile *diagonal = tile_entry(of, s, s);
        if (owner_is_local(factors->home.context, diagonal->owner)) {
            pivot_run run = {tile_at(factors, of, s, s).data,
                             of->packed != NULL ? of->packed->indices : of->indices,
                             values_of(factors, diagonal),
                             of->first_column + of->starts[s],
                             segment_size(of, s),
                             diagonal->entries};
            submit_pivots(factors->home.context, factors->summaries[diagonal->owner], &run);
        }
    }
}

static coppice_status describe_summaries(factorisation *factors)
{
    store *home = &factors->home;
    int owners = coppice_owner_count(home->context);
    store_try_again(home);
    coppice_block **made = NEW(&home->memory, coppice_block *, owners + 1);
    for (int o = 0; o <= owners && made != NULL; o++) {
        made[o] = block_create(home, o < owners ? o : factors->plan->vector_parts.owners[0],
                               sizeof(pivot_summary));
    }
    TRY(agree(home->context, store_status(home)));
    factors->summaries = made;
    return COPPICE_OK;
}

/* Of each local owner. The matrix has a row. */
static coppice_status submit_summaries(factorisation *factors)
{
    coppice_context *context = factors->home.context;
    TRY(factors->summaries == NULL ? describe_summaries(factors) : COPPICE_OK);
    for (int o = 0; o < coppice_owner_count(context); o++) {
        block_drop_copies(factors->summaries[o]);
        if (owner_is_local(context, o)) {
            submit_bytes_in(context, factors->summaries[o], &NO_PIVOTS, COPPICE_HOST,
                            sizeof NO_PIVOTS);
        }
    }
    for (int f = 0; f < factors->plan->front_count; f++) {
        submit_front(factors, &factors->plan->fronts[f]);
    }
    return COPPICE_OK;
}

coppice_status summarise_pivots(factorisation *factors)
{
    const front_plan *plan = factors->plan;
    coppice_context *context = factors->home.context;
    if (plan->n == 0) {
        factors->pivots = (coppice_pivots){.min_ratio = 1, .min_column = -1};
    }
    if (plan->n == 0 || factors->has_pivots) {
        return COPPICE_OK;
    }
    TRY(submit_summaries(factors));
    pivot_summary total = NO_PIVOTS;
    for (int o = 0; o < coppice_owner_count(context); o++) {
        pivot_summary own = NO_PIVOTS;
        if (owner_is_local(context, o)) {
            read_block(factors->summaries[o], &own, sizeof own);
        }
        merge_pivots(&total, &own);
    }
    reduce(context, &total, sizeof total, merge_summaries);
    TRY(settle(context));
    int64_t column = (int64_t)total.min_column;
    factors->has_pivots = true;
    factors->pivots =
        (coppice_pivots){.log_determinant = total.log_determinant,
                         .min_ratio = total.min_ratio,
                         .min_column = row_of_column(plan, column),
                         .nearly_singular = total.min_ratio <= rounding_level(plan, column)};
    if (factors->pivots.nearly_singular && !factors->allows_singular) {
        log_warning(context,
                    "the matrix is singular or nearly so: the pivot of column %lld is %.2g of its "
                    "diagonal entry, which is at rounding level. Is a boundary condition missing?",
                    (long long)factors->pivots.min_column, total.min_ratio);
    }
    return COPPICE_OK;
}

coppice_status submit_least_pivot(factorisation *factors, coppice_block **least)
{
    coppice_context *context = factors->home.context;
    int owners = coppice_owner_count(context);
    /* A failure before them skips these tasks, so they are not trusted once that is cleared. */
    if (times_settled(context) >= factors->summaries_end) {
        TRY(submit_summaries(factors));
        submit_reduction(factors->summaries[owners], COPPICE_MIN, factors->summaries, owners);
        factors->summaries_end = times_settled(context) + 1;
    }
    *least = factors->summaries[owners];
    return COPPICE_OK;
}

coppice_status coppice_solver_get_pivots(coppice_solver *solver, coppice_pivots *pivots)
{
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    coppice_context *context = solver->plan.home.context;
    coppice_status status = settle(context);
    status = status == COPPICE_OK ? require_factor(&solver->factors) : status;
    status = status == COPPICE_OK ? summarise_pivots(&solver->factors) : status;
    if (status == COPPICE_OK) {
        status = agree(context, write_sized(pivots, &solver->factors.pivots, sizeof *pivots,
                                            "coppice_pivots"));
    }
    return finish_call(context, status);
}
