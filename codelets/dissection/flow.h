/* The fewest vertices that part the sources of a graph from its sinks. They are as many as there
 * are disjoint paths between the two. Counting the vertices, and not weighing them, makes that a
 * problem of matching, which is several times quicker than a general flow. */
#ifndef CODELETS_DISSECTION_FLOW_H
#define CODELETS_DISSECTION_FLOW_H

#include "codelets/dissection/separator.h"

enum { IS_SOURCE = 1, IS_SINK = 2 };

/* Each vertex lists itself among its neighbours. */
typedef struct flow_network {
    int32_t count;
    int32_t *firsts; /* and one more */
    int32_t *heads;
    uint8_t *roles; /* a source or a sink may itself be cut */
} flow_network;

/* `cuts` gets the sides under two of the smallest cuts, one after the other: the nearest to the
 * sources, which are on side 0, and the nearest to the sinks. */
coppice_status find_smallest_cuts(flow_network network, uint8_t *cuts);

#endif
