#include "codelets/graph/unsort.h"

unsort_memory memory_of_unsort(const unsort_arguments *a, void *const *data)
{
    return (unsort_memory){data[0], lists_in(data[1], a->shape.vertices), data[2], data[3]};
}

static void unsort_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const unsort_arguments a = *(const unsort_arguments *)arguments;
    const unsort_memory at = memory_of_unsort(arguments, data);
    for (int32_t arc = a.first_arc, tail = 0; arc < a.end_arc; arc++) {
        unsort_arc(&a, &at, arc, &tail);
    }
}

static const coppice_codelet unsort_codelet = {
    .name = "unsort arcs", unsort_cpu, IF_CUDA(unsort_cuda)};

void submit_unsort(coppice_context *context, coppice_block *window, const graph_part *part,
                   unsort_arguments which)
{
    submit_task(context,
                &(coppice_task){&unsort_codelet,
                                {{window, COPPICE_CONCURRENT},
                                 {part->out, COPPICE_READ},
                                 {part->numbers, COPPICE_READ},
                                 {part->weights, COPPICE_READ}},
                                COPPICE_ARGUMENTS(which),
                                .cost = {.bytes = 64.0 * (which.end_arc - which.first_arc)}});
}
