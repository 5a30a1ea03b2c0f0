/* The public readers of matrices and vectors, which tell the formats apart. */
#include "formats/matrix/boeing.h"
#include "formats/matrix/market.h"
#include "formats/matrix/table.h"
#include "runtime/memory.h"

#include <coppice/io.h>

static coppice_status read_any_matrix(source *input, triplets *list)
{
    if (is_market(input)) {
        return read_market_matrix(input, list);
    }
    if (is_boeing(input)) {
        return read_boeing_matrix(input, list);
    }
    input->line_number = 1;
    return MALFORMED(input, "not a matrix file: it has neither a banner such as \"%%%%MatrixMarket "
                            "matrix coordinate real general\" nor a Harwell-Boeing header");
}

coppice_status coppice_read_matrix(const char *path, coppice_sparse **matrix)
{
    source input;
    coppice_status status = source_open(&input, path);
    triplets list = {.name = input.name};
    status = status == COPPICE_OK ? read_any_matrix(&input, &list) : status;
    source_close(&input);
    return triplets_deliver(&list, status, matrix);
}

coppice_status coppice_read_dense(const char *path, int64_t rows, coppice_dense **dense)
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
    source input;
    coppice_status status = source_open(&input, path);
    if (status == COPPICE_OK) {
        status = is_market(&input) ? read_market_dense(&input, rows, result)
                                   : read_table(&input, rows, result);
    }
    source_close(&input);
    if (status != COPPICE_OK) {
        coppice_dense_free(result);
        return status;
    }
    result->size = sizeof *result;
    result->stride = result->rows;
    *dense = result;
    return COPPICE_OK;
}
