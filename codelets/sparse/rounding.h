/* Entries that were rounded to single precision, or printed with few digits, can make a singular
 * matrix definite. That shows in entries that should sum to zero, and miss by a last digit. */
#ifndef CODELETS_SPARSE_ROUNDING_H
#define CODELETS_SPARSE_ROUNDING_H

#include "runtime/tasks/codelet.h"

#include <float.h>
#include <math.h>

/* Of a row's norm: what entries of six digits can leave of a sum of zero. */
#define COARSEST_ROUNDING 1e-5

/* The same for assembly in double precision, of a row with so many entries. */
ON_HOST_AND_DEVICE static inline double fine_rounding(int entries)
{
    return DBL_EPSILON * (16 + fmin(entries / 4.0, 256.0));
}

/* `slack` is in units of rounding. */
ON_HOST_AND_DEVICE static inline bool is_nearly_whole(double count, double slack)
{
    return fabs(count - rint(count)) <= slack * DBL_EPSILON * count;
}

ON_HOST_AND_DEVICE static inline bool fits_float(double value)
{
    return value <= FLT_MAX && (float)value == value;
}

/* Scaled by a power of ten to five digits before the point, in a fraction of the time of log10 and
 * pow. */
ON_HOST_AND_DEVICE static inline double with_five_digits(double value)
{
    /* The constant is log10(2). The estimate may leave one digit too many. */
    int exponent = 4 - (int)floor(ilogb(value) * 0.30102999566398120);
    double power = 1;
    double square = 10;
    for (int bits = exponent < 0 ? -exponent : exponent; bits > 0; bits /= 2) {
        power *= bits % 2 != 0 ? square : 1;
        square *= square;
    }
    double scaled = exponent < 0 ? value / power : value * power;
    return scaled < 1e5 ? scaled : scaled / 10;
}

/* What the last digit of such an entry is worth. Zero for one that is shorter, and so likely exact,
 * or has over 12 digits: it then takes the GROWTH of sizes.h for that digit to bear a load. */
ON_HOST_AND_DEVICE static inline double coarse_unit(double value)
{
    if (!(value > 0 && value <= DBL_MAX) || (value < 1e5 && value == (int)value)) {
        return 0;
    }
    double count = with_five_digits(value);
    if (is_nearly_whole(count, 4)) {
        return 0;
    }
    if (fits_float(value)) {
        return value * FLT_EPSILON;
    }
    if (!is_nearly_whole(count * 1e7, 8)) {
        return 0;
    }
    for (int digits = 6; digits <= 12; digits++) {
        count *= 10;
        if (is_nearly_whole(count, 4)) {
            return value / count;
        }
    }
    return 0;
}

/* A shift, as in L + 1e-6 I, is meant if it has digits that the other entries lack. */
ON_HOST_AND_DEVICE static inline bool misses_by_last_digit(double miss, double diagonal,
                                                           double norm, double base)
{
    double lift = miss < 1e-200 ? 1e100 : 1; /* or the unit could be subnormal, and so inexact */
    double unit = pow(base, ceil(log(miss * lift / 4) / log(base)));
    return (base == 10 || fits_float(diagonal)) && is_nearly_whole(diagonal * lift / unit, 2) &&
           !is_nearly_whole((norm - diagonal) * lift / (base == 2 ? 64 : 100) / unit, 16);
}

/* A sum of a row's entries over its norm, if coarse rounding can be why that is not zero; else
 * zero. */
ON_HOST_AND_DEVICE static inline double coarse_rounding(double sum, double diagonal, double norm)
{
    double miss = fabs(sum);
    return miss > fine_rounding(0) * norm && miss < COARSEST_ROUNDING * norm &&
                   (misses_by_last_digit(miss, diagonal, norm, 10) ||
                    misses_by_last_digit(miss, diagonal, norm, 2))
               ? sum / norm
               : 0;
}

#endif
