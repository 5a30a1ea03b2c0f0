// Substitution with WIDE_SIDES right-hand sides, which share each reading of the panel. The
// parameters are as for one side, but right_side(first) and known(first) give strips, with the
// pivots' rows.
#ifndef CODELETS_FACTOR_SOLVE_WIDE_SUBSTITUTION_CUH
#define CODELETS_FACTOR_SOLVE_WIDE_SUBSTITUTION_CUH

#include "codelets/factor/solve/strip.cuh"

static_assert(SOLVE_WARPS * STRIP_ROWS == PANEL_WIDTH, "a warp for each strip of a square");

// The strips of one square, as the warps of a block show them to each other.
struct shared_strips {
    struct __align__(16) pair
    {
        scalar x, y;
    };
    pair at[SOLVE_WARPS][2][32];

    __device__ void put(const strip &own)
    {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            at[threadIdx.x / 32][half][threadIdx.x % 32] = {own.at[half][0], own.at[half][1]};
        }
    }

    __device__ strip get(int warp) const
    {
        pair upper = at[warp][0][threadIdx.x % 32];
        pair lower = at[warp][1][threadIdx.x % 32];
        return {{{upper.x, upper.y}, {lower.x, lower.y}}};
    }
};

// The 64 rows of a square, a strip for each warp.
template <sweep DIRECTION> class wide_square
{
    const front_solve &front;
    int square;
    coupling diagonal[SOLVE_WARPS];
    strip_triangle triangle;

    __device__ void load_couplings(coupling (&to)[SOLVE_WARPS], int other) const
    {
#pragma unroll
        for (int s = 0; s < SOLVE_WARPS; s++) {
            to[s] = coupling::between<DIRECTION>(front, first_row(square),
                                                 other * PANEL_WIDTH + s * STRIP_ROWS);
        }
    }

    // Minus the products with the squares that are solved before this one. The last of them goes
    // to the second of `sources`.
    template <typename Known> __device__ strip sum_others(Known known, shared_strips *sources) const
    {
        int with_pivots = blocks_for(front.pivots, PANEL_WIDTH);
        int last = blocks_for(front.rows, PANEL_WIDTH) - 1;
        int others = DIRECTION == FORWARD ? min(square, with_pivots) : last - square;
        strip sum{};
        for (int k = 0, solved = 0; k < others; k++) {
            int other = DIRECTION == FORWARD ? k : last - k;
            coupling l[SOLVE_WARPS];
            load_couplings(l, other);
            int needed = DIRECTION == FORWARD ? other + 1 : with_pivots - other;
            if (solved < needed) {
                solved = wait_for(front.progress, needed);
            }
            sources[(others - k) % 2].put(known(first_row(other)));
            __syncthreads();
#pragma unroll
            for (int s = 0; s < SOLVE_WARPS; s++) {
                sum.subtract(sources[(others - k) % 2].get(s), l[s]);
            }
        }
        return sum;
    }

  public:
    static __device__ int first_row(int of_square)
    {
        return of_square * PANEL_WIDTH + threadIdx.x / 32 * STRIP_ROWS;
    }

    // It reads its diagonal square, so make it before waiting for the inputs.
    __device__ wide_square(const front_solve &of, int number)
        : front(of), square(number), triangle(strip_triangle::of<DIRECTION>(of, first_row(number)))
    {
        load_couplings(diagonal, square);
    }

    template <typename Known>
    __device__ void solve(strip value, Known known, strided_rows update) const
    {
        // Two copies, used in turn, need only one barrier per square.
        __shared__ shared_strips copies[2];
        shared_strips &solved = copies[0];
        value += sum_others(known, copies);
        int warp = threadIdx.x / 32;
        int sources = (DIRECTION == FORWARD ? front.pivots : front.rows) - square * PANEL_WIDTH;
#pragma unroll
        for (int step = 0; step < SOLVE_WARPS; step++) {
            int s = DIRECTION == FORWARD ? step : SOLVE_WARPS - 1 - step;
            if (s * STRIP_ROWS >= sources) {
                continue;
            }
            if (warp == s) {
                if (first_row(square) < front.pivots) {
                    value.solve<DIRECTION>(triangle);
                }
                solved.put(value);
            }
            __syncthreads();
            if (DIRECTION == FORWARD ? warp > s : warp < s) {
                value.subtract(solved.get(s), diagonal[s]);
            }
        }
        // The barrier puts the stores of all warps before the announcement, which one warp makes.
        value.store(front, first_row(square), update);
        __syncthreads();
    }
};

template <typename Await, typename RightSide>
__device__ void wide_forward_block(const front_solve &front, int square, strided_rows update,
                                   int *finished, Await await_inputs, RightSide right_side)
{
    wide_square<FORWARD> own(front, square);
    await_inputs();
    own.solve(
        right_side(own.first_row(square)), [&](int first) { return pivot_strip(front, first); },
        update);
    if (threadIdx.x < 32) {
        announce(square * PANEL_WIDTH < front.pivots ? front.progress : nullptr, finished);
    }
}

template <typename Await, typename Known>
__device__ void wide_backward_block(const front_solve &front, int square, Await await_inputs,
                                    Known known)
{
    wide_square<BACKWARD> own(front, square);
    await_inputs();
    own.solve(known(own.first_row(square)), known, {});
    if (threadIdx.x < 32) {
        announce(front.progress, nullptr);
    }
}

// The pivots of a front that one warp solves.
constexpr int WARP_STRIPS = 32 / STRIP_ROWS;

template <typename Await, typename RightSide>
__device__ void wide_forward_warp(const front_solve &front, strided_rows update, int *finished,
                                  Await await_inputs, RightSide right_side)
{
    prefetch_panel(front);
    await_inputs();
    strip solved[WARP_STRIPS] = {};
    for (int first = 0; first < front.rows; first += STRIP_ROWS) {
        coupling l[WARP_STRIPS];
#pragma unroll
        for (int s = 0; s < WARP_STRIPS; s++) {
            l[s] = coupling::between<FORWARD>(front, first, s * STRIP_ROWS);
        }
        strip value = right_side(first);
#pragma unroll
        for (int s = 0; s < WARP_STRIPS; s++) {
            if (s * STRIP_ROWS < min(first, front.pivots)) {
                value.subtract(solved[s], l[s]);
            }
        }
        if (first < front.pivots) {
            value.solve<FORWARD>(strip_triangle::of<FORWARD>(front, first));
#pragma unroll
            for (int s = 0; s < WARP_STRIPS; s++) {
                // A constant index keeps the array in registers.
                solved[s] = s * STRIP_ROWS == first ? value : solved[s];
            }
        }
        value.store(front, first, update);
    }
    announce(finished, nullptr);
}

template <typename Await, typename Known>
__device__ void wide_backward_warp(const front_solve &front, Await await_inputs, Known known)
{
    prefetch_panel(front);
    await_inputs();
    strip sums[WARP_STRIPS] = {};
    int last = (front.rows - 1) / STRIP_ROWS * STRIP_ROWS;
    strip next = known(last);
    for (int first = last; first >= 0; first -= STRIP_ROWS) {
        coupling l[WARP_STRIPS];
#pragma unroll
        for (int s = 0; s < WARP_STRIPS; s++) {
            l[s] = coupling::between<BACKWARD>(front, s * STRIP_ROWS, first);
        }
        strip value = next;
        if (first > 0) {
            next = known(first - STRIP_ROWS);
        }
        if (first < front.pivots) {
#pragma unroll
            for (int s = 0; s < WARP_STRIPS; s++) {
                if (s * STRIP_ROWS == first) {
                    value += sums[s];
                }
            }
            value.solve<BACKWARD>(strip_triangle::of<BACKWARD>(front, first));
            value.store(front, first, {});
        }
#pragma unroll
        for (int s = 0; s < WARP_STRIPS; s++) {
            if (s * STRIP_ROWS < min(first, front.pivots)) {
                sums[s].subtract(value, l[s]);
            }
        }
    }
    announce(front.progress, nullptr);
}

#endif
