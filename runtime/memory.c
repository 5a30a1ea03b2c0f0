#include "runtime/memory.h"

#include "runtime/rlimits.h"
#include "runtime/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct arena_link {
    struct arena_link *previous;
    void *memory;
};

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
    struct arena_link *link = memory->failed ? NULL : allocate(1, sizeof *link);
    void *array = link != NULL ? allocator(count, size) : NULL;
    if (array == NULL) {
        free(link);
        memory->failed = true;
        return NULL;
    }
    *link = (struct arena_link){memory->last, array};
    memory->last = link;
    return array;
}

void *arena_allocate(arena *memory, int64_t count, size_t size)
{
    return add_to_arena(memory, allocate, count, size);
}

void *arena_allocate_unset(arena *memory, int64_t count, size_t size)
{
    return add_to_arena(memory, allocate_unset, count, size);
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

void arena_adopt(arena *into, arena *from)
{
    while (from->last != NULL) {
        struct arena_link *link = from->last;
        from->last = link->previous;
        link->previous = into->last;
        into->last = link;
    }
}

/* The number after `label` on the first line that starts with it, or -1. */
static int64_t number_in_file(const char *path, const char *label)
{
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return -1;
    }
    int64_t number = -1;
    char line[256];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, label, strlen(label)) == 0) {
            char *end = NULL;
            number = strtoll(line + strlen(label), &end, 10);
            number = end == line + strlen(label) ? -1 : number;
            break;
        }
    }
    fclose(file);
    return number;
}

int64_t host_memory_total(void)
{
    return (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

int64_t host_memory_available(void)
{
    int64_t available = number_in_file("/proc/meminfo", "MemAvailable:") * 1024;
    available = available < 0 ? host_memory_total() : available;
    int64_t container = number_in_file("/sys/fs/cgroup/memory.max", "");
    if (container > 0) {
        container -= number_in_file("/sys/fs/cgroup/memory.stat", "anon ");
        available = container < available ? container : available;
    }
    return available > 0 ? available : 0;
}

coppice_status require_host_memory(const char *purpose, double bytes)
{
    int64_t available = room_under_limits();
    /* Asking the system takes longer than a small step. */
    if (bytes >= 16 << 20) {
        int64_t on_host = host_memory_available();
        available = on_host < available ? on_host : available;
    }
    if (bytes > (double)available) {
        return FAIL(COPPICE_OUT_OF_MEMORY,
                    "%s needs about %.0f bytes of host memory, and %lld are available", purpose,
                    bytes, (long long)available);
    }
    return COPPICE_OK;
}
