// Dense steps for one thread block, shared by the kernels for subtrees and for tiles. They make
// L L^T, or with SIGNED the L S L^T of pivoting/turns.h. LU takes them in each of its planes.
#ifndef CODELETS_FACTOR_DENSE_CUH
#define CODELETS_FACTOR_DENSE_CUH

#include "codelets/factor/tensor.cuh"
#include "codelets/fronts/planes.cuh"

extern "C" {
#include "codelets/pivoting/exchanges.h"
}

#include <climits>
#include <cuda_pipeline_primitives.h>

// Complex values take twice the registers, so half as many thread blocks fit a multiprocessor.
constexpr int resident_blocks(int for_real)
{
    return for_real / SCALAR_WIDTH;
}

// The lower triangle of a front of order T * R, in the registers of T * T threads for each
// plane. It is dealt cyclically, so that all threads stay busy as the front shrinks.
// Kernels that differ in their use of shared memory give different `Kernel` types: without
// inlining, arrays that two kernels share are placed after the largest of either.
template <int T, int R, int PLANES, typename Kernel = void> struct register_front {
    static constexpr bool REAL_PIVOTS = !IS_COMPLEX || (CONJUGATES && PLANES == 1);
    scalar a[R][R] = {};

    static __device__ int plane()
    {
        return PLANES == 1 ? 0 : threadIdx.x / (T * T);
    }

    static __device__ unsigned thread_in_plane()
    {
        return PLANES == 1 ? threadIdx.x : threadIdx.x % (T * T);
    }

    static __device__ int row(int i)
    {
        return threadIdx.x % T + T * i;
    }

    static __device__ int column(int j)
    {
        return thread_in_plane() / T + T * j;
    }

    // Calls visit(element, row, column) for this thread's part of the lower triangle.
    template <typename Visit> __device__ void for_each(int rows, int columns, Visit visit)
    {
#pragma unroll
        for (int j = 0; j < R; j++) {
#pragma unroll
            for (int i = j; i < R; i++) {
                if (column(j) < columns && row(i) < rows && row(i) >= column(j)) {
                    visit(a[i][j], row(i), column(j));
                }
            }
        }
    }

    // Pivots are taken in order, and tested afterwards, which keeps the tests off the chain of
    // steps. If one fails the rule this returns false, and the front must be made again for
    // pivot_window.
    __device__ bool eliminate_signed(int rows, int pivots, pivoting how)
    {
        __shared__ scalar taken[T * R];
        for_each(rows, pivots, [&](scalar &value, int i, int j) {
            value = scaled_element(how, pivots, value, i, j);
        });
        bool is_good = eliminate_and_test(pivots, how.rule, taken);
        for (int k = threadIdx.x; k < pivots; k += T * T) {
            column_turn made = plain_turn(how, k, pivots);
            note_pivot(&made, taken[k], 1);
            how.turns[k] = made;
        }
        return __syncthreads_and(is_good) != 0;
    }

    // The same for LU and pivot_window_pair. Of `panel` it uses all but the values.
    __device__ bool eliminate_pair(window_pair panel)
    {
        __shared__ scalar taken[T * R];
        int pivots = panel.lower.width;
        for_each(panel.lower.rows, pivots, [&](scalar &value, int i, int j) {
            value = scaled_in_plane(panel, plane(), value, i, j);
        });
        bool is_good = eliminate_and_test(pivots, panel.rows.rule, taken) || plane() == 1;
        auto is_negative = [&](int k) { return !IS_COMPLEX && real_part(taken[k]) < 0; };
        // Each column has got its pivot's sign, which in L belongs to the pivot's row instead.
        for_each(panel.lower.rows, pivots, [&](scalar &value, int i, int j) {
            if (plane() == 0) {
                value = is_negative(j) != (i < pivots && is_negative(i)) ? -value : value;
            } else if (i == j) {
                value =
                    mirrored((is_negative(j) ? -taken[j] : taken[j]) * over_root<true>(taken[j]));
            }
        });
        for (int k = thread_in_plane(); k < pivots; k += T * T) {
            pivoting_of(panel, plane()).turns[k] = turn_in_order(panel, plane(), k, taken[k]);
        }
        return __syncthreads_and(is_good) != 0;
    }

    __device__ void eliminate_definite(int pivots, failure_report failure, int first_position)
    {
        // A bad pivot does not end the loop. Every thread sees it, and only the first is reported.
        int first_bad = pivots;
        eliminate<false>(pivots, [&](int k, scalar pivot) {
            first_bad =
                real_part(pivot) > 0 && isfinite(real_part(pivot)) ? first_bad : min(first_bad, k);
        });
        if (threadIdx.x == 0 && first_bad < pivots) {
            failure.at(first_position + first_bad);
        }
    }

  private:
    // The reciprocal of root_of, which is a double if that is real.
    template <bool SIGNED> static __device__ auto over_root(scalar pivot)
    {
        if constexpr (REAL_PIVOTS) {
            return rsqrt(SIGNED ? fabs(real_part(pivot)) : real_part(pivot));
        } else {
            return conjugate(root_of(pivot, PLANES)) * rsqrt(squared_size(pivot));
        }
    }

    // Whether this thread's elements let their pivots pass. Those go to `taken`, in shared memory.
    __device__ bool eliminate_and_test(int pivots, pivot_rule rule, scalar *taken)
    {
        eliminate<true>(pivots, [&](int k, scalar pivot) {
            if (threadIdx.x == 0) {
                taken[k] = pivot;
            }
        });
        __syncthreads();
        bool is_good = true;
        for_each(pivots, pivots, [&](scalar &value, int, int j) {
            double pivot = size_of(taken[j]);
            is_good &= pivot >= rule.tiny &&
                       pivot >= rule.threshold * rule.threshold * squared_size(value);
        });
        return is_good;
    }

    template <bool SIGNED, typename Note> __device__ void eliminate(int pivots, Note note)
    {
        // Two copies, used in turn, need only one barrier per column.
        __shared__ scalar pivot_columns[2][PLANES * T * R];
        int own = thread_in_plane() / T;
#pragma unroll
        for (int group = 0; group < R; group++) {
            for (int t = 0; t < T && group * T + t < pivots; t++) {
                scalar *shared = pivot_columns[t % 2] + plane() * T * R;
                const scalar *across = pivot_columns[t % 2] + (PLANES - 1 - plane()) * T * R;
                if (own == t) {
#pragma unroll
                    for (int i = group; i < R; i++) {
                        shared[row(i)] = a[i][group];
                    }
                }
                __syncthreads();
                scalar pivot = as_pivot(pivot_columns[t % 2][group * T + t], PLANES);
                note(group * T + t, pivot);
                auto scale = over_root<SIGNED>(pivot);
                auto signed_scale = scale;
                if constexpr (!REAL_PIVOTS) {
                    signed_scale = scale = plane() == 0 ? scale : mirrored(scale);
                } else if constexpr (SIGNED) {
                    signed_scale = copysign(scale, real_part(pivot));
                }
                scalar left[R];
#pragma unroll
                for (int i = group; i < R; i++) {
                    left[i] = shared[row(i)] * signed_scale;
                }
#pragma unroll
                for (int j = group; j < R; j++) {
                    scalar right = mirrored(across[column(j)]) * scale;
#pragma unroll
                    for (int i = j; i < R; i++) {
                        if (j > group || own > t) {
                            a[i][j] -= left[i] * right;
                        } else if (own == t) {
                            a[i][j] = IS_COMPLEX && row(i) == column(j) ? as_pivot(left[i], PLANES)
                                                                        : left[i];
                        }
                    }
                }
            }
        }
    }
};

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

// Up to PANEL_WIDTH rows of a matrix that is stored by columns.
struct row_band {
    const scalar *values;
    int stride;
    int rows;
};

constexpr int PRODUCT_THREADS = 128;

// A square of order PANEL_WIDTH in the registers of four warps, laid out for the tensor cores.
template <bool SIGNED> struct product_square {
    static constexpr int ROWS = 4; // per thread
    static constexpr int COLUMNS = 8;
    scalar sum[ROWS][COLUMNS] = {};

    static __device__ int row(int i)
    {
        return threadIdx.x / 32 % 2 * 32 + i * 8 + threadIdx.x % 32 / 4;
    }

    static __device__ int column(int j)
    {
        return threadIdx.x / 64 * 32 + j / 2 * 8 + threadIdx.x % 4 * 2 + j % 2;
    }

    template <typename Visit> __device__ void for_each(int rows, int columns, Visit visit)
    {
#pragma unroll
        for (int j = 0; j < COLUMNS; j++) {
#pragma unroll
            for (int i = 0; i < ROWS; i++) {
                if (row(i) < rows && column(j) < columns) {
                    visit(sum[i][j], row(i), column(j));
                }
            }
        }
    }

    // Subtracts A S B^T, for bands of `depth` columns. On the diagonal the upper quarter is left
    // out.
    __device__ void subtract_product(row_band a, row_band b, const column_turn *turns, int depth,
                                     bool on_diagonal)
    {
        // The padding spreads the four columns that a warp reads at once over all banks. It
        // also holds each column's pivot.
        __shared__ stage_buffer staged[STAGES];
        int first_row = threadIdx.x / 32 % 2 * 32;
        int first_column = threadIdx.x / 64 * 32;
        bool is_needed = first_row < a.rows && first_column < b.rows &&
                         !(on_diagonal && first_column > first_row);
        int steps = blocks_for(depth, STAGE_DEPTH);
        for (int step = 0; step < STAGES - 1; step++) {
            stage(staged[step], a, b, turns, step * STAGE_DEPTH, depth);
        }
        for (int step = 0; step < steps; step++) {
            // The wait covers only this thread's copies. The barrier covers the others', and frees
            // the buffer that the step before has read.
            __pipeline_wait_prior(STAGES - 2);
            __syncthreads();
            int ahead = step + STAGES - 1;
            stage(staged[ahead % STAGES], a, b, turns, ahead * STAGE_DEPTH, depth);
            if (is_needed) {
                multiply(staged[step % STAGES], first_row, first_column);
            }
        }
    }

  private:
    static constexpr int STAGES = 4;
    static constexpr int STAGE_DEPTH = 8 / SCALAR_WIDTH;
    using stage_buffer = scalar[2][STAGE_DEPTH][PANEL_WIDTH + 4 / SCALAR_WIDTH];

    template <typename Value>
    static __device__ void copy_or_zero(void *to, const Value *from, bool exists)
    {
        asm volatile("cp.async.ca.shared.global [%0], [%1], %3, %2;" ::"r"(
                         static_cast<unsigned>(__cvta_generic_to_shared(to))),
                     "l"(from), "r"(exists ? int{sizeof(Value)} : 0), "n"(int{sizeof(Value)})
                     : "memory");
    }

    // Flipping a bit leaves the floating-point units to the products.
    static __device__ double flipped(double value, int flip)
    {
        return __hiloint2double(__double2hiint(value) ^ flip, __double2loint(value));
    }

    static __device__ void stage(stage_buffer &to, row_band a, row_band b, const column_turn *turns,
                                 int first, int depth)
    {
        int i = threadIdx.x % PANEL_WIDTH;
        if (first < depth) {
#pragma unroll
            for (int pair = 0; pair < STAGE_DEPTH; pair += 2) {
                int p = pair + threadIdx.x / PANEL_WIDTH;
                bool exists = first + p < depth;
                int column = exists ? first + p : 0;
                // Rows past the end repeat the last one; their results are never stored.
                copy_or_zero(&to[0][p][i], a.values + (column * a.stride + min(i, a.rows - 1)),
                             exists);
                copy_or_zero(&to[1][p][i], b.values + (column * b.stride + min(i, b.rows - 1)),
                             exists);
            }
            if (SIGNED && threadIdx.x < STAGE_DEPTH) {
                copy_or_zero(&to[0][i][PANEL_WIDTH], &turns[min(first + i, depth - 1)].pivot, true);
            }
        }
        // Even with no copies, because the wait counts groups.
        __pipeline_commit();
    }

    __device__ void multiply(const stage_buffer &from, int first_row, int first_column)
    {
        int lane = threadIdx.x % 32;
#pragma unroll
        for (int p = 0; p < STAGE_DEPTH; p += 4) {
            scalar left[ROWS];
            scalar right[COLUMNS / 2];
            int flip =
                SIGNED ? ~__double2hiint(real_part(from[0][p + lane % 4][PANEL_WIDTH])) & INT_MIN
                       : 0;
#pragma unroll
            for (int i = 0; i < ROWS; i++) {
                scalar value = from[0][p + lane % 4][first_row + i * 8 + lane / 4];
                left[i] = SIGNED ? SCALAR(flipped(real_part(value), flip),
                                          flipped(imaginary_part(value), flip))
                                 : -value;
                right[i] = mirrored(from[1][p + lane % 4][first_column + i * 8 + lane / 4]);
            }
#pragma unroll
            for (int i = 0; i < ROWS; i += 2) {
#pragma unroll
                for (int j = 0; j < COLUMNS; j += 2) {
                    multiply_add(&sum[i][j], &sum[i + 1][j], left[i], left[i + 1], right[j / 2]);
                }
            }
        }
    }
};

// C -= A S B^T for one square; above the diagonal C is neither read nor written.
template <bool SIGNED>
__device__ void update_square(scalar *c, int stride, row_band a, row_band b,
                              const column_turn *turns, int depth, bool on_diagonal)
{
    product_square<SIGNED> square;
    square.subtract_product(a, b, turns, depth, on_diagonal);
    // Adding C last keeps the many small products from being rounded to its size one by one.
    square.for_each(a.rows, b.rows, [&](scalar &value, int i, int j) {
        value += !on_diagonal || i >= j ? c[j * stride + i] : 0;
    });
    square.for_each(a.rows, b.rows, [&](scalar &value, int i, int j) {
        if (!on_diagonal || i >= j) {
            c[j * stride + i] = value;
        }
    });
}

#endif
