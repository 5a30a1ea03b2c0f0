/* The blocks that a solve works in, made once for each number of columns. */
#include "algorithms/factors/sweeps.h"

#include "codelets/factor/solve/solve_tile.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <stdlib.h>

/* With that many doubles in a row. */
static coppice_status describe_front_vector(store *home, const front *of, int32_t doubles,
                                            front_vector *vector)
{
    vector->segments = NEW(&home->memory, coppice_block *, of->segments);
    if (of->owner_count > 1) {
        vector->partials = NEW(&home->memory, partial_sum, (int64_t)of->segments * of->owner_count);
    }
    TRY(store_status(home));
    for (int s = 0; s < of->segments; s++) {
        int64_t bytes = array_bytes(segment_size(of, s), doubles);
        vector->segments[s] = block_create(home, segment_owner(of, s), bytes);
        for (int o = 0; o < of->owner_count && vector->partials != NULL && of->has_local_tiles;
             o++) {
            vector->partials[s * of->owner_count + o].data =
                block_create(home, of->owners[o], bytes);
        }
    }
    return store_status(home);
}

static coppice_status describe_sweeps(factorisation *factors, solve_workspace *work)
{
    store *home = &work->home;
    work->fronts = NEW(&home->memory, front_vector, factors->plan->front_count);
    work->pivot_blocks = NEW(&home->memory, coppice_block *, factors->plan->pivot_parts.count);
    work->local_pivot_blocks =
        NEW(&home->memory, coppice_block *, factors->plan->pivot_parts.count);
    TRY(store_status(home));
    int width = factors->plan->width;
    int64_t scratch = 0;
    /* Each stream has its own scratch, beside a subtree and its part of x. */
    int64_t room = smaller(task_memory_limit(home->context) / 8, BLOCK_LIMIT);
    coppice_block **all = work->pivot_blocks;
    coppice_block **local = work->local_pivot_blocks;
    for (int f = 0; f < factors->plan->front_count; f++) {
        const front *of = &factors->plan->fronts[f];
        TRY(describe_front_vector(home, of, width * work->columns, &work->fronts[f]));
        for (int s = 0; s < of->pivot_segments; s++) {
            *all++ = work->fronts[f].segments[s];
            int32_t tile_rows = of->packed == NULL ? segment_size(of, s) : 0;
            scratch = larger(scratch, solve_tile_scratch_bytes(tile_rows, work->columns, width));
            if (owner_is_local(home->context, segment_owner(of, s))) {
                *local++ = work->fronts[f].segments[s];
            }
        }
        if (of->packed != NULL && of->has_local_tiles) {
            scratch = larger(scratch,
                             solve_subtree_scratch_bytes(of->packed, work->columns, width, room));
        }
    }
    work->scratch = block_create(home, EVERY_RANK, scratch);
    return store_status(home);
}

static coppice_status describe_workspace(factorisation *factors, solve_workspace *work)
{
    store *home = &work->home;
    const partition *rows = &factors->plan->vector_parts;
    store_try_again(&factors->plan->home); /* has the routes' buffers */
    work->right_side = describe_slab(home, rows, work->columns);
    work->residual = describe_slab(home, rows, work->columns);
    work->correction = describe_slab(home, rows, work->columns);
    work->last_residual = describe_slab(home, rows, work->columns);
    work->spare = describe_slab(home, rows, work->columns);
    work->examiner = (examiner){.home = home};
    TRY(describe_sweeps(factors, work));
    TRY(route_prepare(factors->plan->rows_to_pivots, work->columns));
    TRY(route_prepare(factors->plan->rows_from_pivots, work->columns));
    TRY(route_prepare(factors->plan->to_pivots, work->columns));
    return route_prepare(factors->plan->from_pivots, work->columns);
}

/* The fronts' segments, five vectors of refinement, and one for the halos and the routes' buffers.
 */
static double workspace_bytes(const factorisation *factors, int32_t columns)
{
    int64_t rows = 6L * factors->plan->n / coppice_context_ranks(factors->home.context);
    int64_t blocks = 0;
    for (const front *of = factors->plan->fronts;
         of < factors->plan->fronts + factors->plan->front_count; of++) {
        for (int s = 0; s < of->segments; s++) {
            bool is_local = owner_is_local(factors->home.context, segment_owner(of, s));
            rows += is_local ? segment_size(of, s) : 0;
            blocks += is_local;
        }
    }
    return (double)(array_bytes(rows * factors->plan->width, columns) +
                    bookkeeping_bytes(blocks, 4 * blocks));
}

static void free_workspace(solve_workspace *work)
{
    if (work != NULL) {
        store_release(&work->home);
        free(work);
    }
}

coppice_status prepare_workspace(factorisation *factors, int32_t columns)
{
    coppice_context *context = factors->home.context;
    if (factors->workspaces[columns] != NULL) {
        return COPPICE_OK;
    }
    TRY(require_memory(context, "the solve", workspace_bytes(factors, columns)));
    void *memory = NULL;
    TRY(allocate_object(context, factors, sizeof(solve_workspace), &memory));
    solve_workspace *work = memory;
    *work = (solve_workspace){.home = {.context = context}, .columns = columns};
    coppice_status status = agree(context, describe_workspace(factors, work));
    if (status == COPPICE_OK) {
        factors->workspaces[columns] = work;
    } else {
        free_workspace(work);
    }
    return status;
}

void free_workspaces(factorisation *factors)
{
    for (int columns = 1; columns <= SLAB_WIDTH; columns++) {
        free_workspace(factors->workspaces[columns]);
        factors->workspaces[columns] = NULL;
    }
}
