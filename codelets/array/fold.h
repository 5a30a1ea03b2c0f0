/* The sum, least or greatest of several arrays, element by element and in their order. */
#ifndef CODELETS_ARRAY_FOLD_H
#define CODELETS_ARRAY_FOLD_H

#include "runtime/tasks/codelet.h"

enum { SOURCES_PER_FOLD = COPPICE_MAX_OPERANDS - 1 };

typedef struct fold_arguments {
    int64_t count;
    int sources;
    bool continues; /* from what the target holds */
    coppice_reduction reduction;
} fold_arguments;

typedef struct fold_arrays {
    double *target;
    const double *sources[SOURCES_PER_FOLD];
} fold_arrays;

static inline fold_arrays fold_arrays_of(void *const *data)
{
    fold_arrays arrays;
    arrays.target = (double *)data[0];
    for (int s = 0; s < SOURCES_PER_FOLD; s++) {
        arrays.sources[s] = (const double *)data[s + 1];
    }
    return arrays;
}

ON_HOST_AND_DEVICE static inline void fold_element(const fold_arguments *fold,
                                                   const fold_arrays *arrays, int64_t i)
{
    double result = fold->continues ? arrays->target[i] : arrays->sources[0][i];
    for (int s = !fold->continues; s < fold->sources; s++) {
        double next = arrays->sources[s][i];
        bool is_beyond = fold->reduction == COPPICE_MIN ? next < result : next > result;
        /* NaN wins a minimum and a maximum, as it does a sum. */
        result = fold->reduction == COPPICE_SUM ? result + next
                 : is_beyond || next != next    ? next
                                                : result;
    }
    arrays->target[i] = result;
}

/* As coppice_reduce, for the library's own blocks. */
void submit_reduction(coppice_block *result, coppice_reduction reduction,
                      coppice_block *const *blocks, int count);

coppice_task_function fold_cuda;

#endif
