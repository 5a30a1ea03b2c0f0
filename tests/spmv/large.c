/* large ENTRIES: multiply by a band matrix of at least that many entries, given as CSR with 64-bit
 * indices, and compare every row with its exact value. 2.2e9 entries pass 2^31. */
#include <coppice.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { BAND = 256 };

/* The period is odd, so an index that wrapped at a power of two finds another value. */
static int64_t value_of_entry(int64_t entry)
{
    return 1 + entry % 251;
}

static int64_t element_of_x(int64_t column)
{
    return 1 + column % 7;
}

static void require(coppice_status status)
{
    if (status != COPPICE_OK) {
        fprintf(stderr, "%s\n", coppice_last_message());
        exit(3);
    }
}

static void *new_words(int64_t count)
{
    void *words = calloc((size_t)count, 8);
    if (words == NULL) {
        fprintf(stderr, "no memory for %" PRId64 " words\n", count);
        exit(3);
    }
    return words;
}

static coppice_matrix *make_band(coppice_context *context, int64_t rows, double *exact)
{
    int64_t *offsets = new_words(rows + 1);
    int64_t *columns = new_words(rows * BAND);
    double *values = new_words(rows * BAND);
#ifdef _OPENMP
#pragma omp parallel for
#endif
    for (int64_t row = 0; row < rows; row++) {
        offsets[row + 1] = (row + 1) * BAND;
        for (int64_t entry = row * BAND; entry < offsets[row + 1]; entry++) {
            columns[entry] = row + entry % BAND;
            values[entry] = (double)value_of_entry(entry);
            exact[row] += (double)(value_of_entry(entry) * element_of_x(columns[entry]));
        }
    }
    coppice_sparse band = {.size = sizeof band,
                           .format = COPPICE_CSR,
                           .rows = rows,
                           .columns = rows + BAND,
                           .entries = rows * BAND,
                           .row_index = offsets,
                           .column_index = columns,
                           .values = values,
                           .index_bits = 64};
    coppice_matrix *a = NULL;
    require(coppice_matrix_create(context, &band, &a));
    free(values);
    free(columns);
    free(offsets);
    return a;
}

static double *multiply(coppice_context *context, coppice_matrix *a)
{
    coppice_dense host = {.size = sizeof host, .rows = coppice_matrix_columns(a)};
    host.values = new_words(host.rows);
    for (int64_t column = 0; column < host.rows; column++) {
        host.values[column] = (double)element_of_x(column);
    }
    coppice_vector *x = NULL;
    coppice_vector *y = NULL;
    require(coppice_vector_create(context, host.rows, 1, &x));
    require(coppice_vector_set(x, &host));
    host.rows = coppice_matrix_rows(a);
    require(coppice_vector_create(context, host.rows, 1, &y));
    require(coppice_multiply(1, a, x, 0, y));
    require(coppice_vector_get(y, &host));
    coppice_vector_free(y);
    coppice_vector_free(x);
    return host.values;
}

int main(int argc, char **argv)
{
    double entries = argc == 2 ? strtod(argv[1], NULL) : 0;
    if (!(entries >= 1 && entries < 1e11)) {
        fprintf(stderr, "usage: %s ENTRIES\n", argv[0]);
        return 2;
    }
    int64_t rows = (int64_t)entries / BAND + 1;
    coppice_context *context = NULL;
    require(coppice_context_create(NULL, &context));
    double *exact = new_words(rows);
    coppice_matrix *a = make_band(context, rows, exact);
    double *y = multiply(context, a);
    int64_t wrong = 0;
    for (int64_t row = 0; row < rows; row++) {
        wrong += y[row] != exact[row];
    }
    int64_t held = coppice_matrix_entries(a);
    printf("%" PRId64 " entries in %" PRId64 " rows, of which %" PRId64 " are wrong\n", held, rows,
           wrong);
    free(y);
    free(exact);
    coppice_matrix_free(a);
    coppice_context_free(context);
    return wrong == 0 && held == rows * BAND ? 0 : 1;
}
