#include "codelets/array/export.h"

#include "codelets/array/copy.h"
#include "codelets/integers.h"

static void export_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const integer_export what = *(const integer_export *)arguments;
    /* A core cannot write a GPU's memory, so for that it converts into the staged block. */
    void *to = what.memory == COPPICE_HOST ? what.values : data[0];
    for (int64_t i = 0; i < what.count; i++) {
        put_integer(to, what.bits, i, ((const int32_t *)data[1])[what.at + i] + what.addend);
    }
    if (to != what.values) {
        copy_on_core(self, (byte_copy){what.values, to, (size_t)(what.count * what.bits / 8)},
                     what.memory);
    }
}

static const coppice_codelet export_codelet = {.name = "export", export_cpu, IF_CUDA(export_cuda)};

void submit_export(coppice_context *context, coppice_block *staged, coppice_block *source,
                   integer_export what)
{
    submit_task(context, &(coppice_task){&export_codelet,
                                         {{staged, COPPICE_WRITE}, {source, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(what),
                                         .cost = {.bytes = 16.0 * (double)what.count}});
}
