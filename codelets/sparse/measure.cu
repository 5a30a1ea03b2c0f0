#include "codelets/sparse/windows.cuh"

#include <cub/device/device_scan.cuh>

namespace
{

constexpr int THREADS = 256;

__global__ void mark_halo(conversion plan, csr_arrays a, uint32_t *marks)
{
    int e = blockIdx.x * THREADS + threadIdx.x;
    int column = column_at(&a, min(e, plan.shape.entries - 1));
    if (is_in_halo(&plan.shape.columns, column)) {
        unsigned bit = column - plan.first_marked;
        if ((marks[bit / 32] >> bit % 32 & 1) == 0) {
            atomicOr(&marks[bit / 32], 1U << bit % 32);
        }
    }
}

__global__ void count_marks(conversion plan, band_measures found, const uint32_t *counts)
{
    int w = blockIdx.x * THREADS + threadIdx.x;
    if (w < plan.mark_words && counts != nullptr) {
        found.marks[w] = popular_marks(&plan, counts, w);
    }
    if (w <= plan.mark_words) {
        found.marks_before[w] = w < plan.mark_words ? count_bits(found.marks[w]) : 0;
    }
}

__device__ piece_counts measure_strip(const conversion &plan, const csr_arrays &a, int strip)
{
    const cmrs_shape &shape = plan.shape;
    int first = start_of_strip(&shape, &a, strip);
    int end = start_of_strip(&shape, &a, strip + 1);
    if (end - first > shape.longest_whole) {
        return counts_of_split(&shape, end - first);
    }
    if (shape.caches_halo) {
        return counts_of_whole(shape.row_bits, end - first, false, true);
    }
    bool needs_halo = false;
    for (int e = first + threadIdx.x % 32; e < end && plan.mark_words > 0; e += 32) {
        needs_halo |= is_in_halo(&shape.columns, column_at(&a, e));
    }
    int window = 0;
    bool is_narrow = narrow_is_smaller(shape.row_bits, end - first) &&
                     find_windows_in_warp(a, shape.row_bits, first, end, &window);
    return counts_of_whole(shape.row_bits, end - first, is_narrow,
                           __any_sync(WHOLE_WARP, needs_halo));
}

__global__ void measure_strips(conversion plan, csr_arrays a, piece_counts *counts)
{
    int strip = blockIdx.x * (THREADS / 32) + threadIdx.x / 32;
    int strips = strip_count(&plan.shape);
    piece_counts count = strip < strips ? measure_strip(plan, a, strip) : piece_counts{};
    if (strip <= strips && threadIdx.x % 32 == 0) {
        counts[strip] = count;
    }
}

__global__ void complete_shape(conversion plan, band_measures found, cmrs_shape *shape)
{
    *shape = completed_shape(&plan, &found);
}

struct add_counts {
    __device__ piece_counts operator()(piece_counts a, piece_counts b) const
    {
        return sum_of_counts(a, b);
    }
};

} // namespace

void measure_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &plan = *static_cast<const conversion *>(arguments);
    cudaStream_t stream = stream_of(self);
    band_measures found = measures_in(&plan, data[0]);
    csr_arrays a = arrays_to_measure(&plan, data);
    if (plan.mark_words > 0 && !plan.shape.caches_halo) {
        cudaMemsetAsync(found.marks, 0, plan.mark_words * sizeof *found.marks, stream);
        mark_halo<<<blocks_for(plan.shape.entries, THREADS), THREADS, 0, stream>>>(plan, a,
                                                                                   found.marks);
    }
    count_marks<<<blocks_for(plan.mark_words + 1, THREADS), THREADS, 0, stream>>>(
        plan, found, plan.shape.caches_halo ? static_cast<uint32_t *>(data[2]) : nullptr);
    int strips = strip_count(&plan.shape);
    measure_strips<<<blocks_for(strips + 1, THREADS / 32), THREADS, 0, stream>>>(
        plan, a, found.before_strip);
    size_t room = scan_space_bytes(&plan);
    if (scan_on_gpu(self, found.marks_before, plan.mark_words, found.scan_space)) {
        succeeded(self,
                  cub::DeviceScan::ExclusiveScan(found.scan_space, room, found.before_strip,
                                                 add_counts{}, piece_counts{}, strips + 1, stream),
                  "a scan of the matrix's strips failed");
    }
    complete_shape<<<1, 1, 0, stream>>>(plan, found, static_cast<cmrs_shape *>(data[1]));
}
