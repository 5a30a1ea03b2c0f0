#include "algorithms/iterative/columns.h"

#include "runtime/machine/owners.h"

void submit_column(coppice_context *context, slab to, int32_t to_column, gather_mode mode,
                   slab from, int32_t from_column)
{
    for (int p = 0; p < to.parts->count; p++) {
        /* Each block as one long column, in which the wanted one is a run of rows. */
        int32_t rows = part_size(to.parts, p);
        gather_link link = {from.blocks[p], rows * from.columns, rows,
                            .to = {.offset = to_column * rows},
                            .from = {.offset = from_column * rows}};
        if (owner_is_local(context, to.parts->owners[p])) {
            submit_gather(context, (array){to.blocks[p], rows * to.columns, 1}, mode, NULL, &link,
                          1, (coppice_order){0});
        }
    }
}
