#include "codelets/team.cuh"

extern "C" {
#include "codelets/paths/round.h"
}

namespace
{

constexpr int ARCS_OF_A_THREAD = 8; // longer lists take the warp

__global__ void start(round_job job)
{
    int vertex = blockIdx.x * THREADS + threadIdx.x;
    if (vertex < job.given.search.table.pitch) {
        start_vertex(&job, vertex);
    }
}

template <label_rule RULE>
__device__ void relax(const round_job &job, int tail, int first, int end, int stride, tally &counts)
{
    const search_job *search = &job.search;
    bid made = bid_of(RULE, search, tail, tail, shared_label(RULE, search->cells, tail));
    for (int arc = first; arc < end; arc += stride) {
        int head = search->lists.neighbours[arc];
        label offer = offer_to(RULE, search, made,
                               length_at(RULE, search->weights, search->given.type, arc), head);
        if (lower_shared_label(RULE, search->cells, head, offer)) {
            leave_pending(&job, head, key_of(RULE, search, head, offer), &counts);
        }
    }
}

template <label_rule RULE> __global__ void run_round(round_job job)
{
    tally counts{};
    index_range range = job.given.range;
    int lane = threadIdx.x % 32;
    stride_over(range, [&](int vertex) {
        int first = 0;
        int end = 0;
        if (vertex < range.end && has_bit(job.pending, vertex) &&
            take_if_near(RULE, &job, vertex, &counts)) {
            first = job.search.lists.offsets[vertex - range.first];
            end = job.search.lists.offsets[vertex - range.first + 1];
            counts.work += end - first;
        }
        bool is_long = end - first > ARCS_OF_A_THREAD;
        if (first < end && !is_long) {
            relax<RULE>(job, vertex, first, end, 1, counts);
        }
        __syncwarp();
        for (unsigned lanes = __ballot_sync(WHOLE_WARP, is_long); lanes != 0; lanes &= lanes - 1) {
            int leader = __ffs(lanes) - 1;
            int its_first = __shfl_sync(WHOLE_WARP, first, leader);
            int its_end = __shfl_sync(WHOLE_WARP, end, leader);
            relax<RULE>(job, vertex - lane + leader, its_first + lane, its_end, 32, counts);
        }
    });
    add_block_to_tally(job.counts, counts);
}

__global__ void mail(round_job job)
{
    int word = blockIdx.x * THREADS + threadIdx.x;
    if (word < bitmap_words(job.given.search.table.pitch)) {
        mail_word(&job, word);
    }
}

__global__ void receive(round_job job)
{
    int index = blockIdx.x * THREADS + threadIdx.x;
    if (index < job.given.range.end) {
        receive_offer(&job, index);
    }
}

} // namespace

void first_round_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    round_job job = view_round(data, arguments);
    cudaMemsetAsync(job.counts, 0, sizeof(tally), stream_of(self));
    start<<<blocks_for(job.given.search.table.pitch, THREADS), THREADS, 0, stream_of(self)>>>(job);
}

void round_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    round_job job = view_part_round(data, arguments);
    int blocks = strided_blocks(job.given.range.end - job.given.range.first);
#define LAUNCH(rule) run_round<rule><<<blocks, THREADS, 0, stream_of(self)>>>(job)
    SWITCH_LABEL_RULE(job.given.search.table.rule, LAUNCH)
}

void mailing_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    round_job job = view_mailing(data, arguments);
    int words = bitmap_words(job.given.search.table.pitch);
    cudaMemsetAsync(job.extra, 0, sizeof(mailed_offer), stream_of(self));
    mail<<<blocks_for(words, THREADS), THREADS, 0, stream_of(self)>>>(job);
}

void receipt_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    round_job job = view_round(data, arguments);
    receive<<<blocks_for(job.given.range.end, THREADS), THREADS, 0, stream_of(self)>>>(job);
}
