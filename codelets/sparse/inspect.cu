#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/inspect.h"
}

static __global__ void inspect(strip a, int lanes, const int32_t *offsets, const double *values,
                               const double *mirrors, const double *diagonal, double *norm,
                               failure_report failure)
{
    const int32_t *columns = offsets + a.rows + 1;
    int row = blockIdx.x * (blockDim.x / lanes) + threadIdx.x / lanes;
    int end = row < a.rows ? offsets[row + 1] : 0;
    double sum = 0;
    int64_t first_fault = INT64_MAX;
    for (int e = row < a.rows ? offsets[row] + threadIdx.x % lanes : 0; e < end; e += lanes) {
        double value = values[e];
        sum += fabs(value);
        if (!isfinite(value)) {
            first_fault = min(first_fault, int64_t{e});
        } else if (mirrors != nullptr && value != mirrors[e]) {
            double scale =
                sqrt(fabs(diagonal[a.halo_size + row])) * sqrt(fabs(diagonal[columns[e]]));
            if (fabs(value - mirrors[e]) > SYMMETRY_TOLERANCE * scale) {
                first_fault = min(first_fault, ASYMMETRY_POSITION + e);
            }
        }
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
    record_largest(norm, sum);
}

void inspect_cuda(const worker *self, void *const *data, const void *arguments)
{
    const auto &p = *static_cast<const inspect_arguments *>(arguments);
    int lanes = lanes_per_row(&p.a);
    cudaMemsetAsync(data[0], 0, sizeof(double), stream_of(self));
    inspect<<<blocks_for(p.a.rows, 256 / lanes), 256, 0, stream_of(self)>>>(
        p.a, lanes, static_cast<int32_t *>(data[1]), static_cast<double *>(data[2]),
        static_cast<double *>(p.has_mirrors ? data[3] : nullptr),
        static_cast<double *>(p.has_mirrors ? data[4] : nullptr), static_cast<double *>(data[0]),
        failure_report(self, p.first_entry));
}
