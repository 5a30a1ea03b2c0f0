// A thread block lays the arcs of up to 256 vertices end to end and takes one per thread, so no
// thread waits for a neighbour with a longer list. A hub's arcs go to many blocks.
#include "codelets/residency.cuh"
#include "codelets/team.cuh"

extern "C" {
#include "codelets/traversal/spread.h"
}

#include <cub/block/block_scan.cuh>

namespace
{

constexpr int MOST_WORDS = 128; // of the bitmap, for one thread block
constexpr int FOLLOWED = 512;   // a wider front is shared out again
constexpr int HUB_DEGREE = 2048;
constexpr int MOST_RUNS_OF_HUB = 1024;
constexpr int HUB_BLOCKS = 1024;

struct spreading {
    search_view view;
    arc_lists lists;
    index_range part;
    hub_list *hubs;
    int launch;
    bool is_last; // what earlier launches leave pending, later ones take
    int words_per_block;
};

using degree_scan = cub::BlockScan<int, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;

struct front {
    int taken[32 * MOST_WORDS];
    int found[FOLLOWED];
    int found_count;
    int starts[THREADS]; // of each vertex's arcs in the batch
    int shifts[THREADS]; // from there to the part's lists
    offer offers[THREADS];
    degree_scan::TempStorage scan;
};

__device__ void leave_pending(const spreading &job, int vertex, tally &counts)
{
    set_bit(job.view.pending, vertex);
    counts.pending += job.is_last;
}

// False if the list is full.
__device__ bool list_hub(const spreading &job, offer made, int first, int degree)
{
    int length = max(HUB_DEGREE / 2, blocks_for(degree, MOST_RUNS_OF_HUB));
    int runs = blocks_for(degree, length);
    int at = atomicAdd(&job.hubs->count[job.launch], runs);
    // spread_hubs visits every slot that the count covers, so a hub that does not fit leaves empty
    // runs in them.
    int end = at + runs <= HUB_RUNS ? first + degree : 0;
    for (int r = 0; r < runs && at + r < HUB_RUNS; r++) {
        job.hubs->runs[at + r] = {made, {first + r * length, min(first + (r + 1) * length, end)}};
    }
    return end > 0;
}

// Lays out the arcs of one vertex per thread, or of none if it is negative. Returns their number.
template <search_rule RULE>
__device__ int lay_out(const spreading &job, front &own, int vertex, tally &counts)
{
    int first = 0;
    int degree = 0;
    if (vertex >= 0) {
        first = __ldg(&job.lists.offsets[vertex - job.part.first]);
        degree = __ldg(&job.lists.offsets[vertex - job.part.first + 1]) - first;
        offer made = make_offer(RULE, &job.view, vertex);
        own.offers[threadIdx.x] = made;
        if (degree <= HUB_DEGREE || list_hub(job, made, first, degree)) {
            note_offer(RULE, &job.view, vertex, made, &counts);
            counts.work += degree;
        } else {
            leave_pending(job, vertex, counts);
        }
        degree = degree <= HUB_DEGREE ? degree : 0;
    }
    int start = 0;
    int total = 0;
    degree_scan(own.scan).ExclusiveSum(degree, start, total);
    own.starts[threadIdx.x] = start;
    own.shifts[threadIdx.x] = first - start;
    __syncthreads();
    return total;
}

// Visits `count` vertices, and lists in `next` what they find. Returns the steps that took.
template <search_rule RULE>
__device__ int visit(const spreading &job, front &own, const int *vertices, int count, int *next,
                     tally &counts)
{
    int steps = 0;
    for (int batch = 0; batch < count; batch += THREADS) {
        int size = min(count - batch, THREADS);
        int total = lay_out<RULE>(job, own, threadIdx.x < size ? vertices[batch + threadIdx.x] : -1,
                                  counts);
        for (int arc = threadIdx.x; arc < total; arc += THREADS) {
            // The arc belongs to the last vertex that starts at or before it.
            int from = 0;
            for (int step = (1 << (32 - __clz(size - 1))) / 2; step > 0; step /= 2) {
                from += own.starts[from + step] <= arc ? step : 0;
            }
            int head = __ldg(&job.lists.neighbours[own.shifts[from] + arc]);
            if (take_offer(RULE, &job.view, head, own.offers[from])) {
                int at = is_within(job.part, head) ? atomicAdd(&own.found_count, 1) : FOLLOWED;
                if (at < FOLLOWED) {
                    next[at] = head;
                } else {
                    leave_pending(job, head, counts);
                }
            }
        }
        steps += 1 + total / THREADS;
        __syncthreads();
    }
    return steps;
}

// Moves the block's share of the bitmap into `taken`, and returns its size.
__device__ int take_share(const spreading &job, front &own)
{
    index_range words = words_of(job.part);
    int word = words.first + blockIdx.x * job.words_per_block + threadIdx.x;
    uint32_t bits = 0;
    if (threadIdx.x < job.words_per_block && word < words.end) {
        bits = take_bits(&job.view.pending[word]) & bits_below(job.part.end, word);
    }
    int at = 0;
    int count = 0;
    degree_scan(own.scan).ExclusiveSum(__popc(bits), at, count);
    for (; bits != 0; bits &= bits - 1) {
        own.taken[at++] = 32 * word + __ffs(bits) - 1;
    }
    return count;
}

template <search_rule RULE>
__global__ void __launch_bounds__(THREADS, THREADS_OF_A_MULTIPROCESSOR / THREADS)
    spread(spreading job)
{
    __shared__ front own;
    int count = take_share(job, own);
    if (count == 0) {
        return;
    }
    tally counts{};
    int *vertices = own.taken;
    int *next = own.found;
    int steps = 0;
    do {
        // The front must be complete, and all must have read its count, before that is reset.
        __syncthreads();
        if (threadIdx.x == 0) {
            own.found_count = 0; // lay_out's barrier comes before its first use
        }
        steps += visit<RULE>(job, own, vertices, count, next, counts);
        count = own.found_count;
        // The two lists change places; each has room for FOLLOWED.
        int *visited = vertices;
        vertices = next;
        next = visited;
    } while (count > 0 && count <= FOLLOWED / 2 && steps < GPU_QUOTA);
    for (int i = threadIdx.x; i < min(count, FOLLOWED); i += THREADS) {
        leave_pending(job, vertices[i], counts);
    }
    add_block_to_tally(job.view.total, counts);
}

template <search_rule RULE> __global__ void __launch_bounds__(THREADS) spread_hubs(spreading job)
{
    int runs = min(job.hubs->count[job.launch], int{HUB_RUNS});
    if (blockIdx.x >= runs) {
        return;
    }
    tally counts{};
    for (int r = blockIdx.x; r < runs; r += gridDim.x) {
        auto run = job.hubs->runs[r];
        for (int arc = run.arcs.first + threadIdx.x; arc < run.arcs.end; arc += THREADS) {
            int head = job.lists.neighbours[arc];
            if (take_offer(RULE, &job.view, head, run.made)) {
                leave_pending(job, head, counts);
            }
        }
    }
    add_block_to_tally(job.view.total, counts);
}

template <search_rule RULE> void run_launches(spreading job, int launches, cudaStream_t stream)
{
    int words = bitmap_words(job.part.end - job.part.first);
    job.words_per_block = min(blocks_for(words, 1024), MOST_WORDS);
    cudaMemsetAsync(job.hubs->count, 0, sizeof job.hubs->count, stream);
    for (job.launch = 0; job.launch < launches; job.launch++) {
        job.is_last = job.launch == launches - 1;
        spread<RULE><<<blocks_for(words, job.words_per_block), THREADS, 0, stream>>>(job);
        spread_hubs<RULE><<<HUB_BLOCKS, THREADS, 0, stream>>>(job);
    }
}

} // namespace

void spread_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const spread_arguments *>(arguments);
    spreading job{};
    job.view = view_search(given.rule, given.own, data);
    job.lists = lists_in(data[1], given.shape.vertices);
    job.part = vertices_of(given.shape);
    job.hubs = reinterpret_cast<hub_list *>(job.view.pending + bitmap_words(given.vertices));
#define LAUNCH(rule) run_launches<rule>(job, given.launches, stream_of(self))
    SWITCH_RULE(given.rule, LAUNCH)
}
