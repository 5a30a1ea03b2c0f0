/* Approximate minimum degree, after Amestoy, Davis and Duff, within a limit on its work. The work
 * can grow with the square of a row's length, and SuiteSparse's AMD cannot be stopped. It is a
 * chain of dependent choices, so it has no CUDA implementation. */
#ifndef CODELETS_DISSECTION_MINIMUM_DEGREE_H
#define CODELETS_DISSECTION_MINIMUM_DEGREE_H

#include "codelets/dissection/level.h"

/* A step reads one item of a list, which takes a core a few nanoseconds. */
typedef struct step_budget {
    double allowed;
    int64_t taken; /* may pass `allowed` by one pivot's steps */
    bool is_spent;
} step_budget;

/* It gives up once it has spent the budget, or is sure to at its pace. The vertices that remain
 * then follow by their degrees at that time. */
coppice_status order_by_minimum_degree(const level *graph, step_budget *steps, int32_t *order);

#endif
