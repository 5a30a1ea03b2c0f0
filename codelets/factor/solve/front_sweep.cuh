// What a work item sees of its front: the squares of its panel, and where the values of its rows
// are posted.
//
// With turns, a front turns what it gathers. Its unknowns stay turned until the backward sweep has
// solved them, and are then posted once more for the fronts below it, turned back.
#ifndef CODELETS_FACTOR_SOLVE_FRONT_SWEEP_CUH
#define CODELETS_FACTOR_SOLVE_FRONT_SWEEP_CUH

#include "codelets/factor/solve/posting.cuh"

extern "C" {
#include "codelets/fronts/tile.h"
#include "codelets/pivoting/turns.h"
}

// The first row of each vector in the scratch. The backward sweep reuses the room of the loads and
// the updates.
struct vector_rows {
    int halfway; // what the forward sweep solves
    int loads;
    int updates;
    int solution; // of the branch's columns, and then of its boundary
    int turned;   // the same without turns
};

struct sweep_launch {
    const int32_t *schedule; // null if there is just one diagonal tile
    const work_item *items;
    int *tickets;
    scalar *posted; // row by row, with `sides` values in each
    int sides;
    vector_rows rows;
    int tile_order;
    bool conjugates;
    const void *blocks[MOST_BRANCH_BLOCKS];
};

__device__ inline void prefetch_line(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// A piece of L, stored by columns.
struct square {
    const factor_scalar *values;
    int stride;
    int rows;
    int columns;

    // Zero outside it. Widening a float waits for its load, so that is left to where it is used.
    __device__ factor_scalar at(int row, int column) const
    {
        return row < rows && column < columns ? values[column * stride + row] : 0;
    }

    __device__ factor_scalar below_diagonal(int row, int column) const
    {
        return row > column ? at(row, column) : 0;
    }

    __device__ scalar reciprocal(int pivot, double otherwise) const
    {
        return pivot < columns ? reciprocal_of(at(pivot, pivot)) : otherwise;
    }

    // Lets the rows [first, end) of a column travel while the thread waits for something else.
    __device__ void prefetch(int column, int first, int end) const
    {
        constexpr int LINE = 128 / sizeof *values; // of the cache
        for (int row = first; row < min(end, rows) && column < columns; row += LINE) {
            prefetch_line(values + column * stride + row);
        }
    }
};

constexpr int NO_ROW = -1;

// A row of a front in one of a ticket's right-hand sides.
struct element {
    int row;
    int side;
};

// All of a struct in as few loads as its alignment allows.
template <typename Words, typename Record> __device__ Record load_as(const Record *from)
{
    static_assert(sizeof(Words) == sizeof(Record));
    Words words = __ldg(reinterpret_cast<const Words *>(from));
    Record loaded;
    memcpy(&loaded, &words, sizeof loaded);
    return loaded;
}

template <int SIDES, bool SIGNED> struct front_sweep {
    const sweep_launch &all;
    const swept_front &of;
    int run;
    int first_side;

    __device__ int order() const
    {
        return of.pivots + of.updates;
    }

    __device__ int pivot_runs() const
    {
        return runs_in(of.pivots);
    }

    __device__ int runs() const
    {
        return is_tiled() ? of.run_count : pivot_runs() + runs_in(of.updates);
    }

    // Row i of a run; NO_ROW past its end.
    __device__ int row_of(int number, int i) const
    {
        tile_run at = run_at(number);
        return i < at.rows ? at.first_row + i : NO_ROW;
    }

    // Of a front that is not tiled.
    __device__ square panel() const
    {
        return {static_cast<const factor_scalar *>(all.blocks[of.factor]) + of.panel,
                all.schedule != nullptr ? order() : tile_stride(order()), order(), of.pivots};
    }

    __device__ square square_at(int row_run, int column_run) const
    {
        tile_run at = run_at(row_run);
        int first = column_run * PANEL_WIDTH;
        return {static_cast<const factor_scalar *>(all.blocks[at.block]) + at.offset +
                    first * at.stride,
                at.stride, at.rows, min(of.pivots - first, PANEL_WIDTH)};
    }

    // Where the forward sweep posts an element.
    __device__ int forward_place(element at) const
    {
        return place(at, at.row < of.pivots ? all.rows.halfway + of.first_column + at.row
                                            : all.rows.updates + of.vector + at.row - of.pivots);
    }

    // Where the backward sweep finds its x.
    __device__ int backward_place(element at) const
    {
        return place(at, at.row < of.pivots ? all.rows.turned + of.first_column + at.row
                                            : all.rows.solution + column_of(at.row - of.pivots));
    }

    __device__ void post(int place, scalar value) const
    {
        if (place != NO_PLACE) {
            post_value(all.posted + place, value);
        }
    }

    __device__ scalar await(int place, unsigned pause) const
    {
        scalar value;
        await_values(all.posted, {place}, pause, &value);
        return value;
    }

    // The right-hand side of the backward sweep, which is zero below the pivots.
    __device__ scalar halfway(element at) const
    {
        int from = at.row < of.pivots ? forward_place(at) : NO_PLACE;
        if (from == NO_PLACE) {
            return 0;
        }
        scalar value =
            IS_COMPLEX && all.conjugates ? conjugate(all.posted[from]) : all.posted[from];
        return SIGNED ? sign_of(turn_of(at.row)) * value : value;
    }

    // That of the forward sweep is a sum of sources: the loads, then each child's update. This
    // adds every `step`th from `first` on to `sums`, and waits for TOGETHER of them at a time.
    template <int TOGETHER, int COUNT>
    __device__ void gather(const element (&wanted)[COUNT], int first, int step, scalar *sums) const
    {
#pragma unroll 1
        for (int term = 0; term <= SIGNED; term++) {
            element from[COUNT];
            scalar weights[COUNT];
            bool is_needed = false;
#pragma unroll
            for (int e = 0; e < COUNT; e++) {
                from[e] = term_of(wanted[e], FORWARD, term, &weights[e]);
                is_needed |= from[e].row != NO_ROW;
            }
            for (int source = first; source <= of.child_count && is_needed;
                 source += TOGETHER * step) {
                int places[TOGETHER * COUNT];
#pragma unroll
                for (int v = 0; v < TOGETHER * COUNT; v++) {
                    places[v] = source_place(source + v / COUNT * step, from[v % COUNT]);
                }
                scalar values[TOGETHER * COUNT];
                await_values(all.posted, places, AT_LEISURE, values);
#pragma unroll
                for (int v = 0; v < TOGETHER * COUNT; v++) {
                    sums[v % COUNT] += SIGNED ? scalar(weights[v % COUNT] * values[v]) : values[v];
                }
            }
        }
    }

    // Wide rows are too many for the cache, and a warp has registers for only a few at a time. So
    // it first has all that it will await brought from memory together.
    __device__ void prefetch(int place) const
    {
        for (int side = 0; side < SIDES && place != NO_PLACE; side += SIDES / SCALAR_WIDTH) {
            prefetch_line(all.posted + place + min(side, all.sides - first_side - 1));
        }
    }

    __device__ void prefetch_sources(int row, int first, int step) const
    {
#pragma unroll 4
        for (int source = first; source <= of.child_count; source += step) {
            prefetch(source_place(source, {row}));
        }
    }

    // By `threads` that have posted their part of the run. One window may span a small front, whose
    // first run is solved last.
    __device__ void turn_back(int thread, int threads) const
    {
        bool is_small = order() <= WIDEST_WINDOW;
        int rows = !SIGNED ? 0 : !is_small ? run_at(run).rows : run == 0 ? of.pivots : 0;
        for (int e = thread; e < rows * SIDES; e += threads) {
            element own{run * PANEL_WIDTH + e / SIDES, e % SIDES};
            scalar weights[2];
            int places[] = {backward_place(term_of(own, BACKWARD, 0, &weights[0])),
                            backward_place(term_of(own, BACKWARD, 1, &weights[1]))};
            scalar values[2];
            await_values(all.posted, places, AT_ONCE, values);
            scalar sum = weights[0] * values[0];
            sum += weights[1] * values[1];
            post(place(own, all.rows.solution + of.first_column + own.row), sum);
        }
    }

  private:
    __device__ bool is_tiled() const
    {
        return of.panel < 0;
    }

    __device__ tile_run run_at(int number) const
    {
        if (is_tiled()) {
            return load_as<int4>(reinterpret_cast<const tile_run *>(all.schedule + ~of.panel) +
                                 number);
        }
        bool has_pivots = number < pivot_runs();
        int first =
            has_pivots ? number * PANEL_WIDTH : of.pivots + (number - pivot_runs()) * PANEL_WIDTH;
        return {first, of.panel + first, panel().stride,
                int16_t(min((has_pivots ? of.pivots : order()) - first, PANEL_WIDTH)),
                int16_t(of.factor)};
    }

    __device__ int index_at(int offset) const
    {
        return __ldg(static_cast<const int32_t *>(all.blocks[of.indices]) + offset);
    }

    __device__ int place(element at, int posted_row) const
    {
        bool exists = at.row != NO_ROW && (SIDES == 1 || first_side + at.side < all.sides);
        return exists ? posted_row * all.sides + first_side + at.side : NO_PLACE;
    }

    // In the branch, of a row that the front updates.
    __device__ int column_of(int updated) const
    {
        int row = is_tiled() ? updated : index_at(of.rows + updated);
        return row < of.columns ? of.origin + row
                                : __ldg(all.schedule + of.outer_rows + row - of.columns);
    }

    __device__ int source_place(int source, element at) const
    {
        if (at.row == NO_ROW || source > of.child_count) {
            return NO_PLACE;
        }
        if (source == 0) {
            return at.row < of.pivots ? place(at, all.rows.loads + of.first_column + at.row)
                                      : NO_PLACE;
        }
        swept_child child = load_as<int2>(
            reinterpret_cast<const swept_child *>(all.schedule + of.children) + source - 1);
        int updated =
            child.inverse_map == SAME_ROWS ? at.row : index_at(child.inverse_map + at.row);
        return updated >= 0 ? place(at, all.rows.updates + child.vector + updated) : NO_PLACE;
    }

    __device__ const column_turn *turn_of(int pivot) const
    {
        return static_cast<const column_turn *>(all.blocks[of.turns]) + of.first_column -
               of.origin + pivot;
    }

    // The element that a term of a turn takes, if it has any weight. Only pivots are turned.
    __device__ element term_of(element at, sweep direction, int term, scalar *weight) const
    {
        if (!SIGNED || at.row == NO_ROW || at.row >= of.pivots) {
            *weight = 1;
            return {term == 0 ? at.row : NO_ROW, at.side};
        }
        const column_turn *turn = turn_of(at.row);
        *weight = weight_of(turn, direction, term);
        bool counts = real_part(*weight) != 0 || imaginary_part(*weight) != 0;
        return {counts ? at.row + turn->offsets[direction][term] : NO_ROW, at.side};
    }
};

#endif
