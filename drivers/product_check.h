/* The serial checker of products. It shares no code with the library, and sums in long double. */
#ifndef DRIVERS_PRODUCT_CHECK_H
#define DRIVERS_PRODUCT_CHECK_H

#include <coppice.h>

typedef struct product_verdict {
    double error;      /* the largest |y - Ax| / (|A||x|) of any element */
    int64_t wrong_row; /* the first that rounding cannot explain, from 1; or 0 */
} product_verdict;

/* `a` is as readers and generators give it; x and y have its type and no padding. Returns
 * COPPICE_OK, COPPICE_CHECK_FAILED or COPPICE_OUT_OF_MEMORY, and sets no message. */
coppice_status check_product(const coppice_sparse *a, const coppice_dense *x,
                             const coppice_dense *y, product_verdict *verdict);

#endif
