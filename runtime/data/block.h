/* Data blocks: the pieces of memory that tasks read and write. A block has an owner but no home:
 * its memory appears where a task first writes it, and moves or is evicted as tasks need. */
#ifndef RUNTIME_DATA_BLOCK_H
#define RUNTIME_DATA_BLOCK_H

#include "runtime/memory.h"

#include <coppice/task.h>

/* MPI counts bytes in an int. */
#define BLOCK_LIMIT ((int64_t)INT32_MAX - 4095)

/* In place of an owner: each rank that reads the block fills it for itself. */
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

/* Describe a block; NULL on failure. Ranks that share a block each describe it, alike. */
coppice_block *block_create(store *from, int owner, int64_t bytes);

/* A block that holds a copy of `content`. The owner is local, or EVERY_RANK. */
coppice_block *block_create_filled(store *from, int owner, const void *content, int64_t bytes);

coppice_status store_status(const store *from);

/* Of those of its blocks that have content on this rank. */
int64_t store_bytes(const store *from);

/* Forget a failure, so that a later and smaller request can succeed. */
void store_try_again(store *from);

/* block_drop_copies and block_discard for all its blocks. */
void store_drop_copies(store *from);
void store_discard(store *from);

/* Wait for the tasks that use the store's blocks, and free everything in it. */
void store_release(store *from);

/* The same, but the memory stays with the library until a large store is released: for the work
 * arrays of a call that is shorter than allocating them afresh on a GPU. */
void store_recycle(store *from);

coppice_context *block_context(const coppice_block *data);

/* Hand a block of a vector or matrix to the program, for its own tasks. Unless it is NULL,
 * `version` rises whenever a task that writes the block is submitted. */
void block_lend(coppice_block *data, int64_t *version);

/* Wait for the tasks submitted so far on a local block, and reach it from the host. */
void *block_open(coppice_block *data, coppice_mode mode);
void block_close(coppice_block *data);

/* Open a local block, and copy its first `bytes`. */
void read_block(coppice_block *data, void *copy, size_t bytes);

/* Collective. The same on every rank, from any owner. */
void read_everywhere(coppice_block *data, void *copy, size_t bytes);

/* Wait for the tasks submitted so far that write it, without moving it. */
void block_wait(coppice_block *data);

/* CONCURRENT tasks submitted from now on wait for those before. */
void block_fence(coppice_block *data);

/* Make the owner's content available on `rank`, unless it is there already. Both ranks call this,
 * and in the same order as their other transfers; submit does so for a task's inputs. */
void block_transfer(coppice_block *data, int rank, int priority);

/* After the tasks submitted so far: free the copies on other ranks than the owner's, or free the
 * content everywhere. Called by every rank that holds the block. */
void block_drop_copies(coppice_block *data);
void block_discard(coppice_block *data);

/* After the tasks submitted so far, move a local block from its GPU to the host, to make room. */
void block_retire(coppice_block *data);

/* Before work that will not fit a local GPU: take all of its budget at once, and pin that much host
 * memory for what it evicts, which is too slow to do piece by piece. */
void prepare_to_spill(coppice_context *context, int owner, int64_t host_bytes);

#endif
