/* A file is a series of objects, in big-endian integers and scalars. Each starts with its class id.
 *
 *   vector, index set   length, elements
 *   sparse matrix       rows, columns, entries, each row's length, column indices from 0, values
 *   dense matrix        rows, columns, -1, values row after row
 *
 * The first class id shows the size of an integer. Nothing states that of a scalar, so it is
 * judged by where the next object starts. */
#include "formats/matrix/petsc.h"

#include "formats/text/signatures.h"
#include "runtime/machine/host_memory.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VECTOR_ID = 1211214, MATRIX_ID = 1211216, INDEX_SET_ID = 1211218, DENSE_LAYOUT = -1 };

/* A pipe may have no end. */
enum { MOST_OBJECTS = 1 << 20 };

typedef struct petsc_file {
    source *input;
    size_t integer_bytes;
    bool wants_vectors;
    int64_t matrices, vectors, index_sets; /* so far */
    bool has_matrix;
    triplets *matrix;
    int64_t vector_length;
    value_list elements; /* of all vectors */
} petsc_file;

static coppice_status take_word(petsc_file *file, size_t bytes, const char *what, uint64_t *word)
{
    source *input = file->input;
    TRY(source_extend_bytes(input, bytes));
    if (source_head_length(input) < bytes) {
        return MALFORMED(input, "the PETSc file is truncated: it ends in %s", what);
    }
    *word = 0;
    memcpy((char *)word + sizeof *word - bytes, source_head(input), bytes);
    *word = be64toh(*word);
    input->start += bytes;
    return COPPICE_OK;
}

static coppice_status take_integer(petsc_file *file, const char *what, int64_t least, int64_t most,
                                   int64_t *value)
{
    uint64_t word = 0;
    TRY(take_word(file, file->integer_bytes, what, &word));
    *value = file->integer_bytes == sizeof word ? (int64_t)word : (int32_t)word;
    if (*value < least || *value > most) {
        return MALFORMED(file->input,
                         "%s is %" PRId64 ", which is out of range %" PRId64 "..%" PRId64, what,
                         *value, least, most);
    }
    return COPPICE_OK;
}

static coppice_status take_size(petsc_file *file, const char *what, int64_t *size)
{
    TRY(take_integer(file, what, 0, INT64_MAX, size));
    return *size <= INT32_MAX
               ? COPPICE_OK
               : FAIL_AT(file->input, COPPICE_LIMIT_EXCEEDED,
                         "%s %" PRId64 " is above the limit of %d", what, *size, INT32_MAX);
}

/* Whether the file ends, or an object starts, so many bytes on. */
static coppice_status find_boundary(petsc_file *file, size_t ahead, bool *found)
{
    source *input = file->input;
    TRY(source_extend_bytes(input, ahead + file->integer_bytes));
    size_t left = source_head_length(input);
    *found = left == ahead || (left >= ahead + file->integer_bytes &&
                               is_petsc_binary(source_head(input) + ahead, file->integer_bytes));
    return COPPICE_OK;
}

/* Value k of an object's `count`. Floats would end halfway, and wider scalars run on. */
static coppice_status take_scalar(petsc_file *file, int64_t k, int64_t count, double *value)
{
    bool ends = false;
    if (k == count / 2) {
        TRY(find_boundary(file, count % 2 ? sizeof(float) : 0, &ends));
    }
    if (ends) {
        return FAIL_AT(file->input, COPPICE_UNSUPPORTED,
                       "the values take half the room of doubles, so PETSc wrote them in single "
                       "precision, or the file is truncated; only real doubles are read");
    }
    uint64_t word = 0;
    TRY(take_word(file, sizeof word, "the values", &word));
    memcpy(value, &word, sizeof word);
    if (k == count - 1) {
        TRY(find_boundary(file, 0, &ends));
        if (!ends) {
            return FAIL_AT(file->input, COPPICE_UNSUPPORTED,
                           "the values take more room than doubles, so PETSc wrote them as complex "
                           "or in quadruple precision, or the file is damaged; only real doubles "
                           "are read");
        }
    }
    return COPPICE_OK;
}

static coppice_status check_finite(const petsc_file *file, double value, int64_t row,
                                   int64_t column)
{
    return isfinite(value)
               ? COPPICE_OK
               : FAIL_AT(file->input, COPPICE_NOT_FINITE,
                         "the value at (%" PRId64 ",%" PRId64 "), counted from 1, is not finite",
                         row, column);
}

static coppice_status skip_integers(petsc_file *file, int64_t count, const char *what)
{
    for (uint64_t word = 0; count > 0; count--) {
        TRY(take_word(file, file->integer_bytes, what, &word));
    }
    return COPPICE_OK;
}

static coppice_status skip_scalars(petsc_file *file, int64_t count)
{
    for (int64_t k = 0; k < count; k++) {
        double value = 0;
        TRY(take_scalar(file, k, count, &value));
    }
    return COPPICE_OK;
}

static coppice_status read_dense_rows(petsc_file *file, triplets *list)
{
    int64_t count = list->rows * list->columns;
    for (int64_t k = 0, since = source_offset(file->input); k < count; k++) {
        int32_t row = (int32_t)(k / list->columns + 1);
        int32_t column = (int32_t)(k % list->columns + 1);
        double value = 0;
        TRY(take_scalar(file, k, count, &value));
        TRY(check_finite(file, value, row, column));
        if (value != 0) {
            TRY(triplets_add(list, row, column, value));
            since = source_offset(file->input);
        }
        TRY(limit_idle_text(file->input, source_offset(file->input) - since));
    }
    return COPPICE_OK;
}

static coppice_status read_sparse_rows(petsc_file *file, int64_t entries, value_list *lengths,
                                       triplets *list)
{
    int64_t sum = 0;
    for (int64_t length = 0; lengths->count < list->rows; sum += length) {
        TRY(take_integer(file, "the length of a row", 0, list->columns, &length));
        TRY(value_list_add(lengths, (double)length));
    }
    if (sum != entries) {
        return MALFORMED(file->input,
                         "the rows have %" PRId64 " entries, but the header promises %" PRId64, sum,
                         entries);
    }
    list->promised = entries;
    for (int64_t row = 0; row < list->rows; row++) {
        for (int64_t left = (int64_t)lengths->value[row], column = 0; left > 0; left--) {
            TRY(take_integer(file, "a column index", 0, list->columns - 1, &column));
            TRY(triplets_add(list, (int32_t)row + 1, (int32_t)column + 1, 0));
        }
    }
    for (int64_t k = 0; k < entries; k++) {
        TRY(take_scalar(file, k, entries, &list->value[k]));
        TRY(check_finite(file, list->value[k], list->row[k], list->column[k]));
    }
    return COPPICE_OK;
}

static coppice_status read_matrix(petsc_file *file)
{
    int64_t rows = 0;
    int64_t columns = 0;
    int64_t entries = 0;
    TRY(take_size(file, "the number of rows", &rows));
    TRY(take_size(file, "the number of columns", &columns));
    TRY(take_integer(file, "the number of entries", DENSE_LAYOUT, rows * columns, &entries));
    file->matrices++;
    if (file->has_matrix || (file->wants_vectors && rows == columns)) {
        /* What could not be read is not waited for either: a pipe may have no end. */
        int64_t scalars = entries == DENSE_LAYOUT ? rows * columns : entries;
        TRY(scalars > LONGEST_LINE
                ? require_host_memory(file->input->name, (double)scalars * sizeof(double))
                : COPPICE_OK);
        TRY(skip_integers(file, entries == DENSE_LAYOUT ? 0 : rows + entries, "a matrix"));
        return skip_scalars(file, scalars);
    }
    file->has_matrix = true;
    file->matrix->rows = rows;
    file->matrix->columns = columns;
    value_list lengths = {.name = file->input->name};
    coppice_status status = entries == DENSE_LAYOUT
                                ? read_dense_rows(file, file->matrix)
                                : read_sparse_rows(file, entries, &lengths, file->matrix);
    free(lengths.value);
    return status;
}

static coppice_status read_vector(petsc_file *file)
{
    int64_t length = 0;
    TRY(take_size(file, "the length of a vector", &length));
    file->vectors++;
    if (!file->wants_vectors) {
        return skip_scalars(file, length);
    }
    if (file->vectors > 1 && length != file->vector_length) {
        return MALFORMED(file->input,
                         "vector %" PRId64 " has %" PRId64 " rows, but the first has %" PRId64,
                         file->vectors, length, file->vector_length);
    }
    file->vector_length = length;
    for (int64_t k = 0; k < length; k++) {
        double value = 0;
        TRY(take_scalar(file, k, length, &value));
        TRY(check_finite(file, value, k + 1, file->vectors));
        TRY(value_list_add(&file->elements, value));
    }
    return COPPICE_OK;
}

static coppice_status read_object(petsc_file *file)
{
    int64_t id = 0;
    int64_t length = 0;
    TRY(take_integer(file, "a class id", INT64_MIN, INT64_MAX, &id));
    switch (id) {
    case MATRIX_ID:
        return read_matrix(file);
    case VECTOR_ID:
        return read_vector(file);
    case INDEX_SET_ID:
        file->index_sets++;
        TRY(take_size(file, "the length of an index set", &length));
        return skip_integers(file, length, "an index set");
    default:
        return FAIL_AT(file->input, COPPICE_UNSUPPORTED,
                       "PETSc's class id %" PRId64 " is that of no matrix, vector or index set",
                       id);
    }
}

/* To the end, where a gzip stream has its checksum. */
static coppice_status read_objects(petsc_file *file)
{
    source *input = file->input;
    file->integer_bytes = source_head(input)[1] == '\0' ? sizeof(int64_t) : sizeof(int32_t);
    for (int objects = 0; source_head_length(input) > 0; objects++) {
        if (objects == MOST_OBJECTS) {
            return FAIL_AT(input, COPPICE_LIMIT_EXCEEDED, "more than the limit of %d objects",
                           MOST_OBJECTS);
        }
        TRY(read_object(file));
        TRY(source_extend_bytes(input, 1));
    }
    return COPPICE_OK;
}

static void mention(char *phrase, size_t capacity, int64_t count, const char *one, const char *many)
{
    size_t length = strlen(phrase);
    if (count > 0) {
        snprintf(phrase + length, capacity - length, "%s%" PRId64 " %s", length > 0 ? ", " : "",
                 count, count == 1 ? one : many);
    }
}

static void describe(const petsc_file *file, int64_t used_vectors, coppice_file_info *info)
{
    int64_t matrices = file->matrices - (used_vectors == 0);
    info->unused_vectors = file->vectors - used_vectors;
    mention(info->used, sizeof info->used, used_vectors, "vector", "vectors");
    mention(info->unused, sizeof info->unused, matrices, used_vectors ? "matrix" : "more matrix",
            used_vectors ? "matrices" : "more matrices");
    mention(info->unused, sizeof info->unused, info->unused_vectors, "vector", "vectors");
    mention(info->unused, sizeof info->unused, file->index_sets, "index set", "index sets");
}

coppice_status read_petsc_matrix(source *input, triplets *list, coppice_file_info *info)
{
    petsc_file file = {.input = input, .matrix = list};
    TRY(read_objects(&file));
    list->storage = COPPICE_GENERAL;
    describe(&file, 0, info);
    return file.has_matrix ? COPPICE_OK : MALFORMED(input, "the PETSc file holds no matrix");
}

static coppice_status take_vectors(petsc_file *file, int64_t rows, coppice_dense *dense)
{
    if (file->vectors > 0) {
        return shape_dense(file->input, file->vector_length, file->vectors, rows, dense);
    }
    if (!file->has_matrix) {
        return MALFORMED(file->input, "the PETSc file holds no vector");
    }
    TRY(shape_dense(file->input, file->matrix->rows, file->matrix->columns, rows, dense));
    return triplets_scatter(file->matrix, &dense->values);
}

coppice_status read_petsc_dense(source *input, int64_t rows, coppice_dense *dense,
                                coppice_file_info *info)
{
    triplets list = {.name = input->name, .storage = COPPICE_GENERAL};
    petsc_file file = {
        .input = input, .wants_vectors = true, .matrix = &list, .elements.name = input->name};
    coppice_status status = read_objects(&file);
    dense->values = file.elements.value;
    status = status == COPPICE_OK ? take_vectors(&file, rows, dense) : status;
    triplets_release(&list);
    describe(&file, file.vectors, info);
    return status;
}
