/* This room finds the cheapest order of a chain of matrix products. chain.c chooses between the
 * polygon method, which is one serial task, and this table, which also answers for every
 * sub-chain.
 *
 * Vertex v stands for dimension v, and the span (i, j) for the product of the matrices between
 * those two. The table has the least cost and the split of every span. Its vertices are cut into
 * runs, and tile (row, column) holds the spans that start in the one run and end in the other,
 * so only row <= column exists. A tile needs those to its left and below it. All ranks describe
 * all tiles. */
#ifndef ALGORITHMS_CHAIN_TABLE_H
#define ALGORITHMS_CHAIN_TABLE_H

#include "codelets/chain/tile.h"

typedef struct chain_table {
    store home;
    table_shape shape;
    int32_t runs;      /* tiles in its longest diagonal */
    chain_tile *tiles; /* by diagonals; a row of them has one owner */
} chain_table;

/* Collective; waits. The caller has set `home`, and every rank has the `matrices + 1`
 * dimensions. They decide the narrowest arithmetic in which no cost overflows or is rounded. */
coppice_status fill_table(chain_table *table, int32_t matrices, const uint32_t *dimensions);

int64_t table_bytes(const chain_table *table);

static inline chain_tile *tile_of(const chain_table *table, int32_t row, int32_t column)
{
    int64_t diagonal = column - row;
    return &table->tiles[diagonal * table->runs - diagonal * (diagonal - 1) / 2 + row];
}

#endif
