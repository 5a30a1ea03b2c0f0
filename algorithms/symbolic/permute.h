/* The matrix's pattern in the factor's order. The tasks have no CUDA form: the index maps are built
 * from it on the host. */
#ifndef ALGORITHMS_SYMBOLIC_PERMUTE_H
#define ALGORITHMS_SYMBOLIC_PERMUTE_H

#include "algorithms/symbolic/elimination.h"

/* The lower triangle of P A P^T by columns. Each column starts with its diagonal entry; its
 * other rows are not sorted. */
typedef struct permuted_matrix {
    lists columns;
    /* Per item, its entry's number, or NO_SOURCE for a missing diagonal. Where an item stands for
     * several values this is its place, for `find_sources`. */
    int64_t *sources;
} permuted_matrix;

static inline bool has_places(const whole_pattern *pattern)
{
    return pattern->is_unsymmetric || pattern->is_complex;
}

/* The numbers of the one or two doubles that a plane has at that place, or NO_SOURCE. A complex
 * entry that comes from across the diagonal is read along its block's row and not its column, which
 * mirrors it. */
static inline void find_sources(const whole_pattern *pattern, int64_t place, int plane,
                                int64_t *sources)
{
    int32_t row = (int32_t)((uint64_t)place >> 32U);
    int32_t column = (int32_t)(uint32_t)place;
    bool is_across = pattern->is_unsymmetric ? plane == 1 : row < column;
    int32_t i = stored_row(pattern, is_across ? column : row);
    int64_t e = sources[0] = find_item(pattern->stored, i, is_across ? row : column);
    if (pattern->is_complex && e != NO_SOURCE) {
        /* The real form has four entries for each of an earlier row, and two for each of this. */
        sources[0] = 2 * (pattern->stored.starts[i] + e);
        sources[1] = sources[0] + (is_across ? 1 : 2 * list_length(pattern->stored, i));
    } else if (pattern->is_complex) {
        sources[1] = NO_SOURCE;
    }
}

/* The permutation has the elimination tree of `columns`, and `position` is its inverse. */
coppice_status permute_pattern(const whole_pattern *pattern, const elimination *columns,
                               const int32_t *permutation, const int32_t *position, arena *memory,
                               permuted_matrix *lower);

#endif
