#include "algorithms/matrix/strips.h"

#include "codelets/array/copy.h"
#include "runtime/call.h"
#include "runtime/collective.h"
#include "runtime/places.h"
#include "runtime/status.h"

#include <stdlib.h>

typedef struct proposal {
    bool is_given;
    bool conflicts;
    bool lacks_values;
    matrix_shape shape;
} proposal;

static void merge_proposals(void *into, const void *next, size_t bytes)
{
    (void)bytes;
    proposal *a = into;
    const proposal *b = next;
    if (!a->is_given) {
        *a = *b;
    } else if (b->is_given) {
        a->lacks_values |= b->lacks_values;
        a->conflicts |= a->shape.rows != b->shape.rows || a->shape.columns != b->shape.columns ||
                        a->shape.storage != b->shape.storage || a->shape.base != b->shape.base;
    }
}

static coppice_status agree_on_shape(coppice_context *context, const coppice_sparse *given,
                                     coppice_sparse *a, proposal *agreed)
{
    TRY(agree(context, read_description(given, a)));
    *agreed = (proposal){.is_given = given != NULL,
                         .lacks_values = a->entries > 0 && a->values == NULL,
                         .shape = {a->rows, a->columns, a->storage, a->index_base}};
    reduce(context, agreed, sizeof *agreed, merge_proposals);
    if (!agreed->is_given || agreed->conflicts) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    agreed->is_given
                        ? "the ranks disagree on the matrix's shape, storage or index base"
                        : "the entries are NULL on every rank");
    }
    return COPPICE_OK;
}

static void find_local_rows(coppice_matrix *matrix)
{
    const partition *parts = &matrix->row_parts;
    for (int p = 0; p < parts->count; p++) {
        if (place_is_local(matrix->home.context, parts->owners[p])) {
            matrix->first_row = matrix->local_rows == 0 ? parts->starts[p] : matrix->first_row;
            matrix->local_rows += part_size(parts, p);
        }
    }
}

static coppice_status lay_out(coppice_matrix *matrix, int64_t *first_source)
{
    coppice_context *context = matrix->home.context;
    matrix->row_parts = partition_rows(&matrix->home, matrix->shape.rows);
    matrix->column_parts = partition_rows(&matrix->home, matrix->shape.columns);
    find_local_rows(matrix);

    int owner = first_place_of(context, coppice_context_rank(context));
    int64_t size = matrix->given_count;
    int64_t count = parts_for(context, owner, size, block_size_limit(context));
    local_part *mine = NEW(&matrix->home.memory, local_part, count);
    for (int64_t p = 0; p < count && mine != NULL; p++) {
        mine[p] = (local_part){size * (p + 1) / count - size * p / count, owner};
    }
    int first = 0;
    TRY(partition_of_parts(&matrix->home, store_status(&matrix->home), mine, (int)count,
                           &matrix->given_parts, &first));
    *first_source = matrix->given_parts.starts[first];
    matrix->given = blocks_of_parts(&matrix->home, &matrix->given_parts, 1);
    return agree(context, store_status(&matrix->home));
}

/* A sum of hashes of the entries' places, so that it does not depend on the ranks. */
static void take_fingerprint(coppice_matrix *matrix)
{
    for (int64_t i = 0; i < matrix->local_rows; i++) {
        for (int64_t e = matrix->offsets[i]; e < matrix->offsets[i + 1]; e++) {
            uint64_t hash =
                (uint64_t)(matrix->first_row + i + 1) << 32U | (uint32_t)matrix->columns[e];
            for (int round = 0; round < 2; round++) {
                hash = (hash ^ hash >> 32U) * 0x9e3779b97f4a7c15U;
            }
            matrix->fingerprint += hash ^ hash >> 29U;
        }
    }
    matrix->fingerprint = sum_of_all(matrix->home.context, matrix->fingerprint);
}

static double bytes_to_build(const coppice_matrix *matrix)
{
    double rows = (double)(matrix->shape.rows + matrix->shape.columns) /
                  coppice_context_ranks(matrix->home.context);
    double entries =
        (double)matrix->given_count * (matrix->shape.storage == COPPICE_GENERAL ? 1 : 2);
    return 16 * rows + 64 * entries;
}

static coppice_status build_pattern(coppice_matrix *matrix, const coppice_sparse *a)
{
    int64_t first_source = 0;
    TRY(require_memory(matrix->home.context, "building the matrix", bytes_to_build(matrix)));
    TRY(lay_out(matrix, &first_source));
    arena unsorted = {0};
    arena sorted = {0};
    entry *entries = NULL;
    int64_t count = 0;
    entry_sources sums = {0};
    coppice_status status = read_entries(a, first_source, &unsorted, &entries);
    status = send_to_rows(matrix, status, entries, a->entries,
                          matrix->shape.storage != COPPICE_GENERAL, &unsorted, &entries, &count);
    status = status == COPPICE_OK ? sort_into_rows(matrix, entries, count, &sorted, &sums) : status;
    arena_release(&unsorted);
    status = build_strips(matrix, status, sums);
    arena_release(&sorted);
    if (status == COPPICE_OK) {
        take_fingerprint(matrix);
    }
    return status;
}

static coppice_status check_values(const coppice_matrix *matrix, const coppice_sparse *values)
{
    if (values->entries != matrix->given_count) {
        return FAIL(COPPICE_PATTERN_CHANGED, "%lld values were given for a pattern of %lld entries",
                    (long long)values->entries, (long long)matrix->given_count);
    }
    return values->entries == 0
               ? COPPICE_OK
               : accept_caller_array(values->values, values->memory, values->stream);
}

static void submit_values(coppice_matrix *matrix, const coppice_sparse *values)
{
    coppice_context *context = matrix->home.context;
    const partition *parts = &matrix->given_parts;
    int64_t done = 0;
    for (int p = 0; p < parts->count; p++) {
        if (matrix->given[p] != NULL) {
            int32_t count = part_size(parts, p);
            submit_copy_in(
                context, (array){matrix->given[p], count, 1},
                (caller_rows){(double *)values->values + done, count, values->memory, 0, count});
            done += count;
        }
    }
    submit_route(matrix->assembly, matrix->given, matrix->values + matrix->first_strip, 1,
                 (task_order){0});
    for (int p = 0; p < parts->count; p++) {
        if (matrix->given[p] != NULL) {
            if (only_submitting(context) && values->access == COPPICE_COPY) {
                block_wait(matrix->given[p]);
            }
            block_discard(matrix->given[p]);
        }
    }
    matrix->version++;
}

static coppice_status create(coppice_matrix *matrix, const coppice_sparse *entries)
{
    coppice_context *context = matrix->home.context;
    coppice_sparse a;
    proposal agreed;
    TRY(agree_on_shape(context, entries, &a, &agreed));
    matrix->shape = agreed.shape;
    matrix->given_count = a.entries;
    TRY(build_pattern(matrix, &a));
    if (!agreed.lacks_values) {
        TRY(agree(context, check_values(matrix, &a)));
        a.access = COPPICE_COPY;
        submit_values(matrix, &a);
    }
    return COPPICE_OK;
}

coppice_status coppice_matrix_create(coppice_context *context, const coppice_sparse *entries,
                                     coppice_matrix **matrix)
{
    if (matrix != NULL) {
        *matrix = NULL;
    }
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    void *memory = NULL;
    TRY(allocate_object(context, matrix, sizeof(coppice_matrix), &memory));
    coppice_matrix *created = memory;
    created->home.context = context;
    created->references = 1;
    coppice_status status = finish_call(context, create(created, entries));
    if (status == COPPICE_OK && matrix != NULL) {
        *matrix = created;
    } else {
        coppice_matrix_free(created);
    }
    return status;
}

coppice_status coppice_matrix_set_values(coppice_matrix *matrix, const coppice_sparse *values)
{
    if (matrix == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL");
    }
    coppice_sparse given;
    coppice_status status = read_sized(&given, sizeof given, values, "coppice_sparse");
    TRY(agree(matrix->home.context, status == COPPICE_OK ? check_values(matrix, &given) : status));
    submit_values(matrix, &given);
    return finish_call(matrix->home.context, COPPICE_OK);
}

coppice_status require_square(const coppice_matrix *matrix)
{
    if (matrix->shape.rows != matrix->shape.columns) {
        return FAIL(COPPICE_NOT_SQUARE, "the matrix is not square: it is %lld x %lld",
                    (long long)matrix->shape.rows, (long long)matrix->shape.columns);
    }
    return COPPICE_OK;
}

coppice_status require_values(const coppice_matrix *matrix)
{
    return matrix->version > 0 ? COPPICE_OK
                               : FAIL(COPPICE_INVALID_ARGUMENT, "the matrix has no values yet");
}

void matrix_release(coppice_matrix *matrix)
{
    if (matrix != NULL && --matrix->references == 0) {
        store_release(&matrix->home);
        free(matrix);
    }
}

void coppice_matrix_free(coppice_matrix *matrix)
{
    if (matrix != NULL) {
        coppice_context *context = matrix->home.context;
        (void)settle(context); /* a failure is kept for coppice_end */
        matrix_release(matrix);
        (void)finish_call(context, COPPICE_OK);
    }
}

int64_t coppice_matrix_rows(const coppice_matrix *matrix)
{
    return matrix != NULL ? matrix->shape.rows : 0;
}

int64_t coppice_matrix_columns(const coppice_matrix *matrix)
{
    return matrix != NULL ? matrix->shape.columns : 0;
}

int64_t coppice_matrix_entries(const coppice_matrix *matrix)
{
    return matrix != NULL ? matrix->entry_parts.starts[matrix->entry_parts.count] : 0;
}
