/* data/ holds what tasks work on. store.h makes and frees blocks, this header uses them,
 * block_handle.h presents them to StarPU, and heap.h gives them memory.
 *
 * A block is a piece of memory that tasks read and write. It has an owner but no home: its memory
 * appears where a task first writes it, and moves or is evicted as tasks need. So it holds offsets,
 * never pointers into blocks.
 *
 * A block is *local* on its owner's rank, and only that rank writes it. Other ranks can have
 * copies. No message says who has one: sender and receiver each keep track, from the calls that
 * both make. A sender that forgets a copy alone, or a receiver that does, leaves a transfer without
 * its partner. */
#ifndef RUNTIME_DATA_BLOCK_H
#define RUNTIME_DATA_BLOCK_H

#include "runtime/data/store.h"

/* A block that holds a copy of `content`. The owner is local, or EVERY_RANK. */
coppice_block *block_create_filled(store *from, int owner, const void *content, int64_t bytes);

coppice_context *block_context(const coppice_block *data);

/* Hand a block of a vector or matrix to the program, for its own tasks. Unless it is NULL,
 * `version` rises whenever a task that writes the block is submitted. */
void block_lend(coppice_block *data, int64_t *version);

/* Wait for the tasks submitted so far on a local block, and reach it from the host. The address
 * holds until it is closed. Only a block that has been written may be opened for reading. */
void *block_open(coppice_block *data, coppice_mode mode);
void block_close(coppice_block *data);

/* Waits. A local block becomes `content`, then zeros. */
void block_fill(coppice_block *data, const void *content, int64_t bytes);

/* Note that a task which writes it was submitted, on whichever rank; submit_task does so. */
void block_note_write(coppice_block *data);

/* Open a local block, and copy its first `bytes`. */
void read_block(coppice_block *data, void *copy, size_t bytes);

/* Collective. The same on every rank, from any owner. */
void read_everywhere(coppice_block *data, void *copy, size_t bytes);

/* Wait for the tasks submitted so far that use it, without moving it. */
void block_wait(coppice_block *data);

/* CONCURRENT tasks submitted from now on wait for those before. */
void block_fence(coppice_block *data);

/* Make the owner's content available on `rank`, unless it is there already. Both ranks call this,
 * and in the same order as their other transfers; submit_task does so for a task's inputs. */
void block_transfer(coppice_block *data, int rank, int priority);

/* After the tasks submitted so far: free the copies on other ranks than the owner's, or free the
 * content everywhere. Called by every rank that holds the block. */
void block_drop_copies(coppice_block *data);
void block_discard(coppice_block *data);

/* The same for every block of a store. */
void store_drop_copies(store *from);
void store_discard(store *from);

/* After the tasks submitted so far, move a local block from its GPU to the host, to make room. */
void block_retire(coppice_block *data);

/* Before work that will not fit a local GPU: take all of its budget at once, and pin that much host
 * memory for what it evicts, which is too slow to do piece by piece. */
void prepare_to_spill(coppice_context *context, int owner, int64_t host_bytes);

#endif
