// Every element of a front gathers its children's parts itself, in their order, so assembly needs
// no atomics and an update matrix is written once and read once.
#include "codelets/factor/panel.cuh"
#include "codelets/factor/product_square.cuh"

extern "C" {
#include "codelets/factor/factor_subtree.h"
}

namespace
{

// One plane of it.
struct resident_subtree {
    scalar *factor;
    const int32_t *indices;
    scalar *scratch;
    scalar *root_update;
    pivoting how; // null for Cholesky, whose kernels never follow it

    __device__ supernode node(int number) const
    {
        return reinterpret_cast<const supernode *>(indices)[number];
    }

    __device__ scalar *update_of(const supernode &node) const
    {
        return node.parent == NO_NODE ? root_update : scratch + node.update;
    }

    // From element (first, first) on.
    __device__ scalar *panel_from(const supernode &node, int first) const
    {
        return factor + node.panel + first * (node.pivots + node.updates) + first;
    }
};

template <int PLANES> struct subtree_planes {
    resident_subtree of[PLANES];

    __device__ const resident_subtree &own() const
    {
        return of[own_plane<PLANES>()];
    }

    __device__ const resident_subtree &other() const
    {
        return of[other_plane<PLANES>()];
    }

    // The same element of the factor in the other plane.
    __device__ const scalar *in_other(const scalar *element) const
    {
        return element + (other().factor - own().factor);
    }

    // The window of a panel that starts at column `first`.
    __device__ window_pair pair(const supernode &node, int first, int rows, int width) const
    {
        return {{of[0].panel_from(node, first), node.pivots + node.updates, rows, width},
                of[1].panel_from(node, first),
                pivoting_from(of[0].how, node.first_column + first),
                pivoting_from(of[1].how, node.first_column + first)};
    }
};

// Adds the children's updates to a thread's elements, which are in rows row(i) and columns
// column(j) of the front. With LOWER, those with i < j are known to be unused.
template <bool LOWER, int ROWS, int COLUMNS, typename Row, typename Column>
__device__ void gather_children(const resident_subtree &tree, const supernode &node,
                                scalar (&elements)[ROWS][COLUMNS], Row row, Column column)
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
            const scalar *from = tree.scratch + child.update +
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

// `across` is the same panel in the plane that is transposed.
__device__ void subtract_from_update(window panel, const scalar *across, const column_turn *turns,
                                     scalar *update)
{
    int updates = panel.rows - panel.width;
    const scalar *below = panel.values + panel.width;
    across += panel.width;
    FOR_OWN_COLUMNS (j, 0, updates) {
        FOR_OWN_ROWS (i, j, updates) {
            scalar sum = 0;
            for (int p = 0; p < panel.width; p++) {
                sum += below[p * panel.stride + i] * mirrored(across[p * panel.stride + j]) *
                       sign_of(&turns[p]);
            }
            update[packed_column(updates, j) + i] -= sum;
        }
    }
}

// For a front that lies assembled in its panel and its update.
__device__ __noinline__ void pivot_whole_front(window panel, scalar *update, pivoting how)
{
    pivot_window(panel, how);
    subtract_from_update(panel, panel.values, how.turns, update);
}

[[maybe_unused]] __device__ __noinline__ void pivot_whole_pair(window_pair panel, scalar *lower,
                                                               scalar *upper)
{
    pivot_window_pair(panel);
    subtract_from_update(plane_of(panel, 0), panel.upper, panel.rows.turns, lower);
    subtract_from_update(plane_of(panel, 1), panel.lower.values, panel.rows.turns, upper);
}

// The planes meet at every pivot, so one thread block takes both.
template <bool SIGNED, int PLANES, int T, int R>
__global__ void __launch_bounds__(PLANES *T *T,
                                  resident_blocks(R == 8 ? 512 : 1024) / (PLANES * T * T))
    factor_whole_front(subtree_planes<PLANES> planes, const work_item *items,
                       failure_report failure)
{
    using front_type = register_front<T, R, PLANES>;
    const resident_subtree tree = planes.of[front_type::plane()];
    supernode node = tree.node(items[blockIdx.x].node);
    int order = node.pivots + node.updates;
    scalar *panel = tree.factor + node.panel;
    scalar *update = tree.update_of(node);
    front_type front;
    auto assemble = [&] {
        front = {};
        front.for_each(order, node.pivots,
                       [&](scalar &value, int i, int j) { value = panel[j * order + i]; });
        gather_children<true>(
            tree, node, front.a, [](int i) { return front_type::row(i); },
            [](int j) { return front_type::column(j); });
    };
    assemble();
    pivoting how = pivoting_from(tree.how, node.first_column);
    bool is_done = true;
    if constexpr (PLANES == 2) {
        is_done = front.eliminate_pair(planes.pair(node, 0, order, node.pivots));
    } else if constexpr (SIGNED) {
        is_done = front.eliminate_signed(order, node.pivots, how);
    } else {
        front.eliminate_definite(node.pivots, failure, node.first_column);
    }
    if (!is_done) {
        assemble();
    }
    front.for_each(order, order, [&](scalar &value, int i, int j) {
        if (j < node.pivots) {
            panel[j * order + i] = value;
        } else {
            update[static_cast<int>(packed_column(node.updates, j - node.pivots)) + i -
                   node.pivots] = value;
        }
    });
    if constexpr (PLANES == 2) {
        if (!is_done) {
            pivot_whole_pair(planes.pair(node, 0, order, node.pivots), planes.of[0].update_of(node),
                             planes.of[1].update_of(node));
        }
    } else if constexpr (SIGNED) {
        if (!is_done) {
            pivot_whole_front({panel, order, order, node.pivots}, update, how);
        }
        report_low_pivots(how, node.pivots, failure, node.first_column);
    }
}

constexpr int ASSEMBLY_THREADS = 256;

template <int PLANES>
__global__ void __launch_bounds__(ASSEMBLY_THREADS)
    assemble_panel(subtree_planes<PLANES> planes, const work_item *items)
{
    const resident_subtree &tree = planes.own();
    constexpr int COLUMNS = PANEL_WIDTH * PANEL_WIDTH / ASSEMBLY_THREADS / 2;
    work_item item = items[blockIdx.x];
    supernode node = tree.node(item.node);
    int order = node.pivots + node.updates;
    scalar *panel = tree.factor + node.panel;
    auto row = [&](int i) { return item.row * PANEL_WIDTH + i * 32 + int(threadIdx.x % 32); };
    auto column = [&](int j) { return item.column * PANEL_WIDTH + j * 8 + int(threadIdx.x / 32); };
    auto exists = [&](int i, int j) { return row(i) < order && column(j) < node.pivots; };
    // The kernel has no barrier, so a thread may leave.
    if (column(0) >= node.pivots) {
        return;
    }
    scalar elements[2][COLUMNS];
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
    scalar *diagonal;
    pivoting how;

    __device__ panel_step(const resident_subtree &tree, const supernode &node, int step)
        : order(node.pivots + node.updates), first(step * PANEL_WIDTH),
          width(min(node.pivots - first, PANEL_WIDTH)), diagonal(tree.panel_from(node, first)),
          how(pivoting_from(tree.how, node.first_column + first))
    {
    }
};

template <bool SIGNED, int PLANES>
__global__ void __launch_bounds__(PLANES *DIAGONAL_THREADS)
    factor_diagonals(subtree_planes<PLANES> planes, const work_item *items, int step,
                     failure_report failure)
{
    supernode node = planes.of[0].node(items[blockIdx.x].node);
    panel_step at(planes.of[0], node, step);
    if constexpr (PLANES == 2) {
        factor_diagonal_pair(planes.pair(node, at.first, at.width, at.width));
    } else {
        factor_diagonal<SIGNED>(at.diagonal, at.order, at.width, at.how, failure,
                                node.first_column + at.first);
    }
}

template <int PLANES>
__global__ void __launch_bounds__(DIAGONAL_THREADS)
    turn_panels(subtree_planes<PLANES> planes, const work_item *items, int step)
{
    const resident_subtree &tree = planes.own();
    supernode node = tree.node(items[blockIdx.x].node);
    turn_earlier_columns(tree.factor + node.panel, node.pivots + node.updates,
                         tree.how.turns + node.first_column, step * PANEL_WIDTH, blockIdx.y);
}

template <bool SIGNED, int PLANES>
__global__ void __launch_bounds__(SOLVING_THREADS, resident_blocks(2))
    solve_below_diagonals(subtree_planes<PLANES> planes, const work_item *items, int step)
{
    work_item item = items[blockIdx.x];
    supernode node = planes.own().node(item.node);
    panel_step at(planes.other(), node, step);
    int below = at.width + item.row * SOLVED_ROWS;
    solve_rows<SIGNED>(at.diagonal, at.order, at.width, at.how.turns,
                       planes.own().panel_from(node, at.first) + below, at.order,
                       at.order - at.first - below);
}

template <bool SIGNED, int PLANES>
__global__ void __launch_bounds__(PRODUCT_THREADS, resident_blocks(4))
    update_panels(subtree_planes<PLANES> planes, const work_item *items, int step)
{
    const resident_subtree &tree = planes.own();
    work_item item = items[blockIdx.x];
    supernode node = tree.node(item.node);
    int order = node.pivots + node.updates;
    int depth = halving_width(step);
    int row = item.row * PANEL_WIDTH;
    int column = item.column * PANEL_WIDTH;
    scalar *panel = tree.factor + node.panel;
    int first = (step + 1) * PANEL_WIDTH - depth;
    const scalar *done = panel + first * order;
    const scalar *across = planes.in_other(done);
    update_square<SIGNED>(panel + column * order + row, order, {done + row, order, order - row},
                          {across + column, order, node.pivots - column},
                          tree.how.turns + node.first_column + first, depth, row == column);
}

template <bool SIGNED, int PLANES>
__global__ void __launch_bounds__(PRODUCT_THREADS, resident_blocks(4))
    form_updates(subtree_planes<PLANES> planes, const work_item *items)
{
    const resident_subtree &tree = planes.own();
    work_item item = items[blockIdx.x];
    supernode node = tree.node(item.node);
    int order = node.pivots + node.updates;
    int row = item.row * PANEL_WIDTH;
    int column = item.column * PANEL_WIDTH;
    const scalar *below = tree.factor + node.panel + node.pivots;
    const scalar *across = planes.in_other(below);
    product_square<SIGNED> square;
    square.subtract_product({below + row, order, node.updates - row},
                            {across + column, order, node.updates - column},
                            tree.how.turns + node.first_column, node.pivots, row == column);
    gather_children<false>(
        tree, node, square.sum, [&](int i) { return node.pivots + row + square.row(i); },
        [&](int j) { return node.pivots + column + square.column(j); });
    scalar *update = tree.update_of(node);
    square.for_each(node.updates - row, node.updates - column, [&](scalar &value, int i, int j) {
        if (row + i >= column + j) {
            update[static_cast<int>(packed_column(node.updates, column + j)) + row + i] = value;
        }
    });
}

template <bool SIGNED, int PLANES>
void launch(const batch &ready, const subtree_planes<PLANES> &tree, failure_report failure,
            cudaStream_t stream)
{
    // The turns of LU take the signs of its pivots, and complex pivots have none.
    constexpr bool HAS_SIGNS = SIGNED && PLANES == 1 && ARITHMETIC != SYMMETRIC_ARITHMETIC;
    const auto *items = reinterpret_cast<const work_item *>(tree.of[0].indices + ready.items);
    dim3 grid(ready.count, 1, PLANES);
    switch (ready.kernel) {
    case WHOLE_FRONT_32:
        factor_whole_front<SIGNED, PLANES, 8, 4>
            <<<ready.count, PLANES * 64, 0, stream>>>(tree, items, failure);
        break;
    case WHOLE_FRONT_64:
        factor_whole_front<SIGNED, PLANES, 16, 4>
            <<<ready.count, PLANES * 256, 0, stream>>>(tree, items, failure);
        break;
    case WHOLE_FRONT_128:
        if constexpr (!IS_COMPLEX) {
            factor_whole_front<SIGNED, PLANES, 16, 8>
                <<<ready.count, PLANES * 256, 0, stream>>>(tree, items, failure);
        }
        break;
    case ASSEMBLE_PANEL:
        assemble_panel<PLANES><<<grid, ASSEMBLY_THREADS, 0, stream>>>(tree, items);
        break;
    case FACTOR_DIAGONAL:
        factor_diagonals<SIGNED, PLANES><<<ready.count, PLANES * DIAGONAL_THREADS, 0, stream>>>(
            tree, items, ready.step, failure);
        if (SIGNED && ready.step > 0) {
            grid.y = ready.step;
            turn_panels<PLANES><<<grid, DIAGONAL_THREADS, 0, stream>>>(tree, items, ready.step);
        }
        break;
    case SOLVE_BELOW_DIAGONAL:
        solve_below_diagonals<SIGNED, PLANES>
            <<<grid, SOLVING_THREADS, 0, stream>>>(tree, items, ready.step);
        break;
    case UPDATE_PANEL:
        update_panels<HAS_SIGNS, PLANES>
            <<<grid, PRODUCT_THREADS, 0, stream>>>(tree, items, ready.step);
        break;
    case FORM_UPDATE:
        form_updates<HAS_SIGNS, PLANES><<<grid, PRODUCT_THREADS, 0, stream>>>(tree, items);
        break;
    }
}

resident_subtree resident_plane(const factor_subtree_arguments &given, void *const *data, int plane)
{
    const subtree &plan = given.tree;
    pivoting how{static_cast<column_turn *>(data[SUBTREE_TURNS]),
                 static_cast<full_scalar *>(data[SUBTREE_SCALES]), given.rule};
    return {static_cast<scalar *>(data[SUBTREE_FACTOR]) + plane * plan.factor_size,
            static_cast<int32_t *>(data[SUBTREE_INDICES]),
            static_cast<scalar *>(data[SUBTREE_SCRATCH]) + plane * plan.scratch_size,
            static_cast<scalar *>(data[SUBTREE_UPDATE]) + plane * packed_size(plan.boundary),
            pivoting_from(how, int64_t{plane} * plan.columns)};
}

// One stream, so each batch sees all that those before it wrote.
template <bool SIGNED, int PLANES>
void run_queue(const coppice_worker *self, const subtree &plan, const subtree_planes<PLANES> &tree)
{
    for (int b = 0; b < plan.batch_count; b++) {
        launch<SIGNED>(plan.batches[b], tree, failure_report(self, plan.first_column),
                       stream_of(self));
    }
}

template <arithmetic KIND>
void run_method(const coppice_worker *self, const factor_subtree_arguments &given,
                void *const *data, const resident_subtree &first)
{
    if constexpr (KIND != SYMMETRIC_ARITHMETIC) {
        if (given.planes == 2) {
            return run_queue<true, 2>(self, given.tree, {{first, resident_plane(given, data, 1)}});
        }
        if (first.how.turns == nullptr) {
            return run_queue<false, 1>(self, given.tree, {{first}});
        }
    }
    run_queue<true, 1>(self, given.tree, {{first}});
}

} // namespace

void factor_subtree_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const factor_subtree_arguments *>(arguments);
    const subtree &plan = given.tree;
    resident_subtree first = resident_plane(given, data, 0);
    cudaMemsetAsync(first.factor, 0, sizeof(scalar) * plan.factor_size * given.planes,
                    stream_of(self));
    add_entries_on_gpu(self, first.factor, given.planes, plan.factor_size, plan.entries,
                       first.indices, static_cast<full_scalar *>(data[SUBTREE_VALUES]));
    run_method<ARITHMETIC>(self, given, data, first);
}
