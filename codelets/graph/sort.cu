#include "codelets/array/radix.cuh"

extern "C" {
#include "codelets/graph/sort.h"
}

constexpr int THREADS = 256;

static __global__ void list_arcs(const int32_t *vertices, int32_t first_vertex, radix_sort sorted)
{
    int32_t i = blockIdx.x * THREADS + threadIdx.x;
    if (i < sorted.count) {
        sorted.keys[i] = vertices[i] - first_vertex;
        sorted.values[i] = i;
    }
}

// A search for each vertex takes the same time whether its list is empty or a hub's.
static __global__ void find_offsets(int32_t *offsets, int32_t count, int32_t first_arc,
                                    radix_sort sorted)
{
    uint32_t vertex = blockIdx.x * THREADS + threadIdx.x;
    if (vertex >= count) {
        return;
    }
    offsets[vertex] = first_arc + first_at_least(reinterpret_cast<const int32_t *>(sorted.keys),
                                                 sorted.count, vertex);
}

template <typename T> static __global__ void gather(T *to, const T *from, radix_sort sorted)
{
    int32_t i = blockIdx.x * THREADS + threadIdx.x;
    if (i < sorted.count) {
        to[i] = from[sorted.values[i]];
    }
}

template <typename T> static void permute(T *elements, radix_sort sorted, cudaStream_t stream)
{
    auto *spare = reinterpret_cast<T *>(sorted.spare);
    cudaMemcpyAsync(spare, elements, sorted.count * sizeof(T), cudaMemcpyDeviceToDevice, stream);
    gather<<<blocks_for(sorted.count, THREADS), THREADS, 0, stream>>>(elements, spare, sorted);
}

static void permute(void *array, int size, int32_t first, radix_sort sorted, cudaStream_t stream)
{
    if (size == 1) {
        permute(static_cast<uint8_t *>(array) + first, sorted, stream);
    } else if (size == 4) {
        permute(static_cast<uint32_t *>(array) + first, sorted, stream);
    } else {
        permute(static_cast<uint64_t *>(array) + first, sorted, stream);
    }
}

// One stable sort by vertex serves all the buckets, and its permutation is applied to each array.
void sort_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &a = *static_cast<const sort_arguments *>(arguments);
    cudaStream_t stream = stream_of(self);
    auto *offsets = static_cast<int32_t *>(data[0]);
    int32_t first = first_vertex_of(&a, a.first_bucket);
    int32_t end = first_vertex_of(&a, a.end_bucket);
    radix_sort sorted(data[3], a.end_arc - a.first_arc);
    if (sorted.count > 0) {
        list_arcs<<<blocks_for(sorted.count, THREADS), THREADS, 0, stream>>>(
            static_cast<const int32_t *>(data[1]) + a.first_arc, first, sorted);
        if (!sorted.run(self, end - first - 1)) {
            return;
        }
        permute(offsets + neighbours_start(a.vertices), 4, a.first_arc, sorted, stream);
        if (a.form.number_bytes > 0) {
            permute(data[4], a.form.number_bytes, a.first_arc, sorted, stream);
        }
        if (a.form.type != WEIGHTS_ONE) {
            permute(data[5], weight_bytes(a.form.type), a.first_arc, sorted, stream);
        }
    }
    int32_t count = end - first + (end == a.vertices);
    find_offsets<<<blocks_for(count, THREADS), THREADS, 0, stream>>>(offsets + first, count,
                                                                     a.first_arc, sorted);
}
