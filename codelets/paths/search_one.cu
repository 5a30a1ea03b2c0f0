// The whole GPU searches from one source, in one kernel. A round has two phases with a barrier
// after each: the near vertices of the pending list become runs of arcs, and the runs are relaxed.
#include "codelets/paths/labels.cuh"

#include <cooperative_groups/scan.h>

extern "C" {
#include "codelets/paths/search.h"
}

namespace
{

namespace cg = cooperative_groups;

constexpr int THREADS = 1024;
// The threads that share a run.
constexpr int RUN_THREADS = 8;
constexpr int IN_FLIGHT = 4; // arcs of a thread
constexpr int STAGED = 10240;

// Three take turns: one is read, the next is filled, and the third is cleared.
struct round_counts {
    int pending;
    unsigned least; // key
    int runs;
    int arcs;
    int waiting;
};

struct alignas(16) arc_run {
    int tail;
    int first;
    int end;
};

struct work_space {
    round_counts *rounds;
    arc_run *runs;
    int *lists; // two, which take turns
    unsigned *is_pending;
};

// The counts take the first 256 bytes. search_work_bytes must agree with this layout.
work_space work_space_of(const search_job &job)
{
    int n = key_pitch(job.given.table.pitch);
    auto *runs = reinterpret_cast<arc_run *>(static_cast<char *>(job.work) + 256);
    auto *lists = reinterpret_cast<int *>(runs + most_runs(job.given.table.pitch, job.given.arcs));
    return {static_cast<round_counts *>(job.work), runs, lists,
            reinterpret_cast<unsigned *>(lists + 2 * n)};
}

// What a thread block gathers, so that few atomic operations queue at the round's counters.
struct stage {
    int vertices[STAGED];
    int count;
    int start;
    unsigned least;
    int arcs;
    int waiting;
};

struct next_list {
    stage &own;
    round_counts *counts;
    int *vertices;
    unsigned least; // this thread's

    __device__ void add(int vertex)
    {
        int at = atomicAdd(&own.count, 1);
        if (at < STAGED) {
            own.vertices[at] = vertex;
        } else {
            vertices[atomicAdd(&counts->pending, 1)] = vertex;
        }
    }

    // By the whole block, after a barrier.
    __device__ void flush()
    {
        int count = min(own.count, STAGED);
        if (threadIdx.x == 0 && count > 0) {
            own.start = atomicAdd(&counts->pending, count);
        }
        __syncthreads();
        for (int i = threadIdx.x; i < count; i += THREADS) {
            vertices[own.start + i] = own.vertices[i];
        }
        if (threadIdx.x == 0) {
            own.count = 0;
        }
    }
};

// Warps take turns through the blocks, so that a short list is spread over all multiprocessors.
__device__ int spread_thread()
{
    return (threadIdx.x / 32 * gridDim.x + blockIdx.x) * 32 + threadIdx.x % 32;
}

// By a whole warp.
__device__ void list_runs(const work_space &work, round_counts *now, arc_run list)
{
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int runs = (list.end - list.first + RUN_ARCS - 1) / RUN_ARCS;
    int upto = cg::inclusive_scan(warp, runs);
    int at = warp.thread_rank() == 31 && upto > 0 ? atomicAdd(&now->runs, upto) : 0;
    at = warp.shfl(at, 31) + upto - runs;
    for (int first = list.first; first < list.end; first += RUN_ARCS) {
        work.runs[at++] = {list.tail, first, min(first + RUN_ARCS, list.end)};
    }
}

template <label_rule RULE>
__device__ void split(const search_job &job, const work_space &work, const int *pending, int count,
                      float threshold, round_counts *now, next_list &next)
{
    int arcs = 0;
    int waiting = 0;
    for (int i = spread_thread(); i - int(threadIdx.x % 32) < count; i += gridDim.x * THREADS) {
        arc_run list{};
        if (i < count) {
            int vertex = __ldcg(&pending[i]);
            float key = key_of(RULE, &job, vertex, fresh_label<RULE>(job.cells, vertex));
            if (key <= threshold) {
                list = {vertex, __ldg(&job.lists.offsets[vertex]),
                        __ldg(&job.lists.offsets[vertex + 1])};
                // Labels fall only in the other phase, so no fall is missed here.
                atomicAnd(&work.is_pending[vertex / 32], ~bit_of(vertex));
            } else {
                next.add(vertex);
                next.least = min(next.least, __float_as_uint(key));
                waiting++;
            }
        }
        arcs += list.end - list.first;
        list_runs(work, now, list);
    }
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    arcs = cg::reduce(warp, arcs, cg::plus<int>());
    waiting = cg::reduce(warp, waiting, cg::plus<int>());
    if (warp.thread_rank() == 0 && arcs + waiting > 0) {
        atomicAdd(&next.own.arcs, arcs);
        atomicAdd(&next.own.waiting, waiting);
    }
}

template <label_rule RULE>
__device__ void relax(const search_job &job, const work_space &work, int runs, next_list &next)
{
    for (int r = spread_thread() / RUN_THREADS; r < runs; r += gridDim.x * THREADS / RUN_THREADS) {
        int4 run = __ldcg(reinterpret_cast<const int4 *>(&work.runs[r]));
        int tail = run.x;
        int end = run.z;
        bid made = bid_of(RULE, &job, tail, tail, fresh_label<RULE>(job.cells, tail));
        for (int first = run.y + threadIdx.x % RUN_THREADS; first < end;
             first += IN_FLIGHT * RUN_THREADS) {
            int heads[IN_FLIGHT];
            cell_type<RULE> offers[IN_FLIGHT];
            cell_type<RULE> old[IN_FLIGHT];
#pragma unroll
            for (int j = 0; j < IN_FLIGHT; j++) {
                int arc = min(first + j * RUN_THREADS, end - 1);
                heads[j] = __ldcs(&job.lists.neighbours[arc]);
                offers[j] = offer_to(RULE, &job, made,
                                     length_at(RULE, job.weights, job.given.type, arc), heads[j]);
            }
#pragma unroll
            for (int j = 0; j < IN_FLIGHT; j++) {
                // An arc past the end meets the label 0, which no offer is below.
                old[j] = first + j * RUN_THREADS < end ? fresh_label<RULE>(job.cells, heads[j]) : 0;
            }
#pragma unroll
            for (int j = 0; j < IN_FLIGHT; j++) {
                if (offers[j] < old[j]) {
                    lower_label<RULE>(job.cells, heads[j], offers[j]);
                    next.least =
                        min(next.least, __float_as_uint(key_of(RULE, &job, heads[j], offers[j])));
                    if (set_bit(work.is_pending, heads[j])) {
                        next.add(heads[j]);
                    }
                }
            }
        }
    }
}

// Leaves the source alone in the first list.
template <label_rule RULE>
__device__ void start(const search_job &job, const work_space &work, stage &own)
{
    int source = vertex_in(job.given.sources, job.listed, 0);
    int thread = blockIdx.x * THREADS + threadIdx.x;
    for (int vertex = thread; vertex < job.given.table.pitch; vertex += gridDim.x * THREADS) {
        set_label(RULE, job.cells, vertex,
                  vertex == source ? source_label(RULE)
                                   : first_label(RULE, job.given.table.beyond));
        if (vertex % 32 == 0) {
            work.is_pending[vertex / 32] = 0;
        }
    }
    if (thread == 0) {
        work.lists[0] = source;
        work.rounds[0] = {1, 0};
        work.rounds[1] = {0, NO_KEY};
    }
    if (threadIdx.x == 0) {
        own.count = own.arcs = own.waiting = 0;
        own.least = NO_KEY;
    }
}

__device__ void end_round(next_list &next)
{
    stage &own = next.own;
    unsigned least = least_of_warp(next.least);
    if (threadIdx.x % 32 == 0 && least != NO_KEY) {
        atomicMin(&own.least, least);
    }
    __syncthreads();
    if (threadIdx.x == 32 && (own.least != NO_KEY || own.arcs > 0)) {
        atomicMin(&next.counts->least, own.least);
        atomicAdd(&next.counts->arcs, own.arcs);
        atomicAdd(&next.counts->waiting, own.waiting);
        own.arcs = own.waiting = 0;
        own.least = NO_KEY;
    }
    next.flush();
}

template <label_rule RULE>
__global__ void __launch_bounds__(THREADS) search_one(search_job job, work_space work)
{
    __shared__ stage own;
    cg::grid_group grid = cg::this_grid();
    int n = key_pitch(job.given.table.pitch);
    float width = job.given.narrowest;
    start<RULE>(job, work, own);
    // The counts take turns in threes and the lists in twos, so only the round modulo 6 matters.
    for (int round = 0;; round = (round + 1) % 6) {
        grid.sync();
        round_counts *now = &work.rounds[round % 3];
        int count = __ldcg(&now->pending);
        float least = __uint_as_float(__ldcg(&now->least));
        width = next_width(width, job.given.narrowest, __ldcg(&now->arcs), __ldcg(&now->waiting),
                           gridDim.x * THREADS / 4);
        if (count == 0) {
            return;
        }
        if (grid.thread_rank() == 0) {
            work.rounds[(round + 2) % 3] = {0, NO_KEY};
        }
        next_list next{own, &work.rounds[(round + 1) % 3], work.lists + (round + 1) % 2 * n,
                       NO_KEY};
        split<RULE>(job, work, work.lists + round % 2 * n, count, least + width, now, next);
        // A long list may have filled much of the stage with waiting vertices, and relax adds more.
        if (count > int(gridDim.x) * STAGED / 4) {
            __syncthreads();
            next.flush();
        }
        grid.sync();
        relax<RULE>(job, work, __ldcg(&now->runs), next);
        end_round(next);
    }
}

template <label_rule RULE> void launch(const coppice_worker *self, const search_job &all)
{
    int processors = device_attribute(cudaDevAttrMultiProcessorCount);
    int64_t size = int64_t{all.given.arcs} + all.given.table.pitch;
    // A barrier over the grid needs all its thread blocks to be resident at once.
    int blocks = min(processors, blocks_for(size, 16 * THREADS));
    work_space work = work_space_of(all);
    for (int row = 0; row < all.given.table.rows; row++) {
        search_job job = narrow_to(RULE, all, row);
        void *arguments[] = {&job, &work};
        cudaLaunchCooperativeKernel(reinterpret_cast<void *>(search_one<RULE>), blocks, THREADS,
                                    arguments, 0, stream_of(self));
    }
}

} // namespace

void search_one_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    search_job job = view_path_search(data, arguments);
#define LAUNCH(rule) launch<rule>(self, job)
    SWITCH_LABEL_RULE(job.given.table.rule, LAUNCH)
}
