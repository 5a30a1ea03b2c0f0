/* Blocks made from host arrays. A task copies a large one straight to its owner: so cores share the
 * copying, and a GPU's takes no pinned memory, which is slower to get than to fill. */
#ifndef ALGORITHMS_DISTRIBUTION_FILL_H
#define ALGORITHMS_DISTRIBUTION_FILL_H

#include "runtime/data/block.h"

/* As block_create_filled, for a local owner. `content` must last until finish_filling, or
 * any other wait for the task. */
coppice_block *start_filling(store *from, int owner, const void *content, int64_t bytes);

/* Waits. `data` may be NULL. After a fault of the runtime its content is undefined. */
void finish_filling(coppice_block *data);

/* The host writes zeros to a small local block, once its tasks have ended. */
void clear_block(coppice_block *data);

/* A GPU reads pinned memory six times as fast, so pinning pays for even one copy of a large array
 * from NEW_UNSET. Returns the array if it did so, and else NULL. The second call takes that, and
 * waits for all tasks unless it is NULL. */
void *pin_for_filling(const coppice_context *context, void *content, int64_t bytes);
void unpin_after_filling(coppice_context *context, void *pinned);

#endif
