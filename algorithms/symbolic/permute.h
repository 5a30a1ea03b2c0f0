/* The matrix's pattern in the factor's order. The tasks have no CUDA form: the index maps are built
 * from it on the host. */
#ifndef ALGORITHMS_SYMBOLIC_PERMUTE_H
#define ALGORITHMS_SYMBOLIC_PERMUTE_H

#include "algorithms/symbolic/elimination.h"

/* The lower triangle of P A P^T by columns. Each column starts with its diagonal entry; its
 * other rows are not sorted. */
typedef struct permuted_matrix {
    lists columns;
    int64_t *sources; /* per item, its entry's number, or NO_SOURCE for a missing diagonal */
} permuted_matrix;

/* The permutation has the elimination tree of `columns`, and `position` is its inverse. */
coppice_status permute_pattern(const whole_pattern *pattern, const elimination *columns,
                               const int32_t *permutation, const int32_t *position, arena *memory,
                               permuted_matrix *lower);

#endif
