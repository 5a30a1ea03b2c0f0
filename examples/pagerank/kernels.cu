// The two tasks of pagerank.c on a GPU.
#include <coppice/task.h>

#include <cuda_runtime.h>

constexpr int BLOCKS = 256;
constexpr int THREADS = 256;

static __device__ void add_up(double *total, double value)
{
    for (int step = 16; step > 0; step /= 2) {
        value += __shfl_down_sync(0xffffffffU, value, step);
    }
    if (threadIdx.x % 32 == 0) {
        atomicAdd(total, value);
    }
}

static __global__ void sum(int64_t rows, double *total, const double *y)
{
    double own = 0;
    for (int64_t i = blockIdx.x * THREADS + threadIdx.x; i < rows; i += BLOCKS * THREADS) {
        own += y[i];
    }
    add_up(total, own);
}

static __global__ void spread(int64_t rows, int64_t pages, double *change, double *x,
                              const double *y, const double *total)
{
    double share = (1 - *total) / static_cast<double>(pages);
    double own = 0;
    for (int64_t i = blockIdx.x * THREADS + threadIdx.x; i < rows; i += BLOCKS * THREADS) {
        own += fabs(y[i] + share - x[i]);
        x[i] = y[i] + share;
    }
    add_up(change, own);
}

extern "C" void sum_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto *sizes = static_cast<const int64_t *>(arguments);
    auto *const *arrays = reinterpret_cast<double *const *>(data);
    auto stream = static_cast<cudaStream_t>(self->stream);
    cudaMemsetAsync(arrays[0], 0, sizeof(double), stream);
    sum<<<BLOCKS, THREADS, 0, stream>>>(sizes[0], arrays[0], arrays[1]);
}

extern "C" void spread_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto *sizes = static_cast<const int64_t *>(arguments);
    auto *const *arrays = reinterpret_cast<double *const *>(data);
    auto stream = static_cast<cudaStream_t>(self->stream);
    cudaMemsetAsync(arrays[0], 0, sizeof(double), stream);
    spread<<<BLOCKS, THREADS, 0, stream>>>(sizes[0], sizes[1], arrays[0], arrays[1], arrays[2],
                                           arrays[3]);
}
