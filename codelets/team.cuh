// The GPU's side of team.h: the team is one task, whose grid strides over the whole range.
#ifndef CODELETS_TEAM_CUH
#define CODELETS_TEAM_CUH

#include "codelets/launch.cuh"

extern "C" {
#include "codelets/team.h"
}

#include <cub/block/block_reduce.cuh>

constexpr int THREADS = 256;

// Enough to fill a large card, and few enough that their sums do not queue at the tally.
inline int strided_blocks(int64_t count)
{
    return max(1, min(blocks_for(count, THREADS), 2048));
}

// Every thread visits the same number of indices as the rest of its warp, so the last may lie
// beyond the range.
template <typename Visit> __device__ void stride_over(index_range range, Visit visit)
{
    int lane = threadIdx.x % 32;
    for (int index = range.first + blockIdx.x * THREADS + threadIdx.x; index - lane < range.end;
         index += gridDim.x * THREADS) {
        visit(index);
    }
}

// Called once, by the whole thread block.
__device__ inline void add_block_to_tally(tally *total, tally counts)
{
    counts = cub::BlockReduce<tally, THREADS>().Reduce(counts, [](tally a, tally b) {
        return tally{a.found + b.found, a.work + b.work, a.pending + b.pending,
                     max(a.best, b.best)};
    });
    if (threadIdx.x == 0 && (counts.found | counts.work | counts.pending | counts.best) != 0) {
        atomicAdd(&total->found, counts.found);
        atomicAdd(&total->work, counts.work);
        atomicAdd(&total->pending, counts.pending);
        atomicMax(&total->best, counts.best);
    }
}

#endif
