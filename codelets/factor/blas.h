/* The CBLAS for `scalar`. */
#ifndef CODELETS_FACTOR_BLAS_H
#define CODELETS_FACTOR_BLAS_H

#include "codelets/fronts/scalar.h"

#include <cblas.h>

#define BLAS(name) BY_TYPE(BY_PRECISION(cblas_d##name, cblas_s##name), cblas_z##name)
#define COEFFICIENT(real) BY_TYPE((real), &(scalar){real})
#define MIRROR (CONJUGATES ? CblasConjTrans : CblasTrans)

/* C becomes beta C - A B^T, for a C of m x n and a depth of k. */
static inline void blas_subtract_outer(int m, int n, int k, const scalar *a, int a_stride,
                                       const scalar *b, int b_stride, double beta, scalar *c,
                                       int c_stride)
{
    BLAS(gemm)
    (CblasColMajor, CblasNoTrans, MIRROR, m, n, k, COEFFICIENT(-1), a, a_stride, b, b_stride,
     COEFFICIENT(beta), c, c_stride);
}

/* The lower triangle of C becomes beta C + alpha A A^T. */
static inline void blas_add_square(int n, int k, double alpha, const scalar *a, int a_stride,
                                   double beta, scalar *c, int c_stride)
{
    if (CONJUGATES) {
        cblas_zherk(CblasColMajor, CblasLower, CblasNoTrans, n, k, alpha, a, a_stride, beta, c,
                    c_stride);
    } else {
        BLAS(syrk)
        (CblasColMajor, CblasLower, CblasNoTrans, n, k, COEFFICIENT(alpha), a, a_stride,
         COEFFICIENT(beta), c, c_stride);
    }
}

/* B, of m x n, becomes B L^-T. */
static inline void blas_solve_rows(int m, int n, const scalar *l, int l_stride, scalar *b,
                                   int b_stride)
{
    BLAS(trsm)
    (CblasColMajor, CblasRight, CblasLower, MIRROR, CblasNonUnit, m, n, COEFFICIENT(1), l, l_stride,
     b, b_stride);
}

#endif
