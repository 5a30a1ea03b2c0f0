#include "codelets/launch.cuh"

extern "C" {
#include "codelets/cg/scales.h"
}

namespace
{

constexpr int THREADS = 256;
constexpr int MOST_SIZING_BLOCKS = 1024;

__global__ void find_sizes(int rows, double *sizes, const double *b, const double *diagonal)
{
    double mine[CG_SIZES] = {};
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < rows; i += gridDim.x * THREADS) {
        cg_note_sizes(mine, b[i], diagonal[i]);
    }
    for (int kind = 0; kind < CG_SIZES; kind++) {
        record_largest(&sizes[kind], mine[kind]);
    }
}

__global__ void shift(scale_arguments given, double *v)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < given.rows) {
        v[i] = ldexp(v[i], given.exponent);
    }
}

__global__ void multiply(scale_arguments given, double *product, const double *diagonal,
                         const double *v, const double *imaginary)
{
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < given.rows) {
        product[i] = cg_diagonal_product(given.exponent, diagonal, imaginary, v, i);
    }
}

} // namespace

void cg_sizes_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    int rows = static_cast<const scale_arguments *>(arguments)->rows;
    cudaMemsetAsync(data[0], 0, CG_SIZES * sizeof(double), stream_of(self));
    find_sizes<<<min(blocks_for(rows, THREADS), MOST_SIZING_BLOCKS), THREADS, 0, stream_of(self)>>>(
        rows, static_cast<double *>(data[0]), static_cast<const double *>(data[1]),
        static_cast<const double *>(data[2]));
}

void cg_shift_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const scale_arguments *>(arguments);
    shift<<<blocks_for(given.rows, THREADS), THREADS, 0, stream_of(self)>>>(
        given, static_cast<double *>(data[0]));
}

void cg_diagonal_product_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const scale_arguments *>(arguments);
    multiply<<<blocks_for(given.rows, THREADS), THREADS, 0, stream_of(self)>>>(
        given, static_cast<double *>(data[0]), static_cast<const double *>(data[1]),
        static_cast<const double *>(data[2]), static_cast<const double *>(data[3]));
}
