/* The free parts of a few large chunks of memory, handed out by best fit and merged on return.
 * The lists lie outside the chunks and addresses are only numbers here, so a chunk may be a GPU's.
 * Returning a piece never allocates, and so cannot fail. The caller locks. */
#ifndef RUNTIME_DATA_EXTENTS_H
#define RUNTIME_DATA_EXTENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct extent {
    uintptr_t start;
    size_t size;
} extent;

/* Sorted by address. Start it as {0}. */
typedef struct extent_list {
    extent *items;
    int64_t count;
    int64_t capacity;
} extent_list;

typedef struct extents {
    extent_list chunks;
    extent_list free;
    int64_t taken; /* pieces */
    size_t total;  /* bytes in all chunks */
} extents;

/* False if the host has no memory for the lists. */
bool extents_add_chunk(extents *heap, extent chunk);

/* 0 if no free part is large enough. */
uintptr_t extents_take(extents *heap, size_t size);
bool extents_hold(const extents *heap, uintptr_t address);
void extents_return(extents *heap, extent piece);

/* Forget one chunk of which nothing is taken; its size is 0 if there is none. */
extent extents_remove_unused_chunk(extents *heap);

#endif
