/* For a program that submits StarPU tasks itself, and so starts StarPU before its first context.
 * It needs the compiler flags of the StarPU that the library was built with. */
#ifndef COPPICE_STARPU_H
#define COPPICE_STARPU_H

#include <coppice/task.h>

#include <starpu.h>

/* Between coppice_begin and coppice_end, on every rank; it waits for the ranks, but for no task.
 * The owner's rank gets the block's handle, a vector of 8-byte elements, and the others NULL.
 *
 * `mode` is COPPICE_READ, COPPICE_WRITE or COPPICE_READ_WRITE: what the program's tasks will do to
 * the block. It submits them before its next call of the library, and asks again for later ones.
 * They then take their place in the graph, but coppice_end waits for them only if a task of the
 * library depends on them. The handle stays the library's to unregister. */
COPPICE_API coppice_status coppice_block_starpu_handle(coppice_block *block, coppice_mode mode,
                                                       starpu_data_handle_t *handle);

#endif
