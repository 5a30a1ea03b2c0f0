/* Whether a matrix has a tie of codelets/verdict/ties.h at all, loose or held. The calls are
 * collective, and the values have been inspected. */
#ifndef ALGORITHMS_TIES_STIFF_ROWS_H
#define ALGORITHMS_TIES_STIFF_ROWS_H

#include "algorithms/matrix/residual.h"

/* Waits. */
coppice_status find_stiff_rows(const matrix_values *a, bool *has_any);

/* The tasks of submit_coupling, which overwrite `spare`. Products with one column are prepared.
 * Unless the last two are NULL, the open stage fails at a tie that may be loose. */
void submit_couplings(const matrix_values *a, slab v, slab spare, coppice_block *sizes,
                      coppice_block *least_pivot);

/* Of the largest element of a column over the least sum of a row. */
static inline double contrast_of(solution_sizes sizes)
{
    return sizes.of[LARGEST_X] * sizes.of[SOFTEST_ROW];
}

#endif
