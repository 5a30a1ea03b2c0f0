#include "codelets/factor/blas.cuh"
#include "codelets/factor/solve/substitution.cuh"
#include "codelets/factor/solve/wide_substitution.cuh"

extern "C" {
#include "codelets/factor/solve/solve_tile.h"
}

template <sweep DIRECTION, int SIDES>
static __global__ void __launch_bounds__(SUBSTITUTION_THREADS)
    solve_triangle(const scalar *l, int order, scalar *x, int columns, int *counters,
                   long long *posted)
{
    int ticket = take_ticket(counters);
    int groups = blocks_for(columns, SIDES);
    int column = ticket % groups * SIDES;
    int square = ticket / groups;
    // A block may wait only for earlier tickets, so the backward sweep deals the last square first.
    int from_last = blocks_for(order, PANEL_WIDTH) - 1 - square;
    front_solve front{l,
                      tile_stride(order),
                      order,
                      order,
                      x + column * order,
                      &counters[1 + column],
                      order,
                      min(SIDES, columns - column),
                      SIDES == 1 ? posted + SCALAR_WIDTH * column * order : nullptr};
    auto nothing_to_await = [] {};
    auto own_row = [&](int row) { return front.x[row]; };
    auto own_rows = [&](int first) { return pivot_strip(front, first); };
    if constexpr (DIRECTION == FORWARD && SIDES == 1) {
        forward_block(front, square, nullptr, nullptr, nothing_to_await, own_row);
    } else if constexpr (DIRECTION == FORWARD) {
        wide_forward_block(front, square, {}, nullptr, nothing_to_await, own_rows);
    } else if constexpr (SIDES == 1) {
        backward_block(front, from_last, nothing_to_await, own_row);
    } else {
        wide_backward_block(front, from_last, nothing_to_await, own_rows);
    }
}

void solve_diagonal_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const solve_tile_arguments *>(arguments);
    int64_t counter_bytes = solve_tile_counter_bytes(given.columns);
    auto *posted = reinterpret_cast<long long *>(static_cast<char *>(data[2]) + counter_bytes);
    cudaMemsetAsync(data[2], 0, counter_bytes, stream_of(self));
    cudaMemsetAsync(posted, UNPOSTED_BYTE,
                    solve_posted_bytes(given.l.rows, given.columns, SCALAR_WIDTH), stream_of(self));
    bool is_forward = given.direction == FORWARD;
    auto *narrow = is_forward ? solve_triangle<FORWARD, 1> : solve_triangle<BACKWARD, 1>;
    auto *wide =
        is_forward ? solve_triangle<FORWARD, WIDE_SIDES> : solve_triangle<BACKWARD, WIDE_SIDES>;
    int sides = sides_per_ticket(given.columns);
    int blocks = blocks_for(given.l.rows, PANEL_WIDTH) * blocks_for(given.columns, sides);
    (sides > 1 ? wide : narrow)<<<blocks, SUBSTITUTION_THREADS, 0, stream_of(self)>>>(
        tile_to_sweep(&given, data), given.l.rows, static_cast<scalar *>(data[0]), given.columns,
        static_cast<int *>(data[2]), posted);
}

void solve_update_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const solve_tile_arguments *>(arguments);
    auto *y = for_blas(data[0]);
    const auto *l = for_blas(tile_to_sweep(&given, data));
    const auto *x = for_blas(data[2]);
    bool is_forward = given.direction == FORWARD;
    cublasOperation_t form = is_forward ? CUBLAS_OP_N : CUBLAS_OP_T;
    int stride = tile_stride(given.l.rows);
    int y_rows = is_forward ? given.l.rows : given.l.columns;
    int x_rows = is_forward ? given.l.columns : given.l.rows;
    const auto *alpha = for_blas(&MINUS_UNIT);
    const auto *beta = for_blas(given.keeps_y ? &UNIT : &NOUGHT);
    check_blas(self, given.columns == 1
                         ? CUBLAS(gemv)(blas_of(self), form, given.l.rows, given.l.columns, alpha,
                                        l, stride, x, 1, beta, y, 1)
                         : CUBLAS(gemm)(blas_of(self), form, CUBLAS_OP_N, y_rows, given.columns,
                                        x_rows, alpha, l, stride, x, x_rows, beta, y, y_rows));
}
