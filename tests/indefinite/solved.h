/* The steps of tests/cholesky/factored.h that differ for the general solver. All collective. */
#ifndef TESTS_INDEFINITE_SOLVED_H
#define TESTS_INDEFINITE_SOLVED_H

#include "tests/cholesky/factored.h"

/* As analysed_in, but with the method that the options name. */
factored solver_in(coppice_context *context, const entry_list *a, const input_style *style,
                   const coppice_solver_options *options);

/* Analysed and factored in the shared context and the plain style. */
factored solver_of(const entry_list *a, const coppice_solver_options *options);

coppice_inertia inertia_of(const factored *system);

/* The other eigenvalues are positive. Returns the log determinant. */
double expect_inertia(const factored *system, int64_t negative, int64_t zero);

/* The same for a matrix that is not symmetric, or a factor by LU. */
double expect_determinant(const factored *system, int sign, int64_t zero);

/* In radians, whole turns aside. */
double angle_between(double one, double other);

/* A times a drawn x of the size that A's scales suggest, to free(). */
double *load_in_range(const entry_list *a, int sides);

/* To REFINED_ERROR, plainly and after equilibration. */
void expect_accurate(const entry_list *a, const double *b, const double *x, int sides);
void expect_solves_in_range(const factored *system, const entry_list *a, int sides);

/* With A, with A^T, and with A^H if that is another. */
void expect_solves_both_ways(const factored *system, const entry_list *a, int sides);

/* Checked to be orthonormal and null; to free(). */
double *null_space_of(const factored *system, const entry_list *a, int nullity);

/* A null vector may belong to an eigenvalue as large as the tolerance. */
#define NULL_ERROR 1e-13

typedef struct solve_request {
    int sides;
    bool in_place;
    bool in_graph;
    bool factors_first; /* in the same graph, if there is one */
    bool is_transposed;
    bool is_adjoint; /* of a transposed solve */
} solve_request;

/* The matrix that such a solve inverts, to be freed with free_entries. */
entry_list oriented(const entry_list *a, solve_request how);

/* Returns the first failure. x, whole on every rank, is written only if there is none. */
coppice_status try_solve(const factored *system, solve_request how, double *b, double *x);

/* The same for a basis with `nullity` columns. A complex one comes as its real form, with twice as
 * many. */
coppice_status try_null_space(const factored *system, int nullity, double *basis);

/* The largest entry of N^T N - I. */
double orthonormality_error(int n, int columns, const double *basis);

#endif
