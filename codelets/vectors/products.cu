#include "codelets/cublas.cuh"

extern "C" {
#include "codelets/vectors/products.h"
}

void dense_product_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &p = *static_cast<const dense_product_arguments *>(arguments);
    const auto *left = static_cast<double *>(data[1]);
    const auto *right = data[2] != nullptr ? static_cast<double *>(data[2]) : left;
    cudaMemsetAsync(data[0], 0, p.cleared_bytes, stream_of(self));
    if (p.m > 0 && p.k > 0) {
        check_blas(self,
                   cublasDgemm(blas_of(self), p.transposes ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N,
                               p.m, p.n, p.k, &p.alpha, left, p.transposes ? p.k : p.m, right, p.k,
                               &p.beta, static_cast<double *>(data[0]), p.m));
    }
}
