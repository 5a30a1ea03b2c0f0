#include "codelets/vectors/map.h"

static void map_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const map_arguments given = *(const map_arguments *)arguments;
    double *target = data[0];
    for (int32_t column = 0; column < given.columns; column++) {
        for (int32_t row = 0; row < given.rows; row++) {
            *target++ = mapped(&given, data[given.source], data[given.source + 1], row, column);
        }
    }
}

static const coppice_codelet map_codelet = {
    .name = "map elements", .cpu = map_cpu, .cuda = IF_CUDA(map_cuda)};

void submit_map(coppice_context *context, array target, element_map map, coppice_block *source,
                coppice_block *weights, int64_t first_row)
{
    bool is_in_place = map != MAP_RANDOM && source == target.data;
    map_arguments given = {map, target.rows, target.columns, first_row,
                           map != MAP_RANDOM && !is_in_place};
    coppice_task work = {
        &map_codelet,
        {{target.data, is_in_place ? COPPICE_READ_WRITE : COPPICE_WRITE}, {source, COPPICE_READ}},
        COPPICE_ARGUMENTS(given),
        .cost = {.bytes = 24.0 * target.rows * target.columns},
        .order = {.in_sequence = true}};
    work.operands[given.source + 1] = (coppice_operand){weights, COPPICE_READ};
    submit_task(context, &work);
}
