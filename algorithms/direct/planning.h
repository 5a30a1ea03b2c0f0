/* A solver's plan: the first, and others for values that it does not suit. The calls that return a
 * status are collective, and wait. */
#ifndef ALGORITHMS_DIRECT_PLANNING_H
#define ALGORITHMS_DIRECT_PLANNING_H

#include "algorithms/direct/solver.h"

/* For the matrix of the solver's pattern, once its values are measured; or for its core, if it is
 * unsymmetric and has one. The automatic method refuses a triangular matrix. NULL may be freed. */
coppice_status make_first_plan(coppice_solver *solver, plan_request asked,
                               const coppice_matrix *matrix);
void free_plan(front_plan *plan);

/* For the factored values. It keeps the plan, and gives it their matching's scales. */
coppice_status scale_again(coppice_solver *solver);

/* After these there is no factor. They order afresh, delay the live pivots, or put
 * one column last. */
coppice_status analyse_again(coppice_solver *solver);
coppice_status delay_pivots(coppice_solver *solver);
coppice_status postpone_column(coppice_solver *solver, int64_t column);

/* The same for LU, where nothing tells what is wrong: the next of VARIATIONS plans. */
enum { VARIATIONS = 3 };
coppice_status vary_plan(coppice_solver *solver);

/* For factored values that have turned out to be unsymmetric: go over to their core, which then has
 * its share of them, or else to LU. */
coppice_status analyse_unsymmetric(coppice_solver *solver);

/* For factored values that are only nearly symmetric. A core stays, and is what LU factors. */
coppice_status analyse_for_lu(coppice_solver *solver);

/* Give up the core for LU, by that matrix's values. */
coppice_status leave_core(coppice_solver *solver, coppice_matrix *matrix);

#endif
