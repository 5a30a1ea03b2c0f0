#include "codelets/launch.cuh"

extern "C" {
#include "codelets/array/gather.h"
}

static __device__ int row_at(const row_list &rows, const int32_t *indices, int i)
{
    return rows.offset + (rows.is_listed ? indices[rows.list + i] : i);
}

static __global__ void gather(gather_link link, const int32_t *indices, bool assigns,
                              const double *source, double *target, int target_rows)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= link.count) {
        return;
    }
    int width = gridDim.z;
    source += int64_t{blockIdx.y} * link.source_rows + blockIdx.z;
    target += int64_t{blockIdx.y} * target_rows + width * row_at(link.to, indices, i) + blockIdx.z;
    int first = link.has_runs ? indices[link.runs + i] : i;
    int end = link.has_runs ? indices[link.runs + i + 1] : i + 1;
    double sum = source[width * row_at(link.from, indices, first)];
    for (int j = first + 1; j < end; j++) {
        sum += source[width * row_at(link.from, indices, j)];
    }
    *target = assigns ? sum : *target + sum;
}

void gather_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &a = *static_cast<const gather_arguments *>(arguments);
    auto *target = static_cast<double *>(data[0]);
    const auto *indices = static_cast<int32_t *>(data[a.indices]);
    if (a.clears) {
        cudaMemsetAsync(target, 0, array_bytes(a.rows, a.columns), stream_of(self));
    }
    // A launch for each link: two links may share a row, and the stream keeps their order.
    for (int l = 0; l < a.link_count; l++) {
        const double *source =
            a.links[l].source != nullptr ? static_cast<double *>(*++data) : a.links[l].in_place;
        if (a.links[l].count > 0) {
            dim3 grid(blocks_for(a.links[l].count, 256), a.columns, 1 + a.links[l].has_pairs);
            gather<<<grid, 256, 0, stream_of(self)>>>(a.links[l], indices, l < a.assigned_links,
                                                      source, target, a.rows);
        }
    }
}
