/* The type of a factor's values. The tasks that touch them are written once, for `scalar`, and
 * compiled for each *arithmetic*: as they stand for real values, and after arithmetic_names.h
 * for the others. Code that only submits them is compiled once, and picks a codelet.
 *
 * A float factor has two other types beside it. The matrix, its scales and the vectors stay double,
 * and are `full_scalar`. Its sweeps compute in double, so there only `factor_scalar` is float.
 *
 * Wherever those files write a transpose, the conjugating arithmetic *mirrors*: it conjugates too.
 * The sweeps of a solve never do; see algorithms/factors/sweeps.c. */
#ifndef CODELETS_FRONTS_SCALAR_H
#define CODELETS_FRONTS_SCALAR_H

#include "codelets/integers.h"

#include <math.h>

typedef enum arithmetic {
    REAL_ARITHMETIC,
    CONJUGATING_ARITHMETIC, /* for Hermitian matrices, and for LU */
    SYMMETRIC_ARITHMETIC,   /* for complex A = A^T */
    FLOAT_ARITHMETIC        /* for the real factor of mixed precision */
} arithmetic;

/* Of a value of the matrix, in doubles. */
SHARED_RULE int width_of(arithmetic kind)
{
    return kind == REAL_ARITHMETIC || kind == FLOAT_ARITHMETIC ? 1 : 2;
}

/* Otherwise they are complex, and have square roots in place of signs. */
SHARED_RULE bool has_real_pivots(arithmetic kind, int planes)
{
    return width_of(kind) == 1 || (kind == CONJUGATING_ARITHMETIC && planes == 1);
}

/* The codelets of a task that meets only vectors; of one that also reads the factor; of one that
 * assembles it; and of one that eliminates, and so may conjugate. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared. */
#define CODELETS_BY_WIDTH(name) extern const coppice_codelet name, complex_##name
#define CODELETS_BY_SWEEP(name) CODELETS_BY_WIDTH(name), mixed_##name
#define CODELETS_BY_TYPE(name) CODELETS_BY_WIDTH(name), float_##name
#define CODELETS_BY_ARITHMETIC(name) CODELETS_BY_TYPE(name), symmetric_##name
/* NOLINTEND(bugprone-macro-parentheses) */
#define FOR_WIDTH(kind, name) (width_of(kind) == 1 ? &(name) : &complex_##name)
#define FOR_SWEEP(kind, name) ((kind) == FLOAT_ARITHMETIC ? &mixed_##name : FOR_WIDTH(kind, name))
#define FOR_TYPE(kind, name) ((kind) == FLOAT_ARITHMETIC ? &float_##name : FOR_WIDTH(kind, name))
#define FOR_ARITHMETIC(kind, name)                                                                 \
    ((kind) == SYMMETRIC_ARITHMETIC ? &symmetric_##name : FOR_TYPE(kind, name))

#ifdef COMPUTES_IN_FLOAT
#define BY_PRECISION(for_double, for_float) for_float
#else
#define BY_PRECISION(for_double, for_float) for_double
#endif
typedef BY_PRECISION(double, float) real_scalar;

#if !defined(ARITHMETIC) || defined(COMPUTES_IN_FLOAT) || defined(SWEEPS_FLOATS)
#define BY_TYPE(for_real, for_complex) for_real
typedef real_scalar scalar;
#define SCALAR(re, im) ((void)(im), re)
#define REAL_PART(x) (x)
#define IMAGINARY_PART(x) ((void)(x), 0.0)
#elif defined(__CUDACC__)
#define BY_TYPE(for_real, for_complex) for_complex
#include "codelets/fronts/complex.cuh"
#else
#define BY_TYPE(for_real, for_complex) for_complex
typedef double _Complex scalar;
#define SCALAR(re, im) __builtin_complex((double)(re), (double)(im))
#define REAL_PART(x) __real__(x)
#define IMAGINARY_PART(x) __imag__(x)
#endif

#ifndef ARITHMETIC
#define ARITHMETIC REAL_ARITHMETIC
#endif

typedef BY_PRECISION(scalar, double) full_scalar;
#ifdef SWEEPS_FLOATS
typedef float factor_scalar;
#else
typedef scalar factor_scalar;
#endif

#define IS_FLOAT BY_PRECISION(false, true)
#define IS_COMPLEX BY_TYPE(false, true)
#define SCALAR_WIDTH BY_TYPE(1, 2)
#define CONJUGATES (ARITHMETIC == CONJUGATING_ARITHMETIC)

SHARED_RULE real_scalar real_part(scalar x)
{
    return REAL_PART(x);
}

SHARED_RULE real_scalar imaginary_part(scalar x)
{
    return IMAGINARY_PART(x);
}

SHARED_RULE scalar conjugate(scalar x)
{
    return SCALAR(real_part(x), -imaginary_part(x));
}

SHARED_RULE scalar mirrored(scalar x)
{
    return CONJUGATES ? conjugate(x) : x;
}

/* These three are for scaled values and for roots of pivots, whose squares are in range. */
SHARED_RULE double squared_size(scalar x)
{
    return BY_TYPE(x * x, real_part(x) * real_part(x) + imaginary_part(x) * imaginary_part(x));
}

SHARED_RULE double size_of(scalar x)
{
    return BY_TYPE(fabs(x), sqrt(squared_size(x)));
}

SHARED_RULE scalar reciprocal_of(scalar x)
{
    return BY_TYPE(1 / x, conjugate(x) * (1 / squared_size(x)));
}

SHARED_RULE double reciprocal_root(double x)
{
    return BY_DEVICE(rsqrt(x), 1 / sqrt(x));
}

/* The diagonal of a Hermitian matrix is real, whatever rounding has left there. */
SHARED_RULE scalar as_pivot(scalar diagonal, int planes)
{
    return has_real_pivots(ARITHMETIC, planes) ? SCALAR(real_part(diagonal), 0) : diagonal;
}

/* Negative only for a real one. */
SHARED_RULE double signed_size(scalar pivot, int planes)
{
    return has_real_pivots(ARITHMETIC, planes) ? real_part(pivot) : size_of(pivot);
}

/* Its square is the pivot, less that sign. */
SHARED_RULE scalar root_of(scalar pivot, int planes)
{
    double re = real_part(pivot);
    if (has_real_pivots(ARITHMETIC, planes)) {
        return SCALAR(sqrt(fabs(re)), 0);
    }
    double mean = (squared_size(pivot) * reciprocal_root(squared_size(pivot)) + fabs(re)) / 2;
    double major = mean * reciprocal_root(mean);
    double minor = imaginary_part(pivot) / 2 * reciprocal_root(mean);
    return re >= 0 ? SCALAR(major, minor) : SCALAR(minor, major);
}

#endif
