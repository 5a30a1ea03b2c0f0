#include "runtime/data/host_chunks.h"

#include "runtime/machine/device.h"
#include "runtime/memory.h"

#include <pthread.h>
#include <starpu.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

typedef struct late_chunk {
    struct late_chunk *next;
    extent memory;
    bool is_pinned;
} late_chunk;

static atomic_bool puts_off_pinning;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static late_chunk *late_chunks;

static void *address_of(uintptr_t start)
{
    return (void *)start; /* NOLINT(performance-no-int-to-ptr): StarPU keeps them as integers. */
}

static void ask_for_huge_pages(extent chunk)
{
    uintptr_t first = (chunk.start + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    (void)madvise(address_of(first), (chunk.start + chunk.size - first) / HUGE_PAGE * HUGE_PAGE,
                  MADV_HUGEPAGE);
}

uintptr_t allocate_host_chunk(unsigned node, size_t size)
{
    late_chunk *late = puts_off_pinning ? allocate(1, sizeof *late) : NULL;
    extent chunk = {
        starpu_malloc_on_node_flags(node, size, late != NULL ? 0 : STARPU_MALLOC_PINNED), size};
    if (chunk.start == 0) {
        free(late);
        return 0;
    }
    if (late != NULL || starpu_cuda_worker_get_count() == 0) {
        ask_for_huge_pages(chunk);
    }
    if (late != NULL) {
        pthread_mutex_lock(&lock);
        *late = (late_chunk){late_chunks, chunk, false};
        late_chunks = late;
        pthread_mutex_unlock(&lock);
    }
    return chunk.start;
}

void free_host_chunk(unsigned node, extent chunk)
{
    pthread_mutex_lock(&lock);
    late_chunk **link = &late_chunks;
    while (*link != NULL && (*link)->memory.start != chunk.start) {
        link = &(*link)->next;
    }
    late_chunk *late = *link;
    *link = late != NULL ? late->next : NULL;
    pthread_mutex_unlock(&lock);
    if (late != NULL && late->is_pinned) {
        device_unpin(address_of(chunk.start));
    }
    starpu_free_on_node_flags(node, chunk.start, chunk.size,
                              late != NULL ? 0 : STARPU_MALLOC_PINNED);
    free(late);
}

void put_off_pinning(bool puts_off)
{
    puts_off_pinning = puts_off;
}

void pin_host_chunks(void)
{
    pthread_mutex_lock(&lock);
    for (late_chunk *late = late_chunks; late != NULL; late = late->next) {
        late->is_pinned =
            late->is_pinned || device_pin(address_of(late->memory.start), late->memory.size);
    }
    pthread_mutex_unlock(&lock);
}
