/* The index maps of all fronts. Tasks lay the fronts out; the calling thread gives each
 * its room, in postorder; and tasks write the bulk of the maps. They have no CUDA form: only the
 * finished maps go to a GPU. */
#include "algorithms/fronts/planner.h"

#include "algorithms/distribution/fill.h"
#include "codelets/ranges.h"
#include "runtime/tasks/pages.h"

#include <stdlib.h>
#include <string.h>

/* From the root down, so that the largest tiled fronts do not come last. */
static coppice_status lay_out_fronts(void *object, portion part)
{
    const planner *p = object;
    for (int64_t f = part.first; f < part.end; f++) {
        front *of = &p->plan->fronts[p->plan->front_count - 1 - f];
        TRY(of->packed != NULL ? lay_out_subtree(p, of) : index_tiled_front(p, of, part));
    }
    return COPPICE_OK;
}

/* The first front whose last node is not before that one. */
static const front *front_holding(const front_plan *plan, int64_t node)
{
    int low = 0;
    for (int high = plan->front_count - 1; low < high;) {
        int middle = low + (high - low) / 2;
        if (plan->fronts[middle].node < node) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &plan->fronts[low];
}

static coppice_status write_maps(const planner *p, index_range nodes, portion part)
{
    int32_t *scratch = portion_scratch(part, 2L * p->tree.n, sizeof *scratch);
    if (scratch == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    const front *of = front_holding(p->plan, nodes.first);
    for (int32_t first = nodes.first, end; first < nodes.end; first = end, of++) {
        end = (int32_t)smaller(of->node + 1, nodes.end);
        if (of->packed == NULL) {
            write_tile_sources(p, of);
        } else if (of->has_local_tiles) {
            write_subtree_maps(p, of, first, end, scratch);
        }
    }
    return COPPICE_OK;
}

/* The schedules come first, since one core writes each. */
static coppice_status write_indices(void *object, portion part)
{
    const planner *p = object;
    for (int item = (int)part.first; item < part.end; item++) {
        team_member share = {item - p->schedule_count, p->map_shares};
        TRY(share.index < 0
                ? write_schedule(p, item)
                : write_maps(p, share_of((index_range){0, p->tree.count}, share), part));
    }
    return COPPICE_OK;
}

static void pin_indices(void *object)
{
    planner *p = object;
    p->pinned = pin_for_filling(p->context, p->drafts[0].indices, 4 * p->index_count);
}

static coppice_status make_room(planner *p, front *of)
{
    store *home = &p->plan->home;
    for (int j = 0; j < of->pivot_segments; j++) {
        for (int i = j; i < factor_rows(of); i++) {
            front_tile *entry = tile_entry(of, i, j);
            TRY(entry->entries.count > 0 ? reserve_values(p, entry) : COPPICE_OK);
        }
    }
    if (of->packed != NULL && of->has_local_tiles) {
        of->packed->entries = tile_entry(of, 0, 0)->entries;
    }
    of->rows = of->has_local_tiles ? NEW_UNSET(&home->memory, int32_t, of->updates) : NULL;
    if (of->rows != NULL) {
        memcpy(of->rows, p->tree.nodes[of->node].rows, (size_t)of->updates * sizeof *of->rows);
    }
    return store_status(home);
}

/* One array has the indices of all subtrees, and one the sources of all values. */
static coppice_status allocate_maps(planner *p)
{
    front_plan *plan = p->plan;
    int64_t count = 0;
    for (int f = 0; f < plan->front_count; f++) {
        TRY(make_room(p, &plan->fronts[f]));
        count += plan->fronts[f].packed != NULL ? p->drafts[f].list.count : 0;
    }
    int32_t *indices = NEW_UNSET(&p->memory, int32_t, count);
    p->index_count = count;
    for (int f = 0; f < plan->front_count && indices != NULL; f++) {
        p->drafts[f].indices = indices;
        indices += plan->fronts[f].packed != NULL ? p->drafts[f].list.count : 0;
    }
    return indices == NULL ? COPPICE_OUT_OF_MEMORY : allocate_sources(p);
}

static coppice_status fill_blocks(const planner *p)
{
    store *home = &p->plan->home;
    for (front *of = p->plan->fronts; of < p->plan->fronts + p->plan->front_count; of++) {
        const front_draft *draft = draft_of(p, of);
        int64_t bytes = 4 * draft->list.count;
        if (of->packed != NULL && of->has_local_tiles) {
            of->packed->indices = start_filling(home, of->owners[0], draft->indices, bytes);
        } else if (of->packed == NULL && concerns_this_rank(of)) {
            of->indices = block_create_filled(home, EVERY_RANK, draft->list.items, bytes);
        }
    }
    return store_status(home);
}

static coppice_status draft_and_write(planner *p)
{
    static const host_loop laying_out = HOST_LOOP("lay out fronts", lay_out_fronts);
    static const host_loop writing = HOST_LOOP("write index maps", write_indices);
    int fronts = p->plan->front_count;
    int64_t work = node_work(&p->tree) + p->lower_entries;
    TRY(run_loop(p->context, &laying_out, p, fronts, loop_grain(p->context, fronts, work)));
    TRY(allocate_maps(p));
    TRY(CLAIM_PAGES(p->context, &p->memory));
    TRY(open_schedules(p));
    p->map_shares = (int)divide_up(p->tree.count, loop_grain(p->context, p->tree.count, work));
    int items = p->schedule_count + p->map_shares;
    coppice_status status =
        run_loop_beside(p->context, &writing, p, items, p->map_shares > 1 ? 1 : items, pin_indices);
    return close_schedules(p, status == COPPICE_OK ? fill_blocks(p) : status);
}

coppice_status index_fronts(planner *p)
{
    p->drafts = NEW(&p->memory, front_draft, p->plan->front_count);
    if (p->drafts == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    coppice_status status = draft_and_write(p);
    for (int f = 0; f < p->plan->front_count; f++) {
        free(p->drafts[f].list.items);
        arena_release(&p->drafts[f].memory);
        arena_adopt(&p->plan->home.memory, &p->drafts[f].lasting);
    }
    return status;
}
