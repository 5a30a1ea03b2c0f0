/* The energy x^T A x of a solution, against the work x^T b and against the rounding in A.
 *
 * The solution of a singular system is nearly all null vector. So its energy, taken in twice the
 * precision, is either far from the work, or no more than the last bits of A's entries could make.
 */
#ifndef CODELETS_SPARSE_ENERGY_H
#define CODELETS_SPARSE_ENERGY_H

#include "codelets/hashes.h"
#include "codelets/sparse/cmrs.h"
#include "codelets/sparse/sizes.h"

enum { SIGN_DRAWS = 8 };

/* Sums over the rows. Energies are in units of the largest |x| times the largest inner force. A
 * row's *share* is its part of |x|^T |A| |x| if its entries look rounded, and else zero. */
typedef enum energy_kind {
    WORK,           /* x^T b */
    GAP,            /* x^T (b - A x) */
    SHARES,         /* the shares */
    ELEMENT_SHARES, /* those of rows that are not diagonally dominant, as those of springs are */
    SQUARED_SHARES, /* each times its row's length */
    ANCHORS,        /* rows whose entries do not sum to zero, as at a support */
    SIGNED_SHARES,  /* SIGN_DRAWS times, with random signs that are the same for like rows */
    ENERGY_KINDS = SIGNED_SHARES + SIGN_DRAWS
} energy_kind;

typedef struct energy_sums {
    double of[ENERGY_KINDS];
} energy_sums;

/* A column's sums are spread over so many slots, so that a GPU's thread blocks need no atomics. */
enum { ENERGY_SLOTS = 128 };

static inline int64_t energy_bytes(int32_t columns)
{
    return (int64_t)sizeof(energy_sums) * ENERGY_SLOTS * columns;
}

/* x and b are the part that has the band's rows, and the halo is that of x. */
typedef struct energy_blocks {
    coppice_block *sizes; /* of the whole solution; a column that has not grown is passed over */
    array x;
    coppice_block *halo;
    coppice_block *b;
} energy_blocks;

/* The first band of a part sets `result`, and the others add to it. */
void submit_energy(coppice_context *context, coppice_block *result, const cmrs *band,
                   const energy_blocks *blocks);

/* Whether A is singular along x, for all that its entries can tell. */
ON_HOST_AND_DEVICE static inline bool is_null_direction(const energy_sums *sums,
                                                        double largest_error)
{
    const double *of = sums->of;
    double work = fabs(of[WORK]);
    double like_rows = 0;
    for (int draw = 0; draw < SIGN_DRAWS; draw++) {
        like_rows += of[SIGNED_SHARES + draw] * of[SIGNED_SHARES + draw] / SIGN_DRAWS;
    }
    /* The rounding errors of a network of springs mostly cancel. They add up in like rows, as on a
     * uniform mesh, and in multiples of one element's matrix. Where nothing is anchored, they are
     * all the energy that a shift of the whole can have. */
    double doubt = fmax(fmax(sqrt(of[SQUARED_SHARES]), sqrt(like_rows)), of[ELEMENT_SHARES]);
    doubt = of[ANCHORS] == 0 ? fmax(doubt, 32 * of[SHARES]) : doubt;
    /* The gap over the work is the error of x along itself, which refinement would have to remove.
     * The doubt is generous: the errors that it stands for are usually under half of it. */
    return fabs(of[GAP]) > largest_error * work || DBL_EPSILON / 2 * doubt > 0.7 * work;
}

typedef struct energy_arguments {
    cmrs_shape shape;
    int32_t columns;
} energy_arguments;

typedef struct energy_view {
    cmrs_shape shape;
    cmrs_pattern pattern;
    const double *values;
    const int32_t *halo_columns;
    const solution_sizes *sizes;
    const double *x;
    const double *b;
    const double *halo;
} energy_view;

static inline energy_view energy_view_of(const energy_arguments *given, void *const *data)
{
    energy_view all = {given->shape,
                       pattern_in(&given->shape, data[1]),
                       (const double *)data[2],
                       (const int32_t *)data[3],
                       (const solution_sizes *)data[4],
                       (const double *)data[5],
                       (const double *)data[6],
                       (const double *)data[7]};
    return all;
}

ON_HOST_AND_DEVICE static inline bool is_first_of_part(const cmrs_shape *shape)
{
    return shape->first_row == shape->columns.own_first;
}

ON_HOST_AND_DEVICE static inline bool starts_strip(const energy_view *with, int32_t p)
{
    return p == 0 || with->pattern.pieces[p - 1].strip != with->pattern.pieces[p].strip;
}

/* Some of the terms of one row of A x. */
typedef struct row_terms {
    double high; /* their sum is high + low */
    double low;
    double others;   /* the sum of the magnitudes of those off the diagonal */
    double diagonal; /* these three are of the entries alone */
    double sum;
    double norm;
    int count;
    unsigned last_bits; /* of the entries, or-ed. Exact ones, such as integers, have none. */
} row_terms;

/* Knuth's sum with its error. */
ON_HOST_AND_DEVICE static inline void add_terms(row_terms *into, row_terms more)
{
    double sum = into->high + more.high;
    double taken = sum - into->high;
    into->low += more.low + ((into->high - (sum - taken)) + (more.high - taken));
    into->high = sum;
    into->diagonal += more.diagonal;
    into->others += more.others;
    into->sum += more.sum;
    into->norm += more.norm;
    into->count += more.count;
    into->last_bits |= more.last_bits;
}

ON_HOST_AND_DEVICE static inline row_terms term_of(double entry, double x, bool is_diagonal)
{
#ifdef __CUDA_ARCH__
    double product = __dmul_rn(entry, x); /* which is never fused with a later sum */
#else
    double product = entry * x;
#endif
    row_terms term = {product,
                      fma(entry, x, -product),
                      is_diagonal ? 0 : fabs(product),
                      is_diagonal ? entry : 0,
                      entry,
                      fabs(entry),
                      entry != 0,
                      (unsigned)(bits_of_double(entry) & 0xffff)};
    return term;
}

/* One of `lanes` shares of a row of the strip that starts with piece p. */
ON_HOST_AND_DEVICE static inline row_terms terms_of_row(const energy_view *with, int32_t column,
                                                        int32_t p, int32_t row, int lane, int lanes)
{
    const column_numbering *columns = &with->shape.columns;
    int row_bits = with->shape.row_bits;
    row_terms sum = {0, 0, 0, 0, 0, 0, 0, 0};
    do {
        strip_piece of = with->pattern.pieces[p];
        const void *units = units_of(&with->pattern, of);
        int64_t own_column = with->shape.first_row + (of.strip << row_bits) + row;
        int32_t end = entries_before(units, row_bits, of.is_narrow, of.entries, row + 1);
        for (int32_t e = entries_before(units, row_bits, of.is_narrow, end, row) + lane; e < end;
             e += lanes) {
            int32_t local =
                column_in(word_at(units, row_bits, of.is_narrow, e), units, row_bits, of.is_narrow);
            bool own = is_own(columns, local);
            int32_t at = own ? local - columns->halo_below : place_in_halo(columns, local);
            double x = own ? with->x[(int64_t)column * columns->own_count + at]
                           : with->halo[(int64_t)column * columns->halo_count + at];
            int32_t whole = own ? columns->own_first + at : with->halo_columns[at];
            add_terms(&sum, term_of(with->values[of.first_entry + e], x, whole == own_column));
        }
    } while (++p < piece_count(&with->shape) && !starts_strip(with, p));
    return sum;
}

/* `row` counts from the band's first. */
ON_HOST_AND_DEVICE static inline void add_row(const energy_view *with, int32_t column, int32_t row,
                                              row_terms terms, energy_sums *sums)
{
    const column_numbering *columns = &with->shape.columns;
    int64_t at =
        (int64_t)column * columns->own_count + (with->shape.first_row - columns->own_first) + row;
    double force = fmin(with->sizes[column].of[INNER_FORCE], DBL_MAX);
    double x = with->x[at] / with->sizes[column].of[LARGEST_X];
    /* A penalty's energy would drown the rest, so a row counts only as much as it is coupled. With
     * this factor the work on a positive definite matrix stays positive. */
    double own = fabs(terms.diagonal * with->x[at]);
    x *= own > 4 * terms.others ? 4 * terms.others / own : 1;
    double share = terms.last_bits != 0 ? fabs(x) * (own + terms.others) / force : 0;
    sums->of[WORK] += x * with->b[at] / force;
    sums->of[GAP] += x * ((with->b[at] - terms.high) - terms.low) / force;
    sums->of[SHARES] += share;
    sums->of[ELEMENT_SHARES] += terms.norm > 2.001 * terms.diagonal ? share : 0;
    sums->of[SQUARED_SHARES] += share * share * terms.count;
    sums->of[ANCHORS] += x != 0 && fabs(terms.sum) > 16 * DBL_EPSILON * terms.norm;
    /* Rows are alike if their diagonal entries agree to nine digits. */
    uint64_t signs = scrambled((uint64_t)bits_of_double(terms.diagonal) >> 22);
    for (int draw = 0; draw < SIGN_DRAWS; draw++) {
        sums->of[SIGNED_SHARES + draw] += (signs >> draw & 1) != 0 ? share : -share;
    }
}

ON_HOST_AND_DEVICE static inline void add_energy(energy_sums *into, const energy_sums *more)
{
    for (int kind = 0; kind < ENERGY_KINDS; kind++) {
        into->of[kind] += more->of[kind];
    }
}

coppice_task_function energy_cuda;

#endif
