/* The four steps of a tiled factorisation. S is the identity if `column.turns` is NULL. With two
 * planes, each step makes both, and what it transposes is the other plane. */
#ifndef CODELETS_FACTOR_FACTOR_TILE_H
#define CODELETS_FACTOR_FACTOR_TILE_H

#include "codelets/fronts/tile.h"
#include "codelets/pivoting/turns.h"

/* A step of the elimination of one column of tiles. */
typedef struct tile_step {
    coppice_context *context;
    pivot_blocks column;
    coppice_block *scratch; /* of tile_scratch_bytes for any tile of that column */
    coppice_order order;
} tile_step;

/* LDL^T copies a tile to apply its signs. A GPU splits two tiles of floats; see split_product.cuh.
 */
enum { SPLIT_HEADER_BYTES = 256, SPLIT_COLUMNS = 16 };
int64_t tile_scratch_bytes(value_layout layout, int32_t rows, int32_t columns);

/* A = L S L^T. Its first column is at order.position, and a bad pivot fails at its own. */
void submit_potrf(tile_step step, tile a);

/* B becomes B L^-T S. */
void submit_trsm(tile_step step, tile b, tile l);

/* C -= A S A^T, on the diagonal. */
void submit_syrk(tile_step step, tile c, tile a);

/* C -= A S B^T. */
void submit_gemm(tile_step step, tile c, tile a, tile b);

/* The output has `rows` and `columns`; a product sums over `depth`. The tiles are the first
 * operands. Then come the turns and the scales; or the scratch, if it is needed, and the turns. */
typedef struct tile_shape {
    int32_t rows;
    int32_t columns;
    int32_t depth;
    int64_t position; /* for potrf, the tile's first column in the factor */
    pivot_rule rule;
    int planes;
} tile_shape;

/* The plane whose transpose goes into the products for this one. */
static inline int plane_across(const tile_shape *shape, int plane)
{
    return shape->planes - 1 - plane;
}

CODELETS_BY_ARITHMETIC(potrf_codelet);
CODELETS_BY_ARITHMETIC(pivoted_potrf_codelet);
CODELETS_BY_ARITHMETIC(trsm_codelet);
CODELETS_BY_ARITHMETIC(syrk_codelet);
CODELETS_BY_ARITHMETIC(gemm_codelet);
coppice_task_function potrf_cuda, trsm_cuda, syrk_cuda, gemm_cuda;

#endif
