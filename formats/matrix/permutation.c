/* Orderings as plain text. */
#include "formats/text/fields.h"
#include "formats/text/output.h"
#include "runtime/memory.h"

#include <coppice/io.h>

#include <inttypes.h>
#include <stdlib.h>

typedef struct ordering {
    int64_t n;
    int index_base;
    const int64_t *rows;
} ordering;

/* Check the arguments, and allocate a flag for each row. */
static coppice_status start_checking(const ordering *order, bool **seen)
{
    if (order->n < 0 || (unsigned)order->index_base > 1 || (order->rows == NULL && order->n > 0)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "a permutation needs an array, a length and an index base of 0 or 1");
    }
    if (order->n > INT32_MAX) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "the permutation is above the limit of %d rows",
                    INT32_MAX);
    }
    *seen = allocate(order->n, sizeof **seen);
    return *seen != NULL ? COPPICE_OK : COPPICE_OUT_OF_MEMORY;
}

/* More than n numbers would repeat one, so the array cannot overflow. */
static coppice_status read_rows(source *input, const ordering *order, bool *seen, int64_t *rows)
{
    int64_t count = 0;
    TRY(order->n > 0 ? skip_titles(input) : source_next_record(input));
    while (input->line != NULL) {
        for (const char *cursor = input->line; !at_line_end(cursor);) {
            int32_t row = 0;
            TRY(take_index(input, &cursor, "row", order->n, &row));
            if (seen[row - 1]) {
                return MALFORMED(input, "row %d comes twice, so this is not a permutation", row);
            }
            seen[row - 1] = true;
            rows[count++] = row - 1 + order->index_base;
        }
        TRY(source_next_record(input));
    }
    if (count < order->n) {
        return MALFORMED(input,
                         "the ordering ends after %" PRId64 " of the matrix's %" PRId64 " rows",
                         count, order->n);
    }
    return COPPICE_OK;
}

coppice_status coppice_read_permutation(const char *path, int64_t n, int index_base,
                                        int64_t *permutation)
{
    ordering order = {n, index_base, permutation};
    bool *seen = NULL;
    TRY(start_checking(&order, &seen));
    source input;
    coppice_status status = source_open(&input, path);
    status = status == COPPICE_OK ? read_rows(&input, &order, seen, permutation) : status;
    source_close(&input);
    free(seen);
    return status;
}

static coppice_status check_rows(const ordering *order, bool *seen)
{
    for (int64_t k = 0; k < order->n; k++) {
        int64_t row = order->rows[k];
        if (row < order->index_base || row - order->index_base >= order->n ||
            seen[row - order->index_base]) {
            return FAIL(COPPICE_INVALID_ARGUMENT,
                        "not a permutation: element %" PRId64 " is out of range or repeats another",
                        k);
        }
        seen[row - order->index_base] = true;
    }
    return COPPICE_OK;
}

static coppice_status put_rows(output *file, const void *content)
{
    const ordering *order = content;
    for (int64_t k = 0; k < order->n && !output_failed(file); k++) {
        output_integer(file, order->rows[k] - order->index_base + 1, '\n');
    }
    return COPPICE_OK;
}

coppice_status coppice_write_permutation(const char *path, int64_t n, int index_base,
                                         const int64_t *permutation)
{
    ordering order = {n, index_base, permutation};
    bool *seen = NULL;
    TRY(start_checking(&order, &seen));
    coppice_status status = check_rows(&order, seen);
    free(seen);
    return status == COPPICE_OK ? write_output(path, put_rows, &order) : status;
}
