#include "codelets/launch.cuh"

extern "C" {
#include "codelets/graph/survey.h"
}

constexpr int THREADS = 1024;
constexpr int BLOCKS = 256;

static __device__ void merge_weights(survey *all, survey mine)
{
    for (int step = 16; step > 0; step /= 2) {
        mine.greatest = max(mine.greatest, __shfl_down_sync(WHOLE_WARP, mine.greatest, step));
        mine.greatest_negated =
            max(mine.greatest_negated, __shfl_down_sync(WHOLE_WARP, mine.greatest_negated, step));
    }
    bool has_fraction = __any_sync(WHOLE_WARP, mine.has_fraction);
    if (threadIdx.x % 32 == 0 && mine.greatest != 0) {
        atomicMax(&all->greatest, mine.greatest);
        atomicMax(&all->greatest_negated, mine.greatest_negated);
        if (has_fraction) {
            all->has_fraction = 1;
        }
    }
}

// A thread block counts in shared memory, so it needs a global atomic for each bucket and not for
// each arc. The grid has a fixed size, since only the batch knows how many arcs it has.
static __global__ void __launch_bounds__(THREADS)
    count_arcs(survey_arguments a, survey *result, void *ends, const void *weights)
{
    __shared__ int32_t counts[2 * MOST_BUCKETS];
    for (int b = threadIdx.x; b < 2 * a.buckets.count; b += THREADS) {
        counts[b] = 0;
    }
    __syncthreads();
    int32_t count = *static_cast<const int32_t *>(ends);
    survey mine = {};
    for (int32_t i = blockIdx.x * THREADS + threadIdx.x; i < count; i += BLOCKS * THREADS) {
        arc_ends arc = arcs_in(ends)[i];
        atomicAdd(&counts[arc.from >> a.buckets.shift], 1);
        if (!a.is_symmetric || arc.from != arc.to) {
            atomicAdd(&counts[a.buckets.count + (arc.to >> a.buckets.shift)], 1);
        }
        if (a.type != WEIGHTS_ONE) {
            note_weight(&mine, weight_at(weights, a.type, i));
        }
    }
    merge_weights(result, mine);
    __syncthreads();
    for (int b = threadIdx.x; b < 2 * a.buckets.count; b += THREADS) {
        if (counts[b] > 0) {
            atomicAdd(reinterpret_cast<int32_t *>(result + 1) + b, counts[b]);
        }
    }
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        result->arcs = count;
    }
}

void survey_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &a = *static_cast<const survey_arguments *>(arguments);
    cudaMemsetAsync(data[0], 0, survey_bytes(a.buckets), stream_of(self));
    count_arcs<<<BLOCKS, THREADS, 0, stream_of(self)>>>(a, static_cast<survey *>(data[0]), data[1],
                                                        data[2]);
}
