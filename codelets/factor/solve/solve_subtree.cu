// The sweeps of a subtree on a GPU. Its fronts wait for each other as tickets.cuh describes.
//
// With turns, x is turned before the launch and turned back after it. In between, a front turns
// what it gathers from its children, and turns back what it reads of its ancestors.
#include "codelets/factor/solve/substitution.cuh"
#include "codelets/factor/solve/wide_substitution.cuh"

extern "C" {
#include "codelets/factor/solve/solve_subtree.h"
}

#include <algorithm>

namespace
{

struct turn_term {
    int offset;
    scalar weight;

    __device__ bool counts() const
    {
        return real_part(weight) != 0 || imaginary_part(weight) != 0;
    }
};

struct subtree_solve {
    const scalar *factor;
    const int32_t *indices;
    const work_item *items;
    scalar *x;
    scalar *boundary;
    int *counters;
    scalar *vectors;
    long long *posted;
    int own_rows;
    int boundary_rows;
    int vector_size;
    int columns;
    int sides; // of a ticket
    const column_turn *turns;

    __device__ supernode node(int number) const
    {
        return reinterpret_cast<const supernode *>(indices)[number];
    }

    // The first two words are for the tickets; see solve_counter_bytes.
    __device__ int *progress(int node, int column) const
    {
        return &counters[2 + 2 * (node * columns + column)];
    }

    __device__ int *finished_child_blocks(int node, int column) const
    {
        return progress(node, column) + 1;
    }

    __device__ front_solve front(int number, const supernode &of, int column) const
    {
        int order = of.pivots + of.updates;
        return {factor + of.panel,
                order,
                order,
                of.pivots,
                x + column * own_rows + of.first_column,
                progress(number, column),
                own_rows,
                min(sides, columns - column),
                sides == 1 ? posted + SCALAR_WIDTH * (column * own_rows + of.first_column)
                           : nullptr};
    }

    // Where a supernode leaves the update of its rows.
    __device__ strided_rows update(const supernode &of, int column) const
    {
        return of.parent == NO_NODE
                   ? strided_rows{boundary + column * boundary_rows, boundary_rows}
                   : strided_rows{vectors + column * vector_size + of.vector, vector_size};
    }

    // Of the subtree's column, if it `exists`; any other row stays as it is.
    template <bool SIGNED>
    __device__ turn_term term_of(bool exists, int column, sweep direction, int term) const
    {
        if (SIGNED && exists) {
            return {turns[column].offsets[direction][term],
                    weight_of(&turns[column], direction, term)};
        }
        return {0, term == 0 ? 1.0 : 0.0};
    }

    // A term of what a row of a supernode gets from a child.
    template <bool SIGNED>
    __device__ weighted_rows from_child(const supernode &of, const supernode &child, int row,
                                        int column, int term) const
    {
        turn_term part = term_of<SIGNED>(row < of.pivots, of.first_column + row, FORWARD, term);
        int from = part.counts() ? indices[child.inverse_map + row + part.offset] : -1;
        return {{from >= 0 ? vectors + column * vector_size + child.vector + from : nullptr,
                 vector_size},
                part.weight};
    }

    // A term of the solution in a row that a supernode updates.
    template <bool SIGNED>
    __device__ weighted_rows solution(const supernode &of, int row, int column, int term) const
    {
        int at = indices[of.rows + row - of.pivots];
        turn_term part = term_of<SIGNED>(at < own_rows, at, BACKWARD, term);
        strided_rows place =
            at < own_rows
                ? strided_rows{x + column * own_rows + at + part.offset, own_rows}
                : strided_rows{boundary + column * boundary_rows + at - own_rows, boundary_rows};
        return {part.counts() ? place : strided_rows{}, part.weight};
    }
};

__device__ scalar first_side(weighted_rows term)
{
    return term.values != nullptr ? scalar(term.weight * __ldcg(term.values)) : 0;
}

// What the calling warp is to do; `item.node` is NO_NODE if nothing.
struct assignment {
    work_item item;
    int column;
    bool is_for_a_warp;

    __device__ explicit assignment(const subtree_solve &tree)
    {
        int ticket = take_ticket(tree.counters);
        int groups = blocks_for(tree.columns, tree.sides);
        const work_item *items = tree.items + ticket / groups * SOLVE_WARPS;
        supernode first = tree.node(items[0].node);
        column = ticket % groups * tree.sides;
        is_for_a_warp = is_solved_by_a_warp(&first);
        item = items[is_for_a_warp ? threadIdx.x / 32 : 0];
    }

    __device__ void await(int *counter, int wanted) const
    {
        if (is_for_a_warp) {
            warp_wait_for(counter, wanted);
        } else {
            wait_for(counter, wanted);
        }
    }
};

// Each supernode leaves the update of its rows in a vector that its parent gathers.
template <bool WIDE, bool SIGNED>
__global__ void __launch_bounds__(SUBSTITUTION_THREADS, (WIDE ? 2 : 4) / SCALAR_WIDTH)
    forward(subtree_solve tree)
{
    assignment mine(tree);
    if (mine.item.node == NO_NODE) {
        return;
    }
    supernode node = tree.node(mine.item.node);
    front_solve front = tree.front(mine.item.node, node, mine.column);
    strided_rows update = tree.update(node, mine.column);
    int *finished =
        node.parent == NO_NODE ? nullptr : tree.finished_child_blocks(node.parent, mine.column);
    auto await_children = [&] {
        if (node.child_blocks > 0) {
            mine.await(tree.finished_child_blocks(mine.item.node, mine.column), node.child_blocks);
        }
    };
    if constexpr (WIDE) {
        auto right_side = [&](int first) {
            strip sum = pivot_strip(front, first);
            for (int c = node.first_child; c != NO_NODE;) {
                supernode child = tree.node(c);
#pragma unroll
                for (int term = 0; term <= SIGNED; term++) {
                    sum.add(front, first, [&](int row) {
                        return tree.from_child<SIGNED>(node, child, row, mine.column, term);
                    });
                }
                c = child.next_sibling;
            }
            return sum;
        };
        if (mine.is_for_a_warp) {
            wide_forward_warp(front, update, finished, await_children, right_side);
        } else {
            wide_forward_block(front, mine.item.row, update, finished, await_children, right_side);
        }
    } else {
        auto right_side = [&](int row) {
            scalar sum = row < node.pivots ? front.x[row] : 0;
            for (int c = node.first_child; c != NO_NODE;) {
                supernode child = tree.node(c);
#pragma unroll
                for (int term = 0; term <= SIGNED; term++) {
                    sum += first_side(tree.from_child<SIGNED>(node, child, row, mine.column, term));
                }
                c = child.next_sibling;
            }
            return sum;
        };
        if (mine.is_for_a_warp) {
            warp_front(front).forward(update.values, finished, await_children, right_side);
        } else {
            forward_block(front, mine.item.row, update.values, finished, await_children,
                          right_side);
        }
    }
}

template <bool WIDE, bool SIGNED>
__global__ void __launch_bounds__(SUBSTITUTION_THREADS, WIDE ? 2 / SCALAR_WIDTH : 2)
    backward(subtree_solve tree)
{
    assignment mine(tree);
    if (mine.item.node == NO_NODE) {
        return;
    }
    supernode node = tree.node(mine.item.node);
    front_solve front = tree.front(mine.item.node, node, mine.column);
    // The nearest one with pivots is enough: it has waited for all above it.
    auto await_ancestors = [&] {
        if (node.pivot_ancestor != NO_NODE) {
            mine.await(tree.progress(node.pivot_ancestor, mine.column),
                       blocks_for(tree.node(node.pivot_ancestor).pivots, PANEL_WIDTH));
        }
    };
    if constexpr (WIDE) {
        auto known = [&](int first) {
            strip sum{};
#pragma unroll
            for (int term = 0; term <= SIGNED; term++) {
                sum.add(front, first, [&](int row) {
                    return row < node.pivots ? weighted_rows{{term == 0 ? front.x + row : nullptr,
                                                              front.x_stride},
                                                             1}
                                             : tree.solution<SIGNED>(node, row, mine.column, term);
                });
            }
            return sum;
        };
        if (mine.is_for_a_warp) {
            wide_backward_warp(front, await_ancestors, known);
        } else {
            wide_backward_block(front, mine.item.row, await_ancestors, known);
        }
    } else {
        auto known = [&](int row) {
            scalar first = first_side(tree.solution<SIGNED>(node, row, mine.column, 0));
            return SIGNED ? first + first_side(tree.solution<SIGNED>(node, row, mine.column, 1))
                          : first;
        };
        if (mine.is_for_a_warp) {
            warp_front(front).backward(await_ancestors, known);
        } else {
            backward_block(front, mine.item.row, await_ancestors, known);
        }
    }
}

void launch(void (*kernel)(subtree_solve), const coppice_worker *self, const subtree_solve &tree,
            int blocks)
{
    kernel<<<blocks, SUBSTITUTION_THREADS, 0, stream_of(self)>>>(tree);
}

// The top of a subtree is a chain. In one launch, the blocks that wait for it would fill the card,
// and keep out the chains of the other streams.
template <bool SIGNED>
void descend(const coppice_worker *self, const subtree_solve &tree, int blocks)
{
    constexpr int FIRST_WAVE = 64;
    constexpr int LAST_WAVE = 128;
    for (int wave = FIRST_WAVE; wave <= LAST_WAVE && blocks > wave && tree.boundary_rows > 0;
         wave *= 2) {
        launch(backward<false, SIGNED>, self, tree, wave);
        blocks -= wave;
    }
    launch(backward<false, SIGNED>, self, tree, blocks);
}

template <bool SIGNED>
void sweep_pass(const coppice_worker *self, const subtree &plan, const subtree_solve &tree,
                bool is_forward)
{
    int blocks = (is_forward ? plan.forward_count : plan.backward_count) *
                 blocks_for(tree.columns, tree.sides);
    if (tree.sides > 1) {
        launch(is_forward ? forward<true, SIGNED> : backward<true, SIGNED>, self, tree, blocks);
    } else if (is_forward) {
        launch(forward<false, SIGNED>, self, tree, blocks);
    } else {
        descend<SIGNED>(self, tree, blocks);
    }
}

} // namespace

void solve_subtree_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const solve_subtree_arguments *>(arguments);
    const subtree &plan = given.tree;
    bool is_forward = given.direction == FORWARD;
    const auto *indices = static_cast<int32_t *>(data[SOLVE_INDICES]);
    auto *scratch = static_cast<char *>(data[SOLVE_SCRATCH]);
    int pass = given.columns_per_pass;
    int64_t counter_bytes = solve_counter_bytes(&plan, pass);
    int64_t posted_bytes = solve_posted_bytes(plan.columns, pass, SCALAR_WIDTH);
    subtree_solve tree{factor_to_sweep(&given, data),
                       indices,
                       reinterpret_cast<const work_item *>(
                           indices + (is_forward ? plan.forward_items : plan.backward_items)),
                       static_cast<scalar *>(data[SOLVE_X]),
                       static_cast<scalar *>(data[SOLVE_BOUNDARY]),
                       reinterpret_cast<int *>(scratch),
                       reinterpret_cast<scalar *>(scratch + counter_bytes + posted_bytes),
                       reinterpret_cast<long long *>(scratch + counter_bytes),
                       plan.columns,
                       plan.boundary,
                       plan.vector_size,
                       pass,
                       sides_per_ticket(pass),
                       turns_to_sweep(&given, data)};
    auto turn_x = [&](turn_step step) {
        if (tree.turns != nullptr) {
            turn_on_gpu(self, {step, plan.columns, given.columns, plan.columns}, tree.turns,
                        static_cast<scalar *>(data[SOLVE_X]));
        }
    };
    turn_x(is_forward ? TURN_FORWARD : APPLY_SIGNS);
    for (int done = 0; done < given.columns; done += pass) {
        tree.columns = std::min(pass, given.columns - done);
        // Once for a pass, so the launches of descend draw on one count of tickets.
        cudaMemsetAsync(scratch, 0, counter_bytes, stream_of(self));
        if (tree.sides == 1) {
            cudaMemsetAsync(tree.posted, UNPOSTED_BYTE, posted_bytes, stream_of(self));
        }
        (tree.turns != nullptr ? sweep_pass<true> : sweep_pass<false>)(self, plan, tree,
                                                                       is_forward);
        tree.x += tree.columns * plan.columns;
        tree.boundary += tree.columns * plan.boundary;
    }
    if (!is_forward) {
        turn_x(TURN_BACKWARD);
    }
}
