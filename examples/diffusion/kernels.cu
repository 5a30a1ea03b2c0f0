// The program's tasks on a GPU. Each queues its work on the worker's stream, and returns.
#include "model.h"

#include <cuda_runtime.h>

constexpr int THREADS = 256;

static unsigned blocks_for(int64_t count)
{
    return static_cast<unsigned>((count + THREADS - 1) / THREADS);
}

static __global__ void assemble(patch at, double *values, const double *u, const double *below,
                                const double *above)
{
    int64_t i = int64_t{blockIdx.x} * THREADS + threadIdx.x;
    if (i < at.rows) {
        assemble_row(at, at.first_row + i, u, below, above, values);
    }
}

static __global__ void grow(coppice_worker self, int64_t cells, double *u)
{
    int64_t i = int64_t{blockIdx.x} * THREADS + threadIdx.x;
    if (i < cells) {
        u[i] = grown(u[i]);
        if (!isfinite(u[i])) {
            atomicMin(self.failure, self.failure_key);
        }
    }
}

void rims_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &at = *static_cast<const patch *>(arguments);
    const auto *u = static_cast<const double *>(data[2]);
    auto stream = static_cast<cudaStream_t>(self->stream);
    size_t bytes = at.side * sizeof *u;
    cudaMemcpyAsync(data[0], u, bytes, cudaMemcpyDeviceToDevice, stream);
    cudaMemcpyAsync(data[1], u + at.cells - at.side, bytes, cudaMemcpyDeviceToDevice, stream);
}

void assemble_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &at = *static_cast<const patch *>(arguments);
    assemble<<<blocks_for(at.rows), THREADS, 0, static_cast<cudaStream_t>(self->stream)>>>(
        at, static_cast<double *>(data[0]), static_cast<const double *>(data[1]),
        static_cast<const double *>(data[2]), static_cast<const double *>(data[3]));
}

void grow_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &at = *static_cast<const patch *>(arguments);
    grow<<<blocks_for(at.cells), THREADS, 0, static_cast<cudaStream_t>(self->stream)>>>(
        *self, at.cells, static_cast<double *>(data[0]));
}
