#include "codelets/team.cuh"

extern "C" {
#include "codelets/traversal/select.h"
}

namespace
{

// A warp takes its 32 vertices in turn, and votes on 32 arcs at a time.
__global__ void __launch_bounds__(THREADS) select_arcs(select_view view)
{
    int lane = threadIdx.x % 32;
    stride_over(view.part, [&](int own) {
        bool is_inside = own < view.part.end;
        index_range arcs = is_inside ? candidates_of(&view, own) : index_range{};
        int *offset = &view.offsets[own - view.part.first];
        int own_place = is_inside && view.heads != nullptr ? *offset : 0;
        for (unsigned left = __ballot_sync(WHOLE_WARP, arcs.first < arcs.end); left != 0;
             left &= left - 1) {
            int turn = __ffs(left) - 1;
            int vertex = own - lane + turn;
            int first = __shfl_sync(WHOLE_WARP, arcs.first, turn);
            int end = __shfl_sync(WHOLE_WARP, arcs.end, turn);
            int place = __shfl_sync(WHOLE_WARP, own_place, turn);
            for (int arc = first + lane; arc - lane < end; arc += 32) {
                bool is_kept = arc < end && is_selected(&view, vertex, first, arc);
                unsigned kept = __ballot_sync(WHOLE_WARP, is_kept);
                if (is_kept && view.heads != nullptr) {
                    write_selected(&view, vertex, arc, place + __popc(kept & (bit_of(lane) - 1)));
                }
                place += __popc(kept);
            }
            own_place = lane == turn ? place : own_place;
        }
        if (is_inside && view.heads == nullptr) {
            *offset = own_place;
        }
    });
}

} // namespace

void select_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const select_arguments *>(arguments);
    select_arcs<<<strided_blocks(given.shape.vertices), THREADS, 0, stream_of(self)>>>(
        view_select(&given, data));
}
