/* The independent checker: the textbook's Cholesky on a dense array. */
#ifndef TESTS_CHOLESKY_REFERENCE_H
#define TESTS_CHOLESKY_REFERENCE_H

#include "tests/cholesky/factored.h"

/* Collective. L L^T = P A P^T, and the entries, flops and pivots are those of that ordering. */
void expect_factor_of(const factored *system, const entry_list *a);

/* The entries of L when row permutation[k] is eliminated k-th. */
int64_t factor_entries_under(const entry_list *a, const int *permutation);

#endif
