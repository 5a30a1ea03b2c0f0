/* A solver's plan: the first, and others for values that it does not suit. The calls that return a
 * status are collective, and wait. */
#ifndef ALGORITHMS_DIRECT_PLANNING_H
#define ALGORITHMS_DIRECT_PLANNING_H

#include "algorithms/direct/solver.h"

/* As make_plan, for the solver's pattern. The automatic method refuses a triangular matrix. NULL
 * may be freed. */
coppice_status new_plan(coppice_solver *solver, plan_request asked, coppice_block *const *values,
                        front_plan **made);
void free_plan(front_plan *plan);

/* For the factored values. The first keeps the plan, and gives it their matching's scales. After
 * the others there is no factor: they order afresh, delay the live pivots, put one column last, go
 * over to LU, or let LU do without its matching or take it up again. */
coppice_status scale_again(coppice_solver *solver);
coppice_status analyse_again(coppice_solver *solver);
coppice_status delay_pivots(coppice_solver *solver);
coppice_status postpone_column(coppice_solver *solver, int64_t column);
coppice_status analyse_for_lu(coppice_solver *solver);
coppice_status change_matching(coppice_solver *solver);

#endif
