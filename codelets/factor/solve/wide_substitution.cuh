// Substitution with WIDE_SIDES right-hand sides, which share each reading of the panel.
#ifndef CODELETS_FACTOR_SOLVE_WIDE_SUBSTITUTION_CUH
#define CODELETS_FACTOR_SOLVE_WIDE_SUBSTITUTION_CUH

#include "codelets/factor/solve/front_sweep.cuh"
#include "codelets/factor/strip.cuh"

static_assert(SOLVE_WARPS * STRIP_ROWS == PANEL_WIDTH, "a warp for each strip of a square");

// A lane's elements of the strip that has the front's rows row_of(0) to row_of(7).
struct strip_elements {
    element of[4];

    template <typename Row> __device__ explicit strip_elements(Row row_of)
    {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            of[k] = {row_of(threadIdx.x % 4 + 4 * (k % 2)),
                     int(threadIdx.x % 32 / 4) + 8 * (k / 2)};
        }
    }
};

template <sweep DIRECTION, typename Front> __device__ int place_of(const Front &front, element own)
{
    return DIRECTION == FORWARD ? front.forward_place(own) : front.backward_place(own);
}

// What the sweep starts from.
template <sweep DIRECTION, typename Front>
__device__ strip given_strip(const Front &front, const strip_elements &own)
{
    strip made{};
    if constexpr (DIRECTION == FORWARD) {
        front.template gather<2 / SCALAR_WIDTH>(own.of, 0, 1, &made.at[0][0]);
    } else {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            made.at[k / 2][k % 2] = front.halfway(own.of[k]);
        }
    }
    return made;
}

template <sweep DIRECTION, typename Front>
__device__ strip awaited_strip(const Front &front, const strip_elements &own)
{
    int places[4];
#pragma unroll
    for (int k = 0; k < 4; k++) {
        places[k] = place_of<DIRECTION>(front, own.of[k]);
    }
    strip made;
    await_values(front.all.posted, places, AT_LEISURE, &made.at[0][0]);
    return made;
}

template <sweep DIRECTION, typename Front>
__device__ void post_strip(const Front &front, const strip_elements &own, const strip &solved)
{
#pragma unroll
    for (int k = 0; k < 4; k++) {
        front.post(place_of<DIRECTION>(front, own.of[k]), solved.at[k / 2][k % 2]);
    }
}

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

// A run, by a thread block with a strip for each warp.
template <sweep DIRECTION, bool SIGNED>
__device__ void wide_block(const front_sweep<WIDE_SIDES, SIGNED> &front)
{
    // Two copies, used in turn, need only one barrier per square.
    __shared__ shared_strips copies[2];
    int warp = threadIdx.x / 32;
    int first = warp * STRIP_ROWS;
    auto strip_in = [&](int run) {
        return strip_elements([&](int i) { return front.row_of(run, first + i); });
    };
    if (DIRECTION == FORWARD) {
        front.prefetch_sources(front.row_of(front.run, first + threadIdx.x % STRIP_ROWS),
                               threadIdx.x % 32 / STRIP_ROWS, 32 / STRIP_ROWS);
    }
    square own = front.run < front.pivot_runs() ? front.square_at(front.run, front.run) : square{};
    auto triangle = strip_triangle::of<DIRECTION>(own, first);
    coupling diagonal[SOLVE_WARPS];
#pragma unroll
    for (int s = 0; s < SOLVE_WARPS; s++) {
        diagonal[s] = coupling::between<DIRECTION, true>(own, first, s * STRIP_ROWS);
    }

    strip value = given_strip<DIRECTION>(front, strip_in(front.run));
    strip sum{};
    int last = front.runs() - 1;
    int others = DIRECTION == FORWARD ? min(front.run, front.pivot_runs()) : last - front.run;
    for (int k = 0; k < others; k++) {
        int other = DIRECTION == FORWARD ? k : last - k;
        square beside = DIRECTION == FORWARD ? front.square_at(front.run, other)
                                             : front.square_at(other, front.run);
        coupling l[SOLVE_WARPS];
#pragma unroll
        for (int s = 0; s < SOLVE_WARPS; s++) {
            l[s] = coupling::between<DIRECTION, false>(beside, first, s * STRIP_ROWS);
        }
        shared_strips &sources = copies[(others - k) % 2]; // the last step takes the second
        sources.put(awaited_strip<DIRECTION>(front, strip_in(other)));
        __syncthreads();
#pragma unroll
        for (int s = 0; s < SOLVE_WARPS; s++) {
            sum.subtract(sources.get(s), l[s]);
        }
    }
    value += sum;
#pragma unroll
    for (int step = 0; step < SOLVE_WARPS; step++) {
        int s = DIRECTION == FORWARD ? step : SOLVE_WARPS - 1 - step;
        if (s * STRIP_ROWS >= own.columns) {
            continue;
        }
        if (warp == s) {
            value.solve<DIRECTION>(triangle);
            copies[0].put(value);
        }
        __syncthreads();
        if (DIRECTION == FORWARD ? warp > s : warp < s) {
            value.subtract(copies[0].get(s), diagonal[s]);
        }
    }
    post_strip<DIRECTION>(front, strip_in(front.run), value);
    if (DIRECTION == BACKWARD && SIGNED) {
        __syncthreads();
        front.turn_back(threadIdx.x, SUBSTITUTION_THREADS);
    }
}

// The pivots of a front that one warp solves.
constexpr int WARP_STRIPS = 32 / STRIP_ROWS;

// Of the front's rows [first, end).
__device__ inline strip_elements strip_from(int first, int end)
{
    return strip_elements([=](int i) { return first + i < end ? first + i : NO_ROW; });
}

template <bool SIGNED>
__device__ void wide_forward_warp(const front_sweep<WIDE_SIDES, SIGNED> &front)
{
    square panel = front.panel();
    int start = front.run * PANEL_WIDTH;
    panel.prefetch(threadIdx.x % 32, start, start + PANEL_WIDTH);
    for (int row = start + threadIdx.x % 32; row < min(start + PANEL_WIDTH, panel.rows);
         row += 32) {
        front.prefetch_sources(row, 0, 1);
    }
    strip solved[WARP_STRIPS];
#pragma unroll
    for (int s = 0; s < WARP_STRIPS; s++) {
        solved[s] =
            awaited_strip<FORWARD>(front, strip_from(s * STRIP_ROWS, min(start, panel.columns)));
    }
    for (int first = start; first < min(start + PANEL_WIDTH, panel.rows); first += STRIP_ROWS) {
        coupling l[WARP_STRIPS];
#pragma unroll
        for (int s = 0; s < WARP_STRIPS; s++) {
            l[s] = coupling::between<FORWARD, true>(panel, first, s * STRIP_ROWS);
        }
        strip value = given_strip<FORWARD>(front, strip_from(first, panel.rows));
#pragma unroll
        for (int s = 0; s < WARP_STRIPS; s++) {
            if (s * STRIP_ROWS < min(first, panel.columns)) {
                value.subtract(solved[s], l[s]);
            }
        }
        if (first < panel.columns) {
            value.solve<FORWARD>(strip_triangle::of<FORWARD>(panel, first));
#pragma unroll
            for (int s = 0; s < WARP_STRIPS; s++) {
                // A constant index keeps the array in registers.
                solved[s] = s * STRIP_ROWS == first ? value : solved[s];
            }
        }
        post_strip<FORWARD>(front, strip_from(first, panel.rows), value);
    }
}

template <bool SIGNED>
__device__ void wide_backward_warp(const front_sweep<WIDE_SIDES, SIGNED> &front)
{
    square panel = front.panel();
    panel.prefetch(threadIdx.x % 32, 0, panel.rows);
    for (int row = panel.columns + threadIdx.x % 32; row < panel.rows; row += 32) {
        front.prefetch(front.backward_place({row}));
    }
    strip sums[WARP_STRIPS];
#pragma unroll
    for (int s = 0; s < WARP_STRIPS; s++) {
        sums[s] = given_strip<BACKWARD>(front, strip_from(s * STRIP_ROWS, panel.columns));
    }
    auto subtract_from_earlier = [&](int first, int end, auto known) {
        coupling l[WARP_STRIPS];
#pragma unroll
        for (int s = 0; s < WARP_STRIPS; s++) {
            l[s] = coupling::between<BACKWARD, true>(panel, s * STRIP_ROWS, first);
        }
        strip x = known();
#pragma unroll
        for (int s = 0; s < WARP_STRIPS; s++) {
            if (s * STRIP_ROWS < end) {
                sums[s].subtract(x, l[s]);
            }
        }
    };
    for (int left = blocks_for(front.of.updates, STRIP_ROWS); left-- > 0;) {
        int first = panel.columns + left * STRIP_ROWS;
        subtract_from_earlier(first, panel.columns, [&] {
            return awaited_strip<BACKWARD>(front, strip_from(first, panel.rows));
        });
    }
    panel.rows = panel.columns;
#pragma unroll
    for (int s = WARP_STRIPS - 1; s >= 0; s--) {
        int first = s * STRIP_ROWS;
        if (first < panel.columns) {
            subtract_from_earlier(first, first, [&] {
                sums[s].template solve<BACKWARD>(strip_triangle::of<BACKWARD>(panel, first));
                return sums[s];
            });
            post_strip<BACKWARD>(front, strip_from(first, panel.columns), sums[s]);
        }
    }
    __syncwarp();
    front.turn_back(threadIdx.x % 32, 32);
}

#endif
