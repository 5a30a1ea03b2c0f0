/* Submitting the tasks of the sweeps, for any arithmetic. */
#include "codelets/factor/solve/solve_tile.h"

#include "runtime/tasks/task.h"

#include <stddef.h>
#include <string.h>

/* Narrower passes save memory, but leave the tensor cores idle. */
enum { NARROWEST_PASS = 16, SMALL_SCRATCH = 64 << 20 };

static int64_t pass_bytes(const branch *of, int32_t columns, int width)
{
    int64_t rows = 2L * of->columns + larger(of->vector_size, (int64_t)of->columns + of->boundary);
    return TICKET_BYTES + width * array_bytes(rows, columns);
}

int64_t solve_tile_scratch_bytes(int32_t rows, int32_t columns, int width)
{
    return pass_bytes(&(branch){.columns = rows}, columns, width);
}

static int32_t columns_per_pass(const branch *of, int32_t columns, int width, int64_t bytes)
{
    while (columns > 1 && pass_bytes(of, columns, width) > bytes) {
        columns = 1 << (bits_for((uint64_t)columns - 1) - 1);
    }
    return columns;
}

int64_t branch_scratch_bytes(const branch *of, int32_t columns, int width, int64_t room)
{
    int64_t permuted = of->is_whole ? of->columns : 0;
    int64_t on_core =
        of->only != NULL ? width * array_bytes(permuted + of->only->widest_update, columns) : 0;
    int64_t modest = larger(larger(SMALL_SCRATCH, array_bytes(of->factor_size / 6, width)),
                            pass_bytes(of, NARROWEST_PASS, width));
    int32_t pass = columns_per_pass(of, columns, width, smaller(modest, room));
    /* Either kind of worker may take the task, if it is a GPU's. */
    return larger(on_core, of->tickets[FORWARD] > 0 ? pass_bytes(of, pass, width) : 0);
}

/* `work` has the cost that real values would. */
static void submit_step(solve_step step, coppice_task work)
{
    work.cost.flops *= width_of(step.kind) * width_of(step.kind);
    work.cost.bytes *= width_of(step.kind);
    work.order = step.order;
    submit_task(step.context, &work);
}

static void submit_branch(solve_step step, branch_factor of, int32_t columns,
                          const coppice_operand *vectors)
{
    const branch *shape = of.shape;
    int count = blocks_of_branch(shape, of.has_turns);
    int64_t scratch = coppice_block_bytes(vectors[SOLVE_SCRATCH].data);
    solve_branch_arguments given;
    given.shape = shape;
    given.direction = step.direction;
    given.planes[FORWARD] = step.plane;
    given.planes[BACKWARD] = shape->is_whole ? of.layout.planes - 1 - step.plane : step.plane;
    given.has_turns = of.has_turns;
    given.conjugates = shape->is_whole && of.layout.kind == CONJUGATING_ARITHMETIC;
    given.columns = columns;
    given.columns_per_pass = columns_per_pass(shape, columns, width_of(step.kind), scratch);

    coppice_operand operands[SOLVE_BLOCKS + MOST_BRANCH_BLOCKS];
    memcpy(operands, vectors, SOLVE_SCHEDULE * sizeof *operands);
    operands[SOLVE_SCHEDULE] =
        (coppice_operand){shape->schedule != NULL ? shape->schedule : of.blocks[0], COPPICE_READ};
    for (int b = 0; b < count; b++) {
        operands[SOLVE_BLOCKS + b] = (coppice_operand){of.blocks[b], COPPICE_READ};
        given.plane_bytes[b] =
            b < shape->index_blocks
                ? 0
                : (int32_t)(coppice_block_bytes(of.blocks[b]) / of.layout.planes);
    }
    double sweeps = 1 + shape->is_whole;
    double size = sweeps * (double)shape->factor_size * width_of(step.kind);
    coppice_task work = {
        shape->only != NULL ? FOR_SWEEP(step.kind, solve_subtree_codelet)
                            : FOR_SWEEP(step.kind, solve_branch_codelet),
        .arguments = &given,
        .argument_bytes = offsetof(solve_branch_arguments, plane_bytes) + count * sizeof(int32_t),
        .cost = {2 * size * columns * width_of(step.kind), 16 * size, sweeps * shape->depth / 4},
        .order = step.order};
    submit_long_task(step.context, work, operands, SOLVE_BLOCKS + count);
}

void submit_sweep_branch(solve_step step, branch_factor of, int32_t columns, coppice_block *x,
                         coppice_block *boundary, coppice_block *scratch)
{
    coppice_mode of_boundary = step.direction == FORWARD ? COPPICE_WRITE : COPPICE_READ;
    submit_branch(step, of, columns,
                  (coppice_operand[]){{x, COPPICE_READ_WRITE},
                                      {boundary, of_boundary},
                                      {scratch, COPPICE_SCRATCH}});
}

/* The task is alone, so the workers can share its scratch. */
void submit_solve_branch(solve_step step, branch_factor of, int32_t columns, coppice_block *x,
                         coppice_block *b, coppice_block *scratch)
{
    submit_branch(step, of, columns,
                  (coppice_operand[]){{x, x == b ? COPPICE_READ_WRITE : COPPICE_WRITE},
                                      {b, COPPICE_READ},
                                      {scratch, COPPICE_WRITE}});
}

void submit_solve_diagonal(solve_step step, tile l, array x, coppice_block *scratch)
{
    solve_tile_arguments given = {l, step.direction, x.columns, true, step.plane};
    double size = (double)l.rows * l.columns;
    submit_step(
        step,
        (coppice_task){
            FOR_SWEEP(step.kind, solve_diagonal_codelet),
            {{x.data, COPPICE_READ_WRITE}, {l.data, COPPICE_READ}, {scratch, COPPICE_SCRATCH}},
            COPPICE_ARGUMENTS(given),
            .cost = {size * x.columns, 4 * size, 0.5 * l.rows / PANEL_WIDTH}});
}

void submit_solve_update(solve_step step, tile l, coppice_block *x, array y, coppice_mode mode)
{
    solve_tile_arguments given = {l, step.direction, y.columns, mode == COPPICE_READ_WRITE,
                                  step.plane};
    double size = (double)l.rows * l.columns;
    submit_step(step, (coppice_task){FOR_SWEEP(step.kind, solve_update_codelet),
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
            (coppice_task){FOR_WIDTH(step.kind, turn_codelet),
                           {{x.data, COPPICE_READ_WRITE}, {turns, COPPICE_READ}},
                           COPPICE_ARGUMENTS(given),
                           .cost = {.bytes = (sizeof(column_turn) + 16.0 * x.columns) * x.rows}});
    }
}
