/* dense_factor_panel and dense_add_square for small real fronts, four columns at a time in
 * registers. Neither writes above the diagonal. */
#ifndef CODELETS_FACTOR_SMALL_FRONT_H
#define CODELETS_FACTOR_SMALL_FRONT_H

#include <stdbool.h>
#include <stdint.h>

int factor_small_real_panel(double *panel, int64_t stride, int rows, int pivots);

/* The lower triangle of C gains alpha A A^T, or with `replaces` becomes that. */
void add_small_real_square(double *c, int64_t c_stride, bool replaces, double alpha,
                           const double *a, int64_t a_stride, int rows, int depth);

#endif
