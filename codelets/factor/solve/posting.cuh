// Triangular solves in one launch. Thread blocks take tickets in an order in which each needs only
// earlier ones. A value that one of them *posts* is its own signal: its place starts as a NaN that
// is never posted, and readers look until that has gone. So they need no counter and no fence.
#ifndef CODELETS_FACTOR_SOLVE_POSTING_CUH
#define CODELETS_FACTOR_SOLVE_POSTING_CUH

#include "codelets/launch.cuh"

extern "C" {
#include "codelets/fronts/branch.h"
}

#include <cuda/atomic>

constexpr int SUBSTITUTION_THREADS = 32 * SOLVE_WARPS;

constexpr int UNPOSTED_BYTE = 0xff;
constexpr long long UNPOSTED = -1;
using posted_word = cuda::atomic_ref<long long, cuda::thread_scope_device>;

// Not blockIdx: nothing promises that blocks start in its order. The counter starts unposted.
__device__ inline int take_ticket(int *counter)
{
    __shared__ int ticket;
    if (threadIdx.x == 0) {
        ticket = atomicAdd(counter, 1) + 1;
    }
    __syncthreads();
    return ticket;
}

__device__ inline void post_part(long long &word, double value)
{
    long long bits = __double_as_longlong(value);
    // A result with just those bits becomes another NaN, or its readers would wait for ever.
    posted_word(word).store(bits - (bits == UNPOSTED), cuda::memory_order_relaxed);
}

// The parts of a complex value are signals of their own.
__device__ inline void post_value(scalar *place, scalar value)
{
    auto *words = reinterpret_cast<long long *>(place);
    post_part(words[0], real_part(value));
    if (IS_COMPLEX) {
        post_part(words[1], imaginary_part(value));
    }
}

constexpr int NO_PLACE = -1;

// Those that nobody waits for yet look less often, and leave the cache's line to the one that is.
constexpr unsigned AT_ONCE = 0;
constexpr unsigned AT_LEISURE = 100; // nanoseconds

// `values` become those at `places`, or zero at NO_PLACE. All of their words are read together.
template <int COUNT>
__device__ void await_values(scalar *all, const int (&places)[COUNT], unsigned pause,
                             scalar *values)
{
    for (;;) {
        bool is_posted = true;
#pragma unroll
        for (int v = 0; v < COUNT; v++) {
            auto *words = reinterpret_cast<long long *>(all + places[v]);
            auto look = [&](int part) {
                return part < SCALAR_WIDTH && places[v] != NO_PLACE
                           ? posted_word(words[part]).load(cuda::memory_order_relaxed)
                           : 0;
            };
            long long re = look(0);
            long long im = look(1);
            is_posted &= re != UNPOSTED && im != UNPOSTED;
            values[v] = SCALAR(__longlong_as_double(re), __longlong_as_double(im));
        }
        if (is_posted) {
            return;
        }
        if (pause > 0) {
            __nanosleep(pause);
        }
    }
}

#endif
