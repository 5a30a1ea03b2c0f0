/* The determinant, and the sign of a singular matrix. Worked out only when needed. */
#include "algorithms/fronts/plan.h"

#include "codelets/array/fill.h"
#include "codelets/array/fold.h"
#include "codelets/cholesky/pivots.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <float.h>
#include <math.h>

/* The last pivot of a singular part is the rounding of sums over all the columns of that part. */
static double rounding_level(const coppice_cholesky *plan, int64_t column)
{
    return DBL_EPSILON * fmax(64, 4 * (double)(column + 1 - plan->first_descendant[column]));
}

static void merge_summaries(void *into, const void *next, size_t bytes)
{
    (void)bytes;
    merge_pivots(into, next);
}

static void submit_front(coppice_cholesky *plan, const front *of, coppice_block **summaries)
{
    for (int s = 0; s < of->pivot_segments; s++) {
        const front_tile *diagonal = tile_entry(of, s, s);
        if (owner_is_local(plan->home.context, diagonal->owner)) {
            pivot_run run = {diagonal->data,
                             of->packed != NULL ? of->packed->indices : of->indices,
                             values_of(plan, &diagonal->entries),
                             of->first_column + of->starts[s],
                             segment_size(of, s),
                             diagonal->entries.diagonal,
                             diagonal->entries.places};
            submit_pivots(plan->home.context, summaries[diagonal->owner], &run);
        }
    }
}

static coppice_status summarise(coppice_cholesky *plan, store *temporary, pivot_summary *total)
{
    coppice_context *context = plan->home.context;
    coppice_block **summaries =
        NEW(&temporary->memory, coppice_block *, coppice_owner_count(context));
    for (int o = 0; o < coppice_owner_count(context) && summaries != NULL; o++) {
        summaries[o] = owner_is_local(context, o)
                           ? block_create_filled(temporary, o, total, sizeof *total)
                           : NULL;
    }
    TRY(agree(context, summaries == NULL ? COPPICE_OUT_OF_MEMORY : store_status(temporary)));
    for (int f = 0; f < plan->front_count; f++) {
        submit_front(plan, &plan->fronts[f], summaries);
    }
    for (int o = 0; o < coppice_owner_count(context); o++) {
        if (summaries[o] != NULL) {
            merge_pivots(total, block_open(summaries[o], COPPICE_READ));
            block_close(summaries[o]);
        }
    }
    reduce(context, total, sizeof *total, merge_summaries);
    return settle(context);
}

coppice_status summarise_pivots(coppice_cholesky *plan)
{
    if (plan->has_pivots) {
        return COPPICE_OK;
    }
    store temporary = {.context = plan->home.context};
    pivot_summary total = {.min_ratio = INFINITY};
    coppice_status status = summarise(plan, &temporary, &total);
    store_release(&temporary);
    TRY(status);
    int64_t column = (int64_t)total.min_column;
    plan->has_pivots = true;
    plan->pivots = (coppice_pivots){
        .log_determinant = total.log_determinant,
        .min_ratio = plan->info.n > 0 ? total.min_ratio : 1,
        .min_column = plan->info.n > 0 ? plan->permutation[column] + plan->base : -1,
        .nearly_singular = plan->info.n > 0 && total.min_ratio <= rounding_level(plan, column)};
    if (plan->pivots.nearly_singular && !plan->options.allows_singular) {
        log_warning(plan->home.context,
                    "the matrix is singular or nearly so: the pivot of column %lld is %.2g of its "
                    "diagonal entry, which is at rounding level. Is a boundary condition missing?",
                    (long long)plan->pivots.min_column, total.min_ratio);
    }
    return COPPICE_OK;
}

static coppice_status describe_summaries(coppice_cholesky *plan)
{
    store *home = &plan->home;
    int owners = coppice_owner_count(home->context);
    store_try_again(home);
    coppice_block **made = NEW(&home->memory, coppice_block *, owners + 1);
    for (int o = 0; o <= owners && made != NULL; o++) {
        made[o] = block_create(home, o < owners ? o : plan->vector_parts.owners[0],
                               sizeof(pivot_summary));
    }
    TRY(agree(home->context, store_status(home)));
    plan->summaries = made;
    return COPPICE_OK;
}

coppice_status submit_least_pivot(coppice_cholesky *plan, coppice_block **least)
{
    coppice_context *context = plan->home.context;
    int owners = coppice_owner_count(context);
    if (plan->summaries == NULL) {
        TRY(describe_summaries(plan));
    }
    *least = plan->summaries[owners];
    /* A failure before them skips these tasks, so they are not trusted once that is cleared. */
    if (times_settled(context) < plan->summaries_end) {
        return COPPICE_OK;
    }
    plan->summaries_end = times_settled(context) + 1;
    for (int o = 0; o < owners; o++) {
        submit_fill(context, (array){plan->summaries[o], sizeof(pivot_summary) / sizeof(double), 1},
                    INFINITY);
    }
    for (int f = 0; f < plan->front_count; f++) {
        submit_front(plan, &plan->fronts[f], plan->summaries);
    }
    submit_reduction(*least, COPPICE_MIN, plan->summaries, owners);
    return COPPICE_OK;
}

coppice_status coppice_cholesky_get_pivots(coppice_cholesky *cholesky, coppice_pivots *pivots)
{
    if (cholesky == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the factorisation is NULL");
    }
    coppice_context *context = cholesky->home.context;
    coppice_status status = settle(context);
    status = status == COPPICE_OK ? require_factor(cholesky) : status;
    status = status == COPPICE_OK ? summarise_pivots(cholesky) : status;
    if (status == COPPICE_OK) {
        status = agree(context,
                       write_sized(pivots, &cholesky->pivots, sizeof *pivots, "coppice_pivots"));
    }
    return finish_call(context, status);
}
