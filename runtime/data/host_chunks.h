/* The host's chunks for heap.h. Beside a GPU they are pinned, so that copies overlap its work.
 *
 * Where cores help a GPU, they hold much of a factor, and pinning that takes longer than one
 * factorisation gains by it. So the first puts it off, and the second does it. */
#ifndef RUNTIME_DATA_HOST_CHUNKS_H
#define RUNTIME_DATA_HOST_CHUNKS_H

#include "runtime/data/extents.h"

/* 0 if there is no memory. */
uintptr_t allocate_host_chunk(unsigned node, size_t size);
void free_host_chunk(unsigned node, extent chunk);

/* For the chunks that are added from now on. The end of a call turns it off. */
void put_off_pinning(bool puts_off);
void pin_host_chunks(void);

#endif
