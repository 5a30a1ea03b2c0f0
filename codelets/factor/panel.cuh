// A panel's steps for one thread block, shared by the kernels for subtrees and for tiles. They make
// L L^T, or with SIGNED the L S L^T of pivoting/turns.h. LU takes them in each of its planes.
#ifndef CODELETS_FACTOR_PANEL_CUH
#define CODELETS_FACTOR_PANEL_CUH

#include "codelets/factor/register_front.cuh"
#include "codelets/factor/solve_rows.cuh"

// Once the turns of a window are written, and its threads have met.
__device__ inline void report_low_pivots(pivoting how, int pivots, failure_report failure,
                                         int first_position)
{
    for (int k = threadIdx.x; k < pivots && how.rule.lowest > -INFINITY; k += blockDim.x) {
        if (is_too_low(how, k)) {
            failure.at(first_position + k);
        }
    }
}

// On a copy in shared memory, if that has room. Not inlined, so that the rare path takes no
// registers from the common one.
template <bool FITS = !IS_COMPLEX>
static __device__ __noinline__ void pivot_square(scalar *a, int stride, int order, pivoting how)
{
    if constexpr (FITS) {
        __shared__ scalar square[PANEL_WIDTH][PANEL_WIDTH + 1];
        __shared__ column_turn turns[PANEL_WIDTH];
        int i = threadIdx.x % PANEL_WIDTH;
        int columns_at_once = blockDim.x / PANEL_WIDTH;
        for (int j = threadIdx.x / PANEL_WIDTH; j <= i && i < order; j += columns_at_once) {
            square[j][i] = a[j * stride + i];
        }
        pivot_window({square[0], PANEL_WIDTH + 1, order, order}, {turns, how.scales, how.rule});
        for (int j = threadIdx.x / PANEL_WIDTH; j <= i && i < order; j += columns_at_once) {
            a[j * stride + i] = square[j][i];
        }
        if (threadIdx.x < order) {
            how.turns[i] = turns[i];
        }
        __syncthreads();
    } else {
        pivot_window({a, stride, order, order}, how);
    }
}

constexpr int DIAGONAL_THREADS = 256;

// Factors a square of order up to PANEL_WIDTH, which is one window.
template <bool SIGNED>
__device__ void factor_diagonal(scalar *a, int stride, int order, pivoting how,
                                failure_report failure, int first_position)
{
    register_front<16, PANEL_WIDTH / 16, 1, struct diagonal_kernel> front;
    front.for_each(order, order, [&](scalar &value, int i, int j) { value = a[j * stride + i]; });
    if constexpr (!SIGNED) {
        front.eliminate_definite(order, failure, first_position);
    }
    if (!SIGNED || front.eliminate_signed(order, order, how)) {
        front.for_each(order, order,
                       [&](scalar &value, int i, int j) { a[j * stride + i] = value; });
    } else {
        pivot_square(a, stride, order, how);
    }
    if constexpr (SIGNED) {
        report_low_pivots(how, order, failure, first_position);
    }
}

// As pivot_square, but two squares are too large for static shared memory.
static __device__ __noinline__ void pivot_pair_in_place(window_pair a)
{
    pivot_window_pair(a);
}

// factor_diagonal for LU, by DIAGONAL_THREADS for each plane.
__device__ inline void factor_diagonal_pair(window_pair square)
{
    register_front<16, PANEL_WIDTH / 16, 2, struct diagonal_kernel> front;
    window own = plane_of(square, front.plane());
    front.for_each(own.rows, own.rows,
                   [&](scalar &value, int i, int j) { value = own.values[j * own.stride + i]; });
    if (front.eliminate_pair(square)) {
        front.for_each(own.rows, own.rows, [&](scalar &value, int i, int j) {
            own.values[j * own.stride + i] = value;
        });
    } else {
        pivot_pair_in_place(square);
    }
}

// Turns the rows of the window that starts at column `first` of a panel, in the columns before it.
// The factorisation has no more use for them once it has reached that window.
__device__ inline void turn_earlier_columns(scalar *panel, int stride, const column_turn *turns,
                                            int first, int square)
{
    int k = threadIdx.x % PANEL_WIDTH;
    bool exists = k < turns[first].width;
    scalar *x = panel + (square * PANEL_WIDTH + threadIdx.x / PANEL_WIDTH) * stride + first + k;
    constexpr int AT_ONCE = DIAGONAL_THREADS / PANEL_WIDTH;
    scalar values[PANEL_WIDTH / AT_ONCE];
#pragma unroll
    for (int c = 0; c < PANEL_WIDTH / AT_ONCE; c++) {
        values[c] =
            exists ? turned(&turns[first + k], FORWARD, ALONG_COLUMN, x + c * AT_ONCE * stride, 1)
                   : 0;
    }
    __syncthreads();
#pragma unroll
    for (int c = 0; c < PANEL_WIDTH / AT_ONCE; c++) {
        if (exists) {
            x[c * AT_ONCE * stride] = values[c];
        }
    }
}

#endif
