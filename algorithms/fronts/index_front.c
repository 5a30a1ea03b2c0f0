/* The maps that bring a tiled front's children's updates and the matrix's entries to its tiles. */
#include "algorithms/fronts/planner.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/status.h"

#include <string.h>

typedef struct indexer {
    const planner *p;
    front *of;
    index_list *indices;
    const int32_t *place_in_front;
    /* The local tiles' sources replace the front's in the permuted matrix, tile after tile. */
    int64_t *next_source;
} indexer;

static coppice_status map_child(const indexer *x, front *child, bool with_inverse)
{
    index_list *indices = x->indices;
    const int32_t *rows = x->p->tree.nodes[child->node].rows;
    int32_t order = with_inverse ? child->parent->pivots + child->parent->updates : 0;
    TRY(index_list_append(indices, child->updates, &child->map));
    TRY(index_list_append(indices, order, &child->inverse_map));
    memset(indices->items + child->inverse_map, 0xff, (size_t)order * sizeof(int32_t));
    for (int32_t i = 0; i < child->updates; i++) {
        int32_t row = x->place_in_front[rows[i]];
        indices->items[child->map + i] = row;
        if (with_inverse) {
            indices->items[child->inverse_map + row] = i;
        }
    }
    return COPPICE_OK;
}

static int segment_holding(const front *of, int32_t row)
{
    return range_holding(of->starts, 32, of->segments, row);
}

/* One entry of the matrix in a column of tiles. */
typedef struct tile_entry_place {
    int32_t place;
    int64_t source;
} tile_entry_place;

/* Sorts the entries of one column of tiles by tile. Each tile's stay in the order of the columns.
 */
static void sort_by_tile(const indexer *x, int column, int64_t *starts, tile_entry_place *sorted)
{
    const planner *p = x->p;
    const front *of = x->of;
    lists lower = p->lower.columns;
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t j = 0; j < segment_size(of, column); j++) {
            const int64_t *range = lower.starts + of->first_column + of->starts[column] + j;
            for (int64_t e = range[0]; e < range[1]; e++) {
                int32_t row = x->place_in_front[lower.items[e]];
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

static coppice_status list_tile_entries(indexer *x, front_tile *entry,
                                        const tile_entry_place *sorted, int32_t diagonal_order)
{
    index_list *indices = x->indices;
    entry_map *entries = &entry->entries;
    TRY(index_list_append(indices, entry_list_length(x->p, entries->count), &entries->places));
    TRY(index_list_append(indices, diagonal_order, &entries->diagonal));
    for (int32_t e = 0, j = 0; e < entries->count; e++) {
        indices->items[entries->places + e] = sorted[e].place;
        *x->next_source++ = sorted[e].source;
        if (j < diagonal_order && sorted[e].place == j * tile_stride(diagonal_order) + j) {
            indices->items[entries->diagonal + j++] = e;
        }
    }
    return COPPICE_OK;
}

static coppice_status place_entries(indexer *x, int column)
{
    const planner *p = x->p;
    const front *of = x->of;
    const int64_t *range = p->lower.columns.starts + of->first_column + of->starts[column];
    arena temporary = {0};
    int64_t *starts = NEW(&temporary, int64_t, of->segments + 1);
    tile_entry_place *sorted =
        NEW_UNSET(&temporary, tile_entry_place, range[segment_size(of, column)] - range[0]);
    coppice_status status = temporary.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    if (status == COPPICE_OK) {
        sort_by_tile(x, column, starts, sorted);
    }
    for (int i = column; i < of->segments && status == COPPICE_OK; i++) {
        front_tile *entry = tile_entry(of, i, column);
        if (owner_is_local(p->context, entry->owner) && starts[i + 1] > starts[i]) {
            entry->entries.count = (int32_t)(starts[i + 1] - starts[i]);
            status = list_tile_entries(x, entry, sorted + starts[i],
                                       i == column ? segment_size(of, i) : 0);
        }
    }
    arena_release(&temporary);
    return status;
}

bool concerns_this_rank(const front *of)
{
    bool concerns_us = of->has_local_tiles;
    for (const front *child = of->first_child; child != NULL; child = child->next_sibling) {
        concerns_us = concerns_us || child->has_local_tiles;
    }
    return concerns_us;
}

static int64_t *first_source(const planner *p, const front *of)
{
    return of->has_local_tiles ? p->lower.sources + p->lower.columns.starts[of->first_column]
                               : NULL;
}

coppice_status index_tiled_front(const planner *p, front *of, portion part)
{
    if (!concerns_this_rank(of)) {
        return COPPICE_OK;
    }
    int32_t *place_in_front = portion_scratch(part, p->tree.n, sizeof *place_in_front);
    if (place_in_front == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    mark_front(&p->tree.nodes[of->node], place_in_front);
    indexer x = {p, of, &draft_of(p, of)->list, place_in_front, first_source(p, of)};
    bool on_gpu = owner_at(p->context, first_local_owner(p->context))->gpu >= 0;
    for (front *child = of->first_child; child != NULL; child = child->next_sibling) {
        TRY(map_child(&x, child, on_gpu && of->has_local_tiles && child->updates > 0));
    }
    for (int column = 0; column < of->pivot_segments && of->has_local_tiles; column++) {
        TRY(place_entries(&x, column));
    }
    return COPPICE_OK;
}

void write_tile_sources(const planner *p, const front *of)
{
    const int64_t *next = first_source(p, of);
    for (int j = 0; j < of->pivot_segments; j++) {
        for (int i = j; i < of->segments; i++) {
            const front_tile *entry = tile_entry(of, i, j);
            if (entry->entries.count > 0) {
                write_sources(p, entry, draft_of(p, of)->list.items, 0, entry->entries.count, next);
                next += entry->entries.count;
            }
        }
    }
}
