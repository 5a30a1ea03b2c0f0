#include "algorithms/vector/vector.h"

#include "algorithms/caller/description.h"
#include "codelets/array/fill.h"
#include "codelets/integers.h"
#include "codelets/vectors/map.h"
#include "runtime/call.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"
#include "runtime/tasks/calling_thread.h"

#include <stdlib.h>

enum { MOST_COLUMNS = 1 << 20 };

slab slab_of(const coppice_vector *vector, int number)
{
    int64_t first = (int64_t)number * vector->slab_width;
    return (slab){&vector->parts, vector->blocks + (int64_t)number * vector->parts.count,
                  (int32_t)smaller(vector->columns - first, vector->slab_width), first};
}

void expect_pass(const coppice_vector *vector)
{
    expect_work(vector->home.context,
                (coppice_cost){.bytes = (double)array_bytes(vector->rows, vector->columns)},
                (int64_t)vector->parts.count * vector->slab_count);
}

void submit_slab_fill(coppice_context *context, slab columns, double value)
{
    for (int p = 0; p < columns.parts->count; p++) {
        if (columns.blocks[p] != NULL) {
            submit_fill(context, part_of_slab(columns, p), value);
        }
    }
}

coppice_status check_vector(const coppice_vector *vector, const char *name,
                            const coppice_context *context, int64_t rows, int64_t columns,
                            int width)
{
    if (vector == NULL || vector->home.context != context) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "%s is NULL or belongs to another context", name);
    }
    TRY(check_scalar(name, coppice_vector_scalar(vector), width));
    if (vector->rows != rows || vector->columns != columns) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "%s is %lld x %lld, and should be %lld x %lld", name,
                    (long long)vector->rows / width, (long long)vector->columns,
                    (long long)rows / width, (long long)columns);
    }
    return COPPICE_OK;
}

static coppice_status check_shape(coppice_context *context, int64_t rows, int64_t columns,
                                  int width)
{
    int64_t first[3] = {rows, columns, width};
    broadcast(context, 0, first, sizeof first);
    if (rows < 0 || columns < 1 || rows != first[0] || columns != first[1] || width != first[2]) {
        return FAIL(
            COPPICE_INVALID_ARGUMENT,
            "a vector of %lld x %lld: it needs a column, and the same shape and type on every rank",
            (long long)rows, (long long)columns);
    }
    if (rows > MOST_ROWS / width || columns > MOST_COLUMNS) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "a vector has at most %d rows and 2^20 columns",
                    MOST_ROWS / width);
    }
    return COPPICE_OK;
}

static coppice_status describe_blocks(coppice_vector *vector)
{
    vector->parts = partition_rows(&vector->home, vector->rows, vector->width);
    vector->slab_width = slab_width(vector->rows);
    vector->slab_count = (int)divide_up(vector->columns, vector->slab_width);
    coppice_block **next = NEW(&vector->home.memory, coppice_block *,
                               (int64_t)vector->slab_count * vector->parts.count);
    TRY(store_status(&vector->home));
    vector->blocks = next;
    for (int s = 0; s < vector->slab_count; s++) {
        for (int p = 0; p < vector->parts.count; p++) {
            int64_t bytes = array_bytes(part_size(&vector->parts, p), slab_of(vector, s).columns);
            *next++ = block_create(&vector->home, vector->parts.owners[p], bytes);
        }
    }
    return store_status(&vector->home);
}

static coppice_status create(coppice_context *context, int64_t rows, int64_t columns, int width,
                             coppice_vector **vector)
{
    if (vector != NULL) {
        *vector = NULL;
    }
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    TRY(agree(context, check_shape(context, rows, columns, width)));
    rows *= width;
    TRY(require_memory(context, "the vector",
                       (double)array_bytes(rows, columns) / coppice_context_ranks(context)));
    void *memory = NULL;
    TRY(allocate_object(context, vector, sizeof(coppice_vector), &memory));
    coppice_vector *created = memory;
    *created = (coppice_vector){.home = {.context = context},
                                .staging = {.context = context},
                                .rows = rows,
                                .columns = columns,
                                .width = width};
    coppice_status status = agree(context, describe_blocks(created));
    status = status == COPPICE_OK ? coppice_vector_fill(created, 0) : status;
    if (status == COPPICE_OK && vector != NULL) {
        *vector = created;
    } else {
        coppice_vector_free(created);
    }
    return status;
}

coppice_status new_vector(coppice_context *context, int64_t rows, int64_t columns, int width,
                          coppice_vector **vector)
{
    return create(context, rows / width, columns, width, vector);
}

coppice_status coppice_vector_create(coppice_context *context, int64_t rows, int64_t columns,
                                     coppice_vector **vector)
{
    return create(context, rows, columns, 1, vector);
}

coppice_status coppice_vector_create_complex(coppice_context *context, int64_t rows,
                                             int64_t columns, coppice_vector **vector)
{
    return create(context, rows, columns, 2, vector);
}

void coppice_vector_free(coppice_vector *vector)
{
    if (vector != NULL) {
        coppice_context *context = vector->home.context;
        start_freeing(context);
        store_release(&vector->staging);
        store_release(&vector->home);
        free(vector);
        finish_freeing(context);
    }
}

int64_t coppice_vector_rows(const coppice_vector *vector)
{
    return vector != NULL ? vector->rows / vector->width : 0;
}

int64_t coppice_vector_columns(const coppice_vector *vector)
{
    return vector != NULL ? vector->columns : 0;
}

coppice_scalar coppice_vector_scalar(const coppice_vector *vector)
{
    return vector != NULL ? scalar_of_width(vector->width) : COPPICE_REAL;
}

coppice_status coppice_vector_fill(coppice_vector *vector, double value)
{
    if (vector == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the vector is NULL");
    }
    TRY(enter_call(vector->home.context));
    expect_pass(vector);
    for (int s = 0; s < vector->slab_count; s++) {
        submit_slab_fill(vector->home.context, slab_of(vector, s), value);
    }
    for (int64_t b = 0;
         b < (int64_t)vector->slab_count * vector->parts.count && vector->width == 2 && value != 0;
         b++) {
        array part = part_of_slab(slab_of(vector, (int)(b / vector->parts.count)),
                                  (int)(b % vector->parts.count));
        submit_map(vector->home.context, part, MAP_REAL_PART, part.data, NULL, 0);
    }
    return finish_call(vector->home.context, COPPICE_OK);
}
