// Drawing twice, once to count, costs less than storing the empty slots and squeezing them out.
#include "codelets/launch.cuh"

extern "C" {
#include "codelets/graph/draw.h"
}

#include <cub/block/block_scan.cuh>

constexpr int THREADS = 256;

using block_scan = cub::BlockScan<int32_t, THREADS>;

static __device__ int32_t tile_start(const draw_arguments &a, int tile)
{
    return static_cast<int32_t>(int64_t{a.slots} * tile / gridDim.x);
}

// A thread past the end draws nothing, but must still reach the barriers.
static __device__ arc_ends arc_or_loop(const draw_arguments &a, clique_finder &cliques, int32_t i,
                                       int32_t end)
{
    return i < end ? draw_arc(&a.graph, &cliques, a.first_slot + i) : arc_ends{0, 0};
}

static __global__ void count_tiles(draw_arguments a, clique_finder cliques, int32_t *counts)
{
    int32_t end = tile_start(a, blockIdx.x + 1);
    int32_t count = 0;
    for (int32_t first = tile_start(a, blockIdx.x); first < end; first += THREADS) {
        arc_ends arc = arc_or_loop(a, cliques, first + threadIdx.x, end);
        count += __syncthreads_count(arc.from != arc.to);
    }
    if (threadIdx.x == 0) {
        counts[blockIdx.x] = count;
    }
}

// Each thread block adds up the tiles before its own, so no scan runs between the two kernels.
static __global__ void write_tiles(draw_arguments a, clique_finder cliques, const int32_t *counts,
                                   void *ends, uint8_t *weights)
{
    __shared__ block_scan::TempStorage shared;
    int32_t mine = 0;
    for (unsigned tile = threadIdx.x; tile < blockIdx.x; tile += THREADS) {
        mine += counts[tile];
    }
    int32_t written = 0;
    block_scan(shared).ExclusiveSum(mine, mine, written);

    int32_t end = tile_start(a, blockIdx.x + 1);
    for (int32_t first = tile_start(a, blockIdx.x); first < end; first += THREADS) {
        int32_t i = first + threadIdx.x;
        arc_ends arc = arc_or_loop(a, cliques, i, end);
        int32_t before = 0;
        int32_t drawn = 0;
        // The scan before this one must be done with `shared`.
        __syncthreads();
        block_scan(shared).ExclusiveSum(arc.from != arc.to, before, drawn);
        if (arc.from != arc.to) {
            arcs_in(ends)[written + before] = arc;
            weights[written + before] = draw_weight(&a.graph, a.first_slot + i);
        }
        written += drawn;
    }
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) {
        *static_cast<int32_t *>(ends) = written;
    }
}

void draw_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &a = *static_cast<const draw_arguments *>(arguments);
    clique_finder cliques = {static_cast<const int32_t *>(data[3]), 0};
    auto *counts = static_cast<int32_t *>(data[2]);
    int tiles = min(blocks_for(a.slots, THREADS), int{DRAW_TILES});
    count_tiles<<<tiles, THREADS, 0, stream_of(self)>>>(a, cliques, counts);
    write_tiles<<<tiles, THREADS, 0, stream_of(self)>>>(a, cliques, counts, data[0],
                                                        static_cast<uint8_t *>(data[1]));
}
