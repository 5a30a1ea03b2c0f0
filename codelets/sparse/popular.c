#include "codelets/sparse/popular.h"

#include <string.h>

static void count_columns_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const csr_arguments *given = arguments;
    const column_numbering *columns = &given->shape.columns;
    csr_arrays a = arrays_among(&given->arrays, data + 2);
    uint32_t *counts = memset(data[0], 0, (size_t)counts_bytes(&given->shape));
    uint32_t *classes = counts + columns->own_count;
    for (int32_t i = 0; i < sample_size(&given->shape); i++) {
        counts[column_at(&a, sampled_entry(i)) - columns->own_first]++;
    }
    for (int32_t c = 0; c < columns->own_count; c++) {
        classes[class_of(counts[c])]++;
        classes[class_of(counts[c]) + 1] += counts[c];
    }
    *(popular_choice *)data[1] = choose_popular(classes);
}

static const coppice_codelet count_codelet = {"count columns", count_columns_cpu,
                                              IF_CUDA(count_columns_cuda), .never_skipped = true};

void submit_count_columns(coppice_context *context, coppice_block *counts, coppice_block *choice,
                          const cmrs_shape *shape, const csr *given)
{
    csr_arguments arguments = {*shape, given->arrays};
    submit_task(context, &(coppice_task){&count_codelet,
                                         {{counts, COPPICE_WRITE},
                                          {choice, COPPICE_WRITE},
                                          {given->offsets, COPPICE_READ},
                                          {given->columns, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(arguments),
                                         .cost = {.bytes = 64.0 * sample_size(shape)},
                                         .order = {.stays_at_owner = true}});
}
