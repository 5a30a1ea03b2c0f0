/* The magnitudes in a solution of A x = b, and what they say of it. */
#ifndef CODELETS_VERDICT_SIZES_H
#define CODELETS_VERDICT_SIZES_H

#include "codelets/array/largest.h"
#include "codelets/integers.h"

#include <float.h>
#include <string.h>

/* From this ratio of x to what b suggests, x may be rounding's work. */
#define GROWTH 1e9

/* In the equilibrated system, even the rounding of six digits makes x grow by more. */
#define LEAST_BALANCED_GROWTH 1e3

/* From this ratio to the load, the forces of coarse rounding or of an imbalance may be what holds
 * x. */
#define NOTABLE_STRAY_FORCE 1e-3

/* Relative to x. A smaller one leaves its first digit alone. */
#define NOTABLE_CORRECTION 0.01

/* Of b's largest element: what may be left of b where A is singular. */
#define RANGE_TOLERANCE 1e-8

/* Each is the largest over the rows. With s the sum of the magnitudes in a row of A: */
typedef enum size_kind {
    LARGEST_ROW,      /* s */
    SOFTEST_ROW,      /* 1 / s */
    LARGEST_B,        /* |b| */
    LARGEST_X,        /* |x| */
    LARGEST_RESIDUAL, /* |b - A x| */
    SCALED_B,         /* |b| / s */
    SCALED_RESIDUAL,  /* |b - A x| / s */
    INNER_FORCE,      /* what is left of s |x| beside |b|: the terms of A x that must cancel */
    LOAD,             /* |b|, up to that */
    LOST_LOAD,        /* |b|, where that force has grown beside it */
    STRAY_FORCE,      /* |x| times the coarse_unit of the row's diagonal entry */
    COARSENESS,       /* that unit over s */
    IMBALANCE,        /* the part of |b - A x| that rounding does not account for */
    /* These are zero without a correction d of x. A loose part has nearly all of d, however little
     * it has of x and b, so d serves as a weight. Roots keep the products in range. */
    LARGEST_CORRECTION, /* |d| */
    LOCAL_CORRECTION,   /* the root of s d^2, where there is an inner force */
    LOCAL_FORCE,        /* the root of |d| times the inner force */
    LOCAL_LOAD,         /* the root of |d| times the load */
    /* These are zero without the scales of an equilibrated D A E, whose rows sum to about 1; E is D
     * if A is symmetric. LDL^T and LU are stable only there, and not in each row's own scale as
     * Cholesky is. */
    BALANCED_B,          /* |D b| */
    BALANCED_X,          /* |x / E| */
    BALANCED_RESIDUAL,   /* |D (b - A x)|; of a penalty, only its imbalance */
    BALANCED_CORRECTION, /* |d / E| */
    ALLOWANCE,           /* for that, if b is in the range; a penalty adds none */
    EXCUSED_RESIDUAL,    /* the part of that residual which a row's own load allows */
    SIZE_KINDS
} size_kind;

/* Of one column, in one component. NaN counts as largest. */
typedef struct solution_sizes {
    double of[SIZE_KINDS];
} solution_sizes;

/* The connected components of A that are measured together. Results are by column, and then by
 * component. Other rows are passed over, except that the last result of the last window takes all
 * later components. */
typedef struct component_window {
    int32_t first;
    int32_t count;
    bool is_last;
} component_window;

typedef struct component_list {
    coppice_block *numbers; /* of a part's rows, in 32 bits; unused if the window has one result */
    component_window window;
} component_list;

enum { OUTSIDE_WINDOW = -1 };

/* It is in range whatever `numbers` hold, as they can come from a rank that has failed. */
SHARED_RULE int32_t component_of(const int32_t *numbers, component_window window, int32_t row)
{
    int32_t number = window.count > 1 ? numbers[row] : 0;
    if (number < window.first) {
        return OUTSIDE_WINDOW;
    }
    int32_t later = window.is_last ? window.count - 1 : OUTSIDE_WINDOW;
    return number - window.first < window.count ? number - window.first : later;
}

/* A task's operands end at the first NULL, so another block that it reads fills the place. */
static inline coppice_operand component_operand(component_list components, coppice_block *other)
{
    coppice_operand operand = {components.window.count > 1 ? components.numbers : other,
                               COPPICE_READ};
    return operand;
}

/* One part of each; b, x, the residual and the correction are shaped alike. */
typedef struct measured_blocks {
    component_list components;
    coppice_block *row_sums;
    coppice_block *roundings;
    coppice_block *b;
    array x;
    coppice_block *residual;
    coppice_block *correction; /* or NULL */
    /* D, or NULL. A task has no room for more blocks, so the roundings follow in it, and then E if
     * that differs. */
    coppice_block *scales;
    bool has_column_scales;
} measured_blocks;

void submit_sizes(coppice_context *context, coppice_block *result, const measured_blocks *blocks);

/* Those of a whole column. */
ON_HOST_AND_DEVICE static inline solution_sizes largest_sizes(const solution_sizes *components,
                                                              int32_t count)
{
    solution_sizes all = components[0];
    for (int32_t c = 1; c < count; c++) {
        for (int kind = 0; kind < SIZE_KINDS; kind++) {
            all.of[kind] = larger_magnitude(all.of[kind], components[c].of[kind]);
        }
    }
    return all;
}

/* |b - A x| / (|A||x| + |b|) in the infinity norm. */
ON_HOST_AND_DEVICE static inline double backward_error_from(const solution_sizes *sizes)
{
    const double *of = sizes->of;
    return of[LARGEST_RESIDUAL] == 0
               ? 0
               : of[LARGEST_RESIDUAL] / (of[LARGEST_ROW] * of[LARGEST_X] + of[LARGEST_B]);
}

/* The same with every row scaled to a sum of 1, so that a large row hides no other. */
ON_HOST_AND_DEVICE static inline double scaled_error_from(const solution_sizes *sizes)
{
    const double *of = sizes->of;
    return of[SCALED_RESIDUAL] == 0 ? 0 : of[SCALED_RESIDUAL] / (of[LARGEST_X] + of[SCALED_B]);
}

/* The same in the equilibrated system. */
ON_HOST_AND_DEVICE static inline double balanced_error_from(const solution_sizes *sizes)
{
    const double *of = sizes->of;
    return of[BALANCED_RESIDUAL] / fmax(of[BALANCED_X] + of[BALANCED_B], DBL_MIN);
}

/* Otherwise a small backward error makes x the solution for nearly the same b. Rows of unlike
 * scales can hide the growth from either of the first comparisons, and a large load elsewhere from
 * both. */
ON_HOST_AND_DEVICE static inline bool has_grown(const solution_sizes *sizes)
{
    const double *of = sizes->of;
    return (of[LOAD] > 0 && of[INNER_FORCE] > GROWTH * of[LOAD]) ||
           (of[INNER_FORCE] > 0 && of[LARGEST_X] > GROWTH * fmax(of[SCALED_B], DBL_MIN)) ||
           (of[LOCAL_LOAD] > 0 && of[LOCAL_FORCE] > sqrt(GROWTH) * of[LOCAL_LOAD]);
}

/* A step of refinement can cancel an x that had grown, and leave only an imbalance. Subnormal
 * numbers leave one too, which is no fault in a solution that dies away. */
ON_HOST_AND_DEVICE static inline bool is_suspect(const solution_sizes *sizes)
{
    const double *of = sizes->of;
    /* Where the scales are known, unlike rows alone are no cause. */
    if (of[BALANCED_X] > 0 && of[BALANCED_X] < LEAST_BALANCED_GROWTH * of[BALANCED_B]) {
        return false;
    }
    return has_grown(sizes) ||
           (of[LOAD] >= DBL_MIN && of[SCALED_B] >= DBL_MIN &&
            fmax(of[STRAY_FORCE], of[IMBALANCE]) > NOTABLE_STRAY_FORCE * of[LOAD]);
}

/* The correction over x: as equilibrated; else of the whole, or where the correction lies. */
ON_HOST_AND_DEVICE static inline double relative_correction(const solution_sizes *sizes)
{
    const double *of = sizes->of;
    if (of[BALANCED_X] > 0) {
        return of[BALANCED_CORRECTION] / of[BALANCED_X];
    }
    double root = of[LOCAL_FORCE] > 0 ? of[LOCAL_CORRECTION] / of[LOCAL_FORCE] : 0;
    return larger_magnitude(of[LARGEST_CORRECTION] / of[LARGEST_X], root * root);
}

typedef struct sizes_arguments {
    int32_t rows;
    int32_t columns;
    component_window window;
    bool has_scales;
    bool has_column_scales;
} sizes_arguments;

typedef struct measured_arrays {
    int32_t rows;
    component_window window;
    const double *row_sums;
    const double *roundings;
    const double *b;
    const double *x;
    const double *residual;
    const int32_t *component_numbers;
    const double *correction; /* or NULL */
    const double *scales;     /* or NULL */
    const double *column_scales;
} measured_arrays;

static inline measured_arrays measured_arrays_of(const sizes_arguments *given, void *const *data)
{
    measured_arrays all = {given->rows,
                           given->window,
                           (const double *)data[1],
                           (const double *)data[2] + (given->has_scales ? given->rows : 0),
                           (const double *)data[3],
                           (const double *)data[4],
                           (const double *)data[5],
                           (const int32_t *)data[6],
                           (const double *)data[7],
                           (const double *)(given->has_scales ? data[2] : NULL),
                           (const double *)data[2] +
                               (given->has_column_scales ? 2L * given->rows : 0)};
    return all;
}

/* The same as their bits. Those of magnitudes order as integers, with NaN on top. */
typedef struct size_bits {
    int64_t of[SIZE_KINDS];
} size_bits;

SHARED_RULE int64_t bits_of_double(double value)
{
    int64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Clearing the sign bit takes the magnitude. */
SHARED_RULE void raise_size(size_bits *sizes, size_kind kind, double value)
{
    sizes->of[kind] = larger(sizes->of[kind], bits_of_double(value) & INT64_MAX);
}

SHARED_RULE void raise_sizes(size_bits *sizes, const size_bits *more)
{
    for (int kind = 0; kind < SIZE_KINDS; kind++) {
        sizes->of[kind] = larger(sizes->of[kind], more->of[kind]);
    }
}

/* A penalty's two sides are huge and equal but for rounding, and load nothing else. */
SHARED_RULE double inner_force(double sum, double x, double b)
{
    double force = fabs(sum * fabs(x) - b);
    return force > 1e-12 * b ? force : 0;
}

SHARED_RULE double imbalance(double sum, double x, double b, double residual)
{
    double excess = fabs(residual) - 16 * DBL_EPSILON * (sum * fabs(x) + b);
    return excess > 0 ? excess : 0;
}

SHARED_RULE void measure_row(const measured_arrays *with, int32_t row, int32_t column,
                             size_bits *sizes)
{
    int64_t at = (int64_t)column * with->rows + row;
    double sum = with->row_sums[row];
    double divisor = sum > 0 ? sum : 1; /* a singular matrix may have an empty row */
    double b = fabs(with->b[at]);
    double force = inner_force(sum, with->x[at], b);
    raise_size(sizes, LARGEST_ROW, sum);
    raise_size(sizes, SOFTEST_ROW, 1 / divisor);
    raise_size(sizes, LARGEST_B, b);
    raise_size(sizes, LARGEST_X, with->x[at]);
    raise_size(sizes, LARGEST_RESIDUAL, with->residual[at]);
    raise_size(sizes, SCALED_B, b / divisor);
    raise_size(sizes, SCALED_RESIDUAL, with->residual[at] / divisor);
    raise_size(sizes, INNER_FORCE, force);
    raise_size(sizes, LOAD, b < force ? b : force);
    raise_size(sizes, LOST_LOAD, force > GROWTH * b ? b : 0);
    raise_size(sizes, STRAY_FORCE, with->roundings[row] * with->x[at]);
    raise_size(sizes, COARSENESS, with->roundings[row] / divisor);
    raise_size(sizes, IMBALANCE, imbalance(sum, with->x[at], b, with->residual[at]));
}

SHARED_RULE void measure_correction(const measured_arrays *with, int32_t row, int32_t column,
                                    size_bits *sizes)
{
    int64_t at = (int64_t)column * with->rows + row;
    double b = fabs(with->b[at]);
    double force = inner_force(with->row_sums[row], with->x[at], b);
    double step = fabs(with->correction[at]);
    raise_size(sizes, LARGEST_CORRECTION, step);
    raise_size(sizes, LOCAL_CORRECTION, force > 0 ? sqrt(with->row_sums[row]) * step : 0);
    raise_size(sizes, LOCAL_FORCE, sqrt(step) * sqrt(force));
    raise_size(sizes, LOCAL_LOAD, sqrt(step) * sqrt(b < force ? b : force));
}

SHARED_RULE void measure_balance(const measured_arrays *with, int32_t row, int32_t column,
                                 size_bits *sizes)
{
    int64_t at = (int64_t)column * with->rows + row;
    double sum = with->row_sums[row];
    double scale = with->scales[row];
    double unit = with->column_scales[row];
    double b = fabs(with->b[at]);
    double x = fabs(with->x[at]);
    bool is_penalty = b > 0 && inner_force(sum, x, b) == 0;
    raise_size(sizes, BALANCED_B, scale * b);
    raise_size(sizes, BALANCED_X, x / unit);
    raise_size(sizes, BALANCED_CORRECTION,
               with->correction != NULL ? with->correction[at] / unit : 0);
    double left = is_penalty ? imbalance(sum, x, b, with->residual[at]) : with->residual[at];
    /* An empty row is a component of its own, which can bear no load. */
    raise_size(sizes, BALANCED_RESIDUAL, sum == 0 && left != 0 ? DBL_MAX : scale * left);
    raise_size(sizes, ALLOWANCE, is_penalty ? 0 : RANGE_TOLERANCE * scale * b + 3e-15 * x / unit);
    double allowed = RANGE_TOLERANCE * b;
    raise_size(sizes, EXCUSED_RESIDUAL, scale * (fabs(left) < allowed ? left : allowed));
}

coppice_task_function sizes_cuda;

#endif
