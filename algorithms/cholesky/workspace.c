#include "algorithms/cholesky/sweeps.h"

#include "algorithms/distribution/integers.h"
#include "codelets/cholesky/solve_tile.h"
#include "runtime/places.h"
#include "runtime/status.h"

static coppice_status describe_front_vector(store *home, const front *of, int32_t columns,
                                            front_vector *vector)
{
    vector->segments = NEW(&home->memory, block *, of->segments);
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
    store *home = &plan->home;
    work->fronts = NEW(&home->memory, front_vector, plan->front_count);
    work->pivot_blocks = NEW(&home->memory, block *, plan->pivot_parts.count);
    work->local_pivot_blocks = NEW(&home->memory, block *, plan->pivot_parts.count);
    TRY(store_status(home));
    int64_t scratch = solve_tile_scratch_bytes(work->columns);
    block **all = work->pivot_blocks;
    block **local = work->local_pivot_blocks;
    for (int f = 0; f < plan->front_count; f++) {
        const front *of = &plan->fronts[f];
        TRY(describe_front_vector(home, of, work->columns, &work->fronts[f]));
        for (int s = 0; s < of->pivot_segments; s++) {
            *all++ = work->fronts[f].segments[s];
            if (place_is_local(home->context, segment_owner(of, s))) {
                *local++ = work->fronts[f].segments[s];
            }
        }
        if (of->packed != NULL && of->has_local_tiles) {
            scratch = larger(scratch, solve_subtree_scratch_bytes(of->packed, work->columns));
        }
    }
    work->scratch = block_create(home, EVERY_RANK, scratch);
    return store_status(home);
}

coppice_status prepare_workspace(coppice_cholesky *plan, int32_t columns)
{
    if (plan->workspaces[columns] != NULL) {
        return COPPICE_OK;
    }
    store *home = &plan->home;
    const partition *parts = &plan->vector_parts;
    solve_workspace *work = NEW(&home->memory, solve_workspace, 1);
    TRY(store_status(home));
    *work = (solve_workspace){.columns = columns,
                              .right_side = blocks_of_parts(home, parts, columns),
                              .residual = blocks_of_parts(home, parts, columns),
                              .norms = NEW(&home->memory, block *, parts->count)};
    TRY(describe_sweeps(plan, work));
    for (int p = parts->count - 1; p >= 0; p--) {
        if (place_is_local(home->context, parts->owners[p])) {
            work->norms[p] = block_create(home, parts->owners[p], array_bytes(3, columns));
            work->first_local_part = p;
        }
    }
    TRY(route_prepare(plan->to_pivots, columns));
    TRY(route_prepare(plan->from_pivots, columns));
    plan->workspaces[columns] = work;
    return COPPICE_OK;
}
