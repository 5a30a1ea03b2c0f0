/* The matrix's pattern in the factor's order. The tasks have no CUDA form: the index maps are built
 * from it on the host. */
#ifndef ALGORITHMS_SYMBOLIC_PERMUTE_H
#define ALGORITHMS_SYMBOLIC_PERMUTE_H

#include "algorithms/symbolic/elimination.h"

/* The lower triangle of P A P^T by columns. Each column starts with its diagonal entry; its
 * other rows are not sorted. */
typedef struct permuted_matrix {
    lists columns;
    /* Per item, its entry's number, or NO_SOURCE for a missing diagonal. In an unsymmetric pattern
     * an item stands for two entries, so this is its place, for `entry_of_source`. */
    int64_t *sources;
} permuted_matrix;

/* The number of the entry under the diagonal, or of its mirror image; or NO_SOURCE. */
static inline int64_t entry_of_source(const whole_pattern *pattern, int64_t place, bool is_mirrored)
{
    int32_t row = (int32_t)((uint64_t)place >> 32U);
    int32_t column = (int32_t)(uint32_t)place;
    return entry_at(pattern, is_mirrored ? column : row, is_mirrored ? row : column);
}

/* The permutation has the elimination tree of `columns`, and `position` is its inverse. */
coppice_status permute_pattern(const whole_pattern *pattern, const elimination *columns,
                               const int32_t *permutation, const int32_t *position, arena *memory,
                               permuted_matrix *lower);

#endif
