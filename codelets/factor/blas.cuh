// cuBLAS for `scalar`.
#ifndef CODELETS_FACTOR_BLAS_CUH
#define CODELETS_FACTOR_BLAS_CUH

#include "codelets/cublas.cuh"

extern "C" {
#include "codelets/fronts/scalar.h"
}

#define CUBLAS(name) BY_TYPE(cublasD##name, cublasZ##name)

using blas_scalar = BY_TYPE(double, cuDoubleComplex);

// Either type's first double is its real part.
static constexpr cuDoubleComplex NOUGHT{0, 0};
static constexpr cuDoubleComplex UNIT{1, 0};
static constexpr cuDoubleComplex MINUS_UNIT{-1, 0};

static inline blas_scalar *for_blas(const void *values)
{
    return static_cast<blas_scalar *>(const_cast<void *>(values));
}

#endif
