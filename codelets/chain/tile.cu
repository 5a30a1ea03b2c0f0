// A thread block takes a square, and each thread 4 x 4 of its cells.
#include "codelets/launch.cuh"

extern "C" {
#include "codelets/chain/tile.h"
}

#include <type_traits>

namespace
{

constexpr int EACH = 4;
constexpr int ACROSS = SQUARE / EACH;
constexpr int THREADS = ACROSS * ACROSS;

// It holds the product of two dimensions.
template <typename COST>
using pair_of = std::conditional_t<std::is_same_v<COST, exact_cost>, uint64_t, COST>;

// The extra column keeps the cells of one column in different banks.
template <typename COST> struct square_space {
    COST left[SQUARE][SQUARE + 1];
    COST right[SQUARE][SQUARE + 1];
    pair_of<COST> dimensions[2][SQUARE];
};

template <typename COST> __device__ COST *costs_of(const tile_view &view, int a, int b)
{
    return reinterpret_cast<COST *>(square_in(&view, a, b));
}

template <typename COST> __device__ int32_t *splits_of(const tile_view &view, int a, int b)
{
    return reinterpret_cast<int32_t *>(costs_of<COST>(view, a, b) + SQUARE_CELLS);
}

template <typename COST> __device__ void load_square(COST (*to)[SQUARE + 1], const COST *from)
{
#pragma unroll 8
    for (int cell = threadIdx.x; cell < SQUARE_CELLS; cell += THREADS) {
        to[cell / SQUARE][cell % SQUARE] = from[cell];
    }
}

// Try the splits in `count` squares, from `first` on and `step` apart, for the square (a, b).
template <typename COST>
__device__ void try_splits(const tile_view &view, int a, int b, int first, int step, int count,
                           square_space<COST> &space)
{
    using PAIR = pair_of<COST>;
    int top = threadIdx.x / ACROSS;
    int side = threadIdx.x % ACROSS;
    COST unknown;
    memset(&unknown, UNKNOWN_BYTE, sizeof unknown);
    COST best[EACH][EACH];
    int where[EACH][EACH];
    PAIR starts[EACH];
    PAIR ends[EACH];
#pragma unroll
    for (int r = 0; r < EACH; r++) {
        starts[r] = view.dimensions[a * SQUARE + top + r * ACROSS];
        ends[r] = view.dimensions[b * SQUARE + side + r * ACROSS];
#pragma unroll
        for (int c = 0; c < EACH; c++) {
            best[r][c] = unknown;
            where[r][c] = 0;
        }
    }
    for (int k = first; count > 0; count--, k += step) {
        load_square(space.left, costs_of<COST>(view, a, k));
        load_square(space.right, costs_of<COST>(view, k, b));
        if (threadIdx.x < SQUARE) {
            space.dimensions[0][threadIdx.x] = view.dimensions[k * SQUARE + threadIdx.x];
        }
        __syncthreads();
#pragma unroll 2
        for (int m = 0; m < SQUARE; m++) {
#pragma unroll
            for (int r = 0; r < EACH; r++) {
                PAIR pair = starts[r] * space.dimensions[0][m];
#pragma unroll
                for (int c = 0; c < EACH; c++) {
                    COST tried = COST(pair) * ends[c] + space.left[top + r * ACROSS][m] +
                                 space.right[m][side + c * ACROSS];
                    bool wins = tried < best[r][c];
                    where[r][c] = wins ? k * SQUARE + m : where[r][c];
                    best[r][c] = wins ? tried : best[r][c];
                }
            }
        }
        __syncthreads();
    }
    COST *costs = costs_of<COST>(view, a, b);
    int32_t *splits = splits_of<COST>(view, a, b);
#pragma unroll
    for (int r = 0; r < EACH; r++) {
#pragma unroll
        for (int c = 0; c < EACH; c++) {
            int cell = (top + r * ACROSS) * SQUARE + side + c * ACROSS;
            COST known = costs[cell];
            if (best[r][c] < known || (best[r][c] == known && where[r][c] < splits[cell])) {
                costs[cell] = best[r][c];
                splits[cell] = where[r][c];
            }
        }
    }
}

// `space.left` has the square. `space.right` has its row's diagonal square above the diagonal, and
// its column's, transposed, below.
template <typename COST>
__device__ void finish_cell(int a, int b, int i, int j, int32_t *splits, square_space<COST> &space)
{
    COST pair = space.dimensions[0][i] * space.dimensions[1][j];
    COST best = (b - a) * SQUARE + j - i == 1 ? 0 : space.left[i][j];
    int split = -1;
#pragma unroll 4
    for (int k = a == b ? j - 1 : SQUARE - 1; k > i; k--) {
        COST tried = pair * space.dimensions[0][k] + (a == b ? space.left : space.right)[i][k] +
                     space.left[k][j];
        split = tried <= best ? a * SQUARE + k : split;
        best = tried <= best ? tried : best;
    }
#pragma unroll 4
    for (int k = 0; k < (a == b ? 0 : j); k++) {
        COST tried = pair * space.dimensions[1][k] + space.left[i][k] + space.right[j][k];
        split = tried < best ? b * SQUARE + k : split;
        best = tried < best ? tried : best;
    }
    space.left[i][j] = best;
    if (split >= 0) {
        splits[i * SQUARE + j] = split;
    }
}

// Try the splits among the square's own vertices: a lane for each row, diagonal by diagonal.
template <typename COST>
__device__ void finish_square(const tile_view &view, int a, int b, square_space<COST> &space)
{
    COST *costs = costs_of<COST>(view, a, b);
    const COST *row_diagonal = costs_of<COST>(view, a, a);
    const COST *column_diagonal = costs_of<COST>(view, b, b);
    // Other threads may have just written these costs in try_splits.
    __syncthreads();
    load_square(space.left, costs);
    for (int cell = threadIdx.x; cell < SQUARE_CELLS && a != b; cell += THREADS) {
        int i = cell / SQUARE;
        int j = cell % SQUARE;
        if (i < j) {
            space.right[i][j] = row_diagonal[cell];
            space.right[j][i] = column_diagonal[cell];
        }
    }
    int i = threadIdx.x % SQUARE;
    // THREADS is twice SQUARE: one warp loads the rows' dimensions, and the other the columns'.
    space.dimensions[threadIdx.x / SQUARE][i] =
        view.dimensions[(threadIdx.x < SQUARE ? a : b) * SQUARE + i];
    __syncthreads();
    if (threadIdx.x < SQUARE) {
        int32_t *splits = splits_of<COST>(view, a, b);
        for (int diagonal = a == b ? 1 : 1 - SQUARE; diagonal < SQUARE; diagonal++) {
            if (i + diagonal >= 0 && i + diagonal < SQUARE) {
                finish_cell(a, b, i, i + diagonal, splits, space);
            }
            __syncwarp();
        }
    }
    __syncthreads();
    for (int cell = threadIdx.x; cell < SQUARE_CELLS; cell += THREADS) {
        costs[cell] = space.left[cell / SQUARE][cell % SQUARE];
    }
}

template <typename COST> __global__ void __launch_bounds__(THREADS) update_squares(tile_view view)
{
    __shared__ square_space<COST> space;
    int side = view.at.shape.side;
    try_splits(view, view.at.row * side + blockIdx.y, view.at.column * side + blockIdx.x,
               view.at.middle * side, 1, side, space);
}

// Every square that is still open tries what the wave before has made possible, so that the few
// of this wave have little left to do. They are at the front of the grid.
template <typename COST>
__global__ void __launch_bounds__(THREADS) advance_wave(tile_view view, int wave)
{
    __shared__ square_space<COST> space;
    int side = view.at.shape.side;
    int a = view.at.row * side + blockIdx.x;
    int b = a + wave + blockIdx.y - wave_of(&view.at, 0, 0);
    if (b < view.at.column * side || b >= (view.at.column + 1) * side) {
        return;
    }
    middles next = middles_after(&view.at, a, b, wave - 1);
    if (next.count > 0) {
        try_splits(view, a, b, next.lower, next.higher - next.lower, next.count, space);
    }
    if (blockIdx.y == 0) {
        finish_square(view, a, b, space);
    }
}

tile_view open_tiles(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto *at = static_cast<const tile_task *>(arguments);
    if (at->is_first) {
        cudaMemsetAsync(data[0], UNKNOWN_BYTE, tile_bytes(at->shape), stream_of(self));
    }
    return view_of_tiles(at, data);
}

} // namespace

void update_tile_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    static void (*const kernels[])(tile_view) = {update_squares<int32_t>, update_squares<double>,
                                                 update_squares<int64_t>,
                                                 update_squares<exact_cost>};
    tile_view view = open_tiles(self, data, arguments);
    int side = view.at.shape.side;
    kernels[view.at.shape.kind]<<<dim3(side, side), THREADS, 0, stream_of(self)>>>(view);
}

void finish_tile_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    static void (*const kernels[])(tile_view, int) = {advance_wave<int32_t>, advance_wave<double>,
                                                      advance_wave<int64_t>,
                                                      advance_wave<exact_cost>};
    tile_view view = open_tiles(self, data, arguments);
    int side = view.at.shape.side;
    int waves = view.at.row == view.at.column ? side : 2 * side - 1;
    // A wave needs all squares of the one before, and the end of a kernel is the barrier for that.
    for (int wave = 0; wave < waves; wave++) {
        kernels[view.at.shape.kind]<<<dim3(side, waves - wave), THREADS, 0, stream_of(self)>>>(
            view, wave);
    }
}
