/* Matrices with known properties, all to be freed with free_entries, and their checks. */
#ifndef TESTS_UNSYMMETRIC_MODELS_H
#define TESTS_UNSYMMETRIC_MODELS_H

#include "tests/indefinite/solved.h"

/* `count` square grids, with -1 - drift for each neighbour before and -1 + drift for each after.
 * Each row sums to `shift`. Entry i of the list is (i, i). */
entry_list drifting_grids(int side, int count, double drift, double shift);

/* Regular, yet in natural order each of its leaves, a singular 2 x 2 block, leaves a zero pivot. A
 * dense border follows them. */
entry_list singular_leaves(int leaves);

/* ln det of convection3d:side, from its eigenvalues. */
double convection3d_log_determinant(int side);

/* Collective. Of a small regular matrix: solves with A and A^T, and LAPACK's determinant. */
void expect_dense_answers(const factored *system, const entry_list *a);

#define LU OPTIONS(.method = COPPICE_METHOD_LU)
#define EXPECT_METHOD(system, expected) EXPECT_NEAR(info_of(system).method, expected, 0)

#endif
