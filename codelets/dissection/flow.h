/* The lightest set of vertices that parts the sources of a graph from its sinks, by a maximum flow.
 * Vertex v is two nodes, its entrance 2v and its exit 2v + 1. Its weight limits the flow between
 * them; edges, from an exit to an entrance, have no limit. */
#ifndef CODELETS_DISSECTION_FLOW_H
#define CODELETS_DISSECTION_FLOW_H

#include "codelets/dissection/separator.h"

enum { IS_SOURCE = 1, IS_SINK = 2 };

typedef struct flow_network {
    int32_t count;
    int32_t *firsts; /* and one more */
    int32_t *weights;
    int32_t *roles; /* a source or a sink may itself be cut */
    int32_t *heads;
    int32_t *twins; /* of each arc: the same edge in its head's list */
} flow_network;

typedef struct network_shape {
    int32_t count;
    int32_t room; /* for arcs */
} network_shape;

SHARED_RULE int64_t network_words(network_shape shape)
{
    return 3 * (int64_t)shape.count + 1 + 2 * (int64_t)shape.room;
}

SHARED_RULE flow_network network_in(int32_t *words, network_shape shape)
{
    flow_network net;
    net.count = shape.count;
    net.firsts = words;
    net.weights = net.firsts + shape.count + 1;
    net.roles = net.weights + shape.count;
    net.heads = net.roles + shape.count;
    net.twins = net.heads + shape.room;
    return net;
}

typedef struct preflow {
    flow_network net;
    int32_t nodes;   /* also the height of a node that cannot reach a sink */
    int32_t *passed; /* through each vertex */
    int32_t *sent;   /* along each arc */
    int32_t *excess;
    int32_t *heights;
    int32_t *queue; /* room for three words a node */
    int32_t front;  /* of the queue, on a core */
    int32_t back;
} preflow;

SHARED_RULE int64_t preflow_words(network_shape shape)
{
    return 11 * (int64_t)shape.count + shape.room;
}

SHARED_RULE preflow preflow_in(int32_t *work, flow_network net)
{
    preflow flow;
    flow.net = net;
    flow.nodes = 2 * net.count;
    flow.passed = work;
    flow.excess = flow.passed + net.count;
    flow.heights = flow.excess + flow.nodes;
    flow.queue = flow.heights + flow.nodes;
    flow.sent = flow.queue + 3 * (int64_t)flow.nodes;
    flow.front = flow.back = 0;
    return flow;
}

/* A source gets what it can pass. */
SHARED_RULE void start_flow_at(const preflow *flow, int32_t v)
{
    int32_t entrance = 2 * v;
    flow->passed[v] = flow->excess[entrance + 1] = 0;
    flow->excess[entrance] = flow->net.roles[v] & IS_SOURCE ? flow->net.weights[v] : 0;
    for (int32_t arc = flow->net.firsts[v]; arc < flow->net.firsts[v + 1]; arc++) {
        flow->sent[arc] = 0;
    }
}

/* Where the search for side 0 starts, once no more can flow. */
SHARED_RULE bool has_supply(const preflow *flow, int32_t node)
{
    return flow->excess[node] > 0 || (node % 2 == 0 && (flow->net.roles[node / 2] & IS_SOURCE));
}

/* `side` is that of the nodes with a height. */
SHARED_RULE uint8_t side_in_cut(const preflow *flow, int side, int32_t v)
{
    bool has_near_node = flow->heights[2 * v + side] < flow->nodes;
    bool has_far_node = flow->heights[2 * v + 1 - side] < flow->nodes;
    return (uint8_t)(has_far_node ? side : has_near_node ? MIDDLE : 1 - side);
}

/* `cuts` gets the sides under two of the lightest cuts, one after the other: the nearest to the
 * sources, which are on side 0, and the nearest to the sinks. Every maximum flow gives the same
 * two. `work` has preflow_words. */
void find_lightest_cuts(flow_network network, int32_t *work, uint8_t *cuts);

/* The same as a task, for several networks at once: a core or a thread block takes each. */
enum { MOST_NETWORKS = 32 };

/* Where a network starts in each of the task's three blocks. */
typedef struct network_place {
    network_shape shape;
    int32_t words;
    int32_t work;
    int32_t cuts;
} network_place;

typedef struct network_batch {
    int count;
    network_place networks[MOST_NETWORKS];
    team_member member;
} network_batch;

void submit_cuts(coppice_context *context, coppice_block *cuts, coppice_block *work,
                 coppice_block *networks, network_batch batch);

coppice_task_function cut_networks_cuda;

#endif
