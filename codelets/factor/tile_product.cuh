// Products of tiles of doubles, which cuBLAS takes as they are.
#ifndef CODELETS_FACTOR_TILE_PRODUCT_CUH
#define CODELETS_FACTOR_TILE_PRODUCT_CUH

#include "codelets/factor/blas.cuh"
#include "codelets/factor/signed_band.cuh"

static row_band signed_operand(const coppice_worker *self, const tile_product &of)
{
    return of.turns != nullptr ? with_signs(self, of.b, of.depth, of.turns, of.scratch) : of.b;
}

static void subtract_by_cublas(const coppice_worker *self, const tile_product &of)
{
    row_band a = of.a;
    row_band b = signed_operand(self, of);
    check_blas(self, CUBLAS(gemm)(
                         blas_of(self), CUBLAS_OP_N, CONJUGATES ? CUBLAS_OP_C : CUBLAS_OP_T, a.rows,
                         b.rows, of.depth, for_blas(&MINUS_UNIT), for_blas(a.values), a.stride,
                         for_blas(b.values), b.stride, for_blas(&UNIT), for_blas(of.c), a.stride));
}

// The lower triangle of C -= A B^T, where B is A, or A S. cuBLAS has a routine for each, and two
// more for Hermitian results, which take a real coefficient where they must.
template <bool HERMITIAN, typename Value>
static cublasStatus_t subtract_square(cublasHandle_t blas, Value *c, row_band a, row_band b,
                                      int depth)
{
    auto call = [&](auto routine, auto... rest) {
        return routine(blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, a.rows, depth, rest..., c,
                       a.stride);
    };
    const Value *left = for_blas(a.values);
    const Value *right = for_blas(b.values);
    const Value *minus = for_blas(&MINUS_UNIT);
    if constexpr (HERMITIAN) {
        return left == right ? call(cublasZherk, &MINUS_UNIT.x, left, a.stride, &UNIT.x)
                             : call(cublasZherkx, minus, left, a.stride, right, b.stride, &UNIT.x);
    } else {
        return left == right
                   ? call(CUBLAS(syrk), minus, left, a.stride, for_blas(&UNIT))
                   : call(CUBLAS(syrkx), minus, left, a.stride, right, b.stride, for_blas(&UNIT));
    }
}

// B is A, and only the lower triangle of C counts.
static void subtract_square_by_cublas(const coppice_worker *self, const tile_product &of)
{
    check_blas(self, subtract_square<CONJUGATES>(blas_of(self), for_blas(of.c), of.a,
                                                 signed_operand(self, of), of.depth));
}

#endif
