// A warp takes a segment. Rounds are submitted ahead, so those after the last must cost little.
#include "codelets/rule.cuh"

#include <cstring>

extern "C" {
#include "codelets/forest/boruvka.h"
}

namespace
{

__global__ void __launch_bounds__(THREADS) offer_edges(forest_view view)
{
    int lane = threadIdx.x % 32;
    int segment = blockIdx.x * (THREADS / 32) + threadIdx.x / 32;
    if (segment >= view.given.range.end) {
        return;
    }
    int length = length_of(&view, segment);
    int kept = 0;
    for (int k = lane; k - lane < length; k += 32) {
        edge_link link = k < length ? link_at(&view, segment, k) : edge_link{};
        bool is_alive = link.roots[0] != link.roots[1];
        __syncwarp(); // all have read the places that are written next
        unsigned alive = __ballot_sync(WHOLE_WARP, is_alive);
        if (is_alive) {
            links_of(&view, segment)[kept + __popc(alive & (bit_of(lane) - 1))] = link;
            offer_to(&view, link.roots[0], link.offer);
            offer_to(&view, link.roots[1], link.offer);
        }
        kept += __popc(alive);
    }
    __syncwarp();
    if (lane == 0) {
        close_segment(&view, segment, kept);
    }
}

__global__ void __launch_bounds__(THREADS) join_components(forest_view view)
{
    if (ledger_of(&view)->busy_round != view.given.round) {
        return;
    }
    int joined = 0;
    stride_over(view.given.range, [&](int component) {
        joined += component < view.given.range.end && accept_offer(&view, component);
    });
    joined = cub::BlockReduce<int, THREADS>().Sum(joined);
    if (threadIdx.x == 0 && joined > 0) {
        atomicAdd(&ledger_of(&view)->joined, joined);
    }
}

} // namespace

void offer_edges_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    forest_view view = view_forest_step(arguments, data);
    offer_edges<<<max(1, blocks_for(view.given.range.end, THREADS / 32)), THREADS, 0,
                  stream_of(self)>>>(view);
}

void join_components_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    launch_over_range(self, join_components, view_forest_step(arguments, data));
}
