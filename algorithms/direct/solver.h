/* direct/ is the direct solver: the public calls, and the refinement and judgement of a solution.
 * ladder.h decides which of the factors of factors/ to make, and what to try when one does not
 * serve. */
#ifndef ALGORITHMS_DIRECT_SOLVER_H
#define ALGORITHMS_DIRECT_SOLVER_H

#include "algorithms/factors/factors.h"

enum { DEFAULT_REFINEMENTS = 10 };

/* Of the pivots of LDL^T and LU; pivoted_factor.c has their bounds. */
typedef enum rule_name { USUAL, STRICT, COMPLETE, LENIENT, IN_ORDER, UNCORRECTED } rule_name;

struct coppice_cholesky {
    fixed_pattern pattern;
    struct symmetric_core *core; /* that the next two are for; NULL if they are for all of A */
    front_plan *plan;
    factorisation factors;

    coppice_method method;
    bool is_quasi_definite; /* until a factorisation shows otherwise */
    bool projects;
    int most_refinements;

    /* What earlier factorisations have taught. */
    bool tries_float;
    bool expects_definite;
    rule_name last_rule;
    int64_t known_nullity;
    int64_t analyses;
    coppice_method lost_method; /* of a factor that is to be made again; else the automatic one */
    bool plan_suits_values;     /* its matching is that of the factored ones */
    bool scales_suit_values;    /* or at least its scales are */
    int variations;             /* of the plan that LU has tried for them */
    bool has_many_small_pivots; /* LU has found so for them */
    /* Whose values the plan's matching is of, if it is the first. It is never followed. */
    const coppice_matrix *matched;
    int64_t matched_version;

    /* Of the last solve. */
    double backward_error;
    int refinements;
};

#endif
