// A warp takes 32 runs. Each lane marks the light arcs of one; the lanes then share all marked arcs
// evenly, and keep those that join components in shared memory until a write is worth an atomic.
#include "codelets/rule.cuh"

#include <cmath>
#include <cstring>

extern "C" {
#include "codelets/forest/collect.h"
}

namespace
{

constexpr int KEPT_ARCS = 256;

// A bit for each arc of the lane's run. The whole warp calls it.
template <weight_type TYPE> __device__ unsigned light_arcs(const forest_view &view, int run)
{
    int lane = threadIdx.x % 32;
    int arcs = view.given.part.shape.out_arcs;
    int warp_first = (run - lane) * RUN_ARCS;
    if (warp_first <= arcs - 32 * RUN_ARCS) {
        if (takes_all_weights(&view)) {
            return ~0U;
        }
        if (TYPE == WEIGHTS_UINT8) {
            return light_bytes(&view, run * RUN_ARCS);
        }
    }
    constexpr int LOADS = 8; // in flight together
    unsigned mine = 0;
    for (int first = 0; first < 32; first += LOADS) {
        bool is_light[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            int arc = warp_first + (first + k) * RUN_ARCS + lane;
            is_light[k] = may_be_light(TYPE, &view, min(arc, arcs - 1)) & (arc < arcs);
        }
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            unsigned light = __ballot_sync(WHOLE_WARP, is_light[k]);
            mine = first + k == lane ? light : mine;
        }
    }
    return mine;
}

// The vertex whose list has `arc`: `from`, or one that is usually close behind it.
__device__ int nearby_tail(const forest_view &view, int from, int arc)
{
    constexpr int NEARBY = 16;
    for (int steps = 0; list_of(&view, from).end <= arc; steps++) {
        from = steps < NEARBY ? from + 1 : search_tail(&view, from, arc);
    }
    return from;
}

__device__ unsigned outside_giant(const forest_view &view, placed_arc start, unsigned marks)
{
    int tail = start.tail;
    for (unsigned left = marks; left != 0;) {
        tail = nearby_tail(view, tail, start.arc + __ffs(left) - 1);
        int passed = list_of(&view, tail).end - start.arc;
        unsigned later = passed < RUN_ARCS ? left & ~0U << passed : 0;
        marks ^= is_in_giant(&view, tail) ? left ^ later : 0;
        left = later;
    }
    return marks;
}

// The place of the set bit that has `rank` others below it.
__device__ int select_bit(unsigned bits, int rank)
{
    int place = 0;
    for (int width = 16; width > 0; width /= 2) {
        place += __popc(bits & (bit_of(place + width) - 1)) <= rank ? width : 0;
    }
    return place;
}

struct warp_store {
    placed_arc *arcs;
    int count;

    __device__ void flush(const forest_view &view)
    {
        unsigned long long place = 0;
        if (threadIdx.x % 32 == 0 && count > 0) {
            place = atomicAdd(&ledger_of(&view)->collected, count);
        }
        place = __shfl_sync(WHOLE_WARP, place, 0);
        // A lane writes out arcs that others have stored, and the next ones overwrite those.
        __syncwarp();
        for (int k = threadIdx.x % 32; k < count; k += 32) {
            write_collected(&view, place + k, arcs[k]);
        }
        __syncwarp();
        count = 0;
    }

    __device__ void add(const forest_view &view, placed_arc arc, bool is_taken)
    {
        unsigned taken = __ballot_sync(WHOLE_WARP, is_taken);
        if (is_taken) {
            arcs[count + __popc(taken & (bit_of(threadIdx.x) - 1))] = arc;
        }
        count += __popc(taken);
        // The next call may add an arc for every lane.
        if (count > KEPT_ARCS - 32) {
            flush(view);
        }
    }
};

// `start` is the first arc of the lane's run.
__device__ void sift(const forest_view &view, placed_arc start, unsigned marks, warp_store &kept)
{
    int lane = threadIdx.x % 32;
    int through = __popc(marks);
    for (int step = 1; step < 32; step *= 2) {
        int lower = __shfl_up_sync(WHOLE_WARP, through, step);
        through += lane >= step ? lower : 0;
    }
    int before = through - __popc(marks);
    int total = __shfl_sync(WHOLE_WARP, through, 31);
    for (int k = lane; k - lane < total; k += 32) {
        // The lane whose run has the warp's kth marked arc, by a binary search through the lanes.
        int owner = 0;
        for (int step = 16; step > 0; step /= 2) {
            owner += __shfl_sync(WHOLE_WARP, before, owner + step) <= k ? step : 0;
        }
        int bit = select_bit(__shfl_sync(WHOLE_WARP, marks, owner),
                             k - __shfl_sync(WHOLE_WARP, before, owner));
        placed_arc mine = {__shfl_sync(WHOLE_WARP, start.tail, owner),
                           start.arc + (owner - lane) * RUN_ARCS + bit};
        if (k < total) {
            mine.tail = nearby_tail(view, mine.tail, mine.arc);
        }
        kept.add(view, mine,
                 k < total && joins_components(&view, mine) && passes_filter(&view, mine.arc));
    }
}

template <weight_type TYPE>
__global__ void __launch_bounds__(THREADS) collect_edges(forest_view view)
{
    __shared__ placed_arc room[THREADS / 32][KEPT_ARCS];
    warp_store kept = {room[threadIdx.x / 32], 0};
    int tail = view.given.part.shape.first;
    stride_over(view.given.range, [&](int run) {
        unsigned marks = light_arcs<TYPE>(view, run);
        if (marks != 0) {
            tail = search_tail(&view, view.given.part.shape.first, run * RUN_ARCS);
        }
        placed_arc start = {tail, run * RUN_ARCS};
        sift(view, start, skips_giant(&view) ? outside_giant(view, start, marks) : marks, kept);
    });
    kept.flush(view);
}

} // namespace

void collect_edges_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    void (*const kernels[])(forest_view) = {
        collect_edges<WEIGHTS_ONE>, collect_edges<WEIGHTS_UINT8>, collect_edges<WEIGHTS_INT32>,
        collect_edges<WEIGHTS_DOUBLE>};
    forest_view view = view_forest_step(arguments, data);
    launch_over_range(self, kernels[view.given.part.weights], view);
}
