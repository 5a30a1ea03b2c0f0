// Elimination of a small front by one thread block.
#ifndef CODELETS_FACTOR_REGISTER_FRONT_CUH
#define CODELETS_FACTOR_REGISTER_FRONT_CUH

#include "codelets/fronts/planes.cuh"

extern "C" {
#include "codelets/pivoting/exchanges.h"
}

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

#endif
