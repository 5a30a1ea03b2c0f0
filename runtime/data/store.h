/* Making and freeing blocks. Every block belongs to a store, and ends with it.
 *
 * A new block is only a description: it gets memory at its first use. A store's failure therefore
 * says nothing of whether the content will fit; require_memory checks that. */
#ifndef RUNTIME_DATA_STORE_H
#define RUNTIME_DATA_STORE_H

#include "runtime/memory.h"

#include <coppice/task.h>

/* MPI counts bytes in an int. */
#define BLOCK_LIMIT ((int64_t)INT32_MAX - 4095)

/* Instead of an owner: each rank that reads the block fills it for itself. */
enum { EVERY_RANK = -1 };

/* Blocks and host arrays that end together. Start it as {.context = context}, take what is needed,
 * and test store_status once. */
typedef struct store {
    coppice_context *context;
    arena memory;
    coppice_block *last;
    bool too_large;
    /* Its blocks cross between ranks again and again, a few at a time. Their copies then reuse
     * memory, where others get fresh pages that cost nothing until the data arrives. */
    bool is_chatty;
} store;

/* Describe a block; NULL on failure. Ranks that share a block each describe it, alike. Its size is
 * rounded up to a multiple of 8, and is at least 8. */
coppice_block *block_create(store *from, int owner, int64_t bytes);

coppice_status store_status(const store *from);

/* Of those of its blocks that have content on this rank. */
int64_t store_bytes(const store *from);

/* Forget a failure, so that a later and smaller request can succeed. */
void store_try_again(store *from);

/* Wait for the tasks that use the store's blocks, and free everything in it. */
void store_release(store *from);

/* The same, but the memory stays with the library until a large store is released: for the work
 * arrays of a call that is shorter than allocating them afresh on a GPU. */
void store_recycle(store *from);

#endif
