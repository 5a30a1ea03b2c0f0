/* What the pivots say about the matrix. */
#ifndef CODELETS_FACTOR_PIVOTS_H
#define CODELETS_FACTOR_PIVOTS_H

#include "codelets/fronts/assemble_tile.h"
#include "codelets/pivoting/turns.h"

#include <math.h>

/* Of the real form, in which a complex pivot is two. It is folded as an array of doubles, for the
 * sake of the first. */
typedef struct pivot_summary {
    double min_ratio;  /* of a pivot to its entry of the matrix's diagonal; with turns, as scaled */
    double min_column; /* in the factor's order */
    double log_determinant;
    double negative; /* pivots; for LU, those that flip the sign of the determinant */
    double perturbed;
    double angle;         /* of the complex determinant, not reduced */
    float scale_range[2]; /* the largest log of a scale, and of the reciprocal of one */
} pivot_summary;

ON_HOST_AND_DEVICE static inline pivot_summary no_pivots(void)
{
    pivot_summary none = {INFINITY, 0, 0, 0, 0, 0, {-INFINITY, -INFINITY}};
    return none;
}

/* Consecutive columns of L in one block. */
typedef struct pivot_run {
    coppice_block *factor;
    coppice_block *indices;
    coppice_block *values;
    int64_t first_column;
    int32_t columns;
    entry_map entries;
    pivot_blocks signs; /* which tell all, where there are any */
} pivot_run;

/* Folds the run into `summary`, which has the run's owner. */
void submit_pivots(coppice_context *context, coppice_block *summary, const pivot_run *run);

/* Ties go to the earlier column. */
ON_HOST_AND_DEVICE static inline void merge_pivots(pivot_summary *into, const pivot_summary *next)
{
    into->log_determinant += next->log_determinant;
    into->negative += next->negative;
    into->perturbed += next->perturbed;
    into->angle += next->angle;
    for (int end = 0; end < 2; end++) {
        into->scale_range[end] = fmaxf(into->scale_range[end], next->scale_range[end]);
    }
    if (next->min_ratio < into->min_ratio ||
        (next->min_ratio == into->min_ratio && next->min_column < into->min_column)) {
        into->min_ratio = next->min_ratio;
        into->min_column = next->min_column;
    }
}

/* The operands after the summary: the factor, the indices and the values; or the turns and the
 * scales. */
typedef struct pivot_sources {
    const void *of[3];
} pivot_sources;

ON_HOST_AND_DEVICE static inline pivot_summary turned_pivot(const pivot_run *run,
                                                            pivot_sources from, int32_t j)
{
    int32_t across = j + (run->signs.layout.planes - 1) * run->columns;
    int64_t width = width_of(run->signs.layout.kind);
    const column_turn *turns = (const column_turn *)from.of[0];
    const column_turn *own = &turns[j];
    double of_row = log(fabs(((const double *)from.of[1])[width * j]));
    double of_column = log(fabs(((const double *)from.of[1])[width * across]));
    bool is_perturbed = own->added != 0;
    bool is_negative = sign_of(own) < 0 || own->flips;
    pivot_summary one = {
        is_perturbed ? 0 : fabs(own->pivot),
        (double)(run->first_column + j + (is_perturbed ? 0 : turns[across].offsets[FORWARD][0])),
        width * (log(fabs(own->pivot)) - (of_row + of_column)),
        run->signs.layout.kind == SYMMETRIC_ARITHMETIC ? 1 : (double)(width * is_negative),
        (double)(width * is_perturbed),
        own->angle + (is_negative ? M_PI : 0),
        {(float)fmax(of_row, of_column), (float)-fmin(of_row, of_column)}};
    return one;
}

/* Of the run's column j alone. */
ON_HOST_AND_DEVICE static inline pivot_summary pivot_at(const pivot_run *run, pivot_sources from,
                                                        int32_t j)
{
    if (run->signs.turns != NULL) {
        return turned_pivot(run, from, j);
    }
    int64_t width = width_of(run->signs.layout.kind);
    const int32_t *indices = (const int32_t *)from.of[1];
    int32_t e = indices[run->entries.diagonal + j];
    int32_t source = entry_source(run->entries, indices, e);
    int64_t place = width * indices[run->entries.places + e];
    double root = run->signs.layout.kind == FLOAT_ARITHMETIC ? ((const float *)from.of[0])[place]
                                                             : ((const double *)from.of[0])[place];
    double diagonal = source >= 0 ? ((const double *)from.of[2])[width * source] : 0;
    /* The pivot is the square of the root. Dividing first keeps the product in range. */
    pivot_summary one = {root / diagonal * root,
                         (double)(run->first_column + j),
                         2.0 * width * log(root),
                         0,
                         0,
                         0,
                         {0, 0}};
    return one;
}

coppice_task_function pivots_cuda;

#endif
