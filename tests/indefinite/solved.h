/* The steps of tests/cholesky/factored.h that differ for the general solver. All collective. */
#ifndef TESTS_INDEFINITE_SOLVED_H
#define TESTS_INDEFINITE_SOLVED_H

#include "tests/cholesky/factored.h"

/* As analysed_in, but with the method that the options name. */
factored solver_in(coppice_context *context, const entry_list *a, const input_style *style,
                   const coppice_solver_options *options);

typedef struct solve_request {
    int sides;
    bool in_place;
    bool in_graph;
    bool factors_first; /* in the same graph, if there is one */
} solve_request;

/* Returns the first failure. x, whole on every rank, is written only if there is none. */
coppice_status try_solve(const factored *system, solve_request how, double *b, double *x);

/* The same for a basis with `nullity` columns. */
coppice_status try_null_space(const factored *system, int nullity, double *basis);

/* The largest entry of N^T N - I. */
double orthonormality_error(int n, int columns, const double *basis);

#endif
