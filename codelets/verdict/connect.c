#include "codelets/verdict/connect.h"

#include "codelets/rule.h"

enum { PIECE = 1 << 13, LEAST_ROWS = 1 << 16 };

RULE_ON_CORES(start_forest, forest_view, forest_view_of, PIECE)
RULE_ON_CORES(merge_forests, forest_view, forest_view_of, PIECE)
RULE_ON_CORES(mark_roots, forest_view, forest_view_of, PIECE)
RULE_ON_CORES(number_rows, forest_view, forest_view_of, PIECE)

static const coppice_codelet step_codelets[] = {
    [START_FOREST] = {.name = "start forest", start_forest_cpu, IF_CUDA(forest_step_cuda)},
    [MERGE_FORESTS] = {.name = "merge forests", merge_forests_cpu, IF_CUDA(forest_step_cuda)},
    [MARK_ROOTS] = {.name = "mark roots", mark_roots_cpu, IF_CUDA(forest_step_cuda)},
    [NUMBER_ROWS] = {.name = "number rows", number_rows_cpu, IF_CUDA(forest_step_cuda)}};

static void submit_step(coppice_context *context, forest_step step, index_range range, int shift,
                        coppice_block *written, coppice_operand second, coppice_block *third)
{
    int32_t rows = range.end - range.first;
    forest_arguments given = {step, range, .shift = shift};
    coppice_task work = {&step_codelets[step],
                         {{written, COPPICE_CONCURRENT}, second, {third, COPPICE_READ}},
                         COPPICE_ARGUMENTS(given),
                         .cost = {.bytes = 12.0 * rows}};
    submit_team(context, work, &given.member, rows, LEAST_ROWS);
}

static void submit_on_forest(coppice_context *context, forest_step step, row_forest forest,
                             coppice_block *other, coppice_mode mode)
{
    submit_step(context, step, (index_range){0, forest.rows}, 0, forest.data,
                (coppice_operand){other, mode}, NULL);
}

void submit_start_forest(coppice_context *context, row_forest forest, coppice_block *marks)
{
    /* The bands take the forest as CONCURRENT too, and without the fence would not wait. */
    submit_on_forest(context, START_FOREST, forest, marks, COPPICE_CONCURRENT);
    block_fence(forest.data);
}

void submit_merge_forests(coppice_context *context, row_forest forest, coppice_block *other)
{
    submit_on_forest(context, MERGE_FORESTS, forest, other, COPPICE_READ);
}

void submit_mark_roots(coppice_context *context, row_forest forest, coppice_block *marks)
{
    submit_on_forest(context, MARK_ROOTS, forest, marks, COPPICE_CONCURRENT);
}

void submit_number_rows(coppice_context *context, coppice_block *numbers, row_forest forest,
                        coppice_block *marks, index_range rows)
{
    submit_step(context, NUMBER_ROWS, rows, forest.shift, numbers,
                (coppice_operand){forest.data, COPPICE_READ}, marks);
}

static void connect_band_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const connector with = connector_of(arguments, data);
    for (int32_t p = 0; p < piece_count(&with.band.shape); p++) {
        connect_piece(&with, p, 0, 1);
    }
}

static const coppice_codelet connect_codelet = {
    .name = "connect rows", .cpu = connect_band_cpu, .cuda = IF_CUDA(connect_band_cuda)};

void submit_connect_band(coppice_context *context, row_forest forest, const cmrs *band,
                         bool is_symmetric)
{
    connect_arguments given = {{.shape = band->shape}, is_symmetric, forest.shift};
    submit_task(context, &(coppice_task){&connect_codelet,
                                         {{forest.data, COPPICE_CONCURRENT},
                                          {band->values, COPPICE_READ},
                                          {band->pattern, COPPICE_READ},
                                          {band->halo_columns, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = {.bytes = 24.0 * band->shape.entries}});
}
