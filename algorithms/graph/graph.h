/* This room builds graphs (build.h) and gives their arcs back. This header is the inside of a
 * graph, which every graph algorithm reads. All ranks know all of it but the content of its
 * blocks, which does not change once it is built.
 *
 * Vertices count from 0 here; `base` is added only on the way to a caller. Loops and repeated
 * arcs are kept. An arc's number is that of its entry. In a symmetric graph entry e gives the
 * arcs 2e and 2e + 1, but a loop only the first. */
#ifndef ALGORITHMS_GRAPH_GRAPH_H
#define ALGORITHMS_GRAPH_GRAPH_H

#include "codelets/graph/part.h"

#include <coppice/graph.h>

/* Every algorithm keeps arrays over all vertices at each owner. A word for each vertex, and some
 * more, must fit one block. A graph without room for them is refused before it is built. */
enum { MOST_GRAPH_VERTICES = 500000000, WORK_BYTES_PER_VERTEX = 24 };

/* Without arcs: those of a single weight of 1. */
typedef struct weight_facts {
    weight_type type;
    bool are_integers;
    double least;
    double greatest;
} weight_facts;

struct coppice_graph {
    store home;
    int32_t vertices;
    int base;
    int64_t entries;   /* as given */
    int64_t arcs;      /* with the added reverses */
    bool is_symmetric; /* reverses were added, so each part's `in` is its `out` */
    int number_bytes;  /* of an arc's number: 4 or 8 */
    weight_facts weights;

    /* Consecutive and in the order of their owners. Each has a vertex, so a graph without vertices
     * has no part, and an owner may have none. An owner has several only where one would fail
     * fits_a_part. */
    int part_count;
    graph_part *parts;
};

#endif
