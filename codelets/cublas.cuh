// Calling cuBLAS from a codelet.
#ifndef CODELETS_CUBLAS_CUH
#define CODELETS_CUBLAS_CUH

#include "codelets/launch.cuh"

#include <cublas_v2.h>

inline cublasHandle_t blas_of(const coppice_worker *self)
{
    return static_cast<cublasHandle_t>(self->blas);
}

inline void check_blas(const coppice_worker *self, cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS) {
        worker_fault(self, cublasGetStatusString(status));
    }
}

#endif
