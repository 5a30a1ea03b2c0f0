/* Some of a graph's arcs, part by part, in the order of its lists. They are gone through twice:
 * once to count them, so that their blocks have the exact size, and once to write them. So the
 * calls come in the order below, and the tables must not change between the two passes. */
#ifndef ALGORITHMS_TRAVERSAL_SELECTION_H
#define ALGORITHMS_TRAVERSAL_SELECTION_H

#include "algorithms/graph/graph.h"
#include "codelets/traversal/select.h"

typedef struct part_selection {
    coppice_block *table; /* set by the caller, if the kind has one */
    selected_arcs arcs;
    int32_t count;
    coppice_block *tally; /* of a local part */
} part_selection;

typedef struct arc_selection {
    store home;
    const coppice_graph *graph;
    selection kind;
    bool is_backward;
    part_selection *parts;
    int64_t count;
} arc_selection;

/* All three are collective. Release `home` at the end, after a failure too. */
coppice_status open_selection(const coppice_graph *graph, selection kind, bool is_backward,
                              arc_selection *chosen);

/* Waits, and leaves every count on every rank. */
coppice_status count_selection(arc_selection *chosen);

coppice_status submit_selection(arc_selection *chosen, bool with_tails);

#endif
