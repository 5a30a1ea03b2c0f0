/* The diagonal blocks of a square matrix in block triangular form. The matrix is singular only if
 * one of them is. */
#ifndef ALGORITHMS_SOLUTION_BLOCKS_H
#define ALGORITHMS_SOLUTION_BLOCKS_H

#include "algorithms/solution/rows.h"

/* A block is named by its first row. */
typedef struct diagonal_blocks {
    int32_t *of_row, *of_column;
    bool is_regular; /* the pattern; a singular one has no such form, and gets its connected pieces
                      */
} diagonal_blocks;

static inline bool is_in_block(const diagonal_blocks *blocks, int64_t row, int64_t column)
{
    return blocks->of_row[row] == blocks->of_column[column];
}

coppice_status find_diagonal_blocks(const row_lists *lists, arena *memory, diagonal_blocks *blocks);

#endif
