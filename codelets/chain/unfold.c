#include "codelets/chain/unfold.h"

static void unfold_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    unfold_tile(arguments, data[0], data[1]);
}

static const coppice_codelet unfold_codelet = {
    .name = "chain unfold", .cpu = unfold_cpu, .cuda = IF_CUDA(unfold_cuda)};

void submit_unfold(coppice_context *context, coppice_block *states, int32_t first, int32_t count,
                   table_shape shape, chain_tile tile)
{
    unfold_arguments at = {shape, tile.row, tile.column, first, count};
    submit_task(context, &(coppice_task){&unfold_codelet,
                                         {{states, COPPICE_READ_WRITE}, {tile.data, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(at),
                                         .cost = {.bytes = 64.0 * shape.side * SQUARE},
                                         .order = {.in_sequence = true}});
}
