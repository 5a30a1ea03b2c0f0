#include "runtime/data/heap.h"

#include "runtime/data/extents.h"
#include "runtime/data/host_chunks.h"
#include "runtime/machine/device.h"
#include "runtime/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* AddressSanitizer is told of each block, or it would see only chunks. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GAP = 64 };
#else
enum { GAP = 0 };
#endif

/* StarPU serves anything up to 4 MiB from a pool of its own, which a small budget cannot afford. */
enum { ALIGNMENT = 256, SMALLEST_CHUNK = 6 << 20, LARGEST_GROWTH = 256 << 20 };

/* From this size a copy on a rank without GPUs gets fresh pages; see map_copy. */
enum { SMALLEST_MAPPING = 64 << 10 };

/* Left on a card that others have filled, where CUDA loads each kernel at its first launch. */
enum { CARD_MARGIN = 128 << 20 };

/* StarPU retries for ever. If nothing could be allocated or freed for this long, the tasks in
 * flight are waiting for each other's memory: the budget gives way, and a full card borrows. */
static const double STALL_US = 2e6;

/* The host has nobody to borrow from, and StarPU cannot withdraw a task that waits for memory.
 * To end the job is better than to hang it. */
static const double HOPELESS_US = 10e6;

static struct node_heap {
    extents memory;
    extents borrowed;  /* pinned host memory, which a GPU reaches over the bus */
    bool is_shrinking; /* it has had a large release, and has not grown since */
    double stalled_since;
    double failed_at;
} heaps[STARPU_MAXNODES];

static atomic_bool has_borrowed;

/* For all of `heaps`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static size_t rounded(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static bool is_card(unsigned node)
{
    return starpu_node_get_kind(node) == STARPU_CUDA_RAM;
}

static void set_accessible(unsigned node, extent piece, bool is_accessible)
{
#ifdef __SANITIZE_ADDRESS__
    if (!is_card(node) && piece.start != 0) {
        (is_accessible ? __asan_unpoison_memory_region
                       : __asan_poison_memory_region)((void *)piece.start, piece.size);
    }
#else
    (void)node, (void)piece, (void)is_accessible;
#endif
}

static bool has_room(unsigned node, size_t size)
{
    int64_t available = 0;
    (void)device_free_memory(starpu_memory_node_get_devid(node), &available);
    /* Asking selects that card, and this thread may drive another. */
    int worker = starpu_worker_get_id();
    if (worker >= 0 && starpu_worker_get_type(worker) == STARPU_CUDA_WORKER) {
        device_return_to(starpu_worker_get_devid(worker));
    }
    return (size_t)available >= size + CARD_MARGIN;
}

static void free_chunk(unsigned node, extent chunk)
{
    if (chunk.start != 0) {
        set_accessible(node, chunk, true);
        device_avoid_unopened();
        if (is_card(node)) {
            starpu_free_on_node_flags(node, chunk.start, chunk.size, 0);
        } else {
            free_host_chunk(node, chunk);
        }
    }
    starpu_memory_deallocate(node, chunk.size);
}

static bool add_chunk(unsigned node, size_t size, int budget_flags)
{
    /* With STARPU_MALLOC_COUNT, a failed allocation would stay charged to the budget. */
    if (starpu_memory_allocate(node, size, budget_flags) != 0) {
        return false;
    }
    device_avoid_unopened();
    extent chunk = {.size = size};
    if (!is_card(node)) {
        chunk.start = allocate_host_chunk(node, size);
    } else if (has_room(node, size)) {
        chunk.start = starpu_malloc_on_node_flags(node, size, 0);
    }
    if (chunk.start == 0 || !extents_add_chunk(&heaps[node].memory, chunk)) {
        free_chunk(node, chunk);
        return false;
    }
    heaps[node].is_shrinking = false;
    set_accessible(node, chunk, false);
    return true;
}

static void remove_unused_chunks(unsigned node)
{
    for (extent chunk; (chunk = extents_remove_unused_chunk(&heaps[node].memory)).size > 0;) {
        free_chunk(node, chunk);
    }
}

static void repay_unused_chunks(unsigned node)
{
    for (extent chunk; (chunk = extents_remove_unused_chunk(&heaps[node].borrowed)).size > 0;) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers. */
        device_free_shared((void *)chunk.start);
    }
}

static size_t budget_left(unsigned node)
{
    starpu_ssize_t total = starpu_memory_get_total(node);
    size_t used = starpu_memory_get_used(node);
    return total <= 0 ? SIZE_MAX : used < (size_t)total ? (size_t)total - used : 0;
}

/* A large block gets a chunk of its own size, so that none of it is left over. */
static size_t least_chunk(size_t needed)
{
    return rounded(needed > SMALLEST_CHUNK ? needed : SMALLEST_CHUNK, HUGE_PAGE);
}

/* Small blocks get a chunk of a sixteenth of the heap, within bounds, so that chunks stay few.
 * Unused chunks are all too small, or the block would have fitted one, and go back to make room. */
static bool grow(unsigned node, size_t needed)
{
    struct node_heap *heap = &heaps[node];
    size_t step =
        heap->memory.total / 16 < LARGEST_GROWTH ? heap->memory.total / 16 : LARGEST_GROWTH;
    size_t least = least_chunk(needed);
    if (least > budget_left(node)) {
        remove_unused_chunks(node);
    }
    if (needed < step / 4 && step > least && add_chunk(node, rounded(step, HUGE_PAGE), 0)) {
        return true;
    }
    if (add_chunk(node, least, 0)) {
        return true;
    }
    remove_unused_chunks(node);
    return add_chunk(node, least, 0);
}

static uintptr_t borrow(struct node_heap *heap, size_t needed)
{
    uintptr_t address = extents_take(&heap->borrowed, needed);
    void *chunk = address == 0 ? device_allocate_shared(least_chunk(needed)) : NULL;
    if (chunk == NULL) {
        return address;
    }
    if (!extents_add_chunk(&heap->borrowed, (extent){(uintptr_t)chunk, least_chunk(needed)})) {
        device_free_shared(chunk);
        return 0;
    }
    has_borrowed = true;
    return extents_take(&heap->borrowed, needed);
}

/* After a failure to allocate: for how long the node has had nothing else. A pause in the failures
 * means that StarPU found memory by itself, in a block of equal size. */
static double stalled_us(struct node_heap *heap)
{
    double now = starpu_timing_now();
    if (heap->stalled_since == 0 || now - heap->failed_at > STALL_US) {
        heap->stalled_since = now;
    }
    heap->failed_at = now;
    return now - heap->stalled_since;
}

static uintptr_t take_beyond_budget(unsigned node, size_t needed)
{
    if (add_chunk(node, least_chunk(needed), STARPU_MEMORY_OVERFLOW)) {
        return extents_take(&heaps[node].memory, needed);
    }
    return is_card(node) ? borrow(&heaps[node], needed) : 0;
}

/* After a 0, StarPU evicts other blocks and asks again. */
static uintptr_t take(unsigned node, size_t needed)
{
    struct node_heap *heap = &heaps[node];
    uintptr_t address = extents_take(&heap->memory, needed);
    if (address != 0 || grow(node, needed)) {
        return address != 0 ? address : extents_take(&heap->memory, needed);
    }
    double stalled = stalled_us(heap);
    /* While a card borrows, to wait again would cost each block two seconds. */
    if (stalled > STALL_US || heap->borrowed.total > 0) {
        address = take_beyond_budget(node, needed);
    }
    if (address == 0 && stalled > HOPELESS_US) {
        fprintf(stderr, "coppice: out of host memory: a task has waited %.0f s for %zu bytes\n",
                stalled / 1e6, needed);
        abort();
    }
    return address;
}

static starpu_ssize_t adopt(struct starpu_vector_interface *vector, uintptr_t address)
{
    vector->ptr = vector->dev_handle = address;
    vector->offset = 0;
    return address != 0 ? (starpu_ssize_t)vector->allocsize : -ENOMEM;
}

static starpu_ssize_t allocate_block(void *interface, unsigned node)
{
    struct starpu_vector_interface *vector = interface;
    pthread_mutex_lock(&lock);
    uintptr_t address = take(node, vector->allocsize);
    heaps[node].stalled_since = address != 0 ? 0 : heaps[node].stalled_since;
    pthread_mutex_unlock(&lock);
    set_accessible(node, (extent){address, (size_t)vector->nx * vector->elemsize}, true);
    return adopt(vector, address);
}

static void free_block(void *interface, unsigned node)
{
    struct starpu_vector_interface *vector = interface;
    extent piece = {vector->ptr, vector->allocsize};
    set_accessible(node, piece, false);
    pthread_mutex_lock(&lock);
    struct node_heap *heap = &heaps[node];
    extents_return(extents_hold(&heap->borrowed, piece.start) ? &heap->borrowed : &heap->memory,
                   piece);
    heap->stalled_since = 0;
    pthread_mutex_unlock(&lock);
    adopt(vector, 0);
}

/* Every receive of a graph has its buffer from the moment it is submitted. Fresh pages cost
 * nothing until the data arrives, and nothing again once it is dropped. */
static starpu_ssize_t map_copy(void *interface, unsigned node)
{
    struct starpu_vector_interface *vector = interface;
    void *pages =
        mmap(NULL, vector->allocsize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages != MAP_FAILED ? adopt(vector, (uintptr_t)pages) : allocate_block(interface, node);
}

static void unmap_copy(void *interface, unsigned node)
{
    struct starpu_vector_interface *vector = interface;
    pthread_mutex_lock(&lock);
    bool is_from_chunk = extents_hold(&heaps[node].memory, vector->ptr);
    heaps[node].stalled_since = 0;
    pthread_mutex_unlock(&lock);
    if (is_from_chunk) {
        free_block(interface, node);
    } else {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers. */
        munmap((void *)vector->ptr, vector->allocsize);
        adopt(vector, 0);
    }
}

/* StarPU passes memory between handles with equal footprints, but ours has its own origin. */
static uint32_t own_footprint(starpu_data_handle_t handle)
{
    const struct starpu_data_interface_ops *operations = starpu_data_get_interface_ops(handle);
    return starpu_hash_crc32c_be_ptr((void *)operations,
                                     (uint32_t)starpu_vector_get_allocsize(handle));
}

/* StarPU-MPI hands over a message that came early by memcpy, even where it receives on a GPU. It
 * does so with a CUDA-aware MPI, if the program started it or asked for GPUDirect. */
static int take_early_message(starpu_data_handle_t handle, unsigned node, void *message,
                              size_t bytes)
{
    if (!is_card(node)) {
        return starpu_interface_vector_ops.peek_data(handle, node, message, bytes);
    }
    return device_copy(starpu_data_handle_to_pointer(handle, node), message, bytes) ? 0 : -EIO;
}

static struct starpu_data_interface_ops from_chunks;
static struct starpu_data_interface_ops from_fresh_pages;

/* They stay vectors to StarPU and StarPU-MPI in all but allocation. */
static void define_operations(void)
{
    from_chunks = starpu_interface_vector_ops;
    from_chunks.allocate_data_on_node = allocate_block;
    from_chunks.free_data_on_node = free_block;
    from_chunks.alloc_footprint = own_footprint;
    from_chunks.peek_data = take_early_message;
    from_chunks.dontcache = 1;
    from_fresh_pages = from_chunks;
    from_fresh_pages.allocate_data_on_node = map_copy;
    from_fresh_pages.free_data_on_node = unmap_copy;
}

starpu_data_handle_t heap_register(int64_t bytes, bool is_copy, void *home)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, define_operations);
    struct starpu_vector_interface vector = {.id = STARPU_VECTOR_INTERFACE_ID,
                                             .nx = (uint32_t)(bytes / 8),
                                             .elemsize = 8,
                                             .allocsize = rounded((size_t)bytes + GAP, ALIGNMENT)};
    bool is_mapped = is_copy && bytes >= SMALLEST_MAPPING && starpu_cuda_worker_get_count() == 0;
    starpu_data_handle_t handle = NULL;
    (void)adopt(&vector, (uintptr_t)home);
    starpu_data_register(&handle, home != NULL ? STARPU_MAIN_RAM : -1, &vector,
                         is_mapped ? &from_fresh_pages : &from_chunks);
    return handle;
}

void heap_reserve(unsigned node, int64_t bytes)
{
    pthread_mutex_lock(&lock);
    if ((size_t)bytes > budget_left(node)) {
        remove_unused_chunks(node);
    }
    size_t pages =
        ((size_t)bytes < budget_left(node) ? (size_t)bytes : budget_left(node)) / HUGE_PAGE;
    /* The card may have less free than the budget says. */
    while (pages * HUGE_PAGE >= SMALLEST_CHUNK && !add_chunk(node, pages * HUGE_PAGE, 0)) {
        pages = pages * 7 / 8;
    }
    pthread_mutex_unlock(&lock);
}

void heap_trim(int64_t freed)
{
    pthread_mutex_lock(&lock);
    size_t total = 0;
    for (unsigned node = 0; node < starpu_memory_nodes_get_count(); node++) {
        repay_unused_chunks(node);
        total += heaps[node].memory.total;
    }
    for (unsigned node = 0; node < starpu_memory_nodes_get_count(); node++) {
        struct node_heap *heap = &heaps[node];
        heap->is_shrinking = heap->is_shrinking || (size_t)freed >= total / 8;
        /* Pinning even the smallest chunk again would cost a quick call 4 ms. */
        if (heap->is_shrinking &&
            (node != STARPU_MAIN_RAM || heap->memory.total > SMALLEST_CHUNK)) {
            remove_unused_chunks(node);
        }
    }
    pthread_mutex_unlock(&lock);
}

void heap_release(void)
{
    pthread_mutex_lock(&lock);
    for (unsigned node = 0; node < starpu_memory_nodes_get_count(); node++) {
        remove_unused_chunks(node);
        repay_unused_chunks(node);
        heaps[node].stalled_since = 0;
    }
    pthread_mutex_unlock(&lock);
}

bool heap_has_newly_borrowed(void)
{
    return atomic_exchange(&has_borrowed, false);
}
