/* The four steps of a tiled Cholesky. */
#ifndef CODELETS_CHOLESKY_FACTOR_TILE_H
#define CODELETS_CHOLESKY_FACTOR_TILE_H

#include "codelets/fronts/tile.h"

/* A = L L^T. Its first column is at order.position, and a bad pivot fails at its own. */
void submit_potrf(coppice_context *context, tile a, coppice_order order);

/* B becomes B L^-T. */
void submit_trsm(coppice_context *context, tile b, tile l, coppice_order order);

/* C -= A A^T, on the diagonal. */
void submit_syrk(coppice_context *context, tile c, tile a, coppice_order order);

/* C -= A B^T. */
void submit_gemm(coppice_context *context, tile c, tile a, tile b, coppice_order order);

/* The output has `rows` and `columns`; a product sums over `depth`. */
typedef struct tile_shape {
    int32_t rows;
    int32_t columns;
    int32_t depth;
    int64_t position; /* for potrf, the tile's first column in the factor */
} tile_shape;

coppice_task_function potrf_cuda, trsm_cuda, syrk_cuda, gemm_cuda;

#endif
