// A warp takes a tile, 32 vertices at a time. Those with the same digit find each other by a vote.
#include "codelets/team.cuh"

extern "C" {
#include "codelets/traversal/order.h"
}

namespace
{

constexpr int WARPS = 4;

__global__ void __launch_bounds__(32 * WARPS) order_tiles(order_view view)
{
    __shared__ int all_cursors[WARPS][1 << MOST_DIGIT_BITS];
    int *cursors = all_cursors[threadIdx.x / 32];
    int lane = threadIdx.x % 32;
    int tile = blockIdx.x * WARPS + threadIdx.x / 32;
    int digits = tile < view.pass.tiles ? 1 << view.pass.bits : 0;
    for (int digit = lane; digit < digits; digit += 32) {
        cursors[digit] = view.after != nullptr ? view.counts[digit * view.pass.tiles + tile] : 0;
    }
    __syncwarp();
    int end = min((tile + 1) * view.pass.tile, view.pass.vertices);
    for (int place = tile * view.pass.tile + lane; place - lane < end; place += 32) {
        int vertex = vertex_at(&view, min(place, end - 1));
        int digit = place < end ? digit_of(&view, vertex) : -1;
        unsigned alike = __match_any_sync(WHOLE_WARP, digit);
        int target = digit >= 0 ? cursors[digit] + __popc(alike & (bit_of(lane) - 1)) : 0;
        __syncwarp();
        // The last lane of each digit moves its cursor, now that all have read it.
        if (digit >= 0 && alike >> lane == 1) {
            cursors[digit] = target + 1;
        }
        if (digit >= 0 && view.after != nullptr) {
            view.after[target] = vertex;
        }
        __syncwarp();
    }
    for (int digit = lane; digit < digits && view.after == nullptr; digit += 32) {
        view.counts[digit * view.pass.tiles + tile] = cursors[digit];
    }
}

} // namespace

void order_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const order_arguments *>(arguments);
    order_tiles<<<blocks_for(given.pass.tiles, WARPS), 32 * WARPS, 0, stream_of(self)>>>(
        view_order(&given, data));
}
