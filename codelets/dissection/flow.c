/* Goldberg and Tarjan's push and relabel, first in first out. The queue is a ring of the nodes with
 * excess, and a search's queue in between. */
#include "codelets/dissection/flow.h"

static inline void visit(preflow *flow, int32_t node, int32_t height, bool has_room)
{
    if (has_room && flow->heights[node] == flow->nodes) {
        flow->heights[node] = height;
        flow->queue[flow->back++] = node;
    }
}

static void forget_heights(preflow *flow)
{
    flow->back = 0;
    for (int32_t node = 0, nodes = flow->nodes; node < nodes; node++) {
        flow->heights[node] = nodes;
    }
}

/* Set every height to the distance to a sink. */
static void measure_heights(preflow *flow)
{
    const flow_network net = flow->net;
    forget_heights(flow);
    for (int32_t v = 0; v < net.count; v++) {
        visit(flow, 2 * v + 1, 0, net.roles[v] & IS_SINK);
    }
    for (int32_t k = 0; k < flow->back; k++) {
        int32_t node = flow->queue[k];
        int32_t v = node / 2;
        int32_t above = flow->heights[node] + 1;
        if (node % 2 == 0) {
            visit(flow, node + 1, above, flow->passed[v] > 0);
            for (int32_t arc = net.firsts[v], end = net.firsts[v + 1]; arc < end; arc++) {
                visit(flow, 2 * net.heads[arc] + 1, above, true);
            }
            continue;
        }
        visit(flow, node - 1, above, flow->passed[v] < net.weights[v]);
        for (int32_t arc = net.firsts[v], end = net.firsts[v + 1]; arc < end; arc++) {
            visit(flow, 2 * net.heads[arc], above, flow->sent[arc] > 0);
        }
    }
}

/* Give a height to the nodes that the stranded excess can reach. */
static void spread_from_excess(preflow *flow)
{
    const flow_network net = flow->net;
    forget_heights(flow);
    for (int32_t node = 0; node < flow->nodes; node++) {
        visit(flow, node, 0, has_supply(flow, node));
    }
    for (int32_t k = 0; k < flow->back; k++) {
        int32_t node = flow->queue[k];
        int32_t v = node / 2;
        bool is_exit = node % 2;
        visit(flow, node ^ 1, 0, is_exit ? flow->passed[v] > 0 : flow->passed[v] < net.weights[v]);
        for (int32_t arc = net.firsts[v]; arc < net.firsts[v + 1]; arc++) {
            visit(flow, 2 * net.heads[arc] + !is_exit, 0,
                  is_exit || flow->sent[net.twins[arc]] > 0);
        }
    }
}

static inline int32_t smaller_of(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

/* A node is queued only as it gets excess, so the ring of nodes + 1 places cannot fill. */
static inline void push(preflow *flow, int32_t from, int32_t to, int32_t amount)
{
    flow->excess[from] -= amount;
    if (flow->heights[to] == 0) {
        return; /* a sink's exit takes it all */
    }
    if (flow->excess[to] == 0) {
        flow->queue[flow->back] = to;
        flow->back = flow->back == flow->nodes ? 0 : flow->back + 1;
    }
    flow->excess[to] += amount;
}

/* Each of these two raises a node just above its lowest neighbour with room, and pushes there. */
static inline bool leave_entrance(preflow *flow, int32_t v)
{
    const flow_network *net = &flow->net;
    int32_t entrance = 2 * v;
    int32_t room = net->weights[v] - flow->passed[v];
    int32_t lowest = room > 0 ? flow->heights[entrance + 1] : flow->nodes;
    int32_t way = -1;
    if (lowest >= flow->heights[entrance]) {
        for (int32_t arc = net->firsts[v], end = net->firsts[v + 1]; arc < end; arc++) {
            if (flow->sent[net->twins[arc]] > 0 &&
                flow->heights[2 * net->heads[arc] + 1] < lowest) {
                lowest = flow->heights[2 * net->heads[arc] + 1];
                way = arc;
            }
        }
    }
    flow->heights[entrance] = smaller_of(lowest + 1, flow->nodes);
    if (lowest + 1 >= flow->nodes) {
        return false;
    }
    int32_t amount =
        smaller_of(flow->excess[entrance], way < 0 ? room : flow->sent[net->twins[way]]);
    if (way < 0) {
        flow->passed[v] += amount;
    } else {
        flow->sent[net->twins[way]] -= amount;
    }
    push(flow, entrance, 2 * (way < 0 ? v : net->heads[way]) + 1, amount);
    return true;
}

static inline bool leave_exit(preflow *flow, int32_t v)
{
    const flow_network *net = &flow->net;
    int32_t entrance = 2 * v;
    int32_t lowest = flow->passed[v] > 0 ? flow->heights[entrance] : flow->nodes;
    int32_t way = -1;
    for (int32_t arc = net->firsts[v], end = net->firsts[v + 1]; arc < end; arc++) {
        int32_t next = 2 * net->heads[arc];
        int32_t height = flow->heights[next];
        way = height < lowest ? arc : way;
        lowest = smaller_of(height, lowest);
    }
    flow->heights[entrance + 1] = smaller_of(lowest + 1, flow->nodes);
    if (lowest + 1 >= flow->nodes) {
        return false;
    }
    int32_t amount = flow->excess[entrance + 1];
    if (way < 0) {
        amount = smaller_of(amount, flow->passed[v]);
        flow->passed[v] -= amount;
    } else {
        flow->sent[way] += amount;
    }
    push(flow, entrance + 1, 2 * (way < 0 ? v : net->heads[way]), amount);
    return true;
}

/* Push until the heights are worth measuring again. False if nothing could be pushed. */
static bool push_for_a_while(preflow *flow)
{
    flow->front = flow->back = 0;
    for (int32_t node = 0; node < flow->nodes; node++) {
        flow->queue[flow->back] = node;
        flow->back += flow->excess[node] > 0 && flow->heights[node] < flow->nodes;
    }
    bool has_work = flow->back > 0;
    for (int32_t left = flow->nodes; left > 0 && flow->front != flow->back;) {
        int32_t node = flow->queue[flow->front];
        flow->front = flow->front == flow->nodes ? 0 : flow->front + 1;
        for (bool is_open = true; is_open && flow->excess[node] > 0; left--) {
            is_open = node % 2 ? leave_exit(flow, node / 2) : leave_entrance(flow, node / 2);
        }
    }
    return has_work;
}

static void read_cut(const preflow *flow, int side, uint8_t *sides)
{
    for (int32_t v = 0; v < flow->net.count; v++) {
        sides[v] = side_in_cut(flow, side, v);
    }
}

void find_lightest_cuts(flow_network network, int32_t *work, uint8_t *cuts)
{
    preflow flow = preflow_in(work, network);
    for (int32_t v = 0; v < network.count; v++) {
        start_flow_at(&flow, v);
    }
    do {
        measure_heights(&flow);
    } while (push_for_a_while(&flow));
    /* The last measurement left a height on just the nodes that can still reach a sink. */
    read_cut(&flow, 1, cuts + network.count);
    spread_from_excess(&flow);
    read_cut(&flow, 0, cuts);
}

static void cut_networks_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const network_batch *batch = arguments;
    for (int k = batch->member.index; k < batch->count; k += batch->member.count) {
        network_place at = batch->networks[k];
        find_lightest_cuts(network_in((int32_t *)data[2] + at.words, at.shape),
                           (int32_t *)data[1] + at.work, (uint8_t *)data[0] + at.cuts);
    }
}

void submit_cuts(coppice_context *context, coppice_block *cuts, coppice_block *work,
                 coppice_block *networks, network_batch batch)
{
    /* A flow passes over its network some tens of times, at scattered places. */
    enum { STREAMING_PASSES = 300, PULSES_IN_STEPS = 100 };
    static const coppice_codelet kind = {
        .name = "cut bands", cut_networks_cpu, IF_CUDA(cut_networks_cuda)};
    submit_team(
        context,
        (coppice_task){
            &kind,
            {{cuts, COPPICE_CONCURRENT}, {work, COPPICE_CONCURRENT}, {networks, COPPICE_READ}},
            COPPICE_ARGUMENTS(batch),
            .cost = {.bytes = STREAMING_PASSES * (double)coppice_block_bytes(networks),
                     .steps = PULSES_IN_STEPS}},
        &batch.member, batch.count, 1);
}
