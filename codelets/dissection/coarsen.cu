// A contraction ranks the arcs by cluster, member and place in the member's list. Each cluster has
// a hash table with a slot for each of its arcs, which keeps the lowest rank that leads to each
// neighbour. Those arcs stay, so the lists come out in a core's order, whatever the schedule.
#include "codelets/array/radix.cuh"
#include "codelets/rule.cuh"

extern "C" {
#include "codelets/array/radix.h"
#include "codelets/array/scan.h"
#include "codelets/dissection/coarsen.h"
}

namespace
{

constexpr int EMPTY = -1;
constexpr int LANES_PER_MEMBER = 8;

struct contraction {
    level fine;
    level coarse;
    int arcs;
    const int *cluster_of;
    uint32_t *sorted_clusters;
    uint32_t *members;
    int *member_ranks;  // of each member's first arc
    int *cluster_ranks; // the same for each cluster, which is where its table starts
    int *heads;         // by rank: the cluster that the arc leads to
    int *places;        // by rank: whether the arc stays, and then where
    int *slots;
    int *sums; // by slot: the strengths
};

__device__ int64_t thread_number()
{
    return static_cast<int64_t>(blockIdx.x) * THREADS + threadIdx.x;
}

__global__ void list_vertices(contraction job)
{
    if (int64_t v = thread_number(); v < job.fine.count) {
        job.sorted_clusters[v] = job.cluster_of[v];
        job.members[v] = v;
    }
}

__global__ void count_arcs(contraction job)
{
    if (int64_t m = thread_number(); m <= job.fine.count) {
        uint32_t v = m < job.fine.count ? job.members[m] : 0;
        job.member_ranks[m] = m < job.fine.count ? job.fine.ends[v] - job.fine.firsts[v] : 0;
    }
}

// Calls visit(cluster, rank, arc) for this thread's share of a member's arcs.
template <typename Visit> __device__ void for_arcs(const contraction &job, int m, Visit visit)
{
    int v = job.members[m];
    int first = job.fine.firsts[v];
    for (int arc = first + threadIdx.x % LANES_PER_MEMBER; arc < job.fine.ends[v];
         arc += LANES_PER_MEMBER) {
        visit(job.sorted_clusters[m], job.member_ranks[m] + (arc - first), arc);
    }
}

__global__ void rank_arcs(contraction job)
{
    int64_t m = thread_number() / LANES_PER_MEMBER;
    if (m >= job.fine.count) {
        return;
    }
    for_arcs(job, m, [&](int, int rank, int arc) {
        job.heads[rank] = job.cluster_of[job.fine.heads[arc]];
        job.slots[rank] = EMPTY;
        job.sums[rank] = job.places[rank] = 0;
    });
    if (threadIdx.x % LANES_PER_MEMBER == 0) {
        uint32_t cluster = job.sorted_clusters[m];
        atomicAdd(&job.coarse.weights[cluster], job.fine.weights[job.members[m]]);
        if (m == 0 || job.sorted_clusters[m - 1] != cluster) {
            job.cluster_ranks[cluster] = job.member_ranks[m];
        }
        if (m == 0) {
            job.cluster_ranks[job.coarse.count] = job.arcs;
            job.places[job.arcs] = 0;
        }
    }
}

__global__ void merge_arcs(contraction job)
{
    int64_t m = thread_number() / LANES_PER_MEMBER;
    if (m >= job.fine.count) {
        return;
    }
    for_arcs(job, m, [&](int cluster, int rank, int arc) {
        int head = job.heads[rank];
        if (head == cluster) {
            return;
        }
        int first = job.cluster_ranks[cluster];
        int end = job.cluster_ranks[cluster + 1];
        int slot = first + static_cast<int>(uint64_t{scramble(head)} * (end - first) >> 32);
        for (int held; (held = atomicCAS(&job.slots[slot], EMPTY, rank)) != EMPTY;
             slot = slot + 1 < end ? slot + 1 : first) {
            if (job.heads[held] == head) {
                atomicMin(&job.slots[slot], rank);
                break;
            }
        }
        atomicAdd(&job.sums[slot], job.fine.strengths != nullptr ? job.fine.strengths[arc] : 1);
    });
}

__global__ void mark_first_arcs(contraction job)
{
    if (int64_t slot = thread_number(); slot < job.arcs && job.slots[slot] != EMPTY) {
        job.places[job.slots[slot]] = 1;
    }
}

__global__ void write_lists(contraction job, tally *counts)
{
    int64_t index = thread_number();
    if (index < job.arcs && job.slots[index] != EMPTY) {
        int rank = job.slots[index];
        job.coarse.heads[job.places[rank]] = job.heads[rank];
        job.coarse.strengths[job.places[rank]] = job.sums[index];
    }
    if (index < job.coarse.count) {
        job.coarse.firsts[index] = job.places[job.cluster_ranks[index]];
        job.coarse.ends[index] = job.places[job.cluster_ranks[index + 1]];
    }
    if (index == 0) {
        counts->work += job.places[job.arcs];
    }
}

} // namespace

void pick_for_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    launch_over_range(self, rule_kernel<pick_for, coarsening_view>,
                      view_coarsening(arguments, data));
}

void mark_leader_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    launch_over_range(self, rule_kernel<mark_leader, coarsening_view>,
                      view_coarsening(arguments, data));
}

void join_leader_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    launch_over_range(self, rule_kernel<join_leader, coarsening_view>,
                      view_coarsening(arguments, data));
}

void contract_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &step = *static_cast<const coarsening_step *>(arguments);
    cudaStream_t stream = stream_of(self);
    int vertices = step.fine.count;
    int arcs = step.coarse.room;
    radix_sort by_cluster(data[1], vertices);
    contraction job = {};
    job.fine = level_in(data[3], step.fine);
    job.coarse = level_in(data[0], step.coarse);
    job.arcs = arcs;
    job.cluster_of = static_cast<const int *>(data[4]);
    job.sorted_clusters = by_cluster.keys;
    job.members = by_cluster.values;
    job.member_ranks =
        static_cast<int *>(data[1]) + padded_words(sort_workspace_bytes(vertices) / 4);
    job.cluster_ranks = job.member_ranks + padded_words(vertices);
    job.heads = job.cluster_ranks + padded_words(vertices);
    job.places = job.heads + padded_words(arcs);
    job.slots = job.places + padded_words(arcs);
    job.sums = job.slots + padded_words(arcs);
    int *scan_scratch = job.sums + padded_words(arcs);
    int by_vertex = blocks_for(vertices + 1, THREADS);
    int by_member = blocks_for(vertices, THREADS / LANES_PER_MEMBER);
    int by_arc = blocks_for(max(arcs, vertices), THREADS);

    list_vertices<<<by_vertex, THREADS, 0, stream>>>(job);
    if (!by_cluster.run(self, step.coarse.count)) {
        return;
    }
    job.sorted_clusters = by_cluster.keys;
    job.members = by_cluster.values;
    count_arcs<<<by_vertex, THREADS, 0, stream>>>(job);
    if (!scan_on_gpu(self, job.member_ranks, vertices, scan_scratch)) {
        return;
    }
    cudaMemsetAsync(job.coarse.weights, 0, job.coarse.count * sizeof(int), stream);
    rank_arcs<<<by_member, THREADS, 0, stream>>>(job);
    merge_arcs<<<by_member, THREADS, 0, stream>>>(job);
    mark_first_arcs<<<by_arc, THREADS, 0, stream>>>(job);
    if (scan_on_gpu(self, job.places, arcs, scan_scratch)) {
        write_lists<<<by_arc, THREADS, 0, stream>>>(job, static_cast<tally *>(data[2]));
    }
}
