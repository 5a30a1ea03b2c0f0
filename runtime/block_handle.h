/* A block as the rest of the runtime sees it. */
#ifndef RUNTIME_BLOCK_HANDLE_H
#define RUNTIME_BLOCK_HANDLE_H

#include "runtime/block.h"

#include <starpu.h>

/* Registers the block on first use, so that other ranks' blocks cost only their description. */
starpu_data_handle_t block_handle(block *data);

/* The handle, and StarPU's mode, for a task that uses the block in `mode` on a rank that has only
 * cores, or on one with GPUs. */
struct starpu_data_descr block_use(block *data, access_mode mode, bool only_cores);

/* What CONCURRENT comes to there; any other mode stays. */
access_mode mode_on_gpu(const block *data, access_mode mode);

/* Unique within the context and the rank. */
int64_t block_number(const block *data);

/* Note that a task which writes it was submitted, on whichever rank. */
void block_note_write(block *data);

#endif
