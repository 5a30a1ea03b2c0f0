#include "formats/matrix/read.h"

#include "algorithms/caller/widths.h"
#include "formats/matrix/boeing.h"
#include "formats/matrix/market.h"
#include "formats/matrix/petsc.h"
#include "formats/matrix/triplet_table.h"
#include "formats/matrix/vector_table.h"
#include "runtime/memory.h"

#include <coppice/io.h>

matrix_format matrix_format_of(const source *input)
{
    if (input->is_binary) {
        return PETSC_BINARY;
    }
    return is_market(input) ? MATRIX_MARKET : is_boeing(input) ? HARWELL_BOEING : NO_MATRIX_FORMAT;
}

coppice_status read_matrix_file(source *input, triplets *list, coppice_file_info *info)
{
    switch (matrix_format_of(input)) {
    case HARWELL_BOEING:
        return read_boeing_matrix(input, list, info);
    case PETSC_BINARY:
        return read_petsc_matrix(input, list, info);
    default:
        return read_market_matrix(input, list);
    }
}

/* What a public reader has beside its result. */
typedef struct reading {
    source input;
    coppice_table_options options;
    coppice_file_info info;
} reading;

static coppice_status start_reading(reading *file, const char *path,
                                    const coppice_table_options *options, complex_policy on_complex)
{
    *file = (reading){.info.size = sizeof file->info};
    TRY(read_sized(&file->options, sizeof file->options, options, "coppice_table_options"));
    TRY(source_open_allowing(&file->input, path, MAY_BE_BINARY));
    file->input.on_complex = on_complex;
    return COPPICE_OK;
}

static coppice_status end_reading(reading *file, coppice_status status, coppice_file_info *info)
{
    source_close(&file->input);
    return status == COPPICE_OK && info != NULL
               ? write_sized(info, &file->info, sizeof file->info, "coppice_file_info")
               : status;
}

static coppice_status read_entries(reading *file, triplets *list)
{
    source *input = &file->input;
    return matrix_format_of(input) != NO_MATRIX_FORMAT
               ? read_matrix_file(input, list, &file->info)
               : read_triplet_table(input, &file->options, list, &file->info);
}

static coppice_status read_matrix(const char *path, const coppice_table_options *options,
                                  complex_policy on_complex, coppice_sparse **matrix,
                                  coppice_file_info *info)
{
    reading file;
    coppice_status status = start_reading(&file, path, options, on_complex);
    triplets list = {.name = file.input.name};
    status = status == COPPICE_OK ? read_entries(&file, &list) : status;
    return triplets_deliver(&list, end_reading(&file, status, info), matrix);
}

coppice_status coppice_read_any_matrix(const char *path, const coppice_table_options *options,
                                       coppice_sparse **matrix, coppice_file_info *info)
{
    return read_matrix(path, options, TAKE_COMPLEX, matrix, info);
}

coppice_status coppice_read_matrix_with(const char *path, const coppice_table_options *options,
                                        coppice_sparse **matrix, coppice_file_info *info)
{
    return read_matrix(path, options, NAME_COMPLEX_READERS, matrix, info);
}

coppice_status coppice_read_matrix(const char *path, coppice_sparse **matrix)
{
    return coppice_read_matrix_with(path, NULL, matrix, NULL);
}

static coppice_status read_vectors(reading *file, int64_t rows, coppice_dense *dense)
{
    source *input = &file->input;
    switch (matrix_format_of(input)) {
    case MATRIX_MARKET:
        return read_market_dense(input, rows, dense);
    case HARWELL_BOEING:
        return read_boeing_load(input, rows, dense, &file->info);
    case PETSC_BINARY:
        return read_petsc_dense(input, rows, dense, &file->info);
    default:
        return read_vector_table(input, rows, &file->options, dense, &file->info);
    }
}

static coppice_status read_dense(const char *path, int64_t rows,
                                 const coppice_table_options *options, complex_policy on_complex,
                                 coppice_dense **dense, coppice_file_info *info)
{
    if (dense == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the place for the array is NULL");
    }
    *dense = NULL;
    if (rows < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the number of rows to read is negative");
    }
    coppice_dense *result = allocate(1, sizeof *result);
    if (result == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    reading file;
    coppice_status status = start_reading(&file, path, options, on_complex);
    status = status == COPPICE_OK ? read_vectors(&file, rows, result) : status;
    status = end_reading(&file, status, info);
    if (status != COPPICE_OK) {
        coppice_dense_free(result);
        return status;
    }
    result->size = STATED_SIZE(coppice_dense, result->scalar == COPPICE_COMPLEX);
    result->stride = result->rows;
    *dense = result;
    return COPPICE_OK;
}

coppice_status coppice_read_any_dense(const char *path, int64_t rows,
                                      const coppice_table_options *options, coppice_dense **dense,
                                      coppice_file_info *info)
{
    return read_dense(path, rows, options, TAKE_COMPLEX, dense, info);
}

coppice_status coppice_read_dense_with(const char *path, int64_t rows,
                                       const coppice_table_options *options, coppice_dense **dense,
                                       coppice_file_info *info)
{
    return read_dense(path, rows, options, NAME_COMPLEX_READERS, dense, info);
}

coppice_status coppice_read_dense(const char *path, int64_t rows, coppice_dense **dense)
{
    return coppice_read_dense_with(path, rows, NULL, dense, NULL);
}
