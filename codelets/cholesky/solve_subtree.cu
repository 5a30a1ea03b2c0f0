#include "codelets/cholesky/substitution.cuh"

extern "C" {
#include "codelets/cholesky/solve_subtree.h"
}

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

// Each supernode leaves the update of its rows in a vector that its parent gathers.
__global__ void __launch_bounds__(SUBSTITUTION_THREADS, 4) forward(subtree_solve tree)
{
    int ticket = take_ticket(tree.counters);
    int column = ticket % tree.columns;
    work_item item = tree.items[ticket / tree.columns];
    supernode node = tree.node(item.node);
    front_solve front = tree.front(item.node, node, column);
    double *vectors = tree.vectors + column * tree.vector_size;
    bool is_root = node.parent == NO_NODE;
    forward_block(
        front, item.row,
        is_root ? tree.boundary + column * tree.boundary_rows : vectors + node.vector,
        is_root ? nullptr : tree.finished_child_blocks(node.parent, column),
        [&] {
            if (node.first_child != NO_NODE) {
                wait_for(tree.finished_child_blocks(item.node, column), node.child_blocks);
            }
        },
        [&](int row) {
            double sum = row < node.pivots ? front.x[row] : 0;
            for (int c = node.first_child; c != NO_NODE;) {
                supernode child = tree.node(c);
                int from = tree.indices[child.inverse_map + row];
                sum += from >= 0 ? __ldcg(&vectors[child.vector + from]) : 0;
                c = child.next_sibling;
            }
            return sum;
        });
}

__global__ void __launch_bounds__(SUBSTITUTION_THREADS, 3) backward(subtree_solve tree)
{
    int ticket = take_ticket(tree.counters);
    int column = ticket % tree.columns;
    work_item item = tree.items[ticket / tree.columns];
    supernode node = tree.node(item.node);
    const int32_t *rows = tree.indices + node.rows;
    const double *x = tree.x + column * tree.own_rows;
    const double *boundary = tree.boundary + column * tree.boundary_rows;
    backward_block(
        tree.front(item.node, node, column), item.row,
        [&] {
            if (node.pivot_ancestor != NO_NODE) {
                wait_for(tree.progress(node.pivot_ancestor, column),
                         blocks_for(tree.node(node.pivot_ancestor).pivots, PANEL_WIDTH));
            }
        },
        [&](int row) {
            int at = rows[row - node.pivots];
            return __ldcg(at < tree.own_rows ? &x[at] : &boundary[at - tree.own_rows]);
        });
}

} // namespace

void solve_subtree_cuda(const worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const solve_subtree_arguments *>(arguments);
    const subtree &plan = given.tree;
    bool is_forward = given.direction == FORWARD;
    const auto *indices = static_cast<int32_t *>(data[SOLVE_INDICES]);
    auto *scratch = static_cast<char *>(data[SOLVE_SCRATCH]);
    int64_t counter_bytes = solve_counter_bytes(&plan, given.columns);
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
                       given.columns};
    cudaMemsetAsync(scratch, 0, counter_bytes, stream_of(self));
    int blocks = (is_forward ? plan.forward_count : plan.backward_count) * given.columns;
    (is_forward ? forward : backward)<<<blocks, SUBSTITUTION_THREADS, 0, stream_of(self)>>>(tree);
}
