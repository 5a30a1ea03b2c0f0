/* A matrix whose entries are picked from another's pattern, and whose values follow that one's. */
#ifndef ALGORITHMS_MATRIX_DERIVED_H
#define ALGORITHMS_MATRIX_DERIVED_H

#include "algorithms/matrix/pattern.h"

/* Start it as zeros. Once made, it needs the pattern no longer. */
typedef struct derived_matrix {
    coppice_matrix *matrix; /* its assembly starts from the parts of the pattern's entries */
} derived_matrix;

typedef struct entry_choice {
    bool (*keeps)(const void *object, int32_t row, int32_t column); /* NULL keeps all */
    const void *object;
    bool transposes; /* those that are kept */
} entry_choice;

/* Collective; waits. Of a square pattern. The result has no values yet. There is no matrix after a
 * failure, nor if `keeps` has refused every entry. */
coppice_status derive_matrix(const fixed_pattern *of, entry_choice choice, derived_matrix *made);

static inline coppice_status derive_transpose(const fixed_pattern *of, derived_matrix *made)
{
    return derive_matrix(of, (entry_choice){.transposes = true}, made);
}

/* Collective. `entries` has a block for each part of the pattern's entries. As after
 * coppice_matrix_set_values, the old values stay with their holders. */
coppice_status submit_derived_values(derived_matrix *made, coppice_block *const *entries);

/* No task may be left unsettled. */
void release_derived(derived_matrix *made);

#endif
