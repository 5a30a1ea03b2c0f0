/* Look over the values of a band of a square matrix: that they are finite and symmetric, and how
 * large. */
#ifndef CODELETS_SPARSE_INSPECT_H
#define CODELETS_SPARSE_INSPECT_H

#include "codelets/hashes.h"
#include "codelets/sparse/csr.h"

#include <math.h>
#include <string.h>

/* An entry that is not finite fails at its number in the whole matrix, and one that differs from
 * its mirror image at that number plus this. */
#define ASYMMETRY_POSITION ((int64_t)1 << 47)

/* Assembly leaves rounding noise, so mirror images may differ by this times sqrt(|aii ajj|). */
#define SYMMETRY_TOLERANCE 1e-12

typedef struct band_findings {
    double norm;                  /* the largest sum of magnitudes in a row */
    unsigned long long imbalance; /* sums to zero over a matrix that is exactly symmetric */
} band_findings;

/* Each entry's mirror image, and the diagonal at the band's own columns and at its halo. */
typedef struct mirror_images {
    coppice_block *values;
    coppice_block *own_diagonal;
    coppice_block *halo_diagonal;
} mirror_images;

/* `pattern` is PLAIN_CSR. Without `mirrors` the symmetry is not judged. */
void submit_inspect(coppice_context *context, coppice_block *findings, const cmrs *band,
                    const csr *pattern, int64_t first_entry, const mirror_images *mirrors);

typedef struct inspect_arguments {
    cmrs_shape shape;
    int64_t first_entry;
    bool has_mirrors;
} inspect_arguments;

typedef struct inspector {
    cmrs_shape shape;
    const int32_t *offsets;
    const int32_t *columns;
    const double *values;
    const double *mirrors;
    const double *own_diagonal;
    const double *halo_diagonal;
    const int32_t *halo_columns;
} inspector;

static inline inspector inspector_of(const inspect_arguments *given, void *const *data)
{
    bool has_mirrors = given->has_mirrors;
    inspector all = {given->shape,
                     (const int32_t *)data[1],
                     (const int32_t *)data[2],
                     (const double *)data[3],
                     (const double *)data[has_mirrors ? 4 : 3],
                     has_mirrors ? (const double *)data[5] : NULL,
                     has_mirrors ? (const double *)data[6] : NULL,
                     has_mirrors ? (const int32_t *)data[7] : NULL};
    return all;
}

ON_HOST_AND_DEVICE static inline double scale_at(const inspector *with, int32_t column)
{
    const column_numbering *columns = &with->shape.columns;
    uint32_t own = (uint32_t)(column - columns->own_first);
    return sqrt(fabs(own < (uint32_t)columns->own_count
                         ? with->own_diagonal[own]
                         : with->halo_diagonal[first_at_least(with->halo_columns,
                                                              columns->halo_count, column)]));
}

/* Where entry e fails, counted from the band's first entry; or INT64_MAX. */
ON_HOST_AND_DEVICE static inline int64_t fault_of(const inspector *with, int32_t row, int32_t e)
{
    double value = with->values[e];
    if (!isfinite(value)) {
        return e;
    }
    bool differs = with->own_diagonal != NULL && value != with->mirrors[e] &&
                   fabs(value - with->mirrors[e]) >
                       SYMMETRY_TOLERANCE * scale_at(with, (int32_t)with->shape.first_row + row) *
                           scale_at(with, with->columns[e]);
    return differs ? ASYMMETRY_POSITION + e : INT64_MAX;
}

/* A hash of the entry's value and place, which its mirror image gives with the other sign. */
ON_HOST_AND_DEVICE static inline uint64_t imbalance_of(const inspector *with, int32_t row,
                                                       int32_t e)
{
    int64_t i = with->shape.first_row + row;
    int64_t j = with->columns[e];
    double value = with->values[e];
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    uint64_t hash = scrambled(bits ^ (i < j ? hash_of_place(i, j) : hash_of_place(j, i)));
    return i == j || value == 0 ? 0 : i < j ? hash : -hash;
}

coppice_task_function inspect_cuda;

#endif
