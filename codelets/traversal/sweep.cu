// A thread looks at the start of its vertex's list, which is usually enough. The rest of a long
// list gets the whole warp.
#include "codelets/team.cuh"

extern "C" {
#include "codelets/traversal/sweep.h"
}

namespace
{

constexpr int THREAD_ARCS = 24;
constexpr int IN_FLIGHT = 4;

template <sweep_kind KIND>
__device__ int look_as_warp(const sweep_view &view, int vertex, index_range arcs)
{
    int outcome = empty_outcome(KIND);
    for (int start = arcs.first;
         start < arcs.end && !__any_sync(WHOLE_WARP, ends_look(KIND, outcome));
         start += 32 * IN_FLIGHT) {
#pragma unroll
        for (int k = 0; k < IN_FLIGHT; k++) {
            int arc = start + 32 * k + threadIdx.x % 32;
            // A lane past the end reads the last arc, so that no branch stands between the loads.
            int seen = look_at(KIND, &view, vertex, min(arc, arcs.end - 1));
            outcome = arc < arcs.end ? merge_outcomes(KIND, outcome, seen) : outcome;
        }
    }
    for (int step = 16; step > 0; step /= 2) {
        outcome = merge_outcomes(KIND, outcome, __shfl_xor_sync(WHOLE_WARP, outcome, step));
    }
    return outcome;
}

// Called by whole warps. A thread with nothing to look at passes no arcs.
template <sweep_kind KIND> __device__ int look(const sweep_view &view, int vertex, index_range arcs)
{
    int outcome = empty_outcome(KIND);
    int end = min(arcs.end, arcs.first + THREAD_ARCS);
    for (; arcs.first < end && !ends_look(KIND, outcome); arcs.first++) {
        outcome = merge_outcomes(KIND, outcome, look_at(KIND, &view, vertex, arcs.first));
    }
    unsigned unfinished =
        __ballot_sync(WHOLE_WARP, arcs.first < arcs.end && !ends_look(KIND, outcome));
    for (; unfinished != 0; unfinished &= unfinished - 1) {
        int lane = __ffs(unfinished) - 1;
        int rest = look_as_warp<KIND>(
            view, __shfl_sync(WHOLE_WARP, vertex, lane),
            {__shfl_sync(WHOLE_WARP, arcs.first, lane), __shfl_sync(WHOLE_WARP, arcs.end, lane)});
        outcome = threadIdx.x % 32 == lane ? merge_outcomes(KIND, outcome, rest) : outcome;
    }
    return outcome;
}

template <sweep_kind KIND> __global__ void __launch_bounds__(THREADS) sweep(sweep_view view)
{
    unsigned count = 0;
    stride_over(view.part, [&](int vertex) {
        uint32_t closed = view.closed[vertex / 32];
        bool looks =
            vertex < view.part.end && !(closed & bit_of(vertex)) && must_look(KIND, &view, vertex);
        const int32_t *offsets = &view.lists.offsets[vertex - view.part.first];
        int outcome =
            look<KIND>(view, vertex, looks ? index_range{offsets[0], offsets[1]} : index_range{});
        bool is_found = looks && conclude_look(KIND, &view, vertex, outcome);
        uint32_t found = __ballot_sync(WHOLE_WARP, is_found);
        if (vertex % 32 == 0) {
            record_word(KIND, &view, vertex / 32, closed, found);
        }
        count += is_found;
    });
    add_block_to_tally(view.total, tally_of_sweep(&view, count));
}

} // namespace

void sweep_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const sweep_arguments *>(arguments);
    void (*const kernels[])(sweep_view) = {sweep<SWEEP_REACH>, sweep<SWEEP_PEEL>,
                                           sweep<SWEEP_COUNT>, sweep<SWEEP_LOWEST>};
    kernels[given.plan.kind]<<<strided_blocks(given.shape.vertices), THREADS, 0, stream_of(self)>>>(
        view_sweep(&given, data));
}
