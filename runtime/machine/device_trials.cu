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

double once_ended(double amount)
{
    cudaStreamSynchronize(starpu_cuda_get_local_stream());
    return cudaGetLastError() == cudaSuccess ? amount : 0;
}

template <typename Number> double try_arithmetic(int rounds)
{
    int blocks = blocks_to_fill();
    multiply_and_add<Number><<<blocks, THREADS, 0, starpu_cuda_get_local_stream()>>>(
        0, STEPS_OF_A_ROUND * rounds, nullptr);
    return once_ended(2.0 * blocks * THREADS * CHAINS * STEPS_OF_A_ROUND * rounds);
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

double device_trial_flops(void *, int rounds)
{
    return try_arithmetic<double>(rounds);
}

double device_trial_integers(void *, int rounds)
{
    return try_arithmetic<unsigned>(rounds);
}

double device_trial_bytes(void *array, int rounds)
{
    for (int r = 0; r < rounds && array != nullptr; r++) {
        copy_half<<<blocks_to_fill(), THREADS, 0, starpu_cuda_get_local_stream()>>>(
            static_cast<uint4 *>(array), ARRAY_BYTES / 2 / sizeof(uint4));
    }
    return once_ended(array != nullptr ? static_cast<double>(ARRAY_BYTES) * rounds : 0);
}
