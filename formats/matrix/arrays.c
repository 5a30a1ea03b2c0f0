#include "formats/matrix/arrays.h"

#include "algorithms/caller/widths.h"
#include "formats/growth.h"
#include "runtime/machine/host_memory.h"
#include "runtime/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 1 << 16 };

coppice_status admit_complex(const source *input)
{
    return input->on_complex == TAKE_COMPLEX
               ? COPPICE_OK
               : FAIL_AT(
                     input, COPPICE_UNSUPPORTED, "complex values are not supported%s",
                     input->on_complex == NAME_COMPLEX_READERS
                         ? " by this call; use coppice_read_any_matrix or coppice_read_any_dense"
                         : "");
}

/* Memory follows what has been read, so a short file with a huge header is reported as truncated.
 * Once the first array is full the promise looks serious, and is refused if it cannot be kept. */
static coppice_status next_capacity(const char *name, int64_t full, int64_t promised, size_t size,
                                    int64_t *capacity)
{
    *capacity = full > 0 ? 2 * full : FIRST_CAPACITY;
    if (promised <= full) {
        return require_host_memory(name, (double)(*capacity - full) * (double)size);
    }
    *capacity = *capacity < promised ? *capacity : promised;
    if (full > 0 &&
        require_host_memory(name, (double)(promised - full) * (double)size) != COPPICE_OK) {
        return FAIL(COPPICE_OUT_OF_MEMORY, "%s: its header promises %.0f entries",
                    coppice_last_message(), (double)promised);
    }
    return COPPICE_OK;
}

static int doubles_per_value(const triplets *list)
{
    return list->is_complex ? 2 : 1;
}

static coppice_status resize_triplets(triplets *list, int64_t capacity)
{
    TRY(RESIZE(&list->row, capacity));
    TRY(RESIZE(&list->column, capacity));
    if (!list->is_pattern) {
        TRY(RESIZE(&list->value, capacity * doubles_per_value(list)));
    }
    list->capacity = capacity;
    return COPPICE_OK;
}

static size_t triplet_bytes(const triplets *list)
{
    return 2 * sizeof(int32_t) + (list->is_pattern ? 0 : doubles_per_value(list) * sizeof(double));
}

coppice_status triplets_reserve(triplets *list, int64_t capacity)
{
    TRY(require_host_memory(list->name,
                            (double)(capacity - list->count) * (double)triplet_bytes(list)));
    return resize_triplets(list, capacity);
}

coppice_status triplets_grow(triplets *list)
{
    int64_t capacity = 0;
    TRY(next_capacity(list->name, list->capacity, list->promised, triplet_bytes(list), &capacity));
    return resize_triplets(list, capacity);
}

coppice_status triplets_make_room(triplets *list, int64_t more)
{
    while (list->capacity < list->count + more) {
        TRY(triplets_grow(list));
    }
    return COPPICE_OK;
}

void triplets_release(triplets *list)
{
    free(list->row);
    free(list->column);
    free(list->value);
    *list = (triplets){0};
}

static coppice_status describe_triplets(triplets *list, coppice_sparse **matrix)
{
    /* Trims the arrays, and gives a matrix without entries values that are not NULL. */
    TRY(resize_triplets(list, list->count));
    *matrix = allocate(1, sizeof **matrix);
    if (*matrix == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    **matrix = (coppice_sparse){.size = STATED_SIZE(coppice_sparse, list->is_complex),
                                .format = COPPICE_TRIPLETS,
                                .storage = list->storage,
                                .rows = list->rows,
                                .columns = list->columns,
                                .entries = list->count,
                                .row_index = list->row,
                                .column_index = list->column,
                                .values = list->value,
                                .index_bits = 32,
                                .index_base = 1,
                                .scalar = list->is_complex ? COPPICE_COMPLEX : COPPICE_REAL,
                                .is_hermitian = list->is_hermitian};
    *list = (triplets){0};
    return COPPICE_OK;
}

coppice_status triplets_deliver(triplets *list, coppice_status status, coppice_sparse **matrix)
{
    if (matrix == NULL) {
        status = FAIL(COPPICE_INVALID_ARGUMENT, "the place for the matrix is NULL");
    } else {
        *matrix = NULL;
        status = status == COPPICE_OK ? describe_triplets(list, matrix) : status;
    }
    triplets_release(list);
    return status;
}

coppice_status triplets_scatter(const triplets *list, double **values)
{
    int width = doubles_per_value(list);
    int64_t doubles = list->rows * list->columns * width;
    TRY(require_host_memory(list->name, (double)doubles * sizeof(double)));
    double *dense = allocate(doubles, sizeof *dense);
    if (dense == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int64_t k = 0; k < list->count; k++) {
        int64_t row = list->row[k] - 1;
        int64_t column = list->column[k] - 1;
        for (int part = 0; part < width; part++) {
            double value = list->value[k * width + part];
            dense[(column * list->rows + row) * width + part] += value;
            if (list->storage == COPPICE_LOWER && row != column) {
                dense[(row * list->rows + column) * width + part] +=
                    part == 1 && list->is_hermitian ? -value : value;
            }
        }
    }
    *values = dense;
    return COPPICE_OK;
}

coppice_status shape_dense(const source *input, int64_t rows, int64_t columns, int64_t needed_rows,
                           coppice_dense *dense)
{
    bool lone_row = rows == 1 && columns == needed_rows;
    dense->rows = lone_row ? columns : rows;
    dense->columns = lone_row ? 1 : columns;
    if (rows == 0 || columns == 0) {
        return MALFORMED(input, "the array has no values");
    }
    if (needed_rows > 0 && dense->rows != needed_rows) {
        return MALFORMED(input, "the array has %" PRId64 " rows, and %" PRId64 " are needed", rows,
                         needed_rows);
    }
    return COPPICE_OK;
}

coppice_status value_list_add(value_list *list, double value)
{
    if (list->count == list->capacity) {
        int64_t capacity = 0;
        TRY(next_capacity(list->name, list->capacity, list->promised, sizeof value, &capacity));
        TRY(RESIZE(&list->value, capacity));
        list->capacity = capacity;
    }
    list->value[list->count++] = value;
    return COPPICE_OK;
}
