#include "runtime/memory.h"

#include "runtime/status.h"

#include <stdlib.h>
#include <sys/mman.h>

struct arena_link {
    struct arena_link *previous;
    void *memory;  /* NULL if the array follows the link */
    int64_t pages; /* huge ones */
    bool is_new;   /* until they are taken */
};

_Static_assert(sizeof(struct arena_link) % _Alignof(max_align_t) == 0, "an array may follow it");

/* A small call spends much of its time allocating, so a small array shares its link's memory. */
enum { LARGEST_BEHIND_LINK = 64 << 10 };

static bool is_possible(int64_t count, size_t size)
{
    return count >= 0 && (uint64_t)count <= PTRDIFF_MAX / size;
}

static void *noting_failure(void *memory, int64_t count, size_t size)
{
    if (memory == NULL) {
        set_message("out of host memory: could not allocate %.0f bytes",
                    (double)count * (double)size);
    }
    return memory;
}

void *allocate(int64_t count, size_t size)
{
    void *memory = is_possible(count, size) ? calloc(count > 0 ? (size_t)count : 1, size) : NULL;
    return noting_failure(memory, count, size);
}

void *reallocate(void *memory, int64_t count, size_t size)
{
    size_t bytes = count > 0 ? (size_t)count * size : 1;
    return noting_failure(is_possible(count, size) ? realloc(memory, bytes) : NULL, count, size);
}

static void *allocate_unset(int64_t count, size_t size)
{
    if (!is_possible(count, size) || (size_t)count * size < HUGE_PAGE) {
        return reallocate(NULL, count, size);
    }
    size_t bytes = ((size_t)count * size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    void *memory = aligned_alloc(HUGE_PAGE, bytes);
    if (memory != NULL) {
        (void)madvise(memory, bytes, MADV_HUGEPAGE);
    }
    return noting_failure(memory, count, size);
}

static void *add_to_arena(arena *memory, void *allocator(int64_t, size_t), int64_t count,
                          size_t size)
{
    bool follows = is_possible(count, size) && (size_t)count * size <= LARGEST_BEHIND_LINK;
    struct arena_link *link = NULL;
    if (!memory->failed) {
        link = allocator(1, sizeof *link + (follows ? (size_t)count * size : 0));
    }
    void *array = link == NULL ? NULL : follows ? link + 1 : allocator(count, size);
    if (array == NULL) {
        free(link);
        memory->failed = true;
        return NULL;
    }
    *link = (struct arena_link){memory->last, follows ? NULL : array, 0, false};
    memory->last = link;
    return array;
}

void *arena_allocate(arena *memory, int64_t count, size_t size)
{
    return add_to_arena(memory, allocate, count, size);
}

void *arena_allocate_unset(arena *memory, int64_t count, size_t size)
{
    void *array = add_to_arena(memory, allocate_unset, count, size);
    if (array != NULL && (size_t)count * size >= HUGE_PAGE) {
        memory->last->is_new = true;
        memory->last->pages = (int64_t)(((size_t)count * size + HUGE_PAGE - 1) / HUGE_PAGE);
    }
    return array;
}

int take_new_pages(arena *memory, huge_pages *arrays, int most)
{
    int count = 0;
    for (struct arena_link *link = memory->last; link != NULL && count < most;
         link = link->previous) {
        if (link->is_new) {
            arrays[count++] = (huge_pages){link->memory, link->pages};
            link->is_new = false;
        }
    }
    return count;
}

static void *allocate_plainly(int64_t count, size_t size)
{
    return reallocate(NULL, count, size);
}

void *arena_allocate_sparse(arena *memory, int64_t count, size_t size)
{
    return add_to_arena(memory, allocate_plainly, count, size);
}

void arena_release(arena *memory)
{
    while (memory->last != NULL) {
        struct arena_link *link = memory->last;
        memory->last = link->previous;
        free(link->memory);
        free(link);
    }
    memory->failed = false;
}

void arena_give_back(arena *memory)
{
    for (const struct arena_link *link = memory->last; link != NULL; link = link->previous) {
        if (link->pages > 0) {
            (void)madvise(link->memory, (size_t)link->pages * HUGE_PAGE, MADV_DONTNEED);
        }
    }
    arena_release(memory);
}

void arena_adopt(arena *into, arena *from)
{
    while (from->last != NULL) {
        struct arena_link *link = from->last;
        from->last = link->previous;
        link->previous = into->last;
        into->last = link;
    }
}
