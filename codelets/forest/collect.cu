// A thread marks the edges of one run, a scan places them, and the thread block writes them out.
#include "codelets/traversal/team.cuh"

#include <cmath>
#include <cstring>
#include <cub/block/block_scan.cuh>

extern "C" {
#include "codelets/forest/collect.h"
}

namespace
{

// The arcs of a thread's run that the batch takes.
__device__ arc_cursor mark_run(const forest_view &view, int run)
{
    arc_cursor at = {run * RUN_ARCS, 0, 0, view.given.part.shape.first};
    at.left = FOR_WEIGHT_TYPE(view.given.part.weights, light_arcs, &view, at.first);
    if (at.left != 0) {
        at.tail = search_tail(&view, at.tail, at.first);
    }
    arc_cursor marked = at;
    marked.left = 0;
    while (next_arc(&view, &at)) {
        if (joins_components(&view, at.tail, at.arc) && passes_filter(&view, at.arc)) {
            marked.left |= bit_of(at.arc);
        }
    }
    return marked;
}

__global__ void __launch_bounds__(THREADS) collect_edges(forest_view view)
{
    __shared__ unsigned long long block_start;
    int run = blockIdx.x * THREADS + threadIdx.x;
    arc_cursor marked = run < view.given.range.end ? mark_run(view, run) : arc_cursor{};
    int before = 0;
    int total = 0;
    cub::BlockScan<int, THREADS>().ExclusiveSum(__popc(marked.left), before, total);
    if (threadIdx.x == 0 && total > 0) {
        block_start = atomicAdd(&ledger_of(&view)->collected, total);
    }
    __syncthreads();
    while (next_arc(&view, &marked)) {
        write_collected(&view, block_start + before++, marked.tail, marked.arc);
    }
}

} // namespace

void collect_edges_cuda(const worker *self, void *const *data, const void *arguments)
{
    forest_view view = view_forest_step(arguments, data);
    collect_edges<<<max(1, blocks_for(view.given.range.end, THREADS)), THREADS, 0,
                    stream_of(self)>>>(view);
}
