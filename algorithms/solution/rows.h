/* This room is the serial checker of solutions. It shares no code with the solvers, and sums in
 * long double. Here is its own copy of the matrix. */
#ifndef ALGORITHMS_SOLUTION_ROWS_H
#define ALGORITHMS_SOLUTION_ROWS_H

#include "algorithms/caller/views.h"
#include "runtime/memory.h"

/* Both triangles by rows, with no repeats or zeros. Row i ends before end[i]. */
typedef struct row_lists {
    int64_t rows, columns;
    int64_t *end;
    int32_t *column;
    double *value;
} row_lists;

static inline int64_t row_start(const row_lists *lists, int64_t row)
{
    return row > 0 ? lists->end[row - 1] : 0;
}

/* `a` is a view. A complex one gives its real form, of twice the order, in which p + qi is the
 * block [p -q; q p]. That is symmetric if `a` is Hermitian. */
coppice_status list_rows(const coppice_sparse *a, arena *memory, row_lists *lists);

/* The rest is for square matrices. */

/* Whether mirror images differ by no more than the noise that Cholesky and LDL^T accept. */
coppice_status test_symmetry(const row_lists *lists, arena *memory, bool *is_symmetric);

/* a_ij / (row_i column_j) has about 1 as the largest of each row and column. An empty one has 0. */
typedef struct scaling {
    double *row, *column;
} scaling;

coppice_status equilibrate(const row_lists *lists, arena *memory, scaling *scales);

#endif
