/* Everything that is said about a graph's forest, with vertices and entries from 0. */
#ifndef TESTS_FOREST_ANSWERS_H
#define TESTS_FOREST_ANSWERS_H

#include "tests/support/graphs.h"
#include "tests/support/harness.h"

typedef struct forest_answer {
    int edges;
    int *entries;
    int *labels;
    double weight;
} forest_answer;

/* Collective. The entries keep the list's order on any number of ranks. Every rank asks for all
 * results, and holds the ends and weights against the list and all against the library's checker.
 */
forest_answer library_forest(coppice_context *context, const entry_list *arcs, int base);

/* All but the weight. */
void expect_same_forest(const forest_answer *actual, const forest_answer *expected, int vertices);
void free_forest_answer(forest_answer *answer);

/* Collective. The shared context must agree with a textbook Kruskal. Returns the weight. */
double expect_kruskals_forest(const entry_list *arcs, int base);

/* From now on a block of edges, and so a stage, holds at most that many, 16 or more; 0 lifts that.
 * All ranks give the same. */
void limit_batches(int edges);

extern const test_group interface_group;

#endif
