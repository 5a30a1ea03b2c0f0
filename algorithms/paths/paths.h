/* This room finds shortest paths. A query is checked (query.h), gets a method (method.h) and is
 * cut into batches of sources (plan.h). find.c runs those, and rows.h hands on their results.
 *
 * This header has a graph made ready for that. All ranks know all of it but the content of its
 * blocks. Only rounds (rounds.h) work on the graph's parts; every other method needs the graph
 * whole, in one block. With a `cycle_length` above 0 there are no distances, and queries are
 * refused. The graph must outlive it. */
#ifndef ALGORITHMS_PATHS_PATHS_H
#define ALGORITHMS_PATHS_PATHS_H

#include "algorithms/graph/graph.h"
#include "codelets/paths/labels.h"

#include <coppice/paths.h>

struct coppice_paths {
    store home;
    coppice_graph *graph;
    path_graph whole;          /* only its `vertices` and `type` until join_parts */
    coppice_block *nothing;    /* in the place of an operand that a task does not read */
    coppice_block *potentials; /* NULL without negative arcs */
    /* Whether the potentials are part of the lengths, which leaves none negative. They are only if
     * that rounds nothing; otherwise they just order the searches. */
    bool is_reweighted;
    double longest; /* of the lengths, in magnitude */
    double typical; /* a length above 0 that only steers the searches */
    coppice_block *cycle;
    int64_t cycle_length;
    double cycle_weight;
};

static inline coppice_block *potentials_operand(const coppice_paths *paths)
{
    return paths->potentials != NULL ? paths->potentials : paths->nothing;
}

/* Collective. Put the lists of all vertices in one block, unless they are there. */
coppice_status join_parts(coppice_paths *paths);

/* Of the lists and lengths of all vertices; infinite if they are over the limit of a block. */
double whole_bytes(const coppice_paths *paths);

/* COPPICE_NEGATIVE_CYCLE, with its message, if there is one. */
coppice_status refuse_cycle(const coppice_paths *paths);

#endif
