/* Host allocation. Everything in the library allocates through these calls, which refuse a size
 * that overflows and set the message on a failure. An arena has no lock: one thread uses it at a
 * time. */
#ifndef RUNTIME_MEMORY_H
#define RUNTIME_MEMORY_H

#include <coppice/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed memory for free(); never NULL for a count of zero. On failure: NULL, with the message
 * set for COPPICE_OUT_OF_MEMORY. */
void *allocate(int64_t count, size_t size);

/* The same as realloc: new elements are undefined, and a failure leaves `memory` valid. */
void *reallocate(void *memory, int64_t count, size_t size);

/* Allocations that end together. Start it as {0}, take several arrays, and test `failed` once. */
typedef struct arena {
    struct arena_link *last;
    bool failed;
} arena;

/* As allocate. After one failure every later request fails. */
void *arena_allocate(arena *memory, int64_t count, size_t size);

/* Frees all of it, and forgets a failure. The arena can then be used again. */
void arena_release(arena *memory);

#define NEW(memory, type, count) ((type *)arena_allocate(memory, count, sizeof(type)))

enum { HUGE_PAGE = 2 << 20 };

/* For an array that will be written all over: its content is undefined, and a large one takes huge
 * pages where it can, which are several times quicker to get and to give back. */
void *arena_allocate_unset(arena *memory, int64_t count, size_t size);

#define NEW_UNSET(memory, type, count) ((type *)arena_allocate_unset(memory, count, sizeof(type)))

/* As arena_release, but the large ones of those go back to the system. It is for a task's arrays,
 * which malloc would keep for the worker that took them. */
void arena_give_back(arena *memory);

typedef struct huge_pages {
    char *first;
    int64_t count;
} huge_pages;

/* For tasks/pages.h: list the large arrays from NEW_UNSET, each only once. Returns how many. */
int take_new_pages(arena *memory, huge_pages *arrays, int most);

/* For an array of which only parts will be written and read. The rest of a large one takes no
 * memory. */
void *arena_allocate_sparse(arena *memory, int64_t count, size_t size);

#define NEW_SPARSE(memory, type, count) ((type *)arena_allocate_sparse(memory, count, sizeof(type)))

/* Move all that `from` holds into another arena. */
void arena_adopt(arena *into, arena *from);

#endif
