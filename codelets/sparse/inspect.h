/* Look over the values of a band of a square matrix: that they are finite and symmetric, and how
 * large. The tasks read the strips as they are. */
#ifndef CODELETS_SPARSE_INSPECT_H
#define CODELETS_SPARSE_INSPECT_H

#include "codelets/hashes.h"
#include "codelets/sparse/decode.h"
#include "codelets/sparse/rounding.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* An entry that is not finite fails at its number in the whole matrix, and one that differs from
 * its mirror image at that number plus this. */
#define ASYMMETRY_POSITION ((int64_t)1 << 47)

/* Mirror images may differ by this times sqrt(|aii ajj|) or their own magnitude, as they do after
 * assembly in single precision or finite differences. A solve refines against both triangles. */
#define SYMMETRY_TOLERANCE 1e-5

/* Or by this times the sum of the magnitudes in the lesser of their rows: what is left of terms
 * that cancel. */
#define CANCELLATION_TOLERANCE 1e-14

typedef struct band_digest {
    /* Sums of hashes over the entries. */
    uint64_t imbalance;         /* those of a matrix that is exactly symmetric sum to zero */
    uint64_t complex_imbalance; /* the same for the real form of a complex A = A^T */
    uint64_t links;             /* of the places of those off the diagonal that are not zero */

    /* Counts of the entries on the diagonal. */
    uint64_t positive;
    uint64_t negative;

    /* And of those off it. */
    uint64_t positive_links;
    uint64_t negative_links;

    uint64_t weak; /* rows with an entry that is all but lost in the rounding of the others */
} band_digest;

/* Parts of vectors that have the band's rows; the bands of a part form a team. */
typedef struct row_measures {
    coppice_block *sums;      /* of magnitudes */
    coppice_block *diagonal;  /* zero where it is not stored */
    coppice_block *roundings; /* the coarse_unit of that */
} row_measures;

void submit_inspect(coppice_context *context, coppice_block *digest, const cmrs *band,
                    int64_t first_entry, const row_measures *rows);

/* What a comparison asks. The last two are of a real form. */
typedef enum symmetry_kind { REAL_SYMMETRY, HERMITIAN_SYMMETRY, COMPLEX_SYMMETRY } symmetry_kind;

/* Each entry's mirror image, and two row_measures at the band's own columns and at its halo. */
typedef struct mirror_images {
    coppice_block *values;
    coppice_block *own_diagonal;
    coppice_block *own_sums;
    coppice_block *halo_diagonal; /* these two are NULL without a halo */
    coppice_block *halo_sums;
    symmetry_kind kind;
} mirror_images;

void submit_compare_mirrors(coppice_context *context, const cmrs *band, int64_t first_entry,
                            const mirror_images *mirrors);

typedef struct inspect_arguments {
    csr_arguments band;
    int64_t first_entry;
    symmetry_kind kind;
} inspect_arguments;

/* Both tasks have their output, the values, the pattern and the halo's columns, then the rest. */
typedef struct inspector {
    decoder band;
    const double *values;
    double *sums; /* these three go by the part's rows */
    double *diagonal;
    double *roundings;

    /* For the comparison, which only reads the first two and has no roundings. */
    const double *mirrors;
    const double *halo_diagonal;
    const double *halo_sums;
    symmetry_kind kind;
} inspector;

static inline inspector inspector_of(const inspect_arguments *given, void *const *data)
{
    inspector all = {decoder_of(&given->band, data),
                     (const double *)data[1],
                     (double *)data[5],
                     (double *)data[4],
                     (double *)data[6],
                     (const double *)data[0],
                     (const double *)data[6],
                     (const double *)data[7],
                     given->kind};
    return all;
}

/* `column` is the whole matrix's. The matrix is square, so that serves for a row too. */
ON_HOST_AND_DEVICE static inline double magnitude_at(const inspector *with, const double *own,
                                                     const double *halo, int32_t column)
{
    const column_numbering *columns = &with->band.shape.columns;
    uint32_t place = (uint32_t)(column - columns->own_first);
    return fabs(place < (uint32_t)columns->own_count
                    ? own[place]
                    : halo[first_at_least(with->band.halo_columns, columns->halo_count, column)]);
}

/* Entry e of the band is (i, j) of the matrix. */
ON_HOST_AND_DEVICE static inline bool differs_from_mirror(const inspector *with, int32_t e,
                                                          int32_t i, int32_t j)
{
    bool is_negated = with->kind == COMPLEX_SYMMETRY && (i ^ j) % 2 != 0;
    double gap = fabs(with->values[e] - (is_negated ? -with->mirrors[e] : with->mirrors[e]));
    if (!(gap > SYMMETRY_TOLERANCE * fabs(with->values[e]))) {
        return false;
    }
    int32_t own = i - with->band.shape.columns.own_first;
    double sum = fmin(with->sums[own], magnitude_at(with, with->sums, with->halo_sums, j));
    double other = magnitude_at(with, with->diagonal, with->halo_diagonal, j);
    /* However weak, it may be all that keeps the matrix regular. */
    bool is_damping = with->kind == HERMITIAN_SYMMETRY && (i ^ j) == 1;
    return gap > CANCELLATION_TOLERANCE * fmin(sum, DBL_MAX) &&
           (is_damping || gap > SYMMETRY_TOLERANCE * sqrt(fabs(with->diagonal[own])) * sqrt(other));
}

ON_HOST_AND_DEVICE static inline band_digest sum_of_digests(band_digest a, band_digest b)
{
    band_digest sum = {a.imbalance + b.imbalance,
                       a.complex_imbalance + b.complex_imbalance,
                       a.links + b.links,
                       a.positive + b.positive,
                       a.negative + b.negative,
                       a.positive_links + b.positive_links,
                       a.negative_links + b.negative_links,
                       a.weak + b.weak};
    return sum;
}

ON_HOST_AND_DEVICE static inline uint64_t negated_if(uint64_t word, uint64_t bit)
{
    return (word ^ -bit) + bit;
}

/* The imbalance is a hash of the value and the place, which a mirror image gives with the other
 * sign. */
ON_HOST_AND_DEVICE static inline band_digest digest_of(double value, int64_t i, int64_t j)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    /* A stored zero counts as no entry, so it needs no mirror image. Masks let a core use vectors.
     */
    uint64_t is_link = (uint64_t)(i != j) & (uint64_t)(bits << 1U != 0);
    uint64_t is_negative = bits >> 63U;
    uint64_t at = hash_of_place(i < j ? i : j, i < j ? j : i);
    uint64_t hash =
        negated_if(scrambled(bits << 1U ^ at) & -is_link, (uint64_t)(i >= j) ^ is_negative);
    band_digest digest = {hash,
                          negated_if(hash, (uint64_t)j & 1U),
                          at & -is_link,
                          0,
                          0,
                          is_link & ~is_negative,
                          is_link & is_negative,
                          0};
    return digest;
}

typedef struct findings {
    double sum;
    double diagonal;
    double least; /* magnitude, but for zeros */
    band_digest digest;
    int32_t first_fault; /* an entry of the band, or INT32_MAX */
} findings;

/* One of `lanes` shares of row r of the strip that starts with piece p. */
ON_HOST_AND_DEVICE static inline findings look_over_row(const inspector *with, bool compares,
                                                        int32_t p, int32_t r, int lane, int lanes)
{
    const decoder *strips = &with->band;
    int row_bits = strips->shape.row_bits;
    int32_t i =
        (int32_t)strips->shape.first_row + (strips->pattern.pieces[p].strip << row_bits) + r;
    findings found = {0, 0, DBL_MAX, {0, 0, 0, 0, 0, 0, 0, 0}, INT32_MAX};
    do {
        strip_piece of = strips->pattern.pieces[p];
        lane +=
            entries_before(units_of(&strips->pattern, of), row_bits, of.is_narrow, of.entries, r);
        for (; lane < of.entries && row_within_strip(strips, of, lane) == r; lane += lanes) {
            int32_t e = of.first_entry + lane;
            int32_t j = whole_column(strips, of, lane);
            double value = with->values[e];
            bool is_faulty = compares ? differs_from_mirror(with, e, i, j) : !isfinite(value);
            found.first_fault = is_faulty && e < found.first_fault ? e : found.first_fault;
            found.sum += fabs(value);
            found.least = value != 0 && fabs(value) < found.least ? fabs(value) : found.least;
            found.diagonal += i == j ? value : 0;
            found.digest = sum_of_digests(found.digest, digest_of(value, i, j));
        }
        lane -= of.entries; /* if the row goes on, its stride does */
    } while (lane >= 0 && ++p < piece_count(&strips->shape) && !starts_strip(&strips->pattern, p));
    found.digest.positive = found.diagonal > 0;
    found.digest.negative = found.diagonal < 0;
    return found;
}

/* Of a whole row. Returns whether it is weak. */
ON_HOST_AND_DEVICE static inline bool note_row(const inspector *with, int32_t p, int32_t r,
                                               findings found)
{
    const cmrs_shape *shape = &with->band.shape;
    int64_t row = shape->first_row - shape->columns.own_first +
                  (with->band.pattern.pieces[p].strip << shape->row_bits) + r;
    with->sums[row] = found.sum;
    with->diagonal[row] = found.diagonal;
    with->roundings[row] = coarse_unit(fabs(found.diagonal));
    return found.least < 1e-11 * found.sum;
}

coppice_task_function inspect_cuda;
coppice_task_function compare_mirrors_cuda;

#endif
