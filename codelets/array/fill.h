/* Set every element of an array to one value. */
#ifndef CODELETS_ARRAY_FILL_H
#define CODELETS_ARRAY_FILL_H

#include "codelets/array/array.h"

void submit_fill(coppice_context *context, array target, double value);

typedef struct fill_arguments {
    int64_t count;
    double value;
} fill_arguments;

coppice_task_function fill_cuda;

#endif
