#include "codelets/graph/load.h"

#include <string.h>

caller_arcs bring_near(const caller_arcs *a, void *const *data, byte_copy *copies)
{
    size_t rows = a->format == COPPICE_CSR ? (size_t)a->lines + 1 : (size_t)a->count;
    size_t columns = a->format == COPPICE_CSC ? (size_t)a->lines + 1 : (size_t)a->count;
    size_t width = (size_t)a->bits / 8;
    copies[0] = (byte_copy){data[1], a->rows, rows * width};
    copies[1] = (byte_copy){(char *)data[1] + rows * width, a->columns, columns * width};
    copies[2] = a->values != NULL
                    ? (byte_copy){data[2], a->values, (size_t)a->count * sizeof(double)}
                    : (byte_copy){0};
    caller_arcs near = *a;
    near.rows = copies[0].to;
    near.columns = copies[1].to;
    near.values = copies[2].to;
    return near;
}

static bool fetch_arrays(const coppice_worker *self, caller_arcs *a, void *const *data)
{
    if (a->memory == COPPICE_HOST) {
        if (a->values != NULL) {
            a->values = memcpy(data[2], a->values, (size_t)a->count * sizeof(double));
        }
        return true;
    }
    byte_copy copies[CALLER_ARRAYS];
    *a = bring_near(a, data, copies);
    for (int c = 0; c < CALLER_ARRAYS; c++) {
        if (!copy_on_core(self, copies[c], COPPICE_DEVICE)) {
            return false;
        }
    }
    return true;
}

static void load_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    caller_arcs fetched = *(const caller_arcs *)arguments;
    if (!fetch_arrays(self, &fetched, data)) {
        return;
    }
    const caller_arcs a = fetched;
    const void *offsets = a.format == COPPICE_CSR ? a.rows : a.columns;
    arc_ends *arcs = arcs_in(data[0]);
    *(int32_t *)data[0] = a.count;
    for (int32_t i = 0, line = 0; i < a.count; i++) {
        while (a.format != COPPICE_TRIPLETS &&
               integer_at(offsets, a.bits, line + 1) <= a.first_offset + i) {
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
    submit_task(context, &(coppice_task){&load_codelet,
                                         {{batch->ends, COPPICE_WRITE},
                                          {scratch, COPPICE_SCRATCH},
                                          {batch->weights, COPPICE_WRITE}},
                                         COPPICE_ARGUMENTS(from),
                                         .cost = {.bytes = 32.0 * from.count},
                                         .order = {.position = from.position}});
}
