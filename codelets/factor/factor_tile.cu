// The products go to cuBLAS. The vendor's POTRF and TRSM are slow at these sizes, so those are
// done by halving, with our own kernels for the narrow steps.
#include "codelets/factor/panel.cuh"

#ifdef COMPUTES_IN_FLOAT
#include "codelets/factor/split_product.cuh"
#else
#include "codelets/factor/tile_product.cuh"
#endif

extern "C" {
#include "codelets/factor/factor_tile.h"
}

#include <algorithm>

namespace
{

// Below this depth our kernel is done before cuBLAS has chosen one.
constexpr int CUBLAS_DEPTH = 256;

constexpr bool HAS_SIGNS = ARITHMETIC != SYMMETRIC_ARITHMETIC;

// How far apart the planes lie in the operands of C -= A B^T, or of a solve with the triangle B.
struct step_planes {
    int count;
    int c;
    int a;
    int b;
    int turns;
};

step_planes planes_in(const tile_shape &shape)
{
    auto size = [](int rows, int columns) { return static_cast<int>(plane_size(rows, columns)); };
    return {shape.planes, size(shape.rows, shape.columns), size(shape.rows, shape.depth),
            size(shape.columns, shape.depth), shape.depth};
}

template <bool SIGNED>
__global__ void __launch_bounds__(DIAGONAL_THREADS)
    factor_square(scalar *a, int stride, int order, pivoting how, failure_report failure,
                  int first_position)
{
    factor_diagonal<SIGNED>(a, stride, order, how, failure, first_position);
}

__global__ void __launch_bounds__(2 * DIAGONAL_THREADS) factor_square_pair(window_pair square)
{
    factor_diagonal_pair(square);
}

template <bool SIGNED, int PLANES>
__global__ void __launch_bounds__(SOLVING_THREADS, resident_blocks(2))
    solve_columns(const scalar *l, int l_stride, int order, const column_turn *turns, scalar *x,
                  int x_stride, int rows, step_planes apart)
{
    l += other_plane<PLANES>() * apart.b;
    turns += other_plane<PLANES>() * apart.turns;
    x += own_plane<PLANES>() * apart.c;
    int first = blockIdx.x * SOLVED_ROWS;
    solve_rows<SIGNED>(l, l_stride, order, turns, x + first, x_stride, rows - first);
}

// C -= A S B^T. If C starts on a diagonal, only its lower part.
template <bool SIGNED, int PLANES>
__global__ void __launch_bounds__(PRODUCT_THREADS, resident_blocks(4))
    subtract_product(scalar *c, row_band a, row_band b, const column_turn *turns, int depth,
                     bool is_lower, step_planes apart)
{
    c += own_plane<PLANES>() * apart.c;
    a.values += own_plane<PLANES>() * apart.a;
    b.values += other_plane<PLANES>() * apart.b;
    int row = blockIdx.x * PANEL_WIDTH;
    int column = blockIdx.y * PANEL_WIDTH;
    if (!is_lower || row >= column) {
        update_square<SIGNED>(c + column * a.stride + row, a.stride,
                              {a.values + row, a.stride, a.rows - row},
                              {b.values + column, b.stride, b.rows - column}, turns, depth,
                              is_lower && row == column);
    }
}

template <int PLANES>
__global__ void __launch_bounds__(DIAGONAL_THREADS)
    turn_triangle(scalar *l, int stride, const column_turn *turns, step_planes apart)
{
    l += own_plane<PLANES>() * apart.c;
    turns += own_plane<PLANES>() * apart.turns;
    if (blockIdx.y < blockIdx.x) {
        turn_earlier_columns(l, stride, turns, blockIdx.x * PANEL_WIDTH, blockIdx.y);
    }
}

// A thread block takes 32 rows of one window.
constexpr int TURNED_COLUMNS = 8; // per thread
template <int PLANES>
__global__ void __launch_bounds__(32 * PANEL_WIDTH / TURNED_COLUMNS)
    turn_columns(scalar *x, int stride, int rows, int columns, const column_turn *turns,
                 step_planes apart)
{
    x += own_plane<PLANES>() * apart.c;
    turns += other_plane<PLANES>() * apart.turns;
    int row = blockIdx.x * 32 + threadIdx.x % 32;
    int first = blockIdx.y * PANEL_WIDTH + threadIdx.x / 32 * TURNED_COLUMNS;
    int count = row < rows ? columns - first : 0;
    x += first * stride + row;
    scalar values[TURNED_COLUMNS];
#pragma unroll
    for (int c = 0; c < TURNED_COLUMNS; c++) {
        values[c] =
            c < count ? turned(&turns[first + c], FORWARD, ALONG_ROW, x + c * stride, stride) : 0;
    }
    __syncthreads();
#pragma unroll
    for (int c = 0; c < TURNED_COLUMNS; c++) {
        if (c < count) {
            x[c * stride] = values[c];
        }
    }
}

constexpr int MIRRORED = 32; // rows and columns of a thread block
constexpr int MIRROR_THREADS = 256;

// From the first plane's upper triangle to the second's lower one, or INWARD the other way. The
// diagonal is the first's.
template <bool INWARD>
__global__ void __launch_bounds__(MIRROR_THREADS) mirror(window first, scalar *second)
{
    __shared__ scalar square[MIRRORED][MIRRORED + 1];
    // The corner of the square that is read.
    int row = (INWARD ? blockIdx.x : blockIdx.y) * MIRRORED;
    int column = (INWARD ? blockIdx.y : blockIdx.x) * MIRRORED;
    auto moves = [&](int i, int j) { return max(i, j) < first.rows && (INWARD ? i > j : i <= j); };
    const scalar *from = INWARD ? second : first.values;
    scalar *to = INWARD ? first.values : second;
    int lane = threadIdx.x % MIRRORED;
    for (int k = threadIdx.x / MIRRORED; k < MIRRORED; k += MIRROR_THREADS / MIRRORED) {
        if (moves(row + lane, column + k)) {
            square[k][lane] = from[(column + k) * first.stride + row + lane];
        }
    }
    __syncthreads();
    for (int k = threadIdx.x / MIRRORED; k < MIRRORED; k += MIRROR_THREADS / MIRRORED) {
        if (moves(row + k, column + lane)) {
            to[(row + k) * first.stride + column + lane] = mirrored(square[lane][k]);
        }
    }
}

row_band band_in_plane(row_band first, int plane, int size)
{
    return {first.values + plane * size, first.stride, first.rows};
}

// In each plane. Our own kernel takes signs without any scratch.
void launch_product(const coppice_worker *self, step_planes planes, const tile_product &of,
                    bool is_lower)
{
    bool lacks_scratch = of.scratch == nullptr && (IS_FLOAT || of.turns != nullptr);
    if (is_lower || of.depth < CUBLAS_DEPTH || lacks_scratch) {
        dim3 grid(blocks_for(of.a.rows, PANEL_WIDTH), blocks_for(of.b.rows, PANEL_WIDTH),
                  planes.count);
        auto *kernel = planes.count == 2     ? subtract_product<false, 2>
                       : of.turns != nullptr ? subtract_product<true, 1>
                                             : subtract_product<false, 1>;
        kernel<<<grid, PRODUCT_THREADS, 0, stream_of(self)>>>(of.c, of.a, of.b, of.turns, of.depth,
                                                              is_lower, planes);
        return;
    }
    for (int plane = 0; plane < planes.count; plane++) {
        subtract_by_cublas(self, {of.c + plane * planes.c, band_in_plane(of.a, plane, planes.a),
                                  band_in_plane(of.b, planes.count - 1 - plane, planes.b), of.depth,
                                  of.turns, of.scratch});
    }
}

// Both planes of a tile on the diagonal. cuBLAS has no product for a triangle unless the result is
// symmetric, so it makes the whole square in the first plane.
void subtract_square_pair(const coppice_worker *self, step_planes planes, tile_product of)
{
    if (of.depth < CUBLAS_DEPTH) {
        launch_product(self, planes, of, true);
        return;
    }
    scalar *c = of.c;
    row_band a = of.a;
    of.b = band_in_plane(a, 1, planes.a);
    window first{c, a.stride, a.rows, a.rows};
    dim3 grid(blocks_for(a.rows, MIRRORED), blocks_for(a.rows, MIRRORED));
    mirror<true><<<grid, MIRROR_THREADS, 0, stream_of(self)>>>(first, c + planes.c);
    subtract_by_cublas(self, of);
    mirror<false><<<grid, MIRROR_THREADS, 0, stream_of(self)>>>(first, c + planes.c);
}

// `square` starts at column `first` of its tile.
void launch_square(const coppice_worker *self, const tile_shape &shape, window square, pivoting how,
                   int first)
{
    pivoting own = pivoting_from(how, first);
    if (shape.planes == 2) {
        factor_square_pair<<<1, 2 * DIAGONAL_THREADS, 0, stream_of(self)>>>(
            {square, square.values + planes_in(shape).c, own, pivoting_from(own, shape.rows)});
        return;
    }
    auto *kernel = how.turns != nullptr ? factor_square<true> : factor_square<false>;
    kernel<<<1, DIAGONAL_THREADS, 0, stream_of(self)>>>(square.values, square.stride, square.rows,
                                                        own, failure_report(self, shape.position),
                                                        first);
}

// After the diagonal square of `step` is factored: solve that step's columns of the rows `x`, and
// update the columns to their right.
void finish_step(const coppice_worker *self, step_planes planes, int step, row_band l,
                 const column_turn *turns, scalar *x, int x_stride, int rows, bool is_lower,
                 void *scratch)
{
    int first = step * PANEL_WIDTH;
    int next = std::min(first + PANEL_WIDTH, l.rows);
    auto from = [&](int column) { return turns != nullptr ? turns + column : nullptr; };
    auto *plain = planes.count == 1 ? solve_columns<false, 1> : solve_columns<false, 2>;
    auto *turning = planes.count == 1 ? solve_columns<true, 1> : solve_columns<true, 2>;
    dim3 grid(blocks_for(rows, SOLVED_ROWS), 1, planes.count);
    (turns != nullptr ? turning : plain)<<<grid, SOLVING_THREADS, 0, stream_of(self)>>>(
        l.values + first * l.stride + first, l.stride, next - first, from(first),
        x + first * x_stride, x_stride, rows, planes);
    if (next < l.rows) {
        int depth = halving_width(step);
        launch_product(self, planes,
                       {x + next * x_stride,
                        {x + (next - depth) * x_stride, x_stride, rows},
                        {l.values + (next - depth) * l.stride + next, l.stride,
                         std::min(depth, l.rows - next)},
                        depth,
                        HAS_SIGNS ? from(next - depth) : nullptr,
                        scratch},
                       is_lower);
    }
}

} // namespace

void potrf_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &shape = *static_cast<const tile_shape *>(arguments);
    auto *a = static_cast<scalar *>(data[0]);
    pivoting how{static_cast<column_turn *>(data[1]), static_cast<full_scalar *>(data[2]),
                 shape.rule};
    step_planes planes = planes_in(shape);
    int stride = tile_stride(shape.rows);
    int steps = blocks_for(shape.rows, PANEL_WIDTH);
    for (int step = 0; step < steps; step++) {
        int first = step * PANEL_WIDTH;
        int next = std::min(first + PANEL_WIDTH, shape.rows);
        launch_square(self, shape, {a + first * stride + first, stride, next - first, next - first},
                      how, first);
        if (next < shape.rows) {
            finish_step(self, planes, step, {a, stride, shape.rows}, how.turns, a + next, stride,
                        shape.rows - next, true, nullptr);
        }
    }
    if (how.turns != nullptr && steps > 1) {
        auto *kernel = planes.count == 1 ? turn_triangle<1> : turn_triangle<2>;
        dim3 grid(steps, steps, planes.count);
        kernel<<<grid, DIAGONAL_THREADS, 0, stream_of(self)>>>(a, stride, how.turns, planes);
    }
}

void trsm_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &shape = *static_cast<const tile_shape *>(arguments);
    auto *b = static_cast<scalar *>(data[0]);
    int stride = tile_stride(shape.rows);
    row_band l{static_cast<scalar *>(data[1]), tile_stride(shape.columns), shape.columns};
    const auto *turns = static_cast<column_turn *>(data[2 + IS_FLOAT]);
    int steps = blocks_for(shape.columns, PANEL_WIDTH);
    step_planes planes = planes_in(shape);
    if (turns != nullptr) {
        auto *kernel = planes.count == 1 ? turn_columns<1> : turn_columns<2>;
        dim3 grid(blocks_for(shape.rows, 32), steps, planes.count);
        kernel<<<grid, 32 * PANEL_WIDTH / TURNED_COLUMNS, 0, stream_of(self)>>>(
            b, stride, shape.rows, shape.columns, turns, planes);
    }
    for (int step = 0; step < steps; step++) {
        finish_step(self, planes, step, l, nullptr, b, stride, shape.rows, false,
                    IS_FLOAT ? data[2] : nullptr);
    }
    if (HAS_SIGNS && turns != nullptr && planes.count == 1) {
        with_signs(self, {b, stride, shape.rows}, shape.columns, turns, b);
    }
}

void syrk_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &shape = *static_cast<const tile_shape *>(arguments);
    row_band a{static_cast<scalar *>(data[1]), tile_stride(shape.rows), shape.rows};
    tile_product square{static_cast<scalar *>(data[0]),      a,      a, shape.depth,
                        static_cast<column_turn *>(data[3]), data[2]};
    if (shape.planes == 2) {
        subtract_square_pair(self, planes_in(shape), square);
    } else if (IS_FLOAT && shape.depth < CUBLAS_DEPTH) {
        launch_product(self, planes_in(shape), square, true);
    } else {
        subtract_square_by_cublas(self, square);
    }
}

void gemm_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &shape = *static_cast<const tile_shape *>(arguments);
    row_band b{static_cast<scalar *>(data[2]), tile_stride(shape.columns), shape.columns};
    row_band a{static_cast<scalar *>(data[1]), tile_stride(shape.rows), shape.rows};
    launch_product(self, planes_in(shape),
                   {static_cast<scalar *>(data[0]), a, b, shape.depth,
                    static_cast<column_turn *>(data[4]), data[3]},
                   false);
}
