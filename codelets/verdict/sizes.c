#include "codelets/verdict/sizes.h"

#include "codelets/vectorised.h"

VECTORISED static size_bits measure_rows(measured_arrays with, int32_t column, int32_t first,
                                         int32_t end)
{
    size_bits found = {{0}};
    for (int32_t row = first; row < end; row++) {
        measure_row(&with, row, column, &found);
    }
    for (int32_t row = first; row < end && with.correction != NULL; row++) {
        measure_correction(&with, row, column, &found);
    }
    for (int32_t row = first; row < end && with.scales != NULL; row++) {
        measure_balance(&with, row, column, &found);
    }
    return found;
}

/* Of the run from `row` on; a component's rows need not be consecutive. */
static int32_t end_of_component(const measured_arrays *with, int32_t row)
{
    const int32_t *numbers = with->component_numbers;
    int32_t end = with->window.count > 1 ? row + 1 : with->rows;
    while (end < with->rows && numbers[end] == numbers[row]) {
        end++;
    }
    return end;
}

static void sizes_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const sizes_arguments *given = arguments;
    const measured_arrays with = measured_arrays_of(given, data);
    size_bits *results = data[0];
    memset(results, 0, sizeof *results * given->columns * given->window.count);
    for (int32_t first = 0, end = 0; first < with.rows; first = end) {
        end = end_of_component(&with, first);
        int32_t component = component_of(with.component_numbers, with.window, first);
        for (int32_t column = 0; column < given->columns && component != OUTSIDE_WINDOW; column++) {
            size_bits found = measure_rows(with, column, first, end);
            raise_sizes(&results[column * with.window.count + component], &found);
        }
    }
}

static const coppice_codelet sizes_codelet = {
    .name = "measure solution", .cpu = sizes_cpu, .cuda = IF_CUDA(sizes_cuda)};

void submit_sizes(coppice_context *context, coppice_block *result, const measured_blocks *blocks)
{
    sizes_arguments given = {blocks->x.rows, blocks->x.columns, blocks->components.window,
                             blocks->scales != NULL, blocks->has_column_scales};
    submit_task(context, &(coppice_task){
                             &sizes_codelet,
                             {{result, COPPICE_WRITE},
                              {blocks->row_sums, COPPICE_READ},
                              {given.has_scales ? blocks->scales : blocks->roundings, COPPICE_READ},
                              {blocks->b, COPPICE_READ},
                              {blocks->x.data, COPPICE_READ},
                              {blocks->residual, COPPICE_READ},
                              component_operand(blocks->components, blocks->b),
                              {blocks->correction, COPPICE_READ}},
                             COPPICE_ARGUMENTS(given),
                             .cost = {.bytes = 40.0 * given.rows * given.columns},
                             .order = {.in_sequence = true}});
}
