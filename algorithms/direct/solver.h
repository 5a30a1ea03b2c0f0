/* direct/ is the direct solver: the public calls, the factors that they make on a plan, the sweeps
 * that solve with those, and the refinement and judgement of a solution. The elimination of a front
 * is in elimination.c, and ladder.h decides what to try next when a factor does not serve. */
#ifndef ALGORITHMS_DIRECT_SOLVER_H
#define ALGORITHMS_DIRECT_SOLVER_H

#include "algorithms/direct/factors.h"

enum { DEFAULT_REFINEMENTS = 10 };

struct coppice_cholesky {
    fixed_pattern pattern;
    front_plan *plan;
    factorisation factors;

    coppice_method method;
    bool is_quasi_definite; /* until a factorisation shows otherwise */
    bool projects;
    int most_refinements;

    /* What earlier factorisations have taught. */
    bool expects_definite;
    int64_t known_nullity;
    int64_t analyses;
    coppice_method lost_method; /* of a factor that is to be made again; else the automatic one */
    bool plan_suits_values;     /* its matching is that of the factored ones */
    bool scales_suit_values;    /* or at least its scales are */
    /* Whose values the analysis matched, until the first factorisation. It is never followed. */
    const coppice_matrix *matched;
    int64_t matched_version;

    /* Of the last solve. */
    double backward_error;
    int refinements;
};

/* Collective; waits. The plan for the factored values, in place of the old one; there is then no
 * factor. */
coppice_status analyse_again(coppice_solver *solver);

#endif
