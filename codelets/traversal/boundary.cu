#include "codelets/team.cuh"

extern "C" {
#include "codelets/traversal/boundary.h"
}

namespace
{

constexpr int CENSUS_BLOCKS = 32; // for each part

__global__ void census(int32_t *counts, const uint32_t *pending, const int32_t *bounds)
{
    int part = blockIdx.x;
    index_range words = words_of({bounds[part], bounds[part + 1]});
    int count = 0;
    for (int word = words.first + blockIdx.y * THREADS + threadIdx.x; word < words.end;
         word += CENSUS_BLOCKS * THREADS) {
        count += __popc(pending[word]);
    }
    count = cub::BlockReduce<int, THREADS>().Sum(count);
    if (threadIdx.x == 0) {
        atomicAdd(&counts[part], count);
    }
}

__global__ void pack(search_rule rule, search_view view, index_range words, letter *sent)
{
    stride_over(words, [&](int word) {
        uint32_t bits = word < words.end ? take_bits(&view.pending[word]) : 0;
        message *next = sent->messages;
        next += bits != 0 ? atomicAdd(&sent->count, __popc(bits)) : 0;
        for (; bits != 0; bits &= bits - 1) {
            *next++ = pack_vertex(rule, &view, 32 * word + __ffs(bits) - 1);
        }
    });
}

__global__ void unpack(search_rule rule, search_view view, index_range range,
                       const message *received)
{
    stride_over(range, [&](int m) {
        if (m < range.end) {
            unpack_message(rule, &view, received[m]);
        }
    });
}

} // namespace

void census_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    int parts = *static_cast<const int *>(arguments);
    auto *counts = reinterpret_cast<int32_t *>(static_cast<tally *>(data[0]) + 1);
    cudaMemsetAsync(counts, 0, parts * sizeof *counts, stream_of(self));
    census<<<dim3(parts, CENSUS_BLOCKS), THREADS, 0, stream_of(self)>>>(
        counts, static_cast<const uint32_t *>(data[1]), static_cast<const int32_t *>(data[2]));
}

void pack_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const boundary_arguments *>(arguments);
    auto *sent = static_cast<letter *>(data[1]);
    index_range words = words_of(given.range);
    cudaMemsetAsync(sent, 0, sizeof sent->count, stream_of(self));
    pack<<<strided_blocks(words.end - words.first), THREADS, 0, stream_of(self)>>>(
        given.rule, view_search(given.rule, given.own, data), words, sent);
}

void unpack_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const boundary_arguments *>(arguments);
    unpack<<<strided_blocks(given.range.end), THREADS, 0, stream_of(self)>>>(
        given.rule, view_search(given.rule, given.own, data), given.range,
        static_cast<const letter *>(data[1])->messages);
}
