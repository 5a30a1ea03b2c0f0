#include "codelets/array/largest.h"

void keep_larger_magnitudes(void *into, const void *next, size_t bytes)
{
    double *largest = into;
    for (size_t i = 0; i < bytes / sizeof *largest; i++) {
        largest[i] = larger_magnitude(largest[i], ((const double *)next)[i]);
    }
}

static void largest_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const largest_arguments *shape = arguments;
    double *result = data[0];
    for (int a = 0; a < shape->count; a++) {
        for (int64_t c = 0; c < shape->columns; c++) {
            const double *column = (const double *)data[a + 1] + c * shape->rows;
            double largest = 0;
            for (int32_t i = 0; i < shape->rows; i++) {
                largest = larger_magnitude(largest, column[i]);
            }
            *result++ = largest;
        }
    }
}

static const coppice_codelet largest_codelet = {
    .name = "largest", .cpu = largest_cpu, .cuda = IF_CUDA(largest_cuda)};

void submit_largest(coppice_context *context, coppice_block *result, const array *arrays, int count)
{
    largest_arguments shape = {arrays[0].rows, arrays[0].columns, count};
    coppice_task work = {&largest_codelet,
                         {{result, COPPICE_WRITE}},
                         COPPICE_ARGUMENTS(shape),
                         .cost = {.bytes = 8.0 * shape.rows * shape.columns * count}};
    for (int a = 0; a < count; a++) {
        work.operands[a + 1] = (coppice_operand){arrays[a].data, COPPICE_READ};
    }
    coppice_submit(context, &work);
}
