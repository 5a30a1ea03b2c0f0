#include "codelets/launch.cuh"

extern "C" {
#include "codelets/paths/whole.h"
}

static __global__ void shift_offsets(join_arguments given, int32_t *whole, const int32_t *part)
{
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v < offsets_to_join(&given)) {
        whole[given.shape.first + v] = given.first_arc + part[v];
    }
}

void join_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const join_arguments *>(arguments);
    cudaStream_t stream = stream_of(self);
    auto *lists = static_cast<int32_t *>(data[0]);
    arc_lists part = lists_in(data[1], given.shape.vertices);
    shift_offsets<<<blocks_for(offsets_to_join(&given), 256), 256, 0, stream>>>(given, lists,
                                                                                part.offsets);
    size_t arcs = given.shape.out_arcs;
    cudaMemcpyAsync(lists + neighbours_start(given.vertices) + given.first_arc, part.neighbours,
                    4 * arcs, cudaMemcpyDefault, stream);
    size_t bytes = weight_bytes(given.type);
    if (bytes > 0) {
        cudaMemcpyAsync(static_cast<char *>(data[2]) + bytes * given.first_arc, data[3],
                        bytes * arcs, cudaMemcpyDefault, stream);
    }
}

static __global__ void sample_lengths(path_graph graph, double *sample, const void *weights)
{
    sample[threadIdx.x] = sampled_length(&graph, weights, threadIdx.x);
}

void length_sample_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    sample_lengths<<<1, SAMPLED_LENGTHS, 0, stream_of(self)>>>(
        *static_cast<const path_graph *>(arguments), static_cast<double *>(data[0]), data[1]);
}
