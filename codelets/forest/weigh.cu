#include "codelets/team.cuh"

#include <cmath>
#include <cstring>

extern "C" {
#include "codelets/forest/weigh.h"
}

namespace
{

// Each thread has a whole sum in local memory, so there are few threads.
constexpr int TERMS_PER_THREAD = 16;
constexpr int MOST_BLOCKS = 256;

__global__ void __launch_bounds__(THREADS) weigh_edges(forest_view view)
{
    exact_sum sum = {};
    int edges = 0;
    stride_over(view.given.range, [&](int index) {
        edges += index < view.given.range.end && weigh_edge(&view, index, &sum);
    });
    edges = cub::BlockReduce<int, THREADS>().Sum(edges);
    if (threadIdx.x == 0) {
        atomicAdd(&ledger_of(&view)->weighed, edges);
    }
    // The digits are integers, so the order of the atomics does not change the sum.
    auto *total = reinterpret_cast<unsigned long long *>(ledger_of(&view)->weight.digits);
    for (int d = 0; d < SUM_DIGITS; d++) {
        long long digit = sum.digits[d];
        if (__any_sync(WHOLE_WARP, digit != 0)) {
            digit = sum_of_lanes<32>(digit);
            if (threadIdx.x % 32 == 0) {
                atomicAdd(&total[d], digit);
            }
        }
    }
}

} // namespace

void weigh_edges_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    forest_view view = view_forest_step(arguments, data);
    int terms = view.given.range.end - view.given.range.first;
    weigh_edges<<<min(strided_blocks(terms / TERMS_PER_THREAD), MOST_BLOCKS), THREADS, 0,
                  stream_of(self)>>>(view);
}
