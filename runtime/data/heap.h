/* The memory of blocks. StarPU reuses freed memory only for an equal size, and otherwise calls
 * cudaMalloc and cudaFree, which stall the card. So blocks come from *chunks*: large allocations,
 * which count against StarPU's budgets. When none has room, StarPU evicts blocks as usual.
 *
 * There is one heap for each of StarPU's memory nodes: a GPU's memory, or the host's. All contexts
 * share them, and any thread may call. */
#ifndef RUNTIME_DATA_HEAP_H
#define RUNTIME_DATA_HEAP_H

#include <starpu.h>
#include <stdbool.h>

/* A handle whose content is in the host memory `home`, which stays the caller's; or without a home,
 * if that is NULL. `is_copy` says that it only ever receives another rank's block. */
starpu_data_handle_t heap_register(int64_t bytes, bool is_copy, void *home);

/* Add one chunk of that size, or of what is left of the node's budget. */
void heap_reserve(unsigned node, int64_t bytes);

/* Give back the chunks that hold nothing, if `freed` bytes are a good part of all. Small objects
 * come and go without taking with them the memory that a refactorisation will want again.
 * One of them may have held a chunk back, though, so any release counts until the heap grows. */
void heap_trim(int64_t freed);

/* Give back every chunk, once no block is left. One that outlived its session could be freed as
 * pinned memory by the next although it is not, or the reverse. */
void heap_release(void);

/* Whether, since the last time that it was asked, host memory has had to stand in for a GPU's. */
bool heap_has_newly_borrowed(void);

#endif
