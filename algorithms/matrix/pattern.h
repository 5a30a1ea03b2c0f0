/* The pattern that a solver was planned for. Any matrix whose entries lie within it can be put into
 * its form, with zeros for the rest. */
#ifndef ALGORITHMS_MATRIX_PATTERN_H
#define ALGORITHMS_MATRIX_PATTERN_H

#include "algorithms/matrix/matrix.h"

typedef struct fixed_pattern {
    store home;
    matrix_shape shape;
    uint64_t fingerprint;
    partition entry_parts;
    int64_t first_row;
    int64_t local_rows;
    shared_arena *memory; /* that has this rank's rows: */
    int64_t *offsets;
    int32_t *columns;
} fixed_pattern;

/* Not collective. Of a matrix that has its host pattern. It lasts whatever becomes of the matrix;
 * release it even after a failure. A pattern of zeros may be released too. */
coppice_status fix_pattern(const coppice_matrix *matrix, fixed_pattern *pattern);
void release_pattern(fixed_pattern *pattern);

static inline int64_t pattern_entries(const fixed_pattern *pattern)
{
    return pattern->entry_parts.starts[pattern->entry_parts.count];
}

/* This rank's share of values that have a block for each part of a pattern's entries. */
typedef struct open_values {
    const partition *parts;
    int64_t first_entry;
    coppice_block *const *blocks;
    const double **by_part; /* NULL for one that is not open */
} open_values;

/* Waits; for reading on the host. Close them even after a failure. */
coppice_status open_local_values(const fixed_pattern *pattern, coppice_block *const *blocks,
                                 arena *memory, open_values *values);
void close_local_values(const open_values *values);

/* Of this rank's entry e. `part` is a guess at the one that holds it, and becomes that. */
static inline double local_value(const open_values *values, int64_t e, int *part)
{
    const int64_t *starts = values->parts->starts;
    int64_t number = values->first_entry + e;
    if (number < starts[*part] || number >= starts[*part + 1]) {
        *part = part_holding(values->parts, number, *part);
    }
    return values->by_part[*part][number - starts[*part]];
}

/* The way into the pattern for the last matrix that had only a part of its entries. Start it with
 * the store's context, and release the store. */
typedef struct pattern_fit {
    store home;
    uint64_t fingerprint;
    route *filling; /* from the matrix's entries to the pattern's local parts */
} pattern_fit;

/* Collective. Fails if a matrix of the same shape has an entry outside the pattern. It waits only
 * for a part of the pattern that differs from the last one. */
coppice_status fit_to_pattern(const fixed_pattern *pattern, coppice_matrix *matrix,
                              pattern_fit *fit);

/* Collective. After that: the values in the pattern's form. They are their own blocks if they have
 * that already, and else `filled`, which has a block for each local part. */
coppice_block *const *submit_fitted_values(const fixed_pattern *pattern, const pattern_fit *fit,
                                           const matrix_values *values, coppice_block **filled);

#endif
