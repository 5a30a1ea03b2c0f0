/* This room has the parts of `coppice solve`, whose steps are in ../solve.c. They share one run's
 * state. The functions that take it are collective. */
#ifndef DRIVERS_SOLVE_PROBLEM_H
#define DRIVERS_SOLVE_PROBLEM_H

#include "drivers/operands.h"
#include "drivers/terms.h"
#include "drivers/vectors.h"

/* The choices of --method. */
enum {
    METHOD_AUTO = COPPICE_METHOD_AUTO,
    METHOD_CHOLESKY = COPPICE_METHOD_CHOLESKY,
    METHOD_LDLT = COPPICE_METHOD_LDLT,
    METHOD_LU = COPPICE_METHOD_LU,
    METHOD_CG,
    METHOD_GMRES
};

static inline const char *method_name(int method)
{
    return (const char *[]){"auto", "cholesky", "ldlt", "lu", "cg", "gmres"}[method];
}

enum { ORDERING_UNSET = -1, PRECISION_UNSET = -1 };

typedef struct solve_options {
    const char *rhs, *load_ordering, *save_ordering, *null_space, *tolerance;
    int method, ordering, precision;
    bool laplacian, analyse_only, reproducible, allows_singular, projects, is_quasi_definite;
    bool transposes;
    int64_t gpu_memory, tile_size, subtree_memory, max_iterations, restart, factorisations;
} solve_options;

typedef struct problem {
    const solve_options *asked;
    int64_t n;
    coppice_scalar scalar;    /* of the matrix, and so of all vectors */
    coppice_matrix *system;   /* A, or under --transpose A^T */
    coppice_matrix *factored; /* the same matrix, unless the solves are transposed ones */
    coppice_vector *b, *x;
    coppice_solver *solver;
    bool may_be_singular; /* it has null pivots, or their count is in doubt */

    /* On rank 0, but for a share of generated entries. */
    coppice_sparse *entries; /* of the system */
    coppice_dense host_b, fetched_x;
    int64_t *permutation;
} problem;

coppice_status analyse_matrix(command *run, problem *job);

/* Reports what it has learnt of A even if there is no x. */
coppice_status factor_and_solve(command *run, problem *job);

/* Of `fetched_x`. `slack` is the backward error that is allowed beyond rounding. */
coppice_status check_answer(command *run, problem *job, double slack);

#endif
