// A panel's steps for one thread block, shared by the kernels for subtrees and for tiles. They make
// L L^T, or with SIGNED the L S L^T of pivoting/turns.h. LU takes them in each of its planes.
#ifndef CODELETS_FACTOR_PANEL_CUH
#define CODELETS_FACTOR_PANEL_CUH

#include "codelets/factor/register_front.cuh"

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

static __device__ __noinline__ void turn_row(const column_turn *turns, scalar *x, int stride)
{
    turn_window(turns, FORWARD, ALONG_ROW, x, stride);
}

// X becomes X L^-T for L of order up to PANEL_WIDTH; each of SOLVED_ROWS threads takes a row.
// It substitutes rather than multiplying by an inverse, which would lose digits.
// With SIGNED it turns X first, and applies S last.
template <bool SIGNED>
__device__ void solve_rows(const scalar *l, int l_stride, int order, const column_turn *turns,
                           scalar *x, int x_stride, int rows)
{
    constexpr int GROUP = 16;
    constexpr int GROUPS = PANEL_WIDTH / GROUP;
    // The squares on and under the diagonal, row after row; each by column.
    __shared__ __align__(16) scalar squares[GROUPS * (GROUPS + 1) / 2][GROUP][GROUP];
    auto square_at = [](int row, int column) {
        return squares[row / GROUP * (row / GROUP + 1) / 2 + column / GROUP];
    };
    int i = threadIdx.x % PANEL_WIDTH;
    // Rows past the order are those of the identity, so the unrolled loops need no bounds.
    int padded = blocks_for(order, GROUP) * GROUP;
    // The signs go into the triangle's columns, and a turn that only scales into its rows.
    bool is_plain = !SIGNED || __syncthreads_and(i >= order || stays_in_place(&turns[i])) != 0;
    double unscale = SIGNED && is_plain && i < order ? 1 / turns[i].weights[FORWARD][0] : 1;
#pragma unroll 8
    for (int j = threadIdx.x / PANEL_WIDTH; j < padded; j += SOLVED_ROWS / PANEL_WIDTH) {
        bool exists = i < order && i >= j;
        scalar value = exists ? mirrored(l[j * l_stride + i]) : scalar(i == j);
        if (i >= j) {
            square_at(i, j)[j % GROUP][i % GROUP] =
                SIGNED && exists ? value * unscale * sign_of(&turns[j]) : value;
        }
    }
    __syncthreads();
    if (threadIdx.x < padded) {
        scalar &diagonal = square_at(i, i)[i % GROUP][i % GROUP];
        diagonal = reciprocal_of(diagonal);
    }
    __syncthreads();
    // Not sooner: every thread helps to load the triangle.
    if (threadIdx.x >= rows) {
        return;
    }
    x += threadIdx.x;
    if (!is_plain) {
        turn_row(turns, x, x_stride);
    }
    for (int first = 0; first < order; first += GROUP) {
        scalar value[GROUP];
#pragma unroll
        for (int c = 0; c < GROUP; c++) {
            value[c] = first + c < order ? x[(first + c) * x_stride] : 0;
        }
        for (int earlier = 0; earlier < first; earlier += GROUP) {
            scalar solved[GROUP];
#pragma unroll
            for (int p = 0; p < GROUP; p++) {
                solved[p] = x[(earlier + p) * x_stride];
            }
#pragma unroll
            for (int p = 0; p < GROUP; p++) {
#pragma unroll
                for (int c = 0; c < GROUP; c++) {
                    value[c] -= solved[p] * square_at(first, earlier)[p][c];
                }
            }
        }
#pragma unroll
        for (int p = 0; p < GROUP; p++) {
            value[p] *= square_at(first, first)[p][p];
#pragma unroll
            for (int c = p + 1; c < GROUP; c++) {
                value[c] -= value[p] * square_at(first, first)[p][c];
            }
            if (first + p < order) {
                x[(first + p) * x_stride] = value[p];
            }
        }
    }
}

#endif
