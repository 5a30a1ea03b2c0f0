#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/inspect.h"
}

#include <cub/block/block_reduce.cuh>

static constexpr int THREADS = 256;

static __global__ void __launch_bounds__(THREADS)
    inspect(inspector with, int lanes, band_findings *found, failure_report failure)
{
    int row = blockIdx.x * (THREADS / lanes) + threadIdx.x / lanes;
    int first = row < with.shape.rows ? with.offsets[row] : 0;
    int end = row < with.shape.rows ? with.offsets[row + 1] : 0;
    double sum = 0;
    unsigned long long imbalance = 0;
    int64_t first_fault = INT64_MAX;
    for (int e = first + threadIdx.x % lanes; e < end; e += lanes) {
        sum += fabs(with.values[e]);
        imbalance += imbalance_of(&with, row, e);
        first_fault = min(first_fault, fault_of(&with, row, e));
    }
    for (int step = 16; step > 0; step /= 2) {
        first_fault = min(first_fault, __shfl_down_sync(WHOLE_WARP, first_fault, step));
    }
    if (threadIdx.x % 32 == 0 && first_fault != INT64_MAX) {
        failure.at(first_fault);
    }
    for (int step = lanes / 2; step > 0; step /= 2) {
        sum += __shfl_xor_sync(WHOLE_WARP, sum, step);
    }
    record_largest(&found->norm, sum);
    imbalance = cub::BlockReduce<unsigned long long, THREADS>().Sum(imbalance);
    if (threadIdx.x == 0) {
        atomicAdd(&found->imbalance, imbalance);
    }
}

static int lanes_per_row(const cmrs_shape &shape)
{
    int lanes = 1;
    while (lanes < 32 && int64_t{4} * lanes * shape.rows < shape.entries) {
        lanes *= 2;
    }
    return lanes;
}

void inspect_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const inspect_arguments *>(arguments);
    int lanes = lanes_per_row(given.shape);
    cudaMemsetAsync(data[0], 0, sizeof(band_findings), stream_of(self));
    inspect<<<blocks_for(given.shape.rows, THREADS / lanes), THREADS, 0, stream_of(self)>>>(
        inspector_of(&given, data), lanes, static_cast<band_findings *>(data[0]),
        failure_report(self, given.first_entry));
}
