/* The largest magnitude in each column of some arrays of one shape. NaN counts as largest. */
#ifndef CODELETS_ARRAY_LARGEST_H
#define CODELETS_ARRAY_LARGEST_H

#include "codelets/array/array.h"

#include <math.h>

/* `result` becomes `count` runs of `columns` doubles. */
void submit_largest(coppice_context *context, coppice_block *result, const array *arrays,
                    int count);

ON_HOST_AND_DEVICE static inline double larger_magnitude(double largest, double value)
{
    return isnan(largest) || fabs(value) <= largest ? largest : fabs(value);
}

/* The same for arrays of doubles, in the form that reduce takes. */
void keep_larger_magnitudes(void *into, const void *next, size_t bytes);

typedef struct largest_arguments {
    int32_t rows;
    int32_t columns;
    int count;
} largest_arguments;

coppice_task_function largest_cuda;

#endif
