/* The two products of arrays that have the same rows. */
#ifndef CODELETS_VECTORS_PRODUCTS_H
#define CODELETS_VECTORS_PRODUCTS_H

#include "codelets/array/array.h"

/* `result` becomes X^T Y, and then zeros. X may be Y. */
void submit_inner_products(coppice_context *context, coppice_block *result, array x, array y);

/* Y becomes beta Y + alpha X C, where beta is 0 or 1. */
void submit_combination(coppice_context *context, double beta, array y, double alpha, array x,
                        coppice_block *c);

/* For either, as BLAS names them: the first operand has m rows and n columns. */
typedef struct dense_product_arguments {
    bool transposes;
    int32_t m, n, k;
    double alpha, beta;
    int64_t cleared_bytes;
} dense_product_arguments;

coppice_task_function dense_product_cuda;

#endif
