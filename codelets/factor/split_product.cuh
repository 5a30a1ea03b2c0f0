// Products of tiles of floats. Plain FP32 is no faster than FP64 on a data-centre GPU, but FP16 is
// over ten times as fast, and sums in float. So each operand is split into a high and a low part of
// 11 binary digits each, and three of their four products are summed.
//
// FP16 has little range, so a power of two first takes an operand's largest element to about 2^14.
// Those that are over 2^17 times smaller then lose digits, which refinement must make up for.
#ifndef CODELETS_FACTOR_SPLIT_PRODUCT_CUH
#define CODELETS_FACTOR_SPLIT_PRODUCT_CUH

#include "codelets/cublas.cuh"
#include "codelets/factor/signed_band.cuh"

extern "C" {
#include "codelets/factor/factor_tile.h"
}

#include <algorithm>
#include <cuda_fp16.h>

// The scratch starts with this. Then come the parts: A's low and high ones by columns, and each row
// of B's high and low ones. cuBLAS has its fast kernels only for sizes that are multiples of 8
// along the lines of memory, so A's rows and the depth are padded with zeros, and B is transposed.
struct split_header {
    unsigned largest[2]; // the bits of a magnitude, in A and in B
    alignas(16) float alpha;
    alignas(16) float beta;
};

constexpr int SPLIT_THREADS = 256;

struct split_operands {
    row_band of[2];
    int depth;
    split_header *header;

    // A tile's stride has room for these.
    __host__ __device__ int padded_rows() const
    {
        return (of[0].rows + 7) / 8 * 8;
    }

    __host__ __device__ int padded_depth() const
    {
        return (depth + SPLIT_COLUMNS - 1) / SPLIT_COLUMNS * SPLIT_COLUMNS;
    }

    __host__ __device__ __half *of_a(bool is_high, int row, int column) const
    {
        auto *first =
            reinterpret_cast<__half *>(reinterpret_cast<char *>(header) + SPLIT_HEADER_BYTES);
        return first + int64_t{is_high * padded_depth() + column} * padded_rows() + row;
    }

    __host__ __device__ __half *of_b(bool is_high, int row, int column) const
    {
        return of_a(true, 0, padded_depth()) + int64_t{2 * row + !is_high} * padded_depth() +
               column;
    }

    // A thread takes a few columns of one row, in the operand blockIdx.z.
    __device__ void load(int row, int first, float (&values)[SPLIT_COLUMNS]) const
    {
        row_band from = of[blockIdx.z];
#pragma unroll
        for (int c = 0; c < SPLIT_COLUMNS; c++) {
            values[c] = row < from.rows && first + c < depth
                            ? from.values[(first + c) * from.stride + row]
                            : 0;
        }
    }

    __device__ float scale(int operand) const
    {
        int exponent = int(header->largest[operand] >> 23) - 127;
        return ldexpf(1, 14 - max(exponent, -100));
    }
};

static __global__ void __launch_bounds__(SPLIT_THREADS)
    find_largest(const __grid_constant__ split_operands all)
{
    float values[SPLIT_COLUMNS];
    all.load(blockIdx.x * SPLIT_THREADS + threadIdx.x, blockIdx.y * SPLIT_COLUMNS, values);
    unsigned largest = 0;
#pragma unroll
    for (float value : values) {
        largest = max(largest, __float_as_uint(fabsf(value)));
    }
    largest = __reduce_max_sync(WHOLE_WARP, largest);
    // Most warps have nothing to add, as even a stale copy in the cache shows.
    if (threadIdx.x % 32 == 0 && largest > all.header->largest[blockIdx.z]) {
        atomicMax(&all.header->largest[blockIdx.z], largest);
    }
}

static __global__ void __launch_bounds__(SPLIT_THREADS)
    split_floats(const __grid_constant__ split_operands all, const column_turn *turns)
{
    bool is_b = blockIdx.z == 1;
    int row = blockIdx.x * SPLIT_THREADS + threadIdx.x;
    int first = blockIdx.y * SPLIT_COLUMNS;
    float values[SPLIT_COLUMNS];
    all.load(row, first, values);
    float scale = all.scale(is_b);
    struct alignas(16) line {
        __half at[SPLIT_COLUMNS];
    } parts[2];
#pragma unroll
    for (int c = 0; c < SPLIT_COLUMNS; c++) {
        bool is_negated =
            is_b && turns != nullptr && sign_of(&turns[min(first + c, all.depth - 1)]) < 0;
        float value = values[c] * (is_negated ? -scale : scale);
        parts[1].at[c] = __float2half(value);
        parts[0].at[c] = __float2half(value - __half2float(parts[1].at[c]));
    }
#pragma unroll
    for (int is_high = 0; is_high < 2; is_high++) {
        if (is_b && row < all.of[1].rows) {
            *reinterpret_cast<line *>(all.of_b(is_high, row, first)) = parts[is_high];
        } else if (!is_b && row < all.padded_rows()) {
#pragma unroll
            for (int c = 0; c < SPLIT_COLUMNS; c++) {
                *all.of_a(is_high, row, first + c) = parts[is_high].at[c];
            }
        }
    }
    if (row == 0 && first == 0 && is_b) {
        all.header->alpha = -1 / all.scale(0) / scale;
        all.header->beta = 1;
    }
}

static split_operands split(const coppice_worker *self, const tile_product &of)
{
    split_operands all{{of.a, of.b}, of.depth, static_cast<split_header *>(of.scratch)};
    dim3 grid(blocks_for(std::max(of.a.rows, of.b.rows), SPLIT_THREADS),
              blocks_for(of.depth, SPLIT_COLUMNS), 2);
    cudaMemsetAsync(all.header, 0, sizeof *all.header, stream_of(self));
    find_largest<<<grid, SPLIT_THREADS, 0, stream_of(self)>>>(all);
    split_floats<<<grid, SPLIT_THREADS, 0, stream_of(self)>>>(all, of.turns);
    return all;
}

// For `columns` of C from its element (first, first) on. The small products have a sum of their
// own, so that the large one is not rounded at each of them.
static void subtract_parts(const coppice_worker *self, const tile_product &of,
                           const split_operands &all, int first, int columns)
{
    cublasHandle_t blas = blas_of(self);
    int depth = all.padded_depth();
    check_blas(self, cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    for (bool is_high : {false, true}) {
        check_blas(self,
                   cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, all.padded_rows() - first, columns,
                                is_high ? depth : 2 * depth, &all.header->alpha,
                                all.of_a(is_high, first, 0), CUDA_R_16F, all.padded_rows(),
                                all.of_b(true, first, 0), CUDA_R_16F, 2 * depth, &all.header->beta,
                                of.c + first * of.a.stride + first, CUDA_R_32F, of.a.stride,
                                CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    }
    check_blas(self, cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST));
}

static void subtract_by_cublas(const coppice_worker *self, const tile_product &of)
{
    subtract_parts(self, of, split(self, of), 0, of.b.rows);
}

// B is A, and only the lower triangle of C counts. cuBLAS has no such product for FP16.
static void subtract_square_by_cublas(const coppice_worker *self, const tile_product &of)
{
    constexpr int WIDTH = 1536;
    split_operands all = split(self, of);
    for (int first = 0; first < of.a.rows; first += WIDTH) {
        subtract_parts(self, of, all, first, std::min(WIDTH, of.a.rows - first));
    }
}

#endif
