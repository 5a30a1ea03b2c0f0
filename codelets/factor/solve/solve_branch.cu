// The sweeps of a branch or of a diagonal tile on a GPU. The vectors move into the scratch, where
// the fronts post their results for each other, and out again.
#include "codelets/factor/solve/substitution.cuh"
#include "codelets/factor/solve/wide_substitution.cuh"

extern "C" {
#include "codelets/factor/solve/solve_tile.h"
}

#include <algorithm>

namespace
{

// From so many right-hand sides on, a ticket is for WIDE_SIDES of them.
constexpr int FEWEST_WIDE = 3;

// The warp's own copy. In registers it would crowd out the loads in flight.
__device__ const swept_front &record_of(const sweep_launch &all, int node)
{
    constexpr int WORDS = sizeof(swept_front) / sizeof(int32_t);
    __shared__ union {
        swept_front front;
        int32_t words[WORDS];
    } records[SOLVE_WARPS];
    auto &own = records[threadIdx.x / 32];
    int word = threadIdx.x % 32;
    if (word < WORDS) {
        // A diagonal tile has only pivots.
        own.words[word] = all.schedule != nullptr ? all.schedule[node * WORDS + word]
                          : word == 0             ? all.tile_order
                                                  : 0;
    }
    __syncwarp();
    return own.front;
}

// More would leave too few registers for the loads.
constexpr int resident_tickets(sweep direction, int sides)
{
    return (sides > 1 ? 2 : direction == FORWARD || IS_COMPLEX ? 4 : 3) / SCALAR_WIDTH;
}

template <sweep DIRECTION, int SIDES, bool SIGNED>
__global__ void __launch_bounds__(SUBSTITUTION_THREADS, resident_tickets(DIRECTION, SIDES))
    sweep_fronts(const __grid_constant__ sweep_launch all)
{
    int ticket = take_ticket(all.tickets);
    int groups = blocks_for(all.sides, SIDES);
    int turn = ticket / groups;
    work_item item{0, uint16_t(DIRECTION == FORWARD ? turn : runs_in(all.tile_order) - 1 - turn)};
    if (all.schedule != nullptr) {
        item = load_as<int2>(all.items + turn * SOLVE_WARPS + threadIdx.x / 32);
    }
    if (item.node == NO_NODE) {
        return;
    }
    front_sweep<SIDES, SIGNED> front{all, record_of(all, item.node), item.row,
                                     ticket % groups * SIDES};
    bool by_warps = is_swept_by_warps(&front.of);
    if (by_warps && all.schedule == nullptr && threadIdx.x >= 32) {
        return;
    }
    if constexpr (SIDES > 1 && DIRECTION == FORWARD) {
        by_warps ? wide_forward_warp(front) : wide_block<FORWARD>(front);
    } else if constexpr (SIDES > 1) {
        by_warps ? wide_backward_warp(front) : wide_block<BACKWARD>(front);
    } else if constexpr (DIRECTION == FORWARD) {
        by_warps ? forward_warp(front) : forward_block(front);
    } else {
        by_warps ? backward_warp(front) : backward_block(front);
    }
}

// Vectors outside the scratch. Unless `positions` is null, it has each row's place among those.
struct outer_vectors {
    scalar *values;
    int rows;
    const int32_t *positions;
};

constexpr int MOVING_THREADS = 256;

// A thread takes a row, in a few neighbouring sides.
template <bool INWARD>
__global__ void __launch_bounds__(MOVING_THREADS)
    move_rows(outer_vectors outer, scalar *posted, int sides)
{
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= outer.rows) {
        return;
    }
    posted += (outer.positions != nullptr ? outer.positions[row] : row) * sides;
    for (int side = threadIdx.x; side < sides; side += blockDim.x) {
        scalar *value = outer.values + int64_t{side} * outer.rows + row;
        if (INWARD) {
            post_value(posted + side, *value);
        } else {
            *value = posted[side];
        }
    }
}

// One pass, over some of the right-hand sides.
class sweep_pass
{
    const coppice_worker *self;
    const branch &shape;
    bool has_turns;
    int *counters;

    void unpost(void *from, int end_row) const
    {
        auto *end = reinterpret_cast<char *>(all.posted + int64_t{end_row} * all.sides);
        cudaMemsetAsync(from, UNPOSTED_BYTE, end - static_cast<char *>(from), stream_of(self));
    }

    template <bool INWARD> void move(outer_vectors outer, int first_row) const
    {
        dim3 threads(all.sides < 4 ? 1 : 4);
        threads.y = MOVING_THREADS / threads.x;
        if (outer.rows > 0) {
            move_rows<INWARD><<<blocks_for(outer.rows, threads.y), threads, 0, stream_of(self)>>>(
                outer, all.posted + int64_t{first_row} * all.sides, all.sides);
        }
    }

    template <sweep DIRECTION> void launch()
    {
        bool is_wide = all.sides >= FEWEST_WIDE;
        auto *narrow =
            has_turns ? sweep_fronts<DIRECTION, 1, true> : sweep_fronts<DIRECTION, 1, false>;
        auto *wide = has_turns ? sweep_fronts<DIRECTION, WIDE_SIDES, true>
                               : sweep_fronts<DIRECTION, WIDE_SIDES, false>;
        all.items = reinterpret_cast<const work_item *>(all.schedule + shape.items[DIRECTION]);
        all.tickets = counters + DIRECTION;
        int blocks = shape.tickets[DIRECTION] * blocks_for(all.sides, is_wide ? WIDE_SIDES : 1);
        (is_wide ? wide : narrow)<<<blocks, SUBSTITUTION_THREADS, 0, stream_of(self)>>>(all);
    }

  public:
    sweep_launch all{};

    sweep_pass(const coppice_worker *worker, const branch &of, bool turns, void *scratch)
        : self(worker), shape(of), has_turns(turns), counters(static_cast<int *>(scratch))
    {
        int n = shape.columns;
        all.posted = reinterpret_cast<scalar *>(static_cast<char *>(scratch) + TICKET_BYTES);
        all.rows = {0, n, 2 * n, n, has_turns ? 2 * n + shape.boundary : n};
    }

    void forward(outer_vectors b)
    {
        unpost(counters, all.rows.updates + shape.vector_size);
        move<true>(b, all.rows.loads);
        launch<FORWARD>();
    }

    // Between the sweeps, if they are two tasks.
    void save(outer_vectors x, outer_vectors boundary) const
    {
        move<false>(x, all.rows.halfway);
        move<false>(boundary, all.rows.updates + shape.vector_size - shape.boundary);
    }

    void resume(outer_vectors x) const
    {
        unpost(counters, 0);
        move<true>(x, all.rows.halfway);
    }

    void backward(outer_vectors x, outer_vectors boundary)
    {
        unpost(all.posted + int64_t{all.rows.solution} * all.sides,
               all.rows.turned + shape.columns);
        move<true>(boundary, all.rows.solution + shape.columns);
        launch<BACKWARD>();
        move<false>(x, all.rows.solution);
    }

    void sweep_once(sweep direction, outer_vectors x, outer_vectors boundary)
    {
        if (direction == FORWARD) {
            forward(x);
            save(x, boundary);
        } else {
            resume(x);
            backward(x, boundary);
        }
    }
};

} // namespace

void solve_branch_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const solve_branch_arguments *>(arguments);
    const branch &shape = *given.shape;
    sweep_pass pass(self, shape, given.has_turns, data[SOLVE_SCRATCH]);
    pass.all.schedule = static_cast<int32_t *>(data[SOLVE_SCHEDULE]);
    pass.all.conjugates = given.conjugates;
    auto aim = [&](sweep direction) {
        for (int b = 0; b < blocks_of_branch(&shape, given.has_turns); b++) {
            pass.all.blocks[b] = block_to_sweep(&given, data, direction, b);
        }
        return pass.all.schedule + shape.positions[given.planes[direction]];
    };
    for (int done = 0; done < given.columns; done += given.columns_per_pass) {
        auto vectors = [&](int operand, int rows, const int32_t *positions = nullptr) {
            return outer_vectors{static_cast<scalar *>(data[operand]) + int64_t{done} * rows, rows,
                                 positions};
        };
        pass.all.sides = std::min(given.columns_per_pass, given.columns - done);
        if (shape.is_whole) {
            pass.forward(vectors(SOLVE_OTHER, shape.columns, aim(FORWARD)));
            pass.backward(vectors(SOLVE_X, shape.columns, aim(BACKWARD)), outer_vectors());
        } else {
            aim(given.direction);
            pass.sweep_once(given.direction, vectors(SOLVE_X, shape.columns),
                            vectors(SOLVE_OTHER, shape.boundary));
        }
    }
}

void solve_diagonal_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const solve_tile_arguments *>(arguments);
    branch shape{};
    shape.columns = given.l.rows;
    shape.tickets[given.direction] = runs_in(given.l.rows);
    sweep_pass pass(self, shape, false, data[2]);
    pass.all.sides = given.columns;
    pass.all.tile_order = given.l.rows;
    pass.all.blocks[0] = tile_to_sweep(&given, data);
    pass.sweep_once(given.direction, {static_cast<scalar *>(data[0]), given.l.rows, nullptr},
                    outer_vectors());
}
