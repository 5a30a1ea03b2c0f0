/* Blocks as the calling thread uses them, without a task; see tasks/calling_thread.h.
 *
 * A small block that this thread writes first is *plain*: it lies in ordinary host memory, and
 * StarPU does not know of it. The first real task on it makes that memory its home. Any other block
 * is *held*: acquired from StarPU where it is needed, so that it cannot be moved or evicted.
 *
 * All this needs a context *at rest*, which has handed StarPU nothing since it last waited. */
#ifndef RUNTIME_DATA_AT_HAND_H
#define RUNTIME_DATA_AT_HAND_H

#include <coppice/task.h>

/* Whether the block is plain, or would become so. */
bool can_be_plain(const coppice_block *data);

/* The address for the given use, until let_go. NULL if the block must be left to a task. */
void *take_on_host(coppice_block *data, coppice_mode mode);

/* The same for all operands of a task on the rank's only GPU, together with the launcher. */
bool take_on_gpu(coppice_context *context, const coppice_operand *operands, int count, void **data);

/* For block_open and block_close. NULL and false leave the block to StarPU. */
void *open_at_hand(coppice_block *data, coppice_mode mode);
bool close_at_hand(coppice_block *data);

/* Copy from a block that this thread's kernel wrote last. False for any other. */
bool read_from_gpu(coppice_block *data, void *copy, size_t bytes);

#endif
