// Push and relabel in pulses, by one thread block: all nodes with excess push downhill, and then
// all that have excess rise. The flow depends on the schedule, but its two extreme cuts do not.
#include "codelets/launch.cuh"

#include <cmath>
#include <cstring>

extern "C" {
#include "codelets/dissection/flow.h"
}

namespace
{

constexpr int FLOW_THREADS = 1024;
constexpr int UNLIMITED = INT32_MAX;

// Two lists of nodes that take turns, and for each node the latest turn that listed it.
struct frontier {
    int *now;
    int *next;
    int *listed_in;
    int *next_count; // in shared memory
    int count;
    int turn;

    __device__ void add(int node) const
    {
        if (atomicExch(&listed_in[node], turn) != turn) {
            next[atomicAdd(next_count, 1)] = node;
        }
    }

    // By the whole block. False if nothing was added.
    __device__ bool advance()
    {
        // The barriers keep apart the additions, the reading of the count, its reset and the next
        // additions.
        __syncthreads();
        count = *next_count;
        __syncthreads();
        if (threadIdx.x == 0) {
            *next_count = 0;
        }
        __syncthreads();
        int *done = now;
        now = next;
        next = done;
        turn++;
        return count > 0;
    }
};

template <typename Visit> __device__ void for_each(int count, Visit visit)
{
    for (int index = threadIdx.x; index < count; index += FLOW_THREADS) {
        visit(index);
    }
}

// Calls visit(other, room, amount, sign) for the ways out of a node, or into it. Sending along one
// adds to *amount with that sign.
template <bool OUTWARD, typename Visit>
__device__ void for_ways(const preflow &flow, int node, Visit visit)
{
    const flow_network &net = flow.net;
    int v = node / 2;
    bool edges_go_forward = (node % 2 == 1) == OUTWARD;
    int passed = load_word(&flow.passed[v]);
    visit(node ^ 1, edges_go_forward ? passed : net.weights[v] - passed, &flow.passed[v],
          edges_go_forward ? -1 : 1);
    for (int arc = net.firsts[v], end = net.firsts[v + 1]; arc < end; arc++) {
        int *sent = &flow.sent[node % 2 == 1 ? arc : net.twins[arc]];
        visit(2 * net.heads[arc] + 1 - node % 2, edges_go_forward ? UNLIMITED : load_word(sent),
              sent, edges_go_forward ? 1 : -1);
    }
}

// Give every node its distance from the starts, or to them. Returns the greatest.
template <bool OUTWARD, typename IsStart>
__device__ int search(const preflow &flow, frontier &lists, IsStart is_start)
{
    for_each(flow.nodes, [&](int node) {
        bool starts = is_start(node);
        flow.heights[node] = starts ? 0 : flow.nodes;
        if (starts) {
            lists.add(node);
        }
    });
    int depth = 0;
    while (lists.advance()) {
        depth++;
        for_each(lists.count, [&](int k) {
            for_ways<OUTWARD>(flow, lists.now[k], [&](int other, int room, int *, int) {
                if (room > 0 && load_word(&flow.heights[other]) == flow.nodes) {
                    store_word(&flow.heights[other], depth);
                    lists.add(other);
                }
            });
        });
    }
    return depth;
}

// Heights stand still meanwhile, so no two nodes use one way against each other.
__device__ void push_downhill(const preflow &flow, const frontier &lists, int node)
{
    int height = flow.heights[node];
    if (height == flow.nodes) {
        return;
    }
    int left = atomicExch(&flow.excess[node], 0);
    for_ways<true>(flow, node, [&](int other, int room, int *amount, int sign) {
        int pushed = min(left, room);
        if (pushed > 0 && flow.heights[other] == height - 1) {
            left -= pushed;
            atomicAdd(amount, sign * pushed);
            if (height > 1) { // a sink's exit takes it all
                atomicAdd(&flow.excess[other], pushed);
                lists.add(other);
            }
        }
    });
    if (left > 0) {
        atomicAdd(&flow.excess[node], left);
        lists.add(node);
    }
}

// Heights only rise, so a neighbour's old one is as safe as its new one.
__device__ void rise(const preflow &flow, int node)
{
    int lowest = flow.nodes - 1;
    for_ways<true>(flow, node, [&](int other, int room, int *, int) {
        lowest = room > 0 ? min(lowest, load_word(&flow.heights[other])) : lowest;
    });
    store_word(&flow.heights[node], lowest + 1);
}

// Until the heights are worth measuring again. False if nothing could be pushed.
__device__ bool push_for_a_while(const preflow &flow, frontier &lists, int pulses)
{
    for_each(flow.nodes, [&](int node) {
        if (load_word(&flow.excess[node]) > 0 && flow.heights[node] < flow.nodes) {
            lists.add(node);
        }
    });
    bool has_work = lists.advance();
    for (; pulses > 0 && lists.count > 0; pulses--) {
        for_each(lists.count, [&](int k) { push_downhill(flow, lists, lists.now[k]); });
        lists.advance();
        for_each(lists.count, [&](int k) { rise(flow, lists.now[k]); });
        __syncthreads();
    }
    return has_work;
}

__global__ void __launch_bounds__(FLOW_THREADS)
    cut_networks(uint8_t *all_cuts, int *work, int *words, network_batch batch)
{
    __shared__ int next_count;
    const auto place = batch.networks[blockIdx.x];
    const preflow flow =
        preflow_in(work + place.work, network_in(words + place.words, place.shape));
    uint8_t *cuts = all_cuts + place.cuts;
    int vertices = flow.net.count;
    frontier lists = {
        flow.queue, flow.queue + flow.nodes, flow.queue + 2 * flow.nodes, &next_count, 0, 1};
    for_each(vertices, [&](int v) { start_flow_at(&flow, v); });
    for_each(flow.nodes, [&](int node) { lists.listed_in[node] = 0; });
    if (threadIdx.x == 0) {
        next_count = 0;
    }
    __syncthreads();

    constexpr int SPARE_PULSES = 16;
    auto is_sink = [&](int node) { return node % 2 == 1 && (flow.net.roles[node / 2] & IS_SINK); };
    while (push_for_a_while(flow, lists, search<false>(flow, lists, is_sink) + SPARE_PULSES)) {
    }
    // The next search overwrites the heights that this reads, hence the barrier.
    for_each(vertices, [&](int v) { cuts[vertices + v] = side_in_cut(&flow, 1, v); });
    __syncthreads();
    search<true>(flow, lists, [&](int node) { return has_supply(&flow, node); });
    for_each(vertices, [&](int v) { cuts[v] = side_in_cut(&flow, 0, v); });
}

} // namespace

void cut_networks_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &batch = *static_cast<const network_batch *>(arguments);
    cut_networks<<<batch.count, FLOW_THREADS, 0, stream_of(self)>>>(
        static_cast<uint8_t *>(data[0]), static_cast<int *>(data[1]), static_cast<int *>(data[2]),
        batch);
}
