// Every element of a front gathers its children's parts itself, in their order, so assembly needs
// no atomics and an update matrix is written once and read once.
#include "codelets/factor/dense.cuh"

extern "C" {
#include "codelets/factor/factor_subtree.h"
}

namespace
{

struct resident_subtree {
    double *factor;
    const int32_t *indices;
    double *scratch;
    double *root_update;
    pivoting how; // null for Cholesky, whose kernels never follow it

    __device__ supernode node(int number) const
    {
        return reinterpret_cast<const supernode *>(indices)[number];
    }

    __device__ double *update_of(const supernode &node) const
    {
        return node.parent == NO_NODE ? root_update : scratch + node.update;
    }
};

// Adds the children's updates to a thread's elements, which are in rows row(i) and columns
// column(j) of the front. With LOWER, those with i < j are known to be unused.
template <bool LOWER, int ROWS, int COLUMNS, typename Row, typename Column>
__device__ void gather_children(const resident_subtree &tree, const supernode &node,
                                double (&elements)[ROWS][COLUMNS], Row row, Column column)
{
    int order = node.pivots + node.updates;
    for (int c = node.first_child; c != NO_NODE;) {
        supernode child = tree.node(c);
        const int32_t *inverse = tree.indices + child.inverse_map;
        int from_row[ROWS];
        int from_column[COLUMNS];
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            from_row[i] = row(i) < order ? inverse[row(i)] : -1;
        }
#pragma unroll
        for (int j = 0; j < COLUMNS; j++) {
            from_column[j] = column(j) < order ? inverse[column(j)] : -1;
        }
#pragma unroll
        for (int j = 0; j < COLUMNS; j++) {
            const double *from = tree.scratch + child.update +
                                 static_cast<int>(packed_column(child.updates, from_column[j]));
#pragma unroll
            for (int i = LOWER ? j : 0; i < ROWS; i++) {
                bool exists = from_column[j] >= 0 && from_row[i] >= from_column[j];
                elements[i][j] += exists ? from[from_row[i]] : 0;
            }
        }
        c = child.next_sibling;
    }
}

// For a front that lies assembled in its panel and its update.
__device__ __noinline__ void pivot_whole_front(window panel, double *update, pivoting how)
{
    pivot_window(panel, how);
    int updates = panel.rows - panel.width;
    const double *below = panel.values + panel.width;
    FOR_OWN_COLUMNS (j, 0, updates) {
        FOR_OWN_ROWS (i, j, updates) {
            double sum = 0;
            for (int p = 0; p < panel.width; p++) {
                sum += below[p * panel.stride + i] * below[p * panel.stride + j] *
                       sign_of(&how.turns[p]);
            }
            update[packed_column(updates, j) + i] -= sum;
        }
    }
}

template <bool SIGNED, int T, int R>
__global__ void __launch_bounds__(T *T, R == 8 ? 2 : 1024 / (T * T))
    factor_whole_front(resident_subtree tree, const work_item *items, failure_report failure)
{
    using front_type = register_front<T, R>;
    supernode node = tree.node(items[blockIdx.x].node);
    int order = node.pivots + node.updates;
    double *panel = tree.factor + node.panel;
    double *update = tree.update_of(node);
    front_type front;
    auto assemble = [&] {
        front = {};
        front.for_each(order, node.pivots,
                       [&](double &value, int i, int j) { value = panel[j * order + i]; });
        gather_children<true>(
            tree, node, front.a, [](int i) { return front_type::row(i); },
            [](int j) { return front_type::column(j); });
    };
    assemble();
    pivoting how = pivoting_from(tree.how, node.first_column);
    if constexpr (!SIGNED) {
        front.eliminate_definite(node.pivots, failure, node.first_column);
    }
    bool is_done = !SIGNED || front.eliminate_signed(order, node.pivots, how);
    if (!is_done) {
        assemble();
    }
    front.for_each(order, order, [&](double &value, int i, int j) {
        if (j < node.pivots) {
            panel[j * order + i] = value;
        } else {
            update[static_cast<int>(packed_column(node.updates, j - node.pivots)) + i -
                   node.pivots] = value;
        }
    });
    if (!is_done) {
        pivot_whole_front({panel, order, order, node.pivots}, update, how);
    }
    if constexpr (SIGNED) {
        report_low_pivots(how, node.pivots, failure, node.first_column);
    }
}

constexpr int ASSEMBLY_THREADS = 256;

__global__ void __launch_bounds__(ASSEMBLY_THREADS)
    assemble_panel(resident_subtree tree, const work_item *items)
{
    constexpr int COLUMNS = PANEL_WIDTH * PANEL_WIDTH / ASSEMBLY_THREADS / 2;
    work_item item = items[blockIdx.x];
    supernode node = tree.node(item.node);
    int order = node.pivots + node.updates;
    double *panel = tree.factor + node.panel;
    auto row = [&](int i) { return item.row * PANEL_WIDTH + i * 32 + int(threadIdx.x % 32); };
    auto column = [&](int j) { return item.column * PANEL_WIDTH + j * 8 + int(threadIdx.x / 32); };
    auto exists = [&](int i, int j) { return row(i) < order && column(j) < node.pivots; };
    // The kernel has no barrier, so a thread may leave.
    if (column(0) >= node.pivots) {
        return;
    }
    double elements[2][COLUMNS];
#pragma unroll
    for (int e = 0; e < 2 * COLUMNS; e++) {
        int i = e % 2;
        int j = e / 2;
        elements[i][j] = exists(i, j) ? panel[column(j) * order + row(i)] : 0;
    }
    // Columns past the pivots are given as outside the front; form_updates gathers those.
    gather_children<false>(tree, node, elements, row,
                           [&](int j) { return column(j) < node.pivots ? column(j) : order; });
#pragma unroll
    for (int e = 0; e < 2 * COLUMNS; e++) {
        int i = e % 2;
        int j = e / 2;
        if (exists(i, j)) {
            panel[column(j) * order + row(i)] = elements[i][j];
        }
    }
}

// The columns of a panel that one step factors.
struct panel_step {
    int order;
    int first;
    int width;
    double *diagonal;
    pivoting how;

    __device__ panel_step(const resident_subtree &tree, const supernode &node, int step)
        : order(node.pivots + node.updates), first(step * PANEL_WIDTH),
          width(min(node.pivots - first, PANEL_WIDTH)),
          diagonal(tree.factor + node.panel + first * order + first),
          how(pivoting_from(tree.how, node.first_column + first))
    {
    }
};

template <bool SIGNED>
__global__ void __launch_bounds__(DIAGONAL_THREADS)
    factor_diagonals(resident_subtree tree, const work_item *items, int step,
                     failure_report failure)
{
    supernode node = tree.node(items[blockIdx.x].node);
    panel_step at(tree, node, step);
    factor_diagonal<SIGNED>(at.diagonal, at.order, at.width, at.how, failure,
                            node.first_column + at.first);
}

__global__ void __launch_bounds__(DIAGONAL_THREADS)
    turn_panels(resident_subtree tree, const work_item *items, int step)
{
    supernode node = tree.node(items[blockIdx.x].node);
    turn_earlier_columns(tree.factor + node.panel, node.pivots + node.updates,
                         tree.how.turns + node.first_column, step * PANEL_WIDTH, blockIdx.y);
}

template <bool SIGNED>
__global__ void __launch_bounds__(SOLVED_ROWS)
    solve_below_diagonals(resident_subtree tree, const work_item *items, int step)
{
    work_item item = items[blockIdx.x];
    panel_step at(tree, tree.node(item.node), step);
    int below = at.width + item.row * SOLVED_ROWS;
    solve_rows<SIGNED>(at.diagonal, at.order, at.width, at.how.turns, at.diagonal + below, at.order,
                       at.order - at.first - below);
}

template <bool SIGNED>
__global__ void __launch_bounds__(PRODUCT_THREADS, 4)
    update_panels(resident_subtree tree, const work_item *items, int step)
{
    work_item item = items[blockIdx.x];
    supernode node = tree.node(item.node);
    int order = node.pivots + node.updates;
    int depth = halving_width(step);
    int row = item.row * PANEL_WIDTH;
    int column = item.column * PANEL_WIDTH;
    double *panel = tree.factor + node.panel;
    int first = (step + 1) * PANEL_WIDTH - depth;
    const double *done = panel + first * order;
    update_square<SIGNED>(panel + column * order + row, order, {done + row, order, order - row},
                          {done + column, order, node.pivots - column},
                          tree.how.turns + node.first_column + first, depth, row == column);
}

template <bool SIGNED>
__global__ void __launch_bounds__(PRODUCT_THREADS, 4)
    form_updates(resident_subtree tree, const work_item *items)
{
    work_item item = items[blockIdx.x];
    supernode node = tree.node(item.node);
    int order = node.pivots + node.updates;
    int row = item.row * PANEL_WIDTH;
    int column = item.column * PANEL_WIDTH;
    const double *below = tree.factor + node.panel + node.pivots;
    product_square<SIGNED> square;
    square.subtract_product({below + row, order, node.updates - row},
                            {below + column, order, node.updates - column},
                            tree.how.turns + node.first_column, node.pivots, row == column);
    gather_children<false>(
        tree, node, square.sum, [&](int i) { return node.pivots + row + square.row(i); },
        [&](int j) { return node.pivots + column + square.column(j); });
    double *update = tree.update_of(node);
    square.for_each(node.updates - row, node.updates - column, [&](double &value, int i, int j) {
        if (row + i >= column + j) {
            update[static_cast<int>(packed_column(node.updates, column + j)) + row + i] = value;
        }
    });
}

template <bool SIGNED>
void launch(const batch &ready, resident_subtree tree, failure_report failure, cudaStream_t stream)
{
    const auto *items = reinterpret_cast<const work_item *>(tree.indices + ready.items);
    switch (ready.kernel) {
    case WHOLE_FRONT_32:
        factor_whole_front<SIGNED, 8, 4><<<ready.count, 64, 0, stream>>>(tree, items, failure);
        break;
    case WHOLE_FRONT_64:
        factor_whole_front<SIGNED, 16, 4><<<ready.count, 256, 0, stream>>>(tree, items, failure);
        break;
    case WHOLE_FRONT_128:
        factor_whole_front<SIGNED, 16, 8><<<ready.count, 256, 0, stream>>>(tree, items, failure);
        break;
    case ASSEMBLE_PANEL:
        assemble_panel<<<ready.count, ASSEMBLY_THREADS, 0, stream>>>(tree, items);
        break;
    case FACTOR_DIAGONAL:
        factor_diagonals<SIGNED>
            <<<ready.count, DIAGONAL_THREADS, 0, stream>>>(tree, items, ready.step, failure);
        if (SIGNED && ready.step > 0) {
            turn_panels<<<dim3(ready.count, ready.step), DIAGONAL_THREADS, 0, stream>>>(tree, items,
                                                                                        ready.step);
        }
        break;
    case SOLVE_BELOW_DIAGONAL:
        solve_below_diagonals<SIGNED>
            <<<ready.count, SOLVED_ROWS, 0, stream>>>(tree, items, ready.step);
        break;
    case UPDATE_PANEL:
        update_panels<SIGNED><<<ready.count, PRODUCT_THREADS, 0, stream>>>(tree, items, ready.step);
        break;
    case FORM_UPDATE:
        form_updates<SIGNED><<<ready.count, PRODUCT_THREADS, 0, stream>>>(tree, items);
        break;
    }
}

} // namespace

void factor_subtree_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const factor_subtree_arguments *>(arguments);
    const subtree &plan = given.tree;
    resident_subtree tree{static_cast<double *>(data[SUBTREE_FACTOR]),
                          static_cast<int32_t *>(data[SUBTREE_INDICES]),
                          static_cast<double *>(data[SUBTREE_SCRATCH]),
                          static_cast<double *>(data[SUBTREE_UPDATE]),
                          {static_cast<column_turn *>(data[SUBTREE_TURNS]),
                           static_cast<double *>(data[SUBTREE_SCALES]), given.rule}};
    cudaStream_t stream = stream_of(self);
    cudaMemsetAsync(tree.factor, 0, plan.factor_size * sizeof(double), stream);
    add_entries_on_gpu(self, tree.factor, plan.entries, tree.indices,
                       static_cast<double *>(data[SUBTREE_VALUES]));
    // One stream, so each batch sees all that those before it wrote.
    for (int b = 0; b < plan.batch_count; b++) {
        (tree.how.turns != nullptr ? launch<true>
                                   : launch<false>)(plan.batches[b], tree,
                                                    failure_report(self, plan.first_column),
                                                    stream);
    }
}
