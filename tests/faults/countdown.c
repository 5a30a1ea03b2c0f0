#include "tests/faults/countdown.h"

#include "runtime/data/heap.h"
#include "runtime/status.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static atomic_bool is_counting;
static atomic_bool has_no_chunks;
static atomic_llong counted;
static atomic_llong doomed; /* from 1; 0 for none */
static atomic_llong live;
static int64_t counted_before_step;
static int refusals;

static bool must_fail(void)
{
    return is_counting && ++counted == doomed;
}

static void *noting_birth(void *memory)
{
    live += memory != NULL;
    return memory;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size), *__wrap_realloc(void *memory, size_t size);
void *__real_aligned_alloc(size_t unit, size_t size),
    *__wrap_aligned_alloc(size_t unit, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);
typedef void *mapper(void *at, size_t size, int protection, int flags, int file, off_t offset);
mapper __real_mmap, __wrap_mmap;
typedef uintptr_t chunk_allocator(unsigned node, size_t size, int flags);
chunk_allocator __real_starpu_malloc_on_node_flags, __wrap_starpu_malloc_on_node_flags;

void *__wrap_malloc(size_t size)
{
    return must_fail() ? NULL : noting_birth(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : noting_birth(__real_calloc(count, size));
}

void *__wrap_realloc(void *memory, size_t size)
{
    return memory == NULL ? __wrap_malloc(size) : must_fail() ? NULL : __real_realloc(memory, size);
}

void *__wrap_aligned_alloc(size_t unit, size_t size)
{
    return must_fail() ? NULL : noting_birth(__real_aligned_alloc(unit, size));
}

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset)
{
    return must_fail() ? MAP_FAILED : __real_mmap(at, size, protection, flags, file, offset);
}

uintptr_t __wrap_starpu_malloc_on_node_flags(unsigned node, size_t size, int flags)
{
    return has_no_chunks || must_fail() ? 0 : __real_starpu_malloc_on_node_flags(node, size, flags);
}

void __wrap_free(void *memory)
{
    live -= memory != NULL;
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void fail_all_chunks(void)
{
    has_no_chunks = true;
}

void start_step(void)
{
    set_message("an earlier message");
    counted_before_step = counted;
    is_counting = true;
}

bool must_repeat_step(const char *file, int line, const char *call, coppice_status status,
                      coppice_status expected)
{
    is_counting = false;
    bool has_failed = counted_before_step < doomed && doomed <= counted;
    if (job_max(status != expected) == 0) {
        return false;
    }
    expect_status_at(file, line, call, status,
                     job_max(has_failed) > 0 ? COPPICE_OUT_OF_MEMORY : expected);
    if (strstr(coppice_last_message(), "memory") == NULL) {
        fail_test_at(file, line, "%s says \"%s\"", call, coppice_last_message());
    }
    refusals++;
    return true;
}

/* The heap keeps its lists while it has a chunk. */
static int64_t live_allocations(void)
{
    heap_release();
    EXPECT(!starpu_is_initialized() || starpu_memory_get_used(STARPU_MAIN_RAM) == 0,
           "%zu bytes of blocks were not freed", starpu_memory_get_used(STARPU_MAIN_RAM));
    return live;
}

/* Returns how many allocations it made. */
static int64_t run_steps(void (*steps)(const void *), const void *input, int64_t failing)
{
    counted = 0;
    doomed = failing;
    steps(input);
    return counted;
}

void fail_each_allocation(const char *name, void (*steps)(const void *input), const void *input)
{
    describe_case("%s, without a failure", name);
    int64_t own_count = run_steps(steps, input, 0);
    int64_t live_at_first = live_allocations();
    for (int rank = 0; rank < job_ranks(); rank++) {
        int64_t count = (int64_t)job_max(rank == job_rank() ? (double)own_count : 0);
        int64_t stride = (count + test_run()->draws - 1) / test_run()->draws;
        int tries = 0;
        refusals = 0;
        for (int64_t k = 1 + (test_run()->first_seed - 1) % stride; k <= count; k += stride) {
            describe_case("%s: allocation %lld of %lld on rank %d", name, (long long)k,
                          (long long)count, rank);
            run_steps(steps, input, rank == job_rank() ? k : 0);
            int64_t leaked = live_allocations() - live_at_first;
            EXPECT(leaked == 0, "%lld allocations were not freed", (long long)leaked);
            tries++;
        }
        printf("%s: failed %d of the %lld allocations of rank %d, and %d calls refused\n", name,
               tries, (long long)count, rank, refusals);
        EXPECT(refusals > 0 || stride > 1, "no call noticed a failure");
    }
}
