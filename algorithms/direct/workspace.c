#include "algorithms/direct/sweeps.h"

#include "codelets/cholesky/solve_tile.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <stdlib.h>

static coppice_status describe_front_vector(store *home, const front *of, int32_t columns,
                                            front_vector *vector)
{
    vector->segments = NEW(&home->memory, coppice_block *, of->segments);
    if (of->owner_count > 1) {
        vector->partials = NEW(&home->memory, partial_sum, (int64_t)of->segments * of->owner_count);
    }
    TRY(store_status(home));
    for (int s = 0; s < of->segments; s++) {
        int64_t bytes = array_bytes(segment_size(of, s), columns);
        vector->segments[s] = block_create(home, segment_owner(of, s), bytes);
        for (int o = 0; o < of->owner_count && vector->partials != NULL && of->has_local_tiles;
             o++) {
            vector->partials[s * of->owner_count + o].data =
                block_create(home, of->owners[o], bytes);
        }
    }
    return store_status(home);
}

static coppice_status describe_sweeps(coppice_cholesky *plan, solve_workspace *work)
{
    store *home = &work->home;
    work->fronts = NEW(&home->memory, front_vector, plan->front_count);
    work->pivot_blocks = NEW(&home->memory, coppice_block *, plan->pivot_parts.count);
    work->local_pivot_blocks = NEW(&home->memory, coppice_block *, plan->pivot_parts.count);
    TRY(store_status(home));
    int64_t scratch = 0;
    /* Each stream has its own scratch, beside a subtree and its part of x. */
    int64_t room = smaller(task_memory_limit(home->context) / 8, BLOCK_LIMIT);
    coppice_block **all = work->pivot_blocks;
    coppice_block **local = work->local_pivot_blocks;
    for (int f = 0; f < plan->front_count; f++) {
        const front *of = &plan->fronts[f];
        TRY(describe_front_vector(home, of, work->columns, &work->fronts[f]));
        for (int s = 0; s < of->pivot_segments; s++) {
            *all++ = work->fronts[f].segments[s];
            int32_t tile_rows = of->packed == NULL ? segment_size(of, s) : 0;
            scratch = larger(scratch, solve_tile_scratch_bytes(tile_rows, work->columns));
            if (owner_is_local(home->context, segment_owner(of, s))) {
                *local++ = work->fronts[f].segments[s];
            }
        }
        if (of->packed != NULL && of->has_local_tiles) {
            scratch = larger(scratch, solve_subtree_scratch_bytes(of->packed, work->columns, room));
        }
    }
    work->scratch = block_create(home, EVERY_RANK, scratch);
    return store_status(home);
}

static coppice_status describe_workspace(coppice_cholesky *plan, solve_workspace *work)
{
    store *home = &work->home;
    store_try_again(&plan->home);
    work->refinement = describe_refinement(home, &plan->vector_parts, work->columns);
    TRY(describe_sweeps(plan, work));
    TRY(route_prepare(plan->to_pivots, work->columns));
    return route_prepare(plan->from_pivots, work->columns);
}

/* The fronts' segments, the vectors of refinement, the product's halos and the routes' buffers. */
static double workspace_bytes(const coppice_cholesky *plan, int32_t columns)
{
    int64_t rows =
        (REFINEMENT_VECTORS + 1) * plan->info.n / coppice_context_ranks(plan->home.context);
    int64_t blocks = 0;
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        for (int s = 0; s < of->segments; s++) {
            bool is_local = owner_is_local(plan->home.context, segment_owner(of, s));
            rows += is_local ? segment_size(of, s) : 0;
            blocks += is_local;
        }
    }
    return (double)(array_bytes(rows, columns) + bookkeeping_bytes(blocks, 4 * blocks));
}

static void free_workspace(solve_workspace *work)
{
    if (work != NULL) {
        store_release(&work->home);
        free(work);
    }
}

coppice_status prepare_workspace(coppice_cholesky *plan, int32_t columns)
{
    coppice_context *context = plan->home.context;
    if (plan->workspaces[columns] != NULL) {
        return COPPICE_OK;
    }
    TRY(require_memory(context, "the solve", workspace_bytes(plan, columns)));
    void *memory = NULL;
    TRY(allocate_object(context, plan, sizeof(solve_workspace), &memory));
    solve_workspace *work = memory;
    *work = (solve_workspace){.home = {.context = context}, .columns = columns};
    coppice_status status = agree(context, describe_workspace(plan, work));
    if (status == COPPICE_OK) {
        plan->workspaces[columns] = work;
    } else {
        free_workspace(work);
    }
    return status;
}

void free_workspaces(coppice_cholesky *plan)
{
    for (int columns = 1; columns <= SLAB_WIDTH; columns++) {
        free_workspace(plan->workspaces[columns]);
    }
}
