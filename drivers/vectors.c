#include "drivers/vectors.h"

#include "drivers/operands.h"
#include "drivers/table_input.h"
#include "drivers/terms.h"

#include <inttypes.h>
#include <stdlib.h>

coppice_status make_vector(command *run, coppice_scalar scalar, int64_t rows, int64_t columns,
                           coppice_vector **vector)
{
    return scalar == COPPICE_COMPLEX
               ? coppice_vector_create_complex(run->context, rows, columns, vector)
               : coppice_vector_create(run->context, rows, columns, vector);
}

/* The real (0) or imaginary (1) part of a value. A real array has them in two columns if `parts` is
 * 2. */
static double *part_of(const coppice_dense *array, int parts, int64_t row, int64_t column, int part)
{
    return array->scalar == COPPICE_COMPLEX
               ? &array->values[2 * (column * array->rows + row) + part]
               : &array->values[(column * parts + part) * array->rows + row];
}

/* `to` starts as zeros. */
static void convert(const coppice_dense *from, int parts, int64_t columns, const coppice_dense *to)
{
    for (int64_t column = 0; column < columns; column++) {
        for (int64_t row = 0; row < from->rows; row++) {
            for (int part = 0; part < parts; part++) {
                *part_of(to, parts, row, column, part) = *part_of(from, parts, row, column, part);
            }
        }
    }
}

/* On rank 0. */
static coppice_status read_file(command *run, const coppice_matrix *a, coppice_dense **read)
{
    const char *path = *run->second_file->text;
    coppice_file_info info = {.size = sizeof info};
    TRY(finish_reading(run, SECOND_FILE,
                       coppice_read_any_dense(path, coppice_matrix_columns(a),
                                              options_for(SECOND_FILE), read, &info),
                       &info));
    if (coppice_matrix_columns(a) == 0) {
        return USAGE_ERROR(&run->report, "%s has values, but the matrix has no columns",
                           input_name(path));
    }
    if (coppice_matrix_scalar(a) == COPPICE_COMPLEX && info.separator != '\0' &&
        (*read)->columns % 2 == 0 && options_for(SECOND_FILE)->columns == NULL) {
        return COMMAND_ERROR(
            &run->report, COPPICE_MALFORMED_INPUT,
            "%s: its %" PRId64
            " columns may be real vectors, or real and imaginary parts; name real vectors with "
            "--columns, or write complex ones as a Matrix Market array",
            input_name(path), (*read)->columns);
    }
    return COPPICE_OK;
}

/* The other ranks learn a number through a vector, as only main knows of MPI. */
static coppice_status share_count(command *run, int64_t *count)
{
    double value = (double)*count;
    coppice_dense element = {.size = sizeof element, .rows = 1, .values = &value};
    coppice_vector *carrier = NULL;
    TRY(coppice_vector_create(run->context, 1, 1, &carrier));
    coppice_status status = coppice_vector_set(carrier, run->rank == 0 ? &element : NULL);
    status = status == COPPICE_OK ? coppice_vector_get(carrier, &element) : status;
    report_status(&run->report, status);
    coppice_vector_free(carrier);
    *count = (int64_t)value;
    return status;
}

/* `read` is NULL but on rank 0. */
static coppice_status adapt(command *run, const coppice_matrix *a, const coppice_dense *read,
                            coppice_dense *array)
{
    coppice_scalar scalar = coppice_matrix_scalar(a);
    run->splits_vectors = read != NULL && read->scalar == COPPICE_COMPLEX && scalar == COPPICE_REAL;
    int64_t columns = read != NULL ? read->columns * (1 + run->splits_vectors) : 0;
    TRY(share_count(run, &columns));
    TRY(make_host_array(run, scalar, coppice_matrix_columns(a), columns, array));
    if (read != NULL) {
        convert(read, doubles_in(read->scalar), read->columns, array);
    }
    return COPPICE_OK;
}

coppice_status read_vectors(command *run, const coppice_matrix *a, coppice_dense *array)
{
    coppice_dense *read = NULL;
    coppice_status status = ON_RANK_ZERO(run, read_file(run, a, &read));
    status = status == COPPICE_OK ? adapt(run, a, read, array) : status;
    coppice_dense_free(read);
    return status;
}

int64_t vector_count(const command *run, const coppice_vector *vector)
{
    return coppice_vector_columns(vector) / (1 + run->splits_vectors);
}

coppice_status distribute_array(command *run, const coppice_dense *array, coppice_vector **vector)
{
    TRY(make_vector(run, array->scalar, array->rows, array->columns, vector));
    return coppice_vector_set(*vector, run->rank == 0 ? array : NULL);
}

coppice_status fetch_vector(command *run, coppice_vector *vector, coppice_dense *array)
{
    TRY(make_host_array(run, coppice_vector_scalar(vector), coppice_vector_rows(vector),
                        coppice_vector_columns(vector), array));
    return coppice_vector_get(vector, run->rank == 0 ? array : NULL);
}

/* On rank 0. */
static coppice_status write_joined(command *run, const coppice_dense *array)
{
    coppice_dense joined = {.size = sizeof joined,
                            .rows = array->rows,
                            .columns = array->columns / 2,
                            .values =
                                calloc((size_t)(array->rows * array->columns) + 1, sizeof(double)),
                            .scalar = COPPICE_COMPLEX};
    if (joined.values == NULL) {
        return MEMORY_ERROR(&run->report);
    }
    convert(array, 2, joined.columns, &joined);
    coppice_status status = coppice_write_dense(run->output_path, &joined);
    free(joined.values);
    return status;
}

coppice_status write_output_array(command *run, const coppice_dense *array)
{
    if (run->output_path != NULL) {
        report_progress(&run->report, "writing");
        TRY(ON_RANK_ZERO(run, run->splits_vectors ? write_joined(run, array)
                                                  : coppice_write_dense(run->output_path, array)));
        report_time(&run->report, "write");
    }
    return COPPICE_OK;
}
