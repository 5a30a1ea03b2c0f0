/* Submitting the tasks that make a factor, for any arithmetic. */
#include "codelets/factor/factor_subtree.h"
#include "codelets/factor/factor_tile.h"

/* Cores help a GPU that is weak in double precision. In float they would only hold it up. */
static coppice_order placed(coppice_order order, value_layout layout)
{
    order.stays_at_owner = layout.kind == FLOAT_ARITHMETIC;
    return order;
}

int64_t tile_scratch_bytes(value_layout layout, int32_t rows, int32_t columns)
{
    if (layout.kind == FLOAT_ARITHMETIC) {
        return SPLIT_HEADER_BYTES +
               2 * plane_size(rows, columns + SPLIT_COLUMNS) * (int64_t)sizeof(float);
    }
    return layout.planes == 1 ? plane_size(rows, columns) * bytes_of_element(layout) : 0;
}

void submit_factor_subtree(coppice_context *context, const subtree *tree, subtree_blocks blocks,
                           int priority)
{
    factor_subtree_arguments given = {*tree, blocks.pivots.rule, blocks.pivots.layout.planes};
    value_layout layout = blocks.pivots.layout;
    submit_task(
        context,
        &(coppice_task){
            FOR_ARITHMETIC(layout.kind, factor_subtree_codelet),
            {[SUBTREE_FACTOR] = {blocks.factor, COPPICE_WRITE},
             [SUBTREE_INDICES] = {tree->indices, COPPICE_READ},
             [SUBTREE_VALUES] = {blocks.values, COPPICE_READ},
             [SUBTREE_UPDATE] = {blocks.update, COPPICE_WRITE},
             [SUBTREE_SCRATCH] = blocks.scratch,
             [SUBTREE_TURNS] = {blocks.pivots.turns, COPPICE_WRITE},
             [SUBTREE_SCALES] = {blocks.pivots.scales, COPPICE_READ}},
            COPPICE_ARGUMENTS(given),
            .cost =
                elimination_cost(work_in(layout) * tree->flops,
                                 bytes_of_element(layout) * tree->factor_size, tree->batch_count),
            .order = placed((coppice_order){priority, .position = tree->first_column}, layout)});
}

/* `work` comes with its codelet and operands. It takes `weight` flops per element of the output and
 * per unit of depth. */
static void submit_step(tile_step step, coppice_task work, double weight, tile output, int depth)
{
    tile_shape shape = {output.rows,         output.columns,   depth,
                        step.order.position, step.column.rule, step.column.layout.planes};
    double size = (double)output.rows * output.columns;
    work.operands[0] = (coppice_operand){output.data, COPPICE_READ_WRITE};
    work.arguments = &shape;
    work.argument_bytes = sizeof shape;
    work.cost = (coppice_cost){weight * work_in(step.column.layout) * size * depth,
                               2 * size * bytes_of_element(step.column.layout),
                               work.codelet->urgent ? 3.0 * output.columns / PANEL_WIDTH : 0};
    work.order = placed(step.order, step.column.layout);
    submit_task(step.context, &work);
}

void submit_potrf(tile_step step, tile a)
{
    coppice_task work = {
        step.column.turns != NULL ? FOR_ARITHMETIC(step.column.layout.kind, pivoted_potrf_codelet)
                                  : FOR_ARITHMETIC(step.column.layout.kind, potrf_codelet),
        .operands = {[1] = {step.column.turns, COPPICE_WRITE}, {step.column.scales, COPPICE_READ}}};
    submit_step(step, work, 1.0 / 3, a, a.columns);
}

void submit_trsm(tile_step step, tile b, tile l)
{
    bool splits = step.column.layout.kind == FLOAT_ARITHMETIC;
    coppice_task work = {
        FOR_ARITHMETIC(step.column.layout.kind, trsm_codelet),
        .operands = {[1] = {l.data, COPPICE_READ}, {step.scratch, COPPICE_SCRATCH}}};
    work.operands[2 + splits] = (coppice_operand){step.column.turns, COPPICE_READ};
    submit_step(step, work, 1, b, l.columns);
}

/* The products of LU have no signs, and nor have those of complex pivots. */
static coppice_operand signs_operand(tile_step step)
{
    value_layout layout = step.column.layout;
    bool has_signs = layout.planes == 1 && has_real_pivots(layout.kind, 1);
    return (coppice_operand){has_signs ? step.column.turns : NULL, COPPICE_READ};
}

static coppice_operand scratch_operand(tile_step step)
{
    bool is_needed =
        signs_operand(step).data != NULL || step.column.layout.kind == FLOAT_ARITHMETIC;
    return (coppice_operand){is_needed ? step.scratch : NULL, COPPICE_SCRATCH};
}

void submit_syrk(tile_step step, tile c, tile a)
{
    coppice_task work = {
        FOR_ARITHMETIC(step.column.layout.kind, syrk_codelet),
        .operands = {[1] = {a.data, COPPICE_READ}, scratch_operand(step), signs_operand(step)}};
    submit_step(step, work, 1, c, a.columns);
}

void submit_gemm(tile_step step, tile c, tile a, tile b)
{
    coppice_task work = {FOR_ARITHMETIC(step.column.layout.kind, gemm_codelet),
                         .operands = {[1] = {a.data, COPPICE_READ},
                                      {b.data, COPPICE_READ},
                                      scratch_operand(step),
                                      signs_operand(step)}};
    submit_step(step, work, 2, c, a.columns);
}
