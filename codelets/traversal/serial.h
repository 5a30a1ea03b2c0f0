/* Tasks for one core. Each follows a chain in which a step needs the one before: on a deep, thin
 * remainder a core takes nanoseconds for the step that costs a GPU microseconds. So they have no
 * CUDA implementation. */
#ifndef CODELETS_TRAVERSAL_SERIAL_H
#define CODELETS_TRAVERSAL_SERIAL_H

#include "codelets/traversal/search.h"

/* `lists` are the outgoing lists of all `vertices`, with at least the arcs between open ones. */
typedef struct remainder_lists {
    coppice_block *lists;
    int32_t vertices;
} remainder_lists;

/* Kahn's algorithm: finish a search under RULE_LEVEL whose pending vertices are those with a count
 * of 0. */
void submit_kahn(coppice_context *context, const search_state *state, remainder_lists graph,
                 coppice_block *scratch);

/* Walk back from the first open vertex, through `predecessors`, which it spoils, until the walk
 * meets itself. `cycle` gets that cycle in the direction of its arcs, from its lowest vertex on;
 * the tally finds its vertices. */
void submit_cycle_walk(coppice_context *context, coppice_block *counts, coppice_block *cycle,
                       coppice_block *predecessors, coppice_block *closed);

#endif
