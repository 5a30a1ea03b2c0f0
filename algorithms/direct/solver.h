/* direct/ is the direct solver: the public calls, the factors that they make on a plan, the sweeps
 * that solve with those, and the refinement and judgement of a solution. The elimination of a front
 * is in cholesky.c, and what reads the finished L in sweeps.c, determinant.c and export.c. */
#ifndef ALGORITHMS_DIRECT_SOLVER_H
#define ALGORITHMS_DIRECT_SOLVER_H

#include "algorithms/direct/factors.h"

struct coppice_solver {
    fixed_pattern pattern;
    front_plan plan;
    factorisation factors;
    int most_refinements;

    /* Of the last solve. */
    double backward_error;
    int refinements;
};

#endif
