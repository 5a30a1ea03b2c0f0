// A thread block searches for one group, so its rounds need no barrier beyond its own. A warp takes
// a vertex from the queue in shared memory, and each thread one source: an arc is one cache line.
#include "codelets/paths/labels.cuh"
#include "codelets/residency.cuh"

extern "C" {
#include "codelets/paths/search.h"
}

namespace
{

constexpr int THREADS = 1024;
constexpr int SEGMENT = 8 * THREADS; // keys that the block looks at together
constexpr int WORTH_A_VISIT = 2048;  // queued vertices
constexpr int HUB_DEGREE = 1024;
constexpr int MOST_HUBS = 256;
constexpr int IN_FLIGHT = 4; // arcs of a warp

struct front {
    // A whole segment may join a queue that is just too short for a visit.
    int queue[SEGMENT + WORTH_A_VISIT];
    int hubs[MOST_HUBS];
    int count;
    int taken;
    int hub_count;
    unsigned least;
};

// Relaxes 32 arcs from each of first, first + stride and so on.
template <label_rule RULE>
__device__ __forceinline__ void relax(const search_job &job, unsigned *keys, int tail, int first,
                                      int end, int stride, unsigned &least)
{
    int lane = threadIdx.x % 32;
    int from = tail * LANES + lane;
    bid made = bid_of(RULE, &job, tail, from, fresh_label<RULE>(job.cells, from));
    for (; first < end; first += stride) {
        // The rest are loops, which lower nothing.
        int head = tail;
        cell_type<RULE> length = label_of(RULE, 0);
        if (first + lane < end) {
            head = __ldg(&job.lists.neighbours[first + lane]);
            length = length_at(RULE, job.weights, job.given.type, first + lane);
        }
        for (int k = 0; k < min(32, end - first); k += IN_FLIGHT) {
            int cells[IN_FLIGHT];
            cell_type<RULE> old[IN_FLIGHT];
#pragma unroll
            for (int j = 0; j < IN_FLIGHT; j++) {
                cells[j] = __shfl_sync(WHOLE_WARP, head, k + j) * LANES + lane;
                old[j] = fresh_label<RULE>(job.cells, cells[j]);
            }
#pragma unroll
            for (int j = 0; j < IN_FLIGHT; j++) {
                cell_type<RULE> offer =
                    offer_to(RULE, &job, made, __shfl_sync(WHOLE_WARP, length, k + j), cells[j]);
                bool is_lower = offer < old[j];
                if (!__any_sync(WHOLE_WARP, is_lower)) {
                    continue;
                }
                if (is_lower) {
                    lower_label<RULE>(job.cells, cells[j], offer);
                }
                cell_type<RULE> now = is_lower ? offer : old[j];
                unsigned own_key = __float_as_uint(key_of(RULE, &job, cells[j] / LANES, now));
                unsigned key = __float_as_uint(
                    group_key(__uint_as_float(least_of_warp(is_lower ? own_key : NO_KEY)),
                              __uint_as_float(least_of_warp(own_key))));
                least = min(least, key);
                if (lane == 0) {
                    atomicMin(&keys[cells[j] / LANES], key);
                }
            }
        }
    }
}

// The same for all threads of the warp.
__device__ int next_ticket(int *counter)
{
    return __shfl_sync(WHOLE_WARP, threadIdx.x % 32 == 0 ? atomicAdd(counter, 1) : 0, 0);
}

template <label_rule RULE>
__device__ __forceinline__ void visit_queue(const search_job &job, unsigned *keys, front &own,
                                            unsigned &least)
{
    const int *offsets = job.lists.offsets;
    for (int at = next_ticket(&own.taken); at < own.count; at = next_ticket(&own.taken)) {
        int tail = own.queue[at];
        int first = __ldg(&offsets[tail]);
        int end = __ldg(&offsets[tail + 1]);
        int hub = end - first > HUB_DEGREE ? next_ticket(&own.hub_count) : MOST_HUBS;
        if (hub < MOST_HUBS) {
            own.hubs[hub] = tail;
        } else {
            relax<RULE>(job, keys, tail, first, end, 32, least);
        }
    }
    __syncthreads();
    for (int hub = 0; hub < min(own.hub_count, MOST_HUBS); hub++) {
        int tail = own.hubs[hub];
        // All warps share a hub. Each hub starts at another warp, so that the last, partial stride
        // does not always fall to the same ones.
        int first = __ldg(&offsets[tail]) + (threadIdx.x / 32 + 7 * hub) % 32 * 32;
        relax<RULE>(job, keys, tail, first, __ldg(&offsets[tail + 1]), THREADS, least);
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        own.count = own.taken = own.hub_count = 0;
    }
    __syncthreads();
}

// Queues the near vertices of a segment. Returns whether this thread saw the queue grow long.
__device__ bool take_near(unsigned *keys, int first, int end, unsigned threshold, front &own,
                          unsigned &least)
{
    constexpr int LOADS = SEGMENT / THREADS / 4;
    uint4 loaded[LOADS];
    bool is_long = false;
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        int vertex = first + 4 * (k * THREADS + threadIdx.x);
        loaded[k] = vertex < end ? __ldcg(reinterpret_cast<uint4 *>(keys + vertex))
                                 : uint4{NO_KEY, NO_KEY, NO_KEY, NO_KEY};
    }
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        unsigned four[] = {loaded[k].x, loaded[k].y, loaded[k].z, loaded[k].w};
#pragma unroll
        for (int j = 0; j < 4; j++) {
            if (four[j] > threshold) {
                least = min(least, four[j]);
                continue;
            }
            int vertex = first + 4 * (k * THREADS + threadIdx.x) + j;
            int at = atomicAdd(&own.count, 1);
            own.queue[at] = vertex;
            keys[vertex] = NO_KEY;
            is_long |= at >= WORTH_A_VISIT;
        }
    }
    return is_long;
}

template <label_rule RULE>
__device__ __forceinline__ void start(const search_job &job, unsigned *keys, front &own)
{
    const label_table &table = job.given.table;
    for (int cell = threadIdx.x; cell < table.pitch * LANES; cell += THREADS) {
        set_label(RULE, job.cells, cell, first_label(RULE, table.beyond));
    }
    for (int vertex = threadIdx.x; vertex < key_pitch(table.pitch); vertex += THREADS) {
        keys[vertex] = NO_KEY;
    }
    __syncthreads();
    if (threadIdx.x < table.rows) {
        int source = vertex_in(job.given.sources, job.listed, threadIdx.x);
        set_label(RULE, job.cells, source * LANES + threadIdx.x, source_label(RULE));
        keys[source] = 0;
        own.count = own.taken = own.hub_count = 0;
        own.least = 0;
    }
    __syncthreads();
}

template <label_rule RULE>
__global__ void __launch_bounds__(THREADS, RULE == NARROW ? THREADS_OF_A_MULTIPROCESSOR / THREADS
                                                          : 1) search_groups(search_job all)
{
    __shared__ front own;
    search_job job = narrow_to(RULE, all, blockIdx.x);
    int end = key_pitch(job.given.table.pitch);
    unsigned *keys = static_cast<unsigned *>(job.work) + int64_t{end} * blockIdx.x;
    start<RULE>(job, keys, own);
    for (float width = job.given.narrowest; own.least != NO_KEY;) {
        unsigned threshold = __float_as_uint(__uint_as_float(own.least) + width);
        unsigned least = NO_KEY;
        unsigned least_waiting = NO_KEY;
        int visited = 0;
        for (int first = 0; first < end; first += SEGMENT) {
            if (__syncthreads_or(take_near(keys, first, end, threshold, own, least_waiting)) ||
                first + SEGMENT >= end) {
                own.least = NO_KEY;
                visited += own.count;
                visit_queue<RULE>(job, keys, own, least);
            }
        }
        least = least_of_warp(min(least, least_waiting));
        if (threadIdx.x % 32 == 0) {
            atomicMin(&own.least, least);
        }
        bool any_waits = __syncthreads_or(least_waiting != NO_KEY);
        width = next_width(width, job.given.narrowest, visited, any_waits, THREADS / 64);
    }
}

} // namespace

void search_group_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    search_job job = view_path_search(data, arguments);
    int groups = blocks_for(job.given.table.rows, LANES);
#define LAUNCH(rule) search_groups<rule><<<groups, THREADS, 0, stream_of(self)>>>(job)
    SWITCH_LABEL_RULE(job.given.table.rule, LAUNCH)
}
