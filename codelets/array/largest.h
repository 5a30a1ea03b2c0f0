/* The larger of two magnitudes. NaN counts as largest. */
#ifndef CODELETS_ARRAY_LARGEST_H
#define CODELETS_ARRAY_LARGEST_H

#include "codelets/array/array.h"

#include <math.h>

ON_HOST_AND_DEVICE static inline double larger_magnitude(double largest, double value)
{
    return isnan(largest) || fabs(value) <= largest ? largest : fabs(value);
}

#endif
