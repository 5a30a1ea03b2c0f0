#include "runtime/data/extents.h"

#include "runtime/memory.h"

#include <stdlib.h>
#include <string.h>

static bool make_room(extent_list *list, int64_t count)
{
    if (count > list->capacity) {
        extent *items = reallocate(list->items, 2 * count, sizeof *items);
        if (items == NULL) {
            return false;
        }
        list->items = items;
        list->capacity = 2 * count;
    }
    return true;
}

/* Taken pieces and the ends of chunks part the free extents, so with this much room a return never
 * has to allocate. */
static bool make_room_for_one_more(extents *heap)
{
    return make_room(&heap->free, heap->taken + heap->chunks.count + 1);
}

static int64_t first_from(const extent_list *list, uintptr_t address)
{
    int64_t low = 0;
    for (int64_t high = list->count; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (list->items[middle].start < address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static int64_t insert(extent_list *list, extent added)
{
    int64_t at = first_from(list, added.start);
    memmove(&list->items[at + 1], &list->items[at], (size_t)(list->count++ - at) * sizeof added);
    list->items[at] = added;
    return at;
}

static void erase(extent_list *list, int64_t at)
{
    memmove(&list->items[at], &list->items[at + 1], (size_t)(--list->count - at) * sizeof(extent));
}

bool extents_add_chunk(extents *heap, extent chunk)
{
    if (!make_room(&heap->chunks, heap->chunks.count + 1) || !make_room_for_one_more(heap)) {
        return false;
    }
    insert(&heap->chunks, chunk);
    insert(&heap->free, chunk);
    heap->total += chunk.size;
    return true;
}

uintptr_t extents_take(extents *heap, size_t size)
{
    if (!make_room_for_one_more(heap)) {
        return 0;
    }
    extent *best = NULL;
    for (extent *e = heap->free.items; e < heap->free.items + heap->free.count; e++) {
        if (e->size >= size && (best == NULL || e->size < best->size)) {
            best = e;
        }
    }
    if (best == NULL) {
        return 0;
    }
    uintptr_t start = best->start;
    *best = (extent){start + size, best->size - size};
    if (best->size == 0) {
        erase(&heap->free, best - heap->free.items);
    }
    heap->taken++;
    return start;
}

bool extents_hold(const extents *heap, uintptr_t address)
{
    int64_t at = first_from(&heap->chunks, address + 1) - 1;
    return at >= 0 && address - heap->chunks.items[at].start < heap->chunks.items[at].size;
}

/* Chunks may touch, but a piece must lie within one. */
static void merge_with_next(extents *heap, int64_t at)
{
    if (at < 0 || at + 1 >= heap->free.count) {
        return;
    }
    extent *pair = &heap->free.items[at];
    int64_t chunk = first_from(&heap->chunks, pair[1].start);
    bool starts_chunk =
        chunk < heap->chunks.count && heap->chunks.items[chunk].start == pair[1].start;
    if (pair[0].start + pair[0].size == pair[1].start && !starts_chunk) {
        pair[0].size += pair[1].size;
        erase(&heap->free, at + 1);
    }
}

void extents_return(extents *heap, extent piece)
{
    int64_t at = insert(&heap->free, piece);
    merge_with_next(heap, at);
    merge_with_next(heap, at - 1);
    heap->taken--;
}

extent extents_remove_unused_chunk(extents *heap)
{
    for (int64_t s = 0; s < heap->chunks.count; s++) {
        extent chunk = heap->chunks.items[s];
        int64_t at = first_from(&heap->free, chunk.start);
        if (at < heap->free.count && heap->free.items[at].start == chunk.start &&
            heap->free.items[at].size == chunk.size) {
            erase(&heap->free, at);
            erase(&heap->chunks, s);
            heap->total -= chunk.size;
            return chunk;
        }
    }
    if (heap->chunks.count == 0) {
        free(heap->chunks.items);
        free(heap->free.items);
        *heap = (extents){0};
    }
    return (extent){0};
}
