#include "codelets/fronts/planes.cuh"

extern "C" {
#include "codelets/fronts/assemble_tile.h"
}

namespace
{

constexpr int THREADS = 256;
constexpr int COLUMNS = 8; // per thread

struct piece_addresses {
    const scalar *of[PIECES_PER_TASK];
};

__device__ bool holds(const piece_range &range, int index)
{
    return index >= range.begin && index < range.end;
}

// Each element gathers its own sum, so the tile is written once.
template <int PLANES>
__global__ void __launch_bounds__(THREADS)
    assemble(const __grid_constant__ assemble_tile_arguments given,
             const __grid_constant__ piece_addresses sources, const int32_t *indices,
             scalar *target)
{
    const tile_assembly &to = given.assembly;
    int row = blockIdx.x * THREADS + threadIdx.x;
    int first = blockIdx.y * COLUMNS;
    if (row >= to.target.rows || to.first_row + row < to.first_column + first) {
        return;
    }
    int stride = tile_stride(to.target.rows);
    int width = min(to.target.columns - first, COLUMNS);
    int plane = own_plane<PLANES>();
    target += (plane * to.target.columns + first) * stride + row;
    scalar sum[COLUMNS];
#pragma unroll
    for (int c = 0; c < COLUMNS; c++) {
        sum[c] = !given.clears && c < width ? target[c * stride] : 0;
    }
    for (int p = 0; p < given.piece_count; p++) {
        const update_piece &piece = given.pieces[p];
        const int32_t *inverse = indices + piece.inverse_map;
        int i = inverse[to.first_row + row];
        if (holds(piece.rows, i)) {
#pragma unroll
            for (int c = 0; c < COLUMNS; c++) {
                int j = c < width ? inverse[to.first_column + first + c] : -1;
                bool exists = holds(piece.columns, j) && i >= j;
                sum[c] +=
                    exists ? sources.of[p][plane * piece.plane_size + piece_column(&piece, j) + i]
                           : 0;
            }
        }
    }
#pragma unroll
    for (int c = 0; c < COLUMNS; c++) {
        if (c < width) {
            target[c * stride] = sum[c];
        }
    }
}

template <int PLANES>
__global__ void add_entries(scalar *target, entry_map entries, const int32_t *indices,
                            const full_scalar *values, int64_t size)
{
    target += own_plane<PLANES>() * size;
    entries = entries_of_plane(entries, own_plane<PLANES>());
    int e = blockIdx.x * THREADS + threadIdx.x;
    if (e < entries.count) {
        target[indices[entries.places + e]] += entry_value(entries, indices, values, e);
    }
}

} // namespace

void add_entries_on_gpu(const coppice_worker *self, scalar *target, int planes, int64_t size,
                        entry_map entries, const int32_t *indices, const full_scalar *values)
{
    if (entries.count > 0) {
        auto *kernel = planes == 1 ? add_entries<1> : add_entries<2>;
        dim3 grid(blocks_for(entries.count, THREADS), 1, planes);
        kernel<<<grid, THREADS, 0, stream_of(self)>>>(target, entries, indices, values, size);
    }
}

void assemble_tile_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const assemble_tile_arguments *>(arguments);
    const tile_assembly &to = given.assembly;
    auto *target = static_cast<scalar *>(data[0]);
    const auto *indices = static_cast<int32_t *>(data[1]);
    piece_addresses sources{};
    for (int p = 0; p < given.piece_count; p++) {
        sources.of[p] = static_cast<scalar *>(data[p + 2]);
    }
    dim3 grid(blocks_for(to.target.rows, THREADS), blocks_for(to.target.columns, COLUMNS),
              to.layout.planes);
    auto *kernel = to.layout.planes == 1 ? assemble<1> : assemble<2>;
    kernel<<<grid, THREADS, 0, stream_of(self)>>>(given, sources, indices, target);
    add_entries_on_gpu(self, target, to.layout.planes,
                       plane_size(to.target.rows, to.target.columns), to.entries, indices,
                       static_cast<full_scalar *>(data[given.piece_count + 2]));
}
