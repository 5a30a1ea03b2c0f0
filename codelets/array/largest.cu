#include "codelets/launch.cuh"

extern "C" {
#include "codelets/array/largest.h"
}

constexpr int THREADS = 256;
constexpr int PER_THREAD = 8;

struct array_addresses {
    const double *of[COPPICE_MAX_OPERANDS];
};

static __global__ void largest(array_addresses arrays, int rows, double *result)
{
    const double *column = arrays.of[blockIdx.z] + int64_t{blockIdx.y} * rows;
    double found = 0;
    for (int step = 0; step < PER_THREAD; step++) {
        int i = (blockIdx.x * PER_THREAD + step) * THREADS + threadIdx.x;
        double value = i < rows ? fabs(column[i]) : 0;
        found = isnan(found) || value <= found ? found : value;
    }
    record_largest(&result[blockIdx.z * gridDim.y + blockIdx.y], found);
}

void largest_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &a = *static_cast<const largest_arguments *>(arguments);
    array_addresses arrays{};
    for (int i = 0; i < a.count; i++) {
        arrays.of[i] = static_cast<double *>(data[i + 1]);
    }
    cudaMemsetAsync(data[0], 0, array_bytes(a.count, a.columns), stream_of(self));
    dim3 grid(blocks_for(a.rows, THREADS * PER_THREAD), a.columns, a.count);
    largest<<<grid, THREADS, 0, stream_of(self)>>>(arrays, a.rows, static_cast<double *>(data[0]));
}
