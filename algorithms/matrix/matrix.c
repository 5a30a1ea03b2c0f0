#include "algorithms/matrix/matrix.h"

#include "algorithms/caller/widths.h"
#include "runtime/call.h"
#include "runtime/status.h"
#include "runtime/tasks/calling_thread.h"

#include <stdlib.h>

coppice_status require_square(const coppice_matrix *matrix)
{
    if (matrix->shape.rows != matrix->shape.columns) {
        return FAIL(COPPICE_NOT_SQUARE, "the matrix is not square: it is %lld x %lld",
                    (long long)coppice_matrix_rows(matrix),
                    (long long)coppice_matrix_columns(matrix));
    }
    return COPPICE_OK;
}

coppice_status require_values(const coppice_matrix *matrix)
{
    return matrix->version > 0 ? COPPICE_OK
                               : FAIL(COPPICE_INVALID_ARGUMENT, "the matrix has no values yet");
}

void release_shared_arena(shared_arena *shared)
{
    if (shared != NULL && --shared->references == 0) {
        arena_release(&shared->memory);
        free(shared);
    }
}

void matrix_release(coppice_matrix *matrix)
{
    if (matrix != NULL && --matrix->references == 0) {
        store_release(&matrix->home);
        release_shared_arena(matrix->host_pattern);
        free(matrix);
    }
}

void coppice_matrix_free(coppice_matrix *matrix)
{
    if (matrix != NULL) {
        coppice_context *context = matrix->home.context;
        start_freeing(context);
        matrix_release(matrix);
        finish_freeing(context);
    }
}

coppice_status coppice_matrix_get_info(const coppice_matrix *matrix, coppice_matrix_info *info)
{
    if (matrix == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL");
    }
    int width = matrix->shape.width;
    coppice_matrix_info ours = {.first_row = matrix->first_row / width,
                                .rows = matrix->local_rows / width,
                                .entries = local_entries(matrix) / width / width,
                                .bytes = store_bytes(&matrix->home)};
    int32_t most = -1;
    for (int b = 0; b < matrix->band_count; b++) {
        const cmrs_shape *shape = &matrix->bands[b].rows.shape;
        if (shape->entries > most) {
            most = shape->entries;
            ours.kernel = shape->is_regular ? COPPICE_KERNEL_REGULAR : COPPICE_KERNEL_IRREGULAR;
            ours.strip_height = 1 << shape->row_bits;
        }
    }
    return write_sized(info, &ours, sizeof ours, "coppice_matrix_info");
}

int64_t coppice_matrix_rows(const coppice_matrix *matrix)
{
    return matrix != NULL ? matrix->shape.rows / matrix->shape.width : 0;
}

int64_t coppice_matrix_columns(const coppice_matrix *matrix)
{
    return matrix != NULL ? matrix->shape.columns / matrix->shape.width : 0;
}

int64_t coppice_matrix_entries(const coppice_matrix *matrix)
{
    return matrix != NULL ? matrix->entry_parts.starts[matrix->entry_parts.count] /
                                matrix->shape.width / matrix->shape.width
                          : 0;
}

coppice_scalar coppice_matrix_scalar(const coppice_matrix *matrix)
{
    return matrix != NULL ? scalar_of_width(matrix->shape.width) : COPPICE_REAL;
}

void expect_passes(const coppice_matrix *matrix, double passes)
{
    double bytes = 12.0 * (double)local_entries(matrix) + 16.0 * (double)matrix->local_rows;
    expect_work(matrix->home.context, (coppice_cost){.bytes = passes * bytes}, matrix->band_count);
}
