/* Look over the values of a band of a square matrix: that they are finite and symmetric, and how
 * large. */
#ifndef CODELETS_SPARSE_INSPECT_H
#define CODELETS_SPARSE_INSPECT_H

#include "codelets/hashes.h"
#include "codelets/sparse/csr.h"
#include "codelets/sparse/rounding.h"

#include <math.h>
#include <string.h>

/* An entry that is not finite fails at its number in the whole matrix, and one that differs from
 * its mirror image at that number plus this. */
#define ASYMMETRY_POSITION ((int64_t)1 << 47)

/* Mirror images may differ by this times sqrt(|aii ajj|), as they do after assembly in single
 * precision or finite differences. A solve refines against both triangles. */
#define SYMMETRY_TOLERANCE 1e-5

/* Sums of hashes over the entries. */
typedef struct band_digest {
    uint64_t imbalance; /* those of a matrix that is exactly symmetric sum to zero */
    uint64_t links;     /* of the places of those off the diagonal that are not zero */
} band_digest;

/* `pattern` is PLAIN_CSR. `row_sums` is the part of a vector that has the band's rows, and gets the
 * sums of their magnitudes; the bands of a part form a team. `roundings` likewise gets the
 * coarse_unit of their diagonal entries. */
void submit_inspect(coppice_context *context, coppice_block *digest, coppice_block *row_sums,
                    coppice_block *roundings, const cmrs *band, const csr *pattern,
                    int64_t first_entry);

/* Each entry's mirror image, and the diagonal at the band's own columns and at its halo. */
typedef struct mirror_images {
    coppice_block *values;
    coppice_block *own_diagonal;
    coppice_block *halo_diagonal; /* NULL without a halo */
} mirror_images;

void submit_compare_mirrors(coppice_context *context, const cmrs *band, const csr *pattern,
                            int64_t first_entry, const mirror_images *mirrors);

typedef struct inspect_arguments {
    cmrs_shape shape;
    int64_t first_entry;
} inspect_arguments;

typedef struct inspector {
    cmrs_shape shape;
    const int32_t *offsets;
    const int32_t *columns;
    const double *values;
    double *row_sums; /* from the band's first row */
    double *roundings;

    /* For the comparison instead. */
    const double *mirrors;
    const double *own_diagonal;
    const int32_t *halo_columns;
    const double *halo_diagonal;
} inspector;

static inline inspector inspector_of(const inspect_arguments *given, void *const *data,
                                     bool compares)
{
    int64_t first_row = given->shape.first_row - given->shape.columns.own_first;
    inspector all = {given->shape,
                     (const int32_t *)data[1],
                     (const int32_t *)data[2],
                     (const double *)data[3],
                     compares ? NULL : (double *)data[4] + first_row,
                     compares ? NULL : (double *)data[5] + first_row,
                     compares ? (const double *)data[0] : NULL,
                     compares ? (const double *)data[4] : NULL,
                     (const int32_t *)data[5],
                     (const double *)data[6]};
    return all;
}

/* Zero for any other entry. */
ON_HOST_AND_DEVICE static inline double if_diagonal(const inspector *with, int32_t row, int32_t e)
{
    return with->columns[e] == with->shape.first_row + row ? with->values[e] : 0;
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

ON_HOST_AND_DEVICE static inline bool differs_from_mirror(const inspector *with, int32_t row,
                                                          int32_t e)
{
    return with->values[e] != with->mirrors[e] &&
           fabs(with->values[e] - with->mirrors[e]) >
               SYMMETRY_TOLERANCE * scale_at(with, (int32_t)with->shape.first_row + row) *
                   scale_at(with, with->columns[e]);
}

ON_HOST_AND_DEVICE static inline band_digest sum_of_digests(band_digest a, band_digest b)
{
    band_digest sum = {a.imbalance + b.imbalance, a.links + b.links};
    return sum;
}

/* The imbalance is a hash of the value and the place, which a mirror image gives with the other
 * sign. */
ON_HOST_AND_DEVICE static inline band_digest digest_of(const inspector *with, int32_t row,
                                                       int32_t e)
{
    int64_t i = with->shape.first_row + row;
    int64_t j = with->columns[e];
    double value = with->values[e];
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    uint64_t at = i < j ? hash_of_place(i, j) : hash_of_place(j, i);
    uint64_t hash = scrambled(bits ^ at);
    band_digest digest = {i < j ? hash : -hash, at};
    band_digest none = {0, 0};
    return i == j || value == 0 ? none : digest;
}

coppice_task_function inspect_cuda;
coppice_task_function compare_mirrors_cuda;

#endif
