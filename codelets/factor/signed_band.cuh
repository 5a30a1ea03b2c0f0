// The signs of LDL^T, applied to the columns of a tile.
#ifndef CODELETS_FACTOR_SIGNED_BAND_CUH
#define CODELETS_FACTOR_SIGNED_BAND_CUH

#include "codelets/factor/product_square.cuh"

constexpr int SIGN_THREADS = 256;

// A thread block takes one column. In place it leaves the positive ones alone.
static __global__ void __launch_bounds__(SIGN_THREADS)
    apply_signs(scalar *to, row_band from, const column_turn *turns)
{
    real_scalar sign = sign_of(&turns[blockIdx.x]);
    int first = blockIdx.x * from.stride;
    int end = sign < 0 || to != from.values ? first + from.rows : 0;
#pragma unroll 4
    for (int i = first + threadIdx.x; i < end; i += SIGN_THREADS) {
        to[i] = sign * from.values[i];
    }
}

// B S.
static row_band with_signs(const coppice_worker *self, row_band b, int depth, const void *turns,
                           void *to)
{
    apply_signs<<<depth, SIGN_THREADS, 0, stream_of(self)>>>(
        static_cast<scalar *>(to), b, static_cast<const column_turn *>(turns));
    return {static_cast<scalar *>(to), b.stride, b.rows};
}

// C -= A S B^T by cuBLAS, where C has the stride of A. Without turns S is the identity.
struct tile_product {
    scalar *c;
    row_band a;
    row_band b;
    int depth;
    const column_turn *turns;
    void *scratch;
};

#endif
