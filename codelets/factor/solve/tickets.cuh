// Triangular solves in one launch. Thread blocks take tickets in an order in which each needs only
// earlier ones, and wait on counters, which is several times quicker than a launch per step.
#ifndef CODELETS_FACTOR_SOLVE_TICKETS_CUH
#define CODELETS_FACTOR_SOLVE_TICKETS_CUH

#include "codelets/launch.cuh"

extern "C" {
#include "codelets/fronts/subtree.h"
}

#include <cuda/atomic>

constexpr int SUBSTITUTION_THREADS = 32 * SOLVE_WARPS;

// Not blockIdx: nothing promises that blocks start in its order.
__device__ inline int take_ticket(int *counter)
{
    __shared__ int ticket;
    if (threadIdx.x == 0) {
        ticket = atomicAdd(counter, 1);
    }
    __syncthreads();
    return ticket;
}

// Returns the counter's value. What was written before it rose must be read with __ldcg.
__device__ inline int poll(int *counter, int wanted)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> shared(*counter);
    int value = shared.load(cuda::memory_order_relaxed);
    while (value < wanted) {
        value = shared.load(cuda::memory_order_relaxed);
    }
    cuda::atomic_thread_fence(cuda::memory_order_acquire, cuda::thread_scope_device);
    return value;
}

// By the whole thread block. The first barrier lets every thread read `seen` from the call before.
__device__ inline int wait_for(int *counter, int wanted)
{
    __shared__ int seen;
    __syncthreads();
    if (threadIdx.x == 0) {
        seen = poll(counter, wanted);
    }
    __syncthreads();
    return seen;
}

__device__ inline void warp_wait_for(int *counter, int wanted)
{
    if (threadIdx.x % 32 == 0) {
        poll(counter, wanted);
    }
    __syncwarp();
}

// Called by a warp after it has stored its results. Either counter may be null.
__device__ inline void announce(int *first, int *second)
{
    __syncwarp();
    if (threadIdx.x % 32 == 0) {
        cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
        if (first != nullptr) {
            atomicAdd(first, 1);
        }
        if (second != nullptr) {
            atomicAdd(second, 1);
        }
    }
}

// Within a front, a solved value is its own signal, which saves two fences and a round trip at
// every step. Its place starts as a NaN that is never posted.
constexpr int UNPOSTED_BYTE = 0xff;
constexpr long long UNPOSTED = -1;
using posted_value = cuda::atomic_ref<long long, cuda::thread_scope_device>;

__device__ inline void post_part(long long *place, double value)
{
    long long bits = __double_as_longlong(value);
    // A result with just those bits becomes another NaN, or its readers would wait for ever.
    posted_value(*place).store(bits - (bits == UNPOSTED), cuda::memory_order_relaxed);
}

// The parts of a complex value are signals of their own.
__device__ inline void post_value(long long *posted, int row, scalar value)
{
    post_part(&posted[row * SCALAR_WIDTH], real_part(value));
    if (IS_COMPLEX) {
        post_part(&posted[row * SCALAR_WIDTH + 1], imaginary_part(value));
    }
}

// Those that nobody waits for yet look less often, and leave the cache's line to the one that is.
__device__ inline void pause_unless(bool is_urgent)
{
    constexpr unsigned NANOSECONDS = 100;
    if (!is_urgent) {
        __nanosleep(NANOSECONDS);
    }
}

// `values` become those of `rows`. All of their words are read at once.
template <int COUNT>
__device__ void await_values(long long *posted, const int (&rows)[COUNT], bool is_urgent,
                             scalar *values)
{
    for (bool is_posted = false; !is_posted; pause_unless(is_urgent || is_posted)) {
        is_posted = true;
#pragma unroll
        for (int r = 0; r < COUNT; r++) {
            long long *place = &posted[rows[r] * SCALAR_WIDTH];
            long long re = posted_value(place[0]).load(cuda::memory_order_relaxed);
            long long im = IS_COMPLEX ? posted_value(place[1]).load(cuda::memory_order_relaxed) : 0;
            is_posted &= re != UNPOSTED && im != UNPOSTED;
            values[r] = SCALAR(__longlong_as_double(re), __longlong_as_double(im));
        }
    }
}

// A front, and the right-hand sides that a ticket is for.
struct front_solve {
    const scalar *panel;
    int stride;
    int rows;
    int pivots;
    scalar *x;     // its pivots' rows
    int *progress; // blocks of pivots solved so far
    int x_stride;
    int sides;
    long long *posted; // by pivot, where a ticket has one side
};

// For a warp: a small panel travels while it waits for its inputs.
__device__ inline void prefetch_panel(const front_solve &front)
{
    constexpr int LINE = 128 / sizeof(scalar); // of the cache
    for (int i = threadIdx.x % 32 * LINE; i < front.pivots * front.stride; i += 32 * LINE) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(front.panel + i));
    }
}

#endif
