#include "algorithms/solution/rows.h"

#include <math.h>

/* Until the lists have their arrays, this only counts. */
static void append(row_lists *lists, int64_t row, int64_t column, double value)
{
    if (lists->value == NULL) {
        lists->end[row + 1]++;
        return;
    }
    int64_t position = lists->end[row]++;
    lists->column[position] = (int32_t)column;
    lists->value[position] = value;
}

static void append_block(row_lists *lists, int width, int64_t row, int64_t column, double real,
                         double imaginary)
{
    for (int part = 0; part < width; part++) {
        append(lists, width * row + part, width * column + part, real);
        if (imaginary != 0) {
            append(lists, 2 * row + part, 2 * column + 1 - part,
                   part == 0 ? -imaginary : imaginary);
        }
    }
}

static void append_entries(const coppice_sparse *a, row_lists *lists)
{
    int width = width_of_scalar(a->scalar);
    for (entry_walk walk = {.matrix = a}; walk_entries(&walk);) {
        append_block(lists, width, walk.row, walk.column, walk.value, walk.imaginary);
        if (a->storage != COPPICE_GENERAL && walk.row != walk.column) {
            append_block(lists, width, walk.column, walk.row, walk.value,
                         a->is_hermitian ? -walk.imaginary : walk.imaginary);
        }
    }
}

static coppice_status list_by_rows(const coppice_sparse *a, arena *memory, row_lists *lists)
{
    int64_t rows = a->rows * width_of_scalar(a->scalar);
    *lists = (row_lists){.rows = rows,
                         .columns = a->columns * width_of_scalar(a->scalar),
                         .end = NEW(memory, int64_t, rows + 1)};
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    append_entries(a, lists);
    for (int64_t row = 0; row < rows; row++) {
        lists->end[row + 1] += lists->end[row];
    }
    lists->column = NEW(memory, int32_t, lists->end[rows]);
    lists->value = NEW(memory, double, lists->end[rows]);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    append_entries(a, lists);
    return COPPICE_OK;
}

/* Entries that cancel would inflate the norms and hide an error. */
static void sum_repeats(row_lists *lists, long double *zeroed_row)
{
    int64_t kept = 0;
    for (int64_t row = 0, start = 0; row < lists->rows; row++) {
        for (int64_t k = start; k < lists->end[row]; k++) {
            zeroed_row[lists->column[k]] += lists->value[k];
        }
        for (; start < lists->end[row]; start++) {
            int32_t column = lists->column[start];
            lists->column[kept] = column;
            lists->value[kept] = (double)zeroed_row[column];
            kept += zeroed_row[column] != 0;
            zeroed_row[column] = 0;
        }
        lists->end[row] = kept;
    }
}

coppice_status list_rows(const coppice_sparse *a, arena *memory, row_lists *lists)
{
    long double *zeroed_row = NEW(memory, long double, a->columns *width_of_scalar(a->scalar));
    TRY(list_by_rows(a, memory, lists));
    sum_repeats(lists, zeroed_row);
    return COPPICE_OK;
}

static coppice_status list_by_columns(const row_lists *lists, arena *memory, row_lists *transposed)
{
    int64_t entries = row_start(lists, lists->rows);
    int32_t *row_of = NEW(memory, int32_t, entries);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t row = 0; row < lists->rows; row++) {
        for (int64_t k = row_start(lists, row); k < lists->end[row]; k++) {
            row_of[k] = row;
        }
    }
    coppice_sparse swapped = {.format = COPPICE_TRIPLETS,
                              .storage = COPPICE_GENERAL,
                              .rows = lists->columns,
                              .columns = lists->rows,
                              .entries = entries,
                              .row_index = lists->column,
                              .column_index = row_of,
                              .values = lists->value,
                              .index_bits = 32};
    return list_by_rows(&swapped, memory, transposed);
}

coppice_status test_symmetry(const row_lists *lists, arena *memory, bool *is_symmetric)
{
    double *root = NEW(memory, double, lists->rows); /* of the diagonal entry */
    double *norm = NEW(memory, double, lists->rows);
    double *image = NEW(memory, double, lists->rows);
    row_lists images;
    TRY(list_by_columns(lists, memory, &images));
    for (int64_t i = 0; i < lists->rows; i++) {
        for (int64_t k = row_start(lists, i); k < lists->end[i]; k++) {
            root[i] += lists->column[k] == i ? sqrt(fabs(lists->value[k])) : 0;
            norm[i] += fabs(lists->value[k]);
        }
    }
    *is_symmetric = true;
    for (int64_t i = 0; i < lists->rows && *is_symmetric; i++) {
        for (int64_t k = row_start(&images, i); k < images.end[i]; k++) {
            image[images.column[k]] = images.value[k];
        }
        for (int64_t k = row_start(lists, i); k < lists->end[i]; k++) {
            int32_t j = lists->column[k];
            double size = fmax(root[i] * root[j], fmax(fabs(lists->value[k]), fabs(image[j])));
            double noise = fmax(1e-5 * size, 1e-14 * fmin(norm[i], norm[j]));
            *is_symmetric &= fabs(lists->value[k] - image[j]) <= noise;
        }
        for (int64_t k = row_start(&images, i); k < images.end[i]; k++) {
            image[images.column[k]] = 0;
        }
    }
    return COPPICE_OK;
}

/* Ruiz's iteration, which halves the exponents of the largest entries in each sweep. Unlike one on
 * the sums, it also converges for a singular pattern. */
coppice_status equilibrate(const row_lists *lists, arena *memory, scaling *scales)
{
    enum { SWEEPS = 12 };
    int64_t n = lists->rows;
    double *scale = NEW(memory, double, 2 * n); /* of the rows, then of the columns */
    double *largest = NEW(memory, double, 2 * n);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int64_t line = 0; line < 2 * n; line++) {
        scale[line] = 1;
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int64_t row = 0; row < n; row++) {
            for (int64_t k = row_start(lists, row); k < lists->end[row]; k++) {
                int64_t column = n + lists->column[k];
                double size = fabs(lists->value[k]) / scale[row] / scale[column];
                largest[row] = fmax(largest[row], size);
                largest[column] = fmax(largest[column], size);
            }
        }
        for (int64_t line = 0; line < 2 * n; line++) {
            scale[line] *= sqrt(largest[line]);
            largest[line] = 0;
        }
    }
    *scales = (scaling){scale, scale + n};
    return COPPICE_OK;
}
