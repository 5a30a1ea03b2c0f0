/* The blocks of a tiled front, and the maps that bring its children's updates and the matrix's
 * entries to its tiles. */
#include "algorithms/cholesky/planner.h"

#include "algorithms/cholesky/index_list.h"
#include "algorithms/distribution/integers.h"
#include "runtime/places.h"
#include "runtime/status.h"

#include <stdlib.h>
#include <string.h>

static coppice_status describe_tiles(store *home, front *of)
{
    for (int i = 0; i < of->segments; i++) {
        for (int j = 0; j <= i; j++) {
            front_tile *entry = tile_entry(of, i, j);
            int64_t bytes = tile_bytes(segment_size(of, i), segment_size(of, j));
            entry->data = block_create(home, entry->owner, bytes);
        }
    }
    return store_status(home);
}

/* The map rises, so each segment of the child meets consecutive segments of the parent. */
static coppice_status find_overlaps(store *home, front *child, const int32_t *map)
{
    const front *parent = child->parent;
    child->overlaps =
        NEW(&home->memory, overlap, smaller(child->segments + parent->segments, child->updates));
    child->first_overlap = NEW(&home->memory, int, parent->segments + 1);
    TRY(store_status(home));
    int count = 0;
    int segment = child->pivot_segments;
    int32_t row = 0;
    for (int s = 0; s < parent->segments; s++) {
        int32_t end = (int32_t)first_at_least(map, child->updates, parent->starts[s + 1]);
        while (row < end) {
            segment += row == child->starts[segment + 1] - child->pivots;
            int32_t stop = (int32_t)smaller(end, child->starts[segment + 1] - child->pivots);
            child->overlaps[count++] =
                (overlap){segment, s, {child->starts[segment] - child->pivots, row, stop}};
            row = stop;
        }
        child->first_overlap[s + 1] = count;
    }
    return COPPICE_OK;
}

static coppice_status map_child(planner *p, front *child, bool with_inverse, index_list *indices)
{
    const int32_t *rows = p->tree.nodes[child->node].rows;
    int32_t order = with_inverse ? child->parent->pivots + child->parent->updates : 0;
    TRY(index_list_append(indices, child->updates, &child->map));
    TRY(index_list_append(indices, order, &child->inverse_map));
    memset(indices->items + child->inverse_map, 0xff, (size_t)order * sizeof(int32_t));
    for (int32_t i = 0; i < child->updates; i++) {
        int32_t row = p->place_in_front[rows[i]];
        indices->items[child->map + i] = row;
        if (with_inverse) {
            indices->items[child->inverse_map + row] = i;
        }
    }
    return find_overlaps(&p->plan->home, child, indices->items + child->map);
}

static int segment_holding(const front *of, int32_t row)
{
    return (int)first_at_least(of->starts, of->segments, (int64_t)row + 1) - 1;
}

/* One entry of the matrix in a column of tiles. */
typedef struct tile_entry_place {
    int32_t place;
    int64_t source;
} tile_entry_place;

/* Sorts the entries of one column of tiles by tile. Each tile's stay in the order of the columns.
 */
static void sort_by_tile(const planner *p, const front *of, int column, int64_t *starts,
                         tile_entry_place *sorted)
{
    lists lower = p->lower.columns;
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t j = 0; j < segment_size(of, column); j++) {
            const int64_t *range = lower.starts + of->first_column + of->starts[column] + j;
            for (int64_t e = range[0]; e < range[1]; e++) {
                int32_t row = p->place_in_front[lower.items[e]];
                int i = segment_holding(of, row);
                int64_t at = starts[i + 1]++;
                if (pass == 1) {
                    sorted[at] = (tile_entry_place){j * tile_stride(segment_size(of, i)) + row -
                                                        of->starts[i],
                                                    p->lower.sources[e]};
                }
            }
        }
        if (pass == 0) {
            counts_to_cursors(starts, of->segments);
        }
    }
}

static coppice_status list_tile_entries(planner *p, front_tile *entry,
                                        const tile_entry_place *sorted, int32_t diagonal_order,
                                        index_list *indices)
{
    entry_list *entries = &entry->entries;
    TRY(index_list_append(indices, entries->count, &entries->places));
    TRY(index_list_append(indices, diagonal_order, &entries->diagonal));
    int64_t *sources = reserve_values(p, entry->owner, entries);
    if (sources == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t e = 0, j = 0; e < entries->count; e++) {
        indices->items[entries->places + e] = sorted[e].place;
        sources[e] = sorted[e].source;
        if (j < diagonal_order && sorted[e].place == j * tile_stride(diagonal_order) + j) {
            indices->items[entries->diagonal + j++] = e;
        }
    }
    return COPPICE_OK;
}

static coppice_status place_entries(planner *p, front *of, int column, index_list *indices)
{
    const int64_t *range = p->lower.columns.starts + of->first_column + of->starts[column];
    arena temporary = {0};
    int64_t *starts = NEW(&temporary, int64_t, of->segments + 1);
    tile_entry_place *sorted =
        NEW(&temporary, tile_entry_place, range[segment_size(of, column)] - range[0]);
    coppice_status status = temporary.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    if (status == COPPICE_OK) {
        sort_by_tile(p, of, column, starts, sorted);
    }
    for (int i = column; i < of->segments && status == COPPICE_OK; i++) {
        front_tile *entry = tile_entry(of, i, column);
        if (place_is_local(p->context, entry->owner) && starts[i + 1] > starts[i]) {
            entry->entries.count = (int32_t)(starts[i + 1] - starts[i]);
            status = list_tile_entries(p, entry, sorted + starts[i],
                                       i == column ? segment_size(of, i) : 0, indices);
        }
    }
    arena_release(&temporary);
    return status;
}

static coppice_status write_indices(planner *p, front *of, index_list *indices)
{
    bool on_gpu =
        place_at(p->context, first_place_of(p->context, coppice_context_rank(p->context)))->gpu >=
        0;
    mark_front(&p->tree.nodes[of->node], p->place_in_front);
    for (front *child = of->first_child; child != NULL; child = child->next_sibling) {
        TRY(map_child(p, child, on_gpu && of->has_local_tiles && child->updates > 0, indices));
    }
    for (int column = 0; column < of->pivot_segments && of->has_local_tiles; column++) {
        TRY(place_entries(p, of, column, indices));
    }
    return COPPICE_OK;
}

coppice_status index_tiled_front(planner *p, front *of)
{
    store *home = &p->plan->home;
    TRY(describe_tiles(home, of));
    bool concerns_us = of->has_local_tiles;
    for (const front *child = of->first_child; child != NULL; child = child->next_sibling) {
        concerns_us = concerns_us || child->has_local_tiles;
    }
    if (!concerns_us) {
        return COPPICE_OK;
    }
    index_list indices = {0};
    return index_list_finish(&indices, write_indices(p, of, &indices), home, EVERY_RANK,
                             &of->indices);
}
