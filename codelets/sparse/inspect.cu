#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/inspect.h"
}

#include <cub/block/block_reduce.cuh>

static constexpr int THREADS = 256;

// The entries of one row that a thread takes, `lanes` apart. A thread past the last row has none.
struct row_share {
    int row;
    int first;
    int end;

    __device__ row_share(const inspector &with, int lanes)
        : row(blockIdx.x * (THREADS / lanes) + threadIdx.x / lanes),
          first(row < with.shape.rows ? with.offsets[row] + threadIdx.x % lanes : 0),
          end(row < with.shape.rows ? with.offsets[row + 1] : 0)
    {
    }
};

// The whole warp calls it, with INT32_MAX for no entry.
static __device__ void report_earliest(int entry, failure_report failure)
{
    entry = __reduce_min_sync(WHOLE_WARP, entry);
    if (threadIdx.x % 32 == 0 && entry != INT32_MAX) {
        failure.at(entry);
    }
}

static __global__ void __launch_bounds__(THREADS)
    inspect(inspector with, int lanes, band_digest *total, failure_report failure)
{
    row_share own(with, lanes);
    double sum = 0;
    double diagonal = 0;
    band_digest digest{};
    int first_fault = INT32_MAX;
    for (int e = own.first; e < own.end; e += lanes) {
        sum += fabs(with.values[e]);
        diagonal += if_diagonal(&with, own.row, e);
        digest = sum_of_digests(digest, digest_of(&with, own.row, e));
        first_fault = isfinite(with.values[e]) ? first_fault : min(first_fault, e);
    }
    report_earliest(first_fault, failure);
    for (int step = lanes / 2; step > 0; step /= 2) {
        sum += __shfl_xor_sync(WHOLE_WARP, sum, step);
        diagonal += __shfl_xor_sync(WHOLE_WARP, diagonal, step);
    }
    if (own.row < with.shape.rows && threadIdx.x % lanes == 0) {
        with.row_sums[own.row] = sum;
        with.roundings[own.row] = coarse_unit(diagonal);
    }
    digest = cub::BlockReduce<band_digest, THREADS>().Reduce(
        digest, [](band_digest a, band_digest b) { return sum_of_digests(a, b); });
    if (threadIdx.x == 0) {
        atomicAdd(reinterpret_cast<unsigned long long *>(&total->imbalance), digest.imbalance);
        atomicAdd(reinterpret_cast<unsigned long long *>(&total->links), digest.links);
    }
}

static __global__ void __launch_bounds__(THREADS)
    compare_mirrors(inspector with, int lanes, failure_report failure)
{
    row_share own(with, lanes);
    int first_fault = INT32_MAX;
    for (int e = own.first; e < own.end; e += lanes) {
        first_fault = differs_from_mirror(&with, own.row, e) ? min(first_fault, e) : first_fault;
    }
    report_earliest(first_fault, failure);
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
    cudaMemsetAsync(data[0], 0, sizeof(band_digest), stream_of(self));
    inspect<<<blocks_for(given.shape.rows, THREADS / lanes), THREADS, 0, stream_of(self)>>>(
        inspector_of(&given, data, false), lanes, static_cast<band_digest *>(data[0]),
        failure_report(self, given.first_entry));
}

void compare_mirrors_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const inspect_arguments *>(arguments);
    int lanes = lanes_per_row(given.shape);
    compare_mirrors<<<blocks_for(given.shape.rows, THREADS / lanes), THREADS, 0, stream_of(self)>>>(
        inspector_of(&given, data, true), lanes,
        failure_report(self, ASYMMETRY_POSITION + given.first_entry));
}
