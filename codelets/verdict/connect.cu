#include "codelets/rule.cuh"

extern "C" {
#include "codelets/verdict/connect.h"
}

void forest_step_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    // In the order of forest_step.
    void (*const kernels[])(forest_view) = {
        rule_kernel<start_forest, forest_view>, rule_kernel<merge_forests, forest_view>,
        rule_kernel<mark_roots, forest_view>, rule_kernel<number_rows, forest_view>};
    forest_view with = forest_view_of(arguments, data);
    launch_over_range(self, kernels[with.given.step], with);
}

static constexpr int WARPS = THREADS / 32;

static __global__ void __launch_bounds__(THREADS) connect_rows(connector with)
{
    int p = blockIdx.x * WARPS + threadIdx.x / 32;
    if (p < piece_count(&with.band.shape)) {
        connect_piece(&with, p, threadIdx.x % 32, 32);
    }
}

void connect_band_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    connector with = connector_of(arguments, data);
    connect_rows<<<blocks_for(piece_count(&with.band.shape), WARPS), THREADS, 0, stream_of(self)>>>(
        with);
}
