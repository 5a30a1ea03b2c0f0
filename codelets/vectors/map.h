/* vectors/ has the arithmetic on tall dense arrays that scaling, null spaces and GMRES need.
 *
 * This maps an array element by element, with a weight for each row. */
#ifndef CODELETS_VECTORS_MAP_H
#define CODELETS_VECTORS_MAP_H

#include "codelets/array/array.h"
#include "codelets/hashes.h"

#include <math.h>

/* What an element a with the weight w becomes. */
typedef enum element_map {
    MAP_MAGNITUDE,
    MAP_POWER_OF_TWO, /* the nearest */
    MAP_RANDOM,       /* of magnitude 0.5 to 1, by its place alone */
    MAP_TIMES,        /* a w */
    MAP_OVER,         /* a / w */
    MAP_FLUSH,        /* a, or zero if it is within the rounding of terms of the size w */
    MAP_CONJUGATE,    /* of complex values, whose parts are rows in turn */
    MAP_REAL_PART,    /* the same */
    MAP_TIMES_I,      /* the same; not in place */
    MAP_SPREAD,       /* one column of such a and b becomes a longer one, of a, b and -b */
    MAP_BALANCE       /* the root of a / w, within 2^+-510; a itself if w is zero */
} element_map;

/* `source` may be the target's block, and is unused for MAP_RANDOM. `weights` is NULL for the maps
 * that have none. `first_row` is that of the array in the whole vector. */
void submit_map(coppice_context *context, array target, element_map map, coppice_block *source,
                coppice_block *weights, int64_t first_row);

typedef struct map_arguments {
    element_map map;
    int32_t rows;
    int32_t columns;
    int64_t first_row;
    int source; /* which operand; the weights are the next */
} map_arguments;

ON_HOST_AND_DEVICE static inline double mapped(const map_arguments *given, const double *source,
                                               const double *weights, int32_t row, int32_t column)
{
    if (given->map == MAP_RANDOM) {
        return random_factor((uint64_t)column << 40U, (uint64_t)(given->first_row + row));
    }
    if (given->map == MAP_SPREAD) {
        return source[row / 3 * 2 + (row % 3 > 0)] * (row % 3 == 2 ? -1 : 1);
    }
    double a = source[(int64_t)column * given->rows + row];
    int exponent = 0;
    switch (given->map) {
    case MAP_MAGNITUDE:
        return fabs(a);
    case MAP_POWER_OF_TWO:
        (void)frexp(a * 0.70710678, &exponent);
        return ldexp(1.0, exponent);
    case MAP_TIMES:
        return a * weights[row];
    case MAP_OVER:
        return a / weights[row];
    case MAP_FLUSH:
        return fabs(a) < 0x1p-47 * fabs(weights[row]) ? 0 : a;
    case MAP_CONJUGATE:
        return row % 2 == 0 ? a : -a;
    case MAP_REAL_PART:
        return row % 2 == 0 ? a : 0;
    case MAP_TIMES_I:
        return source[(int64_t)column * given->rows + (row ^ 1)] * (row % 2 == 0 ? -1 : 1);
    default:
        return weights[row] > 0 ? fmin(fmax(sqrt(a) / sqrt(weights[row]), 0x1p-510), 0x1p510) : a;
    }
}

coppice_task_function map_cuda;

#endif
