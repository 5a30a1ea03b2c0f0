#include "codelets/factor/solve/solve_tile.h"

#include "codelets/factor/dense.h"

static dense_matrix matrix_of(const solve_tile_arguments *given, void *const *data)
{
    return (dense_matrix){tile_to_sweep(given, data), tile_stride(given->l.rows), given->l.rows,
                          given->l.columns, given->direction == BACKWARD};
}

static void solve_diagonal_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const solve_tile_arguments *given = arguments;
    dense_solve(matrix_of(given, data), data[0], given->l.rows, given->columns);
}

static void solve_update_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const solve_tile_arguments *given = arguments;
    dense_matrix l = matrix_of(given, data);
    dense_subtract_product(l, data[2], l.transposed ? l.rows : l.columns, given->keeps_y, data[0],
                           l.transposed ? l.columns : l.rows, given->columns);
}

const coppice_codelet solve_diagonal_codelet = {"solve diagonal", solve_diagonal_cpu,
                                                IF_CUDA(solve_diagonal_cuda), .urgent = true};
const coppice_codelet solve_update_codelet = {
    .name = "solve update", .cpu = solve_update_cpu, .cuda = IF_CUDA(solve_update_cuda)};
