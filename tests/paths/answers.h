/* Everything that a query for shortest paths gives, whole and on every rank. */
#ifndef TESTS_PATHS_ANSWERS_H
#define TESTS_PATHS_ANSWERS_H

#include "tests/support/graphs.h"
#include "tests/support/harness.h"

typedef struct path_answers {
    int rows;
    int columns;
    int vertices;
    double *distances;
    int32_t *predecessors; /* in the graph's base; NULL unless the query asks for them */
    coppice_paths_summary summary;
} path_answers;

path_answers room_for_answers(const coppice_paths_query *query, int vertices);
void free_answers(path_answers *answers);

/* a + b, rounded upwards by the processor. */
double sum_upwards(double a, double b);

/* Add to each weight the height of its tail less that of its head, rounding upwards. Arcs become
 * negative, and no cycle lighter. Most heights are 0, and the others between 1e-300 and 1e300. */
void add_far_heights(dice *random, entry_list *arcs);

/* By relaxing all arcs until none helps, which shares nothing with the library or its checker. The
 * graph has no negative cycle. */
path_answers expected_answers(const entry_list *arcs, const coppice_paths_query *query, int base);

typedef enum delivery {
    TO_SHARES,    /* each rank's matrix has a share of the rows, on a GPU if there is one */
    TO_ALL_RANKS, /* each has all rows, on the host */
    TO_RECEIVER,
    DELIVERIES
} delivery;

/* Collective. */
path_answers library_answers(coppice_paths *paths, int vertices, coppice_paths_query query,
                             delivery way);

/* With a `tolerance` the predecessors are not compared, as rounding decides between paths. */
void expect_same_answers(const path_answers *actual, const path_answers *expected,
                         double tolerance);

/* Collective. The calls above in the shared context, and the library's checker. Returns the method
 * that was used. */
coppice_paths_method expect_right_answers(const entry_list *arcs, const input_style *style,
                                          const coppice_paths_query *query, delivery way);

/* Whether single searches go in rounds on the parts, however small or deep the graph. */
void search_in_rounds(bool always);

extern const test_group random_group, large_group, known_group, interface_group,
    cpu_against_cuda_group;

#endif
