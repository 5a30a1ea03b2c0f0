/* The least cost and the split of every span. All calls are collective. */
#ifndef ALGORITHMS_CHAIN_TABLE_H
#define ALGORITHMS_CHAIN_TABLE_H

#include "codelets/chain/tile.h"

typedef struct chain_table {
    store home;
    table_shape shape;
    int32_t runs;      /* tiles in its longest diagonal */
    chain_tile *tiles; /* by diagonals; a row of them has one owner */
} chain_table;

/* Waits. The caller has set `home`. */
coppice_status fill_table(chain_table *table, int32_t matrices, const uint32_t *dimensions);

int64_t table_bytes(const chain_table *table);

static inline chain_tile *tile_of(const chain_table *table, int32_t row, int32_t column)
{
    int64_t diagonal = column - row;
    return &table->tiles[diagonal * table->runs - diagonal * (diagonal - 1) / 2 + row];
}

#endif
