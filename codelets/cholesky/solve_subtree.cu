#include "codelets/cholesky/substitution.cuh"

extern "C" {
#include "codelets/cholesky/solve_subtree.h"
}

#include <algorithm>

namespace
{

struct subtree_solve {
    const double *factor;
    const int32_t *indices;
    const work_item *items;
    double *x;
    double *boundary;
    int *counters;
    double *vectors;
    int own_rows;
    int boundary_rows;
    int vector_size;
    int columns;

    __device__ supernode node(int number) const
    {
        return reinterpret_cast<const supernode *>(indices)[number];
    }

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
                progress(number, column)};
    }
};

// What the calling warp is to do; `item.node` is NO_NODE if nothing.
struct assignment {
    work_item item;
    int column;
    bool is_for_a_warp;

    __device__ explicit assignment(const subtree_solve &tree)
    {
        int ticket = take_ticket(tree.counters);
        const work_item *items = tree.items + ticket / tree.columns * SOLVE_WARPS;
        supernode first = tree.node(items[0].node);
        column = ticket % tree.columns;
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
__global__ void __launch_bounds__(SUBSTITUTION_THREADS, 4) forward(subtree_solve tree)
{
    assignment mine(tree);
    if (mine.item.node == NO_NODE) {
        return;
    }
    supernode node = tree.node(mine.item.node);
    front_solve front = tree.front(mine.item.node, node, mine.column);
    double *vectors = tree.vectors + mine.column * tree.vector_size;
    bool is_root = node.parent == NO_NODE;
    double *update =
        is_root ? tree.boundary + mine.column * tree.boundary_rows : vectors + node.vector;
    int *finished = is_root ? nullptr : tree.finished_child_blocks(node.parent, mine.column);
    auto await_children = [&] {
        if (node.child_blocks > 0) {
            mine.await(tree.finished_child_blocks(mine.item.node, mine.column), node.child_blocks);
        }
    };
    auto right_side = [&](int row) {
        double sum = row < node.pivots ? front.x[row] : 0;
        for (int c = node.first_child; c != NO_NODE;) {
            supernode child = tree.node(c);
            int from = tree.indices[child.inverse_map + row];
            sum += from >= 0 ? __ldcg(&vectors[child.vector + from]) : 0;
            c = child.next_sibling;
        }
        return sum;
    };
    if (mine.is_for_a_warp) {
        warp_front(front).forward(update, finished, await_children, right_side);
    } else {
        forward_block(front, mine.item.row, update, finished, await_children, right_side);
    }
}

__global__ void __launch_bounds__(SUBSTITUTION_THREADS, 2) backward(subtree_solve tree)
{
    assignment mine(tree);
    if (mine.item.node == NO_NODE) {
        return;
    }
    supernode node = tree.node(mine.item.node);
    front_solve front = tree.front(mine.item.node, node, mine.column);
    const int32_t *rows = tree.indices + node.rows;
    const double *x = tree.x + mine.column * tree.own_rows;
    const double *boundary = tree.boundary + mine.column * tree.boundary_rows;
    auto await_ancestors = [&] {
        if (node.pivot_ancestor != NO_NODE) {
            mine.await(tree.progress(node.pivot_ancestor, mine.column),
                       blocks_for(tree.node(node.pivot_ancestor).pivots, PANEL_WIDTH));
        }
    };
    auto known = [&](int row) {
        int at = rows[row - node.pivots];
        return __ldcg(at < tree.own_rows ? &x[at] : &boundary[at - tree.own_rows]);
    };
    if (mine.is_for_a_warp) {
        warp_front(front).backward(await_ancestors, known);
    } else {
        backward_block(front, mine.item.row, await_ancestors, known);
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
    int pass = columns_per_pass(&plan, given.columns);
    int64_t counter_bytes = solve_counter_bytes(&plan, pass);
    subtree_solve tree{static_cast<double *>(data[SOLVE_FACTOR]),
                       indices,
                       reinterpret_cast<const work_item *>(
                           indices + (is_forward ? plan.forward_items : plan.backward_items)),
                       static_cast<double *>(data[SOLVE_X]),
                       static_cast<double *>(data[SOLVE_BOUNDARY]),
                       reinterpret_cast<int *>(scratch),
                       reinterpret_cast<double *>(scratch + counter_bytes),
                       plan.columns,
                       plan.boundary,
                       plan.vector_size,
                       pass};
    for (int done = 0; done < given.columns; done += pass) {
        tree.columns = std::min(pass, given.columns - done);
        cudaMemsetAsync(scratch, 0, counter_bytes, stream_of(self));
        int blocks = (is_forward ? plan.forward_count : plan.backward_count) * tree.columns;
        (is_forward ? forward
                    : backward)<<<blocks, SUBSTITUTION_THREADS, 0, stream_of(self)>>>(tree);
        tree.x += tree.columns * plan.columns;
        tree.boundary += tree.columns * plan.boundary;
    }
}
