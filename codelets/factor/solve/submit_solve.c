/* Submitting the tasks of the sweeps, for values of either width. */
#include "codelets/factor/solve/solve_tile.h"

static int64_t pass_bytes(const subtree *tree, int32_t columns, int width)
{
    return solve_counter_bytes(tree, columns) + solve_posted_bytes(tree->columns, columns, width) +
           width * array_bytes(tree->vector_size, columns);
}

static int32_t columns_per_pass(const subtree *tree, int32_t columns, int width, int64_t bytes)
{
    while (columns > 1 && pass_bytes(tree, columns, width) > bytes) {
        columns = columns > WIDE_SIDES ? WIDE_SIDES : columns - 1;
    }
    return columns;
}

int64_t solve_subtree_scratch_bytes(const subtree *tree, int32_t columns, int width, int64_t room)
{
    int64_t on_core = width * array_bytes(tree->widest_update, columns);
    int64_t allowed = larger(room, array_bytes(tree->factor_size / 4, width));
    int64_t on_gpu = pass_bytes(tree, columns_per_pass(tree, columns, width, allowed), width);
    /* Either kind of worker may take the task, if the subtree has a queue for a GPU. */
    return tree->batch_count > 0 && on_gpu > on_core ? on_gpu : on_core;
}

/* `work` has the cost that real values would. */
static void submit_step(solve_step step, coppice_task work)
{
    work.cost.flops *= step.width * step.width;
    work.cost.bytes *= step.width;
    work.order = step.order;
    submit_task(step.context, &work);
}

void submit_solve_subtree(solve_step step, const subtree *tree, coppice_block *factor,
                          coppice_block *turns, array x, coppice_block *boundary,
                          coppice_block *scratch)
{
    solve_subtree_arguments given = {
        *tree, step.direction, x.columns,
        columns_per_pass(tree, x.columns, step.width, coppice_block_bytes(scratch)), step.plane};
    double size = (double)tree->factor_size;
    coppice_mode of_boundary = step.direction == FORWARD ? COPPICE_WRITE : COPPICE_READ;
    submit_step(step, (coppice_task){FOR_WIDTH(step.width, solve_subtree_codelet),
                                     {[SOLVE_X] = {x.data, COPPICE_READ_WRITE},
                                      [SOLVE_FACTOR] = {factor, COPPICE_READ},
                                      [SOLVE_INDICES] = {tree->indices, COPPICE_READ},
                                      [SOLVE_BOUNDARY] = {boundary, of_boundary},
                                      [SOLVE_SCRATCH] = {scratch, COPPICE_SCRATCH},
                                      [SOLVE_TURNS] = {turns, COPPICE_READ}},
                                     COPPICE_ARGUMENTS(given),
                                     .cost = {2 * size * x.columns, 16 * size, tree->levels}});
}

void submit_solve_diagonal(solve_step step, tile l, array x, coppice_block *scratch)
{
    solve_tile_arguments given = {l, step.direction, x.columns, true, step.plane};
    double size = (double)l.rows * l.columns;
    submit_step(
        step,
        (coppice_task){
            FOR_WIDTH(step.width, solve_diagonal_codelet),
            {{x.data, COPPICE_READ_WRITE}, {l.data, COPPICE_READ}, {scratch, COPPICE_SCRATCH}},
            COPPICE_ARGUMENTS(given),
            .cost = {size * x.columns, 4 * size, 0.5 * l.rows / PANEL_WIDTH}});
}

void submit_solve_update(solve_step step, tile l, coppice_block *x, array y, coppice_mode mode)
{
    solve_tile_arguments given = {l, step.direction, y.columns, mode == COPPICE_READ_WRITE,
                                  step.plane};
    double size = (double)l.rows * l.columns;
    submit_step(step, (coppice_task){FOR_WIDTH(step.width, solve_update_codelet),
                                     {{y.data, mode}, {l.data, COPPICE_READ}, {x, COPPICE_READ}},
                                     COPPICE_ARGUMENTS(given),
                                     .cost = {.flops = 2 * size * y.columns, .bytes = 8 * size}});
}

void submit_turn(solve_step step, turn_step turn, coppice_block *turns, array x)
{
    turn_task given = {{turn, x.rows, x.columns, x.rows}, step.plane * x.rows};
    if (turns != NULL) {
        submit_step(
            step,
            (coppice_task){FOR_WIDTH(step.width, turn_codelet),
                           {{x.data, COPPICE_READ_WRITE}, {turns, COPPICE_READ}},
                           COPPICE_ARGUMENTS(given),
                           .cost = {.bytes = (sizeof(column_turn) + 16.0 * x.columns) * x.rows}});
    }
}
