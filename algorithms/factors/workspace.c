/* The blocks that a solve works in, made once for each number of columns. */
#include "algorithms/factors/sweeps.h"

#include "codelets/factor/solve/solve_tile.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <stdlib.h>

static int32_t rows_of_segment(const front *of, int segment)
{
    return of->branch == NULL       ? segment_size(of, segment)
           : segment == OWN_COLUMNS ? of->branch->columns
                                    : of->branch->boundary;
}

static int owner_of_segment(const front *of, int segment)
{
    return of->branch != NULL ? of->owners[0] : segment_owner(of, segment);
}

/* With that many doubles in a row. */
static coppice_status describe_front_vector(store *home, const front *of, int32_t doubles,
                                            front_vector *vector)
{
    vector->segments = NEW(&home->memory, coppice_block *, vector_segments(of));
    if (of->owner_count > 1) {
        vector->partials = NEW(&home->memory, partial_sum, (int64_t)of->segments * of->owner_count);
    }
    TRY(store_status(home));
    for (int s = 0; s < vector_segments(of); s++) {
        int64_t bytes = array_bytes(rows_of_segment(of, s), doubles);
        vector->segments[s] = block_create(home, owner_of_segment(of, s), bytes);
        for (int o = 0; o < of->owner_count && vector->partials != NULL && of->has_local_tiles;
             o++) {
            vector->partials[s * of->owner_count + o].data =
                block_create(home, of->owners[o], bytes);
        }
    }
    return store_status(home);
}

static int64_t scratch_bytes(const factorisation *factors, int32_t columns)
{
    const front_plan *plan = factors->plan;
    /* Each stream has its own, beside a branch and its part of x. */
    int64_t room = smaller(task_memory_limit(factors->home.context) / 8, BLOCK_LIMIT);
    int64_t bytes = 0;
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        if (of->branch != NULL && owner_is_local(factors->home.context, of->owners[0])) {
            bytes = larger(bytes, branch_scratch_bytes(of->branch, columns, plan->width, room));
        }
        for (int s = 0; s < of->pivot_segments && is_swept_by_tiles(of); s++) {
            bytes =
                larger(bytes, solve_tile_scratch_bytes(segment_size(of, s), columns, plan->width));
        }
    }
    return bytes;
}

static coppice_status describe_parts(front_plan *plan, solve_workspace *work)
{
    store *home = &work->home;
    work->fronts = NEW(&home->memory, front_vector, plan->front_count);
    work->pivot_blocks = NEW(&home->memory, coppice_block *, plan->sweep_parts.count);
    work->local_pivot_blocks = NEW(&home->memory, coppice_block *, plan->sweep_parts.count);
    TRY(store_status(home));
    coppice_block **all = work->pivot_blocks;
    coppice_block **local = work->local_pivot_blocks;
    for (int f = 0; f < plan->front_count; f++) {
        const front *of = &plan->fronts[f];
        TRY(describe_front_vector(home, of, plan->width * work->columns, &work->fronts[f]));
        for (int s = 0; s < swept_parts(of); s++) {
            *all++ = work->fronts[f].segments[s];
            if (owner_is_local(home->context, owner_of_segment(of, s))) {
                *local++ = work->fronts[f].segments[s];
            }
        }
    }
    store_try_again(&plan->home); /* has the routes' buffers */
    TRY(route_prepare(plan->rows_to_pivots, work->columns));
    TRY(route_prepare(plan->rows_from_pivots, work->columns));
    TRY(route_prepare(plan->to_pivots, work->columns));
    return route_prepare(plan->from_pivots, work->columns);
}

static coppice_status describe_workspace(factorisation *factors, solve_workspace *work)
{
    store *home = &work->home;
    const partition *rows = &factors->plan->vector_parts;
    work->right_side = describe_slab(home, rows, work->columns);
    work->residual = describe_slab(home, rows, work->columns);
    work->correction = describe_slab(home, rows, work->columns);
    work->last_residual = describe_slab(home, rows, work->columns);
    work->spare = describe_slab(home, rows, work->columns);
    work->examiner = (examiner){.home = home};
    bool is_whole = whole_branch(factors->plan) != NULL;
    work->scratch = block_create(home, is_whole ? rows->owners[0] : EVERY_RANK,
                                 scratch_bytes(factors, work->columns));
    return is_whole ? store_status(home) : describe_parts(factors->plan, work);
}

/* The fronts' segments, five vectors of refinement, and one for the halos and the routes' buffers.
 */
static double workspace_bytes(const factorisation *factors, int32_t columns)
{
    int64_t rows = 6L * factors->plan->n / coppice_context_ranks(factors->home.context);
    int64_t blocks = 0;
    for (const front *of = factors->plan->fronts;
         of < factors->plan->fronts + factors->plan->front_count; of++) {
        for (int s = 0; s < vector_segments(of); s++) {
            bool is_local = owner_is_local(factors->home.context, owner_of_segment(of, s));
            rows += is_local ? rows_of_segment(of, s) : 0;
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
