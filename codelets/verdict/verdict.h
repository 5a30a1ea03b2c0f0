/* verdict/ has the tasks that decide whether a solution can be relied on. connect.h finds the
 * separate systems within a matrix, sizes.h measures a solution in each, and energy.h looks
 * closer at one that is suspect.
 *
 * This is the decision itself. A task takes it, so that the host need not wait. */
#ifndef CODELETS_VERDICT_VERDICT_H
#define CODELETS_VERDICT_VERDICT_H

#include "codelets/verdict/energy_sums.h"

/* Of several columns, the lowest is reported. */
typedef enum verdict {
    B_IS_NOT_FINITE,
    X_OVERFLOWS,
    X_UNDERFLOWS,
    X_IS_ROUNDING,
    B_IS_OUT_OF_RANGE,
    X_IS_DOUBTFUL,
    X_IS_INACCURATE,
    X_IS_POOR,
    SCALES_HAVE_DRIFTED,
    X_IS_NOT_JUDGED,
    X_IS_SOUND
} verdict;

/* Far above what a sound factor leaves, even in a row of millions of entries. */
#define LARGEST_BACKWARD_ERROR 1e-10

/* Rounding leaves less, even in long rows. */
#define POOR_BACKWARD_ERROR 1e-13

/* A step of refinement doubles the time of a solve, and is not worth that for the last digit. */
#define GOOD_ENOUGH 8e-15

/* Of x along itself. More leaves it no right digit. */
#define LARGEST_ERROR 0.1

/* For submit_drift. Wrong answers pass the other tests from about 1e20 on. */
#define LARGEST_DRIFT 1e16

/* The components that a task graph judges apart without cause, and its room for more than the host
 * knows of. Each costs every solve 570 bytes for each column and part of x. */
enum { COMPONENTS_IN_GRAPH = 4096, SPARE_COMPONENTS = 64 };

/* What is known of a factor of LDL^T or LU. */
typedef enum trust {
    FACTOR_IS_REGULAR,     /* or x may grow as it likes; this also stands for any other method */
    FACTOR_IS_UNTESTED,    /* a null vector may hide in it, for the energy of x to show */
    FACTOR_IS_UNTESTED_LU, /* the same, but x has no energy, so it may not grow at all */
    FACTOR_IS_SINGULAR,    /* and its null space is known */
    FACTOR_HAS_MANY_NULLS, /* the same, but what is left of b gathers in their rows */
    FACTOR_SOLVES_PROJECTION
} trust;

ON_HOST_AND_DEVICE static inline bool knows_null_space(trust factor)
{
    return factor == FACTOR_IS_SINGULAR || factor == FACTOR_HAS_MANY_NULLS;
}

typedef struct verdict_arguments {
    int32_t columns;
    component_window window;
    /* The factor is of a nearby matrix, so it is not known to be stable in the small rows. */
    bool weighs_rows;
    trust factor;
    bool has_energy;
    bool has_drift;
    bool may_retry;      /* a second attempt could do better, so a poor x is refused */
    bool is_unsymmetric; /* an unknown may then have nothing to do with its row, so its inner force
                            excuses nothing */
    bool has_loose_scales; /* quite others would equilibrate the matrix as well */
} verdict_arguments;

/* The totals of all parts. They end at the first NULL, so the sizes stand in for what is not
 * measured. */
typedef struct verdict_blocks {
    coppice_block *sizes;
    coppice_block *drift;
    coppice_block *energy;
    coppice_block *correction_energy;
    coppice_block *least_pivot;     /* starts with that ratio to its diagonal entry */
    coppice_block *component_count; /* 32-bit */
} verdict_blocks;

/* Fails at the position of its verdict. */
void submit_verdict(coppice_context *context, const verdict_blocks *blocks,
                    verdict_arguments given);

/* Of its diagonal entry. A loose part has less, even if its stiffnesses differ by 1e9. */
#define DOUBTFUL_PIVOT 1e-5

/* The same with entries of few digits, whose errors add up in the last pivot: here over a million
 * rows. */
ON_HOST_AND_DEVICE static inline double doubtful_pivot(const solution_sizes *sizes)
{
    return fmax(DOUBTFUL_PIVOT, 2e4 * sizes->of[COARSENESS]);
}

/* All that needs no energy. */
ON_HOST_AND_DEVICE static inline verdict verdict_by_sizes(solution_sizes sizes, bool weighs_rows)
{
    double *of = sizes.of;
    if (!isfinite(of[LARGEST_B])) {
        return B_IS_NOT_FINITE;
    }
    if (!isfinite(of[LARGEST_X]) || !isfinite(of[LARGEST_RESIDUAL])) {
        return X_OVERFLOWS;
    }
    if (of[LARGEST_X] == 0 && of[LARGEST_B] >= DBL_MIN) {
        return X_UNDERFLOWS;
    }
    /* Smaller numbers have fewer digits, which is no fault in a solution that dies away. */
    of[LARGEST_X] = fmax(of[LARGEST_X], DBL_MIN);
    of[LARGEST_B] = fmax(of[LARGEST_B], DBL_MIN);
    bool is_accurate = backward_error_from(&sizes) <= LARGEST_BACKWARD_ERROR &&
                       (!weighs_rows || scaled_error_from(&sizes) <= LARGEST_BACKWARD_ERROR);
    return is_accurate ? X_IS_SOUND : X_IS_INACCURATE;
}

/* Where no terms cancel, as in one spring that is pulled apart, every row looks like a penalty and
 * so has no allowance. */
ON_HOST_AND_DEVICE static inline bool is_in_range_without_forces(const solution_sizes *sizes)
{
    const double *of = sizes->of;
    return of[INNER_FORCE] <= 4 * of[IMBALANCE] &&
           of[LARGEST_RESIDUAL] <= RANGE_TOLERANCE * of[LARGEST_B] &&
           of[SCALED_RESIDUAL] <= RANGE_TOLERANCE * of[SCALED_B] &&
           of[BALANCED_RESIDUAL] <= RANGE_TOLERANCE * of[BALANCED_B];
}

ON_HOST_AND_DEVICE static inline verdict verdict_by_balance(const solution_sizes *sizes,
                                                            const verdict_arguments *given)
{
    const double *of = sizes->of;
    trust factor = given->factor;
    double gathered = factor == FACTOR_HAS_MANY_NULLS ? 1e-13 * of[BALANCED_X] : 0;
    bool is_in_range = of[BALANCED_RESIDUAL] <= of[ALLOWANCE] + gathered + DBL_MIN;
    if (knows_null_space(factor)) {
        /* As it stands too: the scaling belittles a load on a stiff part. */
        bool is_balanced =
            of[IMBALANCE] <= 100 * RANGE_TOLERANCE * of[LOAD] +
                                 (given->is_unsymmetric ? 0 : 1e-13 * of[INNER_FORCE]) + DBL_MIN;
        /* What is left of b lies along a null vector. A load elsewhere may look large only by the
         * choice of scales. */
        is_balanced &= !given->has_loose_scales ||
                       of[BALANCED_RESIDUAL] <= 100 * of[EXCUSED_RESIDUAL] +
                                                    POOR_BACKWARD_ERROR * of[BALANCED_X] + DBL_MIN;
        return (is_in_range && is_balanced) || is_in_range_without_forces(sizes)
                   ? X_IS_SOUND
                   : B_IS_OUT_OF_RANGE;
    }
    if (factor == FACTOR_IS_UNTESTED_LU) {
        bool is_modest = of[BALANCED_X] <= GROWTH * fmax(of[BALANCED_B], DBL_MIN);
        return is_in_range && is_modest ? X_IS_SOUND : X_IS_DOUBTFUL;
    }
    return factor == FACTOR_IS_UNTESTED && !is_in_range ? X_IS_DOUBTFUL : X_IS_SOUND;
}

/* The same for the components of one column. */
ON_HOST_AND_DEVICE static inline verdict verdict_on_sizes(const solution_sizes *components,
                                                          const verdict_arguments *given)
{
    solution_sizes whole = largest_sizes(components, given->window.count);
    verdict found = verdict_by_sizes(whole, given->weighs_rows);
    /* What a singular matrix leaves of b, even all of it, is no fault of x. */
    if (knows_null_space(given->factor) && found >= X_UNDERFLOWS) {
        found = X_IS_SOUND;
    } else if (given->factor == FACTOR_SOLVES_PROJECTION && found >= X_UNDERFLOWS) {
        found =
            backward_error_from(&whole) <= LARGEST_BACKWARD_ERROR ? X_IS_SOUND : X_IS_INACCURATE;
    } else if (found == X_IS_SOUND && !(balanced_error_from(&whole) <= LARGEST_BACKWARD_ERROR)) {
        found = X_IS_INACCURATE;
    } else if (found == X_IS_SOUND && given->may_retry &&
               fmax(backward_error_from(&whole), balanced_error_from(&whole)) >
                   POOR_BACKWARD_ERROR) {
        found = X_IS_POOR;
    }
    for (int32_t c = 0; c < given->window.count && given->factor != FACTOR_IS_REGULAR; c++) {
        found = (verdict)smaller(found, verdict_by_balance(&components[c], given));
    }
    return found;
}

typedef struct evidence {
    verdict_arguments given;
    const solution_sizes *sizes;
    const double *drift;
    const energy_sums *energy;
    const energy_sums *correction_energy;
    const double *least_pivot;
    const int32_t *component_count;
} evidence;

static inline evidence evidence_of(const verdict_arguments *given, void *const *data)
{
    evidence all = {*given,
                    (const solution_sizes *)data[0],
                    (const double *)data[1],
                    (const energy_sums *)data[2],
                    (const energy_sums *)data[3],
                    (const double *)data[4],
                    (const int32_t *)data[5]};
    return all;
}

ON_HOST_AND_DEVICE static inline bool is_rounding(const evidence *with, int32_t result)
{
    const solution_sizes *sizes = &with->sizes[result];
    /* A loose flap can have little of the energy of x, but has nearly all of its correction's.
     * That need have no right digit, but its error must be small enough to converge. */
    return is_null_direction(&with->energy[result], LARGEST_ERROR) ||
           (relative_correction(sizes) > NOTABLE_CORRECTION &&
            is_null_direction(&with->correction_energy[result], 0.5));
}

/* Among components that share a result, a sound one can hide a loose one. */
ON_HOST_AND_DEVICE static inline bool may_hide_loose_part(const evidence *with)
{
    component_window window = with->given.window;
    if (with->least_pivot == NULL || *with->component_count <= window.first + window.count) {
        return false;
    }
    return *with->least_pivot < doubtful_pivot(&with->sizes[window.count - 1]);
}

/* Perturbed pivots that are not corrected can let x grow along a null vector. That costs digits,
 * and the backward error does not show it. */
ON_HOST_AND_DEVICE static inline bool may_have_strayed(const evidence *with, int32_t first)
{
    if (!with->given.may_retry || with->least_pivot == NULL || *with->least_pivot > 0) {
        return false;
    }
    solution_sizes whole = largest_sizes(&with->sizes[first], with->given.window.count);
    return whole.of[BALANCED_X] > 1e6 * whole.of[BALANCED_B] ||
           whole.of[LARGEST_RESIDUAL] > RANGE_TOLERANCE * whole.of[LARGEST_B];
}

ON_HOST_AND_DEVICE static inline verdict verdict_on(const evidence *with, int32_t column)
{
    int32_t count = with->given.window.count;
    int32_t first = column * count;
    verdict found = verdict_on_sizes(&with->sizes[first], &with->given);
    for (int32_t r = first; r < first + count && found > X_IS_ROUNDING && with->given.has_energy;
         r++) {
        /* The x of a nearby matrix can have a gap in any case, so it takes growth to blame A. */
        bool is_examined =
            is_suspect(&with->sizes[r]) &&
            (found == X_IS_SOUND || !with->given.weighs_rows || has_grown(&with->sizes[r]));
        found = is_examined && is_rounding(with, r) ? X_IS_ROUNDING : found;
    }
    if (found == X_IS_SOUND && may_have_strayed(with, first)) {
        return X_IS_DOUBTFUL;
    }
    if (found == X_IS_SOUND && with->given.has_drift && !(*with->drift <= LARGEST_DRIFT)) {
        return SCALES_HAVE_DRIFTED;
    }
    return found == X_IS_SOUND && may_hide_loose_part(with) ? X_IS_NOT_JUDGED : found;
}

/* What refinement is to bring down: the backward error, unless small rows are far worse. Those of a
 * mesh differ in scale by about 32, which is no reason for a step. The equilibrated system counts
 * for more, since another scaling may show a larger error. */
ON_HOST_AND_DEVICE static inline double distance_from(const solution_sizes *sizes)
{
    return larger_magnitude(
        backward_error_from(sizes),
        larger_magnitude(scaled_error_from(sizes) / 32, 4 * balanced_error_from(sizes)));
}

/* Adds `step` to the columns of x that need it. `sizes` are those of whole columns and their steps.
 */
void submit_needed_step(coppice_context *context, array x, coppice_block *step,
                        coppice_block *sizes);

typedef struct step_arguments {
    int32_t rows;
    int32_t columns;
} step_arguments;

/* A residual that is only rounding gives a step that can make an ill-conditioned x worse. That is
 * risked only for an x that may be refused without it. */
ON_HOST_AND_DEVICE static inline bool needs_step(const solution_sizes *sizes)
{
    return distance_from(sizes) > GOOD_ENOUGH || relative_correction(sizes) > LARGEST_ERROR / 2;
}

coppice_task_function verdict_cuda, needed_step_cuda;

#endif
