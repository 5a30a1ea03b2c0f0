#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/popular.h"
}

static constexpr int THREADS = 2 * COUNT_CLASSES;

static __global__ void count_sample(cmrs_shape shape, csr_arrays a, uint32_t *counts)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < sample_size(&shape)) {
        atomicAdd(&counts[column_at(&a, sampled_entry(i)) - shape.columns.own_first], 1);
    }
}

static __global__ void classify(int columns, uint32_t *counts)
{
    __shared__ uint32_t classes[THREADS];
    classes[threadIdx.x] = 0;
    __syncthreads();
    for (int c = blockIdx.x * THREADS + threadIdx.x; c < columns; c += gridDim.x * THREADS) {
        if (counts[c] > 1) {
            atomicAdd(&classes[class_of(counts[c])], 1);
            atomicAdd(&classes[class_of(counts[c]) + 1], counts[c]);
        }
    }
    __syncthreads();
    atomicAdd(&counts[columns + threadIdx.x], classes[threadIdx.x]);
}

static __global__ void choose(const uint32_t *classes, popular_choice *choice)
{
    __shared__ uint32_t near[THREADS];
    near[threadIdx.x] = classes[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) {
        *choice = choose_popular(near);
    }
}

void count_columns_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const csr_arguments *>(arguments);
    cudaStream_t stream = stream_of(self);
    auto *counts = static_cast<uint32_t *>(data[0]);
    int columns = given.shape.columns.own_count;
    cudaMemsetAsync(counts, 0, counts_bytes(&given.shape), stream);
    count_sample<<<blocks_for(sample_size(&given.shape) + 1, THREADS), THREADS, 0, stream>>>(
        given.shape, arrays_among(&given.arrays, data + 2), counts);
    classify<<<512, THREADS, 0, stream>>>(columns, counts);
    choose<<<1, THREADS, 0, stream>>>(counts + columns, static_cast<popular_choice *>(data[1]));
}
