/* More of arenas, for the large arrays that host loops fill. */
#ifndef RUNTIME_WORK_ARRAYS_H
#define RUNTIME_WORK_ARRAYS_H

#include "runtime/memory.h"

enum { HUGE_PAGE = 2 << 20 };

/* For an array that will be written all over: its content is undefined, and a large one takes huge
 * pages where it can, which are several times quicker to get and to give back. */
void *arena_allocate_unset(arena *memory, int64_t count, size_t size);

#define NEW_UNSET(memory, type, count) ((type *)arena_allocate_unset(memory, count, sizeof(type)))

/* Move all that `from` holds into another arena. */
void arena_adopt(arena *into, arena *from);

#endif
