/* The magnitudes in a system, and the scaling of a vector to suit them. */
#ifndef CODELETS_CG_SCALES_H
#define CODELETS_CG_SCALES_H

#include "codelets/array/array.h"

#include <math.h>

/* Of b and the diagonal D. They are kept as binary exponents, as a quotient may be no double. */
enum {
    CG_SIZE_OF_B,
    CG_SIZE_OF_B_OVER_D,
    CG_SIZE_OF_B_OVER_ROOT_D,
    CG_SIZE_OF_D,
    CG_SIZE_OF_1_OVER_D,
    CG_SIZES
};

/* Added to each exponent, so that 0 can stand for none. */
enum { CG_SIZE_BIAS = 4096 };

/* `sizes` gets the largest of each kind, as doubles. */
void submit_cg_sizes(coppice_context *context, coppice_block *sizes, int32_t rows, coppice_block *b,
                     coppice_block *diagonal);

/* v *= 2^exponent. */
void submit_cg_shift(coppice_context *context, int32_t rows, coppice_block *v, int exponent);

/* product = D^exponent v, for an exponent of 1 or -1. `imaginary` is NULL for a real D; else it
 * is as in sparse/imaginary.h, and the exponent is -1. */
void submit_cg_diagonal_product(coppice_context *context, int32_t rows, coppice_block *product,
                                coppice_block *diagonal, coppice_block *imaginary, int exponent,
                                coppice_block *v);

typedef struct scale_arguments {
    int32_t rows;
    int exponent;
} scale_arguments;

ON_HOST_AND_DEVICE static inline double cg_diagonal_product(int exponent, const double *diagonal,
                                                            const double *imaginary,
                                                            const double *v, int32_t i)
{
    if (imaginary == NULL) {
        return exponent > 0 ? v[i] * diagonal[i] : v[i] / diagonal[i];
    }
    /* The squares of the entry's own parts could be out of range. */
    double size = fmax(fabs(diagonal[i]), fabs(imaginary[i]));
    double own = diagonal[i] / size;
    double other = imaginary[i] / size;
    return (own * v[i] - other * v[i ^ 1]) / (own * own + other * other) / size;
}

/* A row that has a zero, or a value that is not finite, is left to the iteration. */
ON_HOST_AND_DEVICE static inline void cg_note_sizes(double *sizes, double b, double pivot)
{
    if (pivot == 0 || !isfinite(pivot)) {
        return;
    }
    int d = ilogb(pivot);
    /* So low that no size of b can come out above 0. */
    int own = b != 0 && isfinite(b) ? ilogb(b) : -2 * CG_SIZE_BIAS;
    int exponents[CG_SIZES] = {own, own - d, own - d / 2, d, -d};
    for (int kind = 0; kind < CG_SIZES; kind++) {
        double size = exponents[kind] + CG_SIZE_BIAS;
        sizes[kind] = size > sizes[kind] ? size : sizes[kind];
    }
}

coppice_task_function cg_sizes_cuda, cg_shift_cuda, cg_diagonal_product_cuda;

#endif
