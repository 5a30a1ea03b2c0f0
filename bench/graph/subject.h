/* A graph under test: resident in a context, and as plain arrays for the serial algorithms. */
#ifndef BENCH_GRAPH_SUBJECT_H
#define BENCH_GRAPH_SUBJECT_H

#include <coppice.h>

#include <stdbool.h>

typedef struct graph_settings {
    bool use_gpu;
    bool from_arrays;
    bool undirected;
    bool real_weights;
    bool runs_serial;
    int repeats;
} graph_settings;

typedef struct timing {
    double best;
    double median;
} timing;

/* Collective. Times `step` that often, each time on its slowest rank. `undo`, which may be NULL,
 * runs untimed between two steps. */
typedef void timed_step(void *data);
timing time_steps(int repeats, timed_step *step, timed_step *undo, void *data);

/* Ends the job after a failure. */
void require(coppice_status status);

typedef struct subject {
    const graph_settings *chosen;
    coppice_context *context;
    const char *spec;
    coppice_sparse input; /* this rank's share, if it is built from arrays */
    coppice_graph *graph;
    const char *origin; /* what it was built from */
    timing build;
} subject;

/* Collective. */
void build_subject(subject *graph);

/* The arcs that leave vertex v, from 0, are [offsets[v], offsets[v + 1]). */
typedef struct plain_graph {
    int32_t vertices;
    uint32_t *offsets;
    int32_t *heads;
    const coppice_sparse *arcs;
    bool has_reverses; /* each follows its arc in `arcs` */
} plain_graph;

plain_graph plain_graph_of(const coppice_sparse *arcs);
void free_plain_graph(plain_graph *graph);

#endif
