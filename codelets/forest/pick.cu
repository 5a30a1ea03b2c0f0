// A thread reads a short list, a warp a longer one, and the whole thread block a hub's.
#include "codelets/team.cuh"

#include <cmath>
#include <cstring>

extern "C" {
#include "codelets/forest/pick.h"
}

namespace
{

constexpr int THREAD_LIST = 32;
constexpr int WARP_LIST = 2048;

// Of equal weights the earlier arc wins, as it does when one thread reads the list.
__device__ arc_choice better_of(arc_choice a, arc_choice b)
{
    return b.weight < a.weight || (b.weight == a.weight && b.arc < a.arc) ? b : a;
}

// The whole warp gets it.
__device__ arc_choice best_of_warp(arc_choice best)
{
    for (int step = 16; step > 0; step /= 2) {
        best = better_of(best, {__shfl_xor_sync(WHOLE_WARP, best.weight, step),
                                __shfl_xor_sync(WHOLE_WARP, best.arc, step)});
    }
    return best;
}

// The warp's part of a list that `threads` share.
template <weight_type TYPE>
__device__ arc_choice read_together(const forest_view &view, int vertex, int threads)
{
    index_range arcs = list_of(&view, vertex);
    arcs.first += threadIdx.x % threads;
    return best_of_warp(lightest_arc(TYPE, &view, vertex, arcs, threads));
}

template <weight_type TYPE> __global__ void __launch_bounds__(THREADS) pick_edges(forest_view view)
{
    __shared__ int hubs[THREADS];
    __shared__ int hub_count;
    __shared__ arc_choice by_warp[THREADS / 32];
    if (threadIdx.x == 0) {
        hub_count = 0;
    }
    __syncthreads();

    int lane = threadIdx.x % 32;
    int vertex = view.given.range.first + blockIdx.x * THREADS + threadIdx.x;
    bool is_inside = vertex < view.given.range.end;
    index_range arcs = is_inside ? list_of(&view, vertex) : index_range{0, 0};
    int degree = arcs.end - arcs.first;
    int picked = degree <= THREAD_LIST ? lightest_arc(TYPE, &view, vertex, arcs, 1).arc : -1;
    for (unsigned left = __ballot_sync(WHOLE_WARP, degree > THREAD_LIST && degree <= WARP_LIST);
         left != 0; left &= left - 1) {
        int owner = __ffs(left) - 1;
        int arc = read_together<TYPE>(view, vertex - lane + owner, 32).arc;
        picked = lane == owner ? arc : picked;
    }
    if (degree > WARP_LIST) {
        hubs[atomicAdd(&hub_count, 1)] = vertex;
    } else if (is_inside) {
        record_pick(&view, vertex, picked);
    }
    __syncthreads();

    for (int h = 0; h < hub_count; h++) {
        arc_choice best = read_together<TYPE>(view, hubs[h], THREADS);
        if (lane == 0) {
            by_warp[threadIdx.x / 32] = best;
        }
        __syncthreads();
        if (threadIdx.x == 0) {
            for (arc_choice other : by_warp) {
                best = better_of(best, other);
            }
            record_pick(&view, hubs[h], best.arc);
        }
        __syncthreads();
    }
}

// Short cuts are left on the way, for the threads that walk behind.
__device__ void follow_pick(const forest_view *view, int32_t vertex)
{
    constexpr int SHORT_WALK = 12;
    int32_t *targets = words_at(view, FOLLOWED_TARGETS);
    int32_t at = vertex;
    int32_t next = load_word(&targets[at]);
    for (int32_t steps = 0, beyond; next >= 0 && (beyond = load_word(&targets[next])) != at;
         steps++) {
        if (steps >= SHORT_WALK) {
            store_word(&targets[at], beyond);
            store_word(&targets[vertex], beyond);
        }
        at = next;
        next = beyond;
    }
    words_at(view, FOLLOWED_ROOTS)[vertex] = at < next ? at : next;
}

// Thread blocks take their vertices in bit-reversed order. Those that run first are then spread
// along any long path, and each soon reaches the short cuts of the next.
__global__ void __launch_bounds__(THREADS) follow_picks(forest_view view, int block_bits)
{
    int vertex =
        view.given.range.first + (__brev(blockIdx.x) >> (32 - block_bits)) * THREADS + threadIdx.x;
    if (vertex < view.given.range.end) {
        follow_pick(&view, vertex);
    }
}

} // namespace

void pick_edges_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    void (*const kernels[])(forest_view) = {pick_edges<WEIGHTS_ONE>, pick_edges<WEIGHTS_UINT8>,
                                            pick_edges<WEIGHTS_INT32>, pick_edges<WEIGHTS_DOUBLE>};
    forest_view view = view_forest_step(arguments, data);
    kernels[view.given.part.weights]<<<blocks_for(view.given.part.shape.vertices, THREADS), THREADS,
                                       0, stream_of(self)>>>(view);
}

void follow_picks_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    forest_view view = view_forest_step(arguments, data);
    int blocks = blocks_for(view.given.range.end - view.given.range.first, THREADS);
    int block_bits = bits_for(max(blocks - 1, 1));
    follow_picks<<<1 << block_bits, THREADS, 0, stream_of(self)>>>(view, block_bits);
}
