#include "codelets/cublas.cuh"

extern "C" {
#include "codelets/fronts/rehearse.h"
}

template <typename Value, typename Product, typename Square>
static void rehearse(const coppice_worker *self, void *tiles, Value one, Product gemm, Square syrk)
{
    constexpr int N = REHEARSED_ORDER;
    auto *a = static_cast<Value *>(tiles);
    Value *c = a + N * N;
    cudaMemsetAsync(tiles, 0, 2 * sizeof(Value) * N * N, stream_of(self));
    check_blas(
        self, gemm(blas_of(self), CUBLAS_OP_N, CUBLAS_OP_T, N, N, N, &one, a, N, a, N, &one, c, N));
    check_blas(self, syrk(blas_of(self), CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, N, N, &one, a, N,
                          &one, c, N));
}

// As factor/split_product.cuh calls it.
static void rehearse_halves(const coppice_worker *self, void *tiles)
{
    constexpr int N = REHEARSED_ORDER;
    float one = 1;
    cudaMemsetAsync(tiles, 0, 2 * sizeof(float) * N * N, stream_of(self));
    check_blas(self, cublasGemmEx(blas_of(self), CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, tiles,
                                  CUDA_R_16F, N, tiles, CUDA_R_16F, N, &one,
                                  static_cast<float *>(tiles) + N * N, CUDA_R_32F, N,
                                  CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

void rehearse_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    arithmetic kind = *static_cast<const arithmetic *>(arguments);
    if (kind == FLOAT_ARITHMETIC) {
        rehearse_halves(self, data[0]);
    } else if (kind == REAL_ARITHMETIC) {
        rehearse(self, data[0], 1.0, cublasDgemm, cublasDsyrk);
    } else {
        rehearse(self, data[0], cuDoubleComplex{1, 0}, cublasZgemm, cublasZsyrk);
    }
}
