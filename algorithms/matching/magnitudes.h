/* The magnitudes of a matrix's entries, whole on every rank for the matching. They are
 * kept as *levels*: logarithms in fixed point, whose sums are exact and so the same everywhere. */
#ifndef ALGORITHMS_MATCHING_MAGNITUDES_H
#define ALGORITHMS_MATCHING_MAGNITUDES_H

#include "algorithms/symbolic/graph.h"

#include <math.h>

/* A zero has NO_LEVEL, far below any double's. */
enum { LEVELS_PER_BIT = 256, NO_LEVEL = -2048 * LEVELS_PER_BIT };

typedef struct magnitudes {
    lists rows;        /* a symmetric pattern, with or without the diagonal */
    int32_t *levels;   /* by item */
    int32_t *diagonal; /* levels, by row */
    int32_t *mirrored; /* levels of the items' mirror images; `levels` in a symmetric matrix */
    bool wants_fit;    /* of units.h, as the start of the matching */
} magnitudes;

static inline bool is_symmetric(const magnitudes *a)
{
    return a->mirrored == a->levels;
}

static inline magnitudes transposed(magnitudes a)
{
    return (magnitudes){a.rows, a.mirrored, a.diagonal, a.levels, a.wants_fit};
}

static inline int32_t level_of(double value)
{
    return value != 0 && isfinite(value) ? (int32_t)lrint(LEVELS_PER_BIT * log2(fabs(value)))
                                         : NO_LEVEL;
}

/* To 0.3%, by arithmetic that every host rounds alike. */
static inline double magnitude_of(int32_t level)
{
    double bits = floor((double)level / LEVELS_PER_BIT);
    double rest = (double)level / LEVELS_PER_BIT - bits;
    return ldexp(1 + rest * (0.65625 + 0.34375 * rest), (int)bits);
}

/* For the level of a scale, so that the product of two is a finite double. */
static inline int32_t within_range(int64_t level)
{
    enum { HIGHEST = 511 * LEVELS_PER_BIT };
    return (int32_t)larger(-HIGHEST, smaller(level, HIGHEST));
}

/* Of an entry that is in the pattern. */
static inline int32_t level_at(const magnitudes *a, int32_t row, int32_t column)
{
    return a->levels[find_item(a->rows, row, column)];
}

/* Whether a diagonal entry shows the unit of that line; see units.h. */
bool has_guide(magnitudes a, int64_t i);

/* Of scales: about what one step of refinement makes up for. */
#define WIDE_SPREAD 1e12

/* What a matching's scales are like. */
typedef struct scale_measures {
    /* The log of the largest over the smallest, of the rows or of the columns; 0 unless the matrix
     * leaves a wide choice of them. */
    double spread;
    /* Many scalings suit a matrix whose rows are this unlike, and some of them feign null pivots.
     */
    bool are_wild;
    bool may_be_fitted; /* the fit of units.h could give quite other scales */
    bool are_fitted;    /* it has given these, and the plan's next matching starts from it too */
} scale_measures;

/* `scales` are those of the rows, and then of the columns unless `a` is symmetric. It fails if the
 * range of doubles has cut them short in a way that matters. */
coppice_status measure_scales(magnitudes a, const double *scales, scale_measures *found);

/* Collective; waits. `values` has a block for each part of the entries; with NULL, all are taken
 * for ones. In a symmetric matrix an entry above the diagonal gets the level of its mirror image,
 * because the lower triangle is the one that is factored. */
coppice_status gather_magnitudes(const fixed_pattern *fixed, coppice_block *const *values,
                                 const whole_pattern *pattern, arena *memory, magnitudes *result);

#endif
