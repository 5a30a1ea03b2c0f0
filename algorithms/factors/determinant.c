/* The determinant, and the smallest pivot, which can show that a matrix is singular. They are
 * worked out only when needed. */
#include "algorithms/factors/factors.h"

#include "codelets/array/copy.h"
#include "codelets/array/fold.h"
#include "codelets/factor/pivots.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <float.h>
#include <math.h>

/* The last pivot of a singular part is the rounding of sums over all the columns of that part. */
bool has_rounded_pivot(const factorisation *factors)
{
    int64_t column = (int64_t)factors->summary.min_column;
    double columns = (double)(column + 1 - factors->plan->first_descendant[column]);
    return factors->summary.min_ratio <= DBL_EPSILON * fmax(64, 4 * columns) * factors->plan->width;
}

static void merge_summaries(void *into, const void *next, size_t bytes)
{
    (void)bytes;
    merge_pivots(into, next);
}

static const pivot_summary NO_PIVOTS = {.min_ratio = INFINITY,
                                        .scale_range = {-INFINITY, -INFINITY}};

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
                             diagonal->entries,
                             signs_of(factors, of, s)};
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
    coppice_context *context = factors->home.context;
    if (factors->plan->n == 0 || factors->has_summary) {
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
    factors->summary = total;
    factors->has_summary = true;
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
