/* All that a context computes from one matrix, to compare it with what another computes. */
#ifndef TESTS_CHOLESKY_OUTCOME_H
#define TESTS_CHOLESKY_OUTCOME_H

#include "tests/cholesky/factored.h"

typedef struct outcome {
    int n;
    int *permutation;
    int *column_starts;
    entry *factor; /* by columns */
    coppice_cholesky_info info;
    coppice_pivots pivots;
    double *solutions; /* unrefined: of one right-hand side, then of several together */
    double *products;  /* likewise */
} outcome;

#define TO_ROUNDING 1e-10
#define TO_THE_BIT 0.0

/* Collective. With `earlier`, it takes that one's ordering. */
outcome compute_outcome(coppice_context *context, const entry_list *a,
                        const coppice_cholesky_options *options, const outcome *earlier);
void free_outcome(outcome *computed);

/* Before it fails, it prints the first difference in each of L, the pivots, x and A x. */
void expect_same_outcome(const outcome *actual, const outcome *expected, double tolerance);

#endif
