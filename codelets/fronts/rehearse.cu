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

void rehearse_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    if (*static_cast<const int *>(arguments) == 1) {
        rehearse(self, data[0], 1.0, cublasDgemm, cublasDsyrk);
    } else {
        rehearse(self, data[0], cuDoubleComplex{1, 0}, cublasZgemm, cublasZsyrk);
    }
}
