// The kernels by which probe.c measures a GPU.
extern "C" {
#include "runtime/machine/device.h"
}

#include <cuda_runtime.h>
#include <starpu.h>

namespace
{

constexpr int THREADS = 1024;
constexpr int CHAINS = 8;
constexpr int STEPS_OF_A_ROUND = 64;

// Past the card's cache, and within what the budget leaves free.
constexpr size_t ARRAY_BYTES = 128 << 20;

// `factor` is 0, which the compiler must not know.
template <typename Number> __global__ void multiply_and_add(Number factor, int steps, Number *never)
{
    Number chains[CHAINS];
    for (int c = 0; c < CHAINS; c++) {
        chains[c] = static_cast<Number>(threadIdx.x + c);
    }
    for (int step = 0; step < steps; step++) {
#pragma unroll
        for (Number &chain : chains) {
            chain = chain * factor + factor;
        }
    }
    for (Number chain : chains) {
        if (chain != 0) {
            *never = chain;
        }
    }
}

__global__ void copy_half(uint4 *array, size_t half)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < half; i += gridDim.x * blockDim.x) {
        array[half + i] = array[i];
    }
}

int blocks_to_fill()
{
    int device = 0;
    int processors = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    return 2 * processors;
}

// By the card's own clock, which leaves out the wait for another process's turn to end.
template <typename Launch> trial_result time_launches(double amount, Launch launch)
{
    cudaStream_t stream = starpu_cuda_get_local_stream();
    cudaEvent_t start = nullptr;
    cudaEvent_t end = nullptr;
    float milliseconds = 0;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start, stream);
    launch(stream);
    cudaEventRecord(end, stream);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&milliseconds, start, end);
    cudaEventDestroy(start);
    cudaEventDestroy(end);
    return {cudaGetLastError() == cudaSuccess ? amount : 0, 1e3 * milliseconds};
}

template <typename Number> trial_result try_arithmetic(int rounds)
{
    int blocks = blocks_to_fill();
    int steps = STEPS_OF_A_ROUND * rounds;
    return time_launches(2.0 * blocks * THREADS * CHAINS * steps, [=](cudaStream_t stream) {
        multiply_and_add<Number><<<blocks, THREADS, 0, stream>>>(0, steps, nullptr);
    });
}

} // namespace

void *device_trial_open(void)
{
    void *array = nullptr;
    cudaMalloc(&array, ARRAY_BYTES);
    return cudaGetLastError() == cudaSuccess ? array : nullptr;
}

void device_trial_close(void *array)
{
    cudaFree(array);
}

trial_result device_trial_flops(void *, int rounds)
{
    return try_arithmetic<double>(rounds);
}

trial_result device_trial_integers(void *, int rounds)
{
    return try_arithmetic<unsigned>(rounds);
}

trial_result device_trial_bytes(void *array, int rounds)
{
    if (array == nullptr) {
        return {};
    }
    int blocks = blocks_to_fill();
    return time_launches(static_cast<double>(ARRAY_BYTES) * rounds, [=](cudaStream_t stream) {
        for (int r = 0; r < rounds; r++) {
            copy_half<<<blocks, THREADS, 0, stream>>>(static_cast<uint4 *>(array),
                                                      ARRAY_BYTES / 2 / sizeof(uint4));
        }
    });
}
