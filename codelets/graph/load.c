#include "codelets/graph/load.h"

#include "runtime/device.h"

#include <string.h>

caller_arcs bring_near(const caller_arcs *a, void *const *data, array_copy *copies)
{
    size_t rows = a->format == COPPICE_CSR ? (size_t)a->lines + 1 : (size_t)a->count;
    size_t columns = a->format == COPPICE_CSC ? (size_t)a->lines + 1 : (size_t)a->count;
    size_t width = (size_t)a->bits / 8;
    copies[0] = (array_copy){data[1], a->rows, rows * width};
    copies[1] = (array_copy){(char *)data[1] + rows * width, a->columns, columns * width};
    copies[2] = a->values != NULL
                    ? (array_copy){data[2], a->values, (size_t)a->count * sizeof(double)}
                    : (array_copy){0};
    caller_arcs near = *a;
    near.rows = copies[0].to;
    near.columns = copies[1].to;
    near.values = copies[2].to;
    return near;
}

static bool fetch_arrays(caller_arcs *a, void *const *data)
{
    if (a->memory == COPPICE_HOST) {
        if (a->values != NULL) {
            a->values = memcpy(data[2], a->values, (size_t)a->count * sizeof(double));
        }
        return true;
    }
    array_copy copies[CALLER_ARRAYS];
    *a = bring_near(a, data, copies);
    for (int c = 0; c < CALLER_ARRAYS; c++) {
        if (copies[c].bytes > 0 &&
            !device_copy(copies[c].to, 0, copies[c].from, 0, copies[c].bytes, 1)) {
            return false;
        }
    }
    return true;
}

static void load_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    caller_arcs fetched = *(const caller_arcs *)arguments;
    if (!fetch_arrays(&fetched, data)) {
        worker_fault(self, "cannot copy the caller's device array");
        return;
    }
    const caller_arcs a = fetched;
    const void *offsets = a.format == COPPICE_CSR ? a.rows : a.columns;
    arc_ends *arcs = arcs_in(data[0]);
    *(int32_t *)data[0] = a.count;
    for (int32_t i = 0, line = 0; i < a.count; i++) {
        while (a.format != COPPICE_TRIPLETS &&
               index_at(&a, offsets, line + 1) <= a.first_offset + i) {
            line++;
        }
        if (!load_arc(&a, i, line, arcs)) {
            worker_fail(self, a.position + i);
            return;
        }
    }
}

static const coppice_codelet load_codelet = {.name = "load arcs", load_cpu, IF_CUDA(load_cuda)};

void submit_load(coppice_context *context, const arc_batch *batch, coppice_block *scratch,
                 caller_arcs from)
{
    coppice_submit(context, &(coppice_task){&load_codelet,
                                            {{batch->ends, COPPICE_WRITE},
                                             {scratch, COPPICE_SCRATCH},
                                             {batch->weights, COPPICE_WRITE}},
                                            COPPICE_ARGUMENTS(from),
                                            .cost = {.bytes = 32.0 * from.count},
                                            .order = {.position = from.position}});
}
