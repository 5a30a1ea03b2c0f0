/* One problem on graphs, solved by Coppice and by the serial algorithm. To add one, define it in a
 * file of its own and list it in main.c. */
#ifndef BENCH_GRAPH_CONTEST_H
#define BENCH_GRAPH_CONTEST_H

#include "bench/graph/subject.h"

typedef struct contest {
    const char *name;
    const char *serial_name;
    /* Collective. The result stays where the graph lies. */
    void *(*solve)(coppice_graph *graph);
    void (*release)(void *result);
    /* On rank 0. The answer is one allocation, for free(). */
    void *(*solve_serially)(const plain_graph *graph);
    /* Collective; only rank 0 has a plain graph and an answer, and only its verdict counts. */
    bool (*agrees)(void *result, const plain_graph *graph, const void *answer);
} contest;

extern const contest strong_contest, weak_contest, toposort_contest, forest_contest;

/* For a serial union-find. */
static inline int32_t root_of(int32_t *parents, int32_t v)
{
    while (parents[v] != v) {
        v = parents[v] = parents[parents[v]];
    }
    return v;
}

/* Room for `count` integers; free() its values. */
coppice_integers host_integers(int64_t count);

#endif
