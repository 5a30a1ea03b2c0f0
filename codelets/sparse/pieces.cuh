// What the product's two kernels share. A warp takes one piece at a time, and every sum has a fixed
// order.
#ifndef CODELETS_SPARSE_PIECES_CUH
#define CODELETS_SPARSE_PIECES_CUH

#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/product.h"
}

// They are taken from last to first, so that the long pieces of split strips do not make a tail.
struct piece_range {
    int first;
    int end;
};

// The shuffle tells the compiler that the lanes agree, which spares registers and checks.
__device__ inline int warp_of_block()
{
    return __shfl_sync(WHOLE_WARP, threadIdx.x / 32, 0);
}

__device__ inline strip_piece piece_at(const multiplier &with, int p)
{
    int4 bits = __ldg(reinterpret_cast<const int4 *>(with.pattern.pieces) + p);
    return {bits.x, bits.y, bits.z, static_cast<uint16_t>(bits.w),
            static_cast<uint16_t>(bits.w >> 16)};
}

// Without a halo the multiplier is shifted, so that x starts at the band's column 0.
template <bool HAS_HALO>
__device__ inline const double *address_in_x(const multiplier &with, unsigned local)
{
    return HAS_HALO ? element_of_x(&with, local) : with.x + local;
}

__device__ inline void deliver_sum(const multiplier &with, int row_bits, int p, int strip, int row,
                                   double sum)
{
    int split = p - first_split_piece(&with.shape);
    if (split >= 0) {
        with.partial_sums[(split << row_bits) + row] = sum;
    } else if ((strip << row_bits) + row < with.shape.rows) {
        finish_row(&with, (strip << row_bits) + row, sum);
    }
}

// A product of 10 us loses a fifth of that between two launches. From Hopper on, a kernel can start
// while the one before it ends, if it calls this before it touches anything but the pattern.
__device__ inline void follow_earlier_kernel()
{
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

template <typename... Parameters, typename... Arguments>
void launch_early(void (*kernel)(Parameters...), int blocks, int threads, size_t shared_bytes,
                  cudaStream_t stream, Arguments... arguments)
{
    // The card may be running code that was compiled for an older one, and does not wait.
    cudaFuncAttributes compiled{};
    cudaFuncGetAttributes(&compiled, kernel);
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t how{dim3(blocks), dim3(threads), shared_bytes,
                           stream,       &early,        compiled.ptxVersion >= 90};
    cudaLaunchKernelEx(&how, kernel, arguments...);
}

void launch_regular(const multiplier &with, piece_range range, cudaStream_t stream);
void launch_irregular(const multiplier &with, piece_range range, cudaStream_t stream);

#endif
