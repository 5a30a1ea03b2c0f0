// What every CUDA codelet needs to launch its kernels and to report from them. A codelet queues its
// work on stream_of(self), and returns. The runtime then looks for a failed launch.
#ifndef CODELETS_LAUNCH_CUH
#define CODELETS_LAUNCH_CUH

extern "C" {
#include "runtime/tasks/codelet.h"
}

#include <cuda_runtime.h>

constexpr unsigned WHOLE_WARP = 0xffffffffU;

inline cudaStream_t stream_of(const coppice_worker *self)
{
    return static_cast<cudaStream_t>(self->stream);
}

__host__ __device__ inline int blocks_for(int64_t count, int per_block)
{
    return static_cast<int>((count + per_block - 1) / per_block);
}

inline int device_attribute(cudaDeviceAttr attribute)
{
    int device = 0;
    int value = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&value, attribute, device);
    return value;
}

// For calls that return their error at once, as CUB's do.
inline bool succeeded(const coppice_worker *self, cudaError_t error, const char *cause)
{
    if (error != cudaSuccess) {
        worker_fault(self, cause);
    }
    return error == cudaSuccess;
}

// Each group of LANES gets its sum, in a fixed order. The whole warp calls it.
template <int LANES, typename Number> __device__ inline Number sum_of_lanes(Number sum)
{
#pragma unroll
    for (int step = LANES / 2; step > 0; step /= 2) {
        sum += __shfl_xor_sync(WHOLE_WARP, sum, step);
    }
    return sum;
}

// worker_fail for kernels, with positions counted from `first`.
struct failure_report {
    unsigned long long *slot;
    unsigned long long base;

    failure_report(const coppice_worker *self, int64_t first)
        : slot(self->failure), base(self->failure_key + first)
    {
    }

    __device__ void at(int64_t position) const
    {
        // The slot is across the bus, and one fault can spoil millions of entries: look first.
        if (base + position < *static_cast<volatile unsigned long long *>(slot)) {
            atomicMin(slot, base + position);
        }
    }
};

// Raise `*largest` to the warp's largest magnitude. The bits of magnitudes order as integers,
// with NaN on top, so the result does not depend on the order of arrival.
__device__ inline void record_largest(double *largest, double value)
{
    unsigned long long bits = __double_as_longlong(value) & ~(1ULL << 63);
    for (int step = 16; step > 0; step /= 2) {
        bits = max(bits, __shfl_down_sync(WHOLE_WARP, bits, step));
    }
    auto *slot = reinterpret_cast<unsigned long long *>(largest);
    if (threadIdx.x % 32 == 0 && bits > *static_cast<volatile unsigned long long *>(slot)) {
        atomicMax(slot, bits);
    }
}

#endif
