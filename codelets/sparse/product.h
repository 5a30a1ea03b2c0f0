/* The product of a strip with a vector. */
#ifndef CODELETS_SPARSE_PRODUCT_H
#define CODELETS_SPARSE_PRODUCT_H

#include "codelets/sparse/strip.h"

/* Rows `first` onwards of y become alpha A x + beta z. `halo` has the rows of x that A needs. z is
 * shaped like y, may be y, and is not read if beta is 0. */
typedef struct product_arguments {
    strip a;
    double alpha;
    double beta;
    int32_t first;
    int32_t y_rows;
    int32_t columns;
    bool z_is_y;
} product_arguments;

void submit_product(coppice_context *context, double alpha, const strip *a, block *halo,
                    double beta, block *z, array y, int32_t first);

codelet_function product_cuda;

#endif
