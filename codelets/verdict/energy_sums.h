/* The energy x^T A x of a solution, against the work x^T b and against the rounding in A.
 *
 * The solution of a singular system is nearly all null vector. So its energy, taken in twice the
 * precision, is either far from the work, or no more than the last bits of A's entries could make.
 */
#ifndef CODELETS_VERDICT_ENERGY_SUMS_H
#define CODELETS_VERDICT_ENERGY_SUMS_H

#include "codelets/hashes.h"
#include "codelets/sparse/rounding.h"
#include "codelets/verdict/sizes.h"

/* Errors mostly cancel, but add up in like rows, as on a uniform mesh. So their *scatter* is the
 * sum of their squares, then SIGN_DRAWS sums with random signs that are the same for like rows. */
enum { SIGN_DRAWS = 8, SCATTER_SUMS = 1 + SIGN_DRAWS };

/* Sums over the rows. Energies are in units of the largest |x| times the largest inner force. A
 * row's *share* is the part of |x|^T |A| |x| whose rounding could not be measured. */
typedef enum energy_kind {
    WORK,           /* x^T b */
    GAP,            /* x^T (b - A x) */
    STRAY_ENERGY,   /* of entries that should sum to zero, and miss it by their last bits */
    ELEMENT_SHARES, /* of rows that are not diagonally dominant, as those of springs are */
    ROWS_OVER_ZERO, /* that miss a sum of zero by what could be coarse rounding */
    ROWS_UNDER_ZERO,
    SCATTER_OF_SHARES,
    SCATTER_OF_COARSE_ROUNDING = SCATTER_OF_SHARES + SCATTER_SUMS,
    ENERGY_KINDS = SCATTER_OF_COARSE_ROUNDING + SCATTER_SUMS
} energy_kind;

typedef struct energy_sums {
    double of[ENERGY_KINDS];
} energy_sums;

typedef struct long_sum {
    double high;
    double low;
} long_sum;

/* Knuth's sum with its error. */
ON_HOST_AND_DEVICE static inline long_sum long_sum_of(long_sum a, long_sum b)
{
    double high = a.high + b.high;
    double taken = high - a.high;
    long_sum sum = {high, a.low + b.low + ((a.high - (high - taken)) + (b.high - taken))};
    return sum;
}

/* Some of the terms of one row of A x. An unknown is *in step* if it is nearer to the row's own
 * than to zero. In a rigid motion those are of one kind, and their entries should sum to zero. */
typedef struct row_terms {
    long_sum product;
    long_sum in_step; /* of the entries */
    double apart;  /* the sum of the terms' magnitudes, with those in step less the row's own x */
    double others; /* the same off the diagonal, with nothing taken away */
    double diagonal;
    double sum;
    double norm;
    int count;
} row_terms;

ON_HOST_AND_DEVICE static inline void add_terms(row_terms *into, row_terms more)
{
    into->product = long_sum_of(into->product, more.product);
    into->in_step = long_sum_of(into->in_step, more.in_step);
    into->apart += more.apart;
    into->others += more.others;
    into->diagonal += more.diagonal;
    into->sum += more.sum;
    into->norm += more.norm;
    into->count += more.count;
}

ON_HOST_AND_DEVICE static inline row_terms term_of(double entry, double x, double own_x,
                                                   bool is_diagonal)
{
#ifdef __CUDA_ARCH__
    double product = __dmul_rn(entry, x); /* which is never fused with a later sum */
#else
    double product = entry * x;
#endif
    bool is_in_step = fabs(x - own_x) < fabs(x);
    /* The fused operation gives the rounding error of the product. */
    row_terms term = {{product, fma(entry, x, -product)},
                      {is_in_step ? entry : 0, 0},
                      fabs(entry * (is_in_step ? x - own_x : x)),
                      is_diagonal ? 0 : fabs(product),
                      is_diagonal ? entry : 0,
                      entry,
                      fabs(entry),
                      entry != 0};
    return term;
}

ON_HOST_AND_DEVICE static inline void add_to_scatter(double *scatter, double error, int terms,
                                                     double diagonal)
{
    /* Rows are alike if their diagonal entries agree to nine digits. */
    uint64_t signs = scrambled((uint64_t)bits_of_double(diagonal) >> 22);
    scatter[0] += error * error * terms;
    for (int draw = 0; draw < SIGN_DRAWS; draw++) {
        scatter[1 + draw] += (signs >> draw & 1) != 0 ? error : -error;
    }
}

ON_HOST_AND_DEVICE static inline double size_of_scatter(const double *scatter)
{
    double like_rows = 0;
    for (int draw = 1; draw <= SIGN_DRAWS; draw++) {
        like_rows += scatter[draw] * scatter[draw] / SIGN_DRAWS;
    }
    return sqrt(fmax(scatter[0], like_rows));
}

/* `weight` stands for the row's x. */
ON_HOST_AND_DEVICE static inline void add_rounding(row_terms terms, double x, double weight,
                                                   energy_sums *sums)
{
    double in_step = terms.in_step.high + terms.in_step.low;
    double share = fabs(weight) * (fabs(terms.diagonal * x) + terms.others);
    if (fabs(in_step) <= fine_rounding(terms.count) * terms.norm) {
        sums->of[STRAY_ENERGY] += weight * (in_step * x);
        /* The other terms can be off by several last bits. */
        share = fmin(share, 4 * fabs(weight) * terms.apart);
    }
    sums->of[ELEMENT_SHARES] += terms.norm > 2.001 * fabs(terms.diagonal) ? share : 0;
    add_to_scatter(&sums->of[SCATTER_OF_SHARES], share, terms.count, terms.diagonal);
    double coarse = coarse_rounding(in_step, fabs(terms.diagonal), terms.norm);
    coarse = coarse != 0 ? coarse : coarse_rounding(terms.sum, fabs(terms.diagonal), terms.norm);
    /* It is not summed with its sign, since a small mass would count as an error in every row. */
    add_to_scatter(&sums->of[SCATTER_OF_COARSE_ROUNDING], fabs(coarse) * share, 4, terms.diagonal);
    sums->of[ROWS_OVER_ZERO] += coarse > 0;
    sums->of[ROWS_UNDER_ZERO] += coarse < 0;
}

ON_HOST_AND_DEVICE static inline void add_energy_of_row(row_terms terms, double x, double b,
                                                        const solution_sizes *sizes,
                                                        energy_sums *sums)
{
    double force = fmin(fmax(sizes->of[INNER_FORCE], DBL_MIN), 1 / DBL_MIN);
    double weight = x / sizes->of[LARGEST_X] / force;
    /* A penalty's energy would drown the rest, so a row counts only as much as it is coupled. With
     * this factor the work on a positive definite matrix stays positive. */
    double own = fabs(terms.diagonal * x);
    weight *= own > 4 * terms.others ? 4 * terms.others / own : 1;
    sums->of[WORK] += weight * b;
    sums->of[GAP] += weight * ((b - terms.product.high) - terms.product.low);
    add_rounding(terms, x, weight, sums);
}

/* Whether A is singular along x, for all that its entries can tell. */
ON_HOST_AND_DEVICE static inline bool is_null_direction(const energy_sums *sums,
                                                        double largest_error)
{
    const double *of = sums->of;
    double work = fabs(of[WORK]);
    /* The errors in multiples of one element's matrix all add up. */
    double doubt =
        DBL_EPSILON / 2 * fmax(size_of_scatter(&of[SCATTER_OF_SHARES]), of[ELEMENT_SHARES]);
    /* Rounding goes both ways. Misses of one sign are supports, masses or a shift, in any digit. */
    if (of[ROWS_OVER_ZERO] > 0 && of[ROWS_UNDER_ZERO] > 0) {
        doubt = fmax(doubt, 2 * size_of_scatter(&of[SCATTER_OF_COARSE_ROUNDING]));
    }
    /* The gap over the work is the error of x along itself, which refinement would have to remove.
     * The doubt is generous: the errors that it stands for are usually under half of it.
     * An x of zero under a load has sums of NaN. */
    return !(fabs(of[GAP]) <= largest_error * work) || fabs(of[STRAY_ENERGY]) > 0.2 * work ||
           doubt > 0.7 * work;
}

#endif
