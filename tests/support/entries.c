#include "tests/support/entries.h"

#include "tests/support/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

entry_list empty_symmetric(int n)
{
    return (entry_list){.rows = n, .columns = n, .symmetric = true};
}

void add_entry(entry_list *list, int row, int column, double value)
{
    if (list->count >= list->capacity) {
        int capacity = 2 * list->count + 16;
        entry *entries = job_allocate(capacity, sizeof *entries);
        if (list->count > 0) {
            memcpy(entries, list->entries, list->count * sizeof *entries);
        }
        free_entries(list);
        list->entries = entries;
        list->capacity = capacity;
    }
    bool mirror = list->symmetric && row < column;
    list->entries[list->count++] = (entry){mirror ? column : row, mirror ? row : column, value};
}

void free_entries(entry_list *list)
{
    if (list->capacity > 0) {
        free(list->entries);
    }
}

entry_list copy_entries(const entry_list *list)
{
    entry_list copy = {.rows = list->rows, .columns = list->columns, .symmetric = list->symmetric};
    for (int k = 0; k < list->count; k++) {
        add_entry(&copy, list->entries[k].row, list->entries[k].column, list->entries[k].value);
    }
    return copy;
}

entry_list transpose_of(const entry_list *list)
{
    entry_list transpose = {
        .rows = list->columns, .columns = list->rows, .symmetric = list->symmetric};
    for (const entry *e = list->entries; e < list->entries + list->count; e++) {
        add_entry(&transpose, e->column, e->row, e->value);
    }
    return transpose;
}

entry_list general_form(const entry_list *list)
{
    entry_list general = copy_entries(list);
    general.symmetric = false;
    for (int k = 0; list->symmetric && k < list->count; k++) {
        entry lower = list->entries[k];
        if (lower.row != lower.column) {
            add_entry(&general, lower.column, lower.row, lower.value);
        }
    }
    return general;
}

entry_list entries_of(const coppice_sparse *triplets)
{
    entry_list list = {.rows = (int)triplets->rows,
                       .columns = (int)triplets->columns,
                       .symmetric = triplets->storage != COPPICE_GENERAL};
    const int32_t *rows = triplets->row_index;
    const int32_t *columns = triplets->column_index;
    for (int64_t k = 0; k < triplets->entries; k++) {
        add_entry(&list, rows[k] - triplets->index_base, columns[k] - triplets->index_base,
                  triplets->values[k]);
    }
    return list;
}

double *value_at(entry_list *list, int row, int column)
{
    for (int k = 0; k < list->count; k++) {
        if (list->entries[k].row == row && list->entries[k].column == column) {
            return &list->entries[k].value;
        }
    }
    job_abort("the test's matrix has no entry (%d, %d)", row, column);
}

/* In long double, so that the rounding of a long row is not laid to the library. To free(). */
static long double *precise_product(const entry_list *a, const double *x)
{
    long double *y = job_allocate(a->rows, sizeof *y);
    for (int k = 0; k < a->count; k++) {
        entry at = a->entries[k];
        y[at.row] += (long double)at.value * x[at.column];
        if (a->symmetric && at.row != at.column) {
            y[at.column] += (long double)at.value * x[at.row];
        }
    }
    return y;
}

double *product_of(const entry_list *a, const double *x, int sides)
{
    double *y = job_allocate((size_t)a->rows * sides, sizeof *y);
    for (size_t side = 0; side < (size_t)sides; side++) {
        long double *precise = precise_product(a, x + side * a->columns);
        for (int i = 0; i < a->rows; i++) {
            y[side * a->rows + i] = (double)precise[i];
        }
        free(precise);
    }
    return y;
}

/* Unlike fmax, it keeps a NaN. */
static double larger(double a, double b)
{
    return a > b || isnan(a) ? a : b;
}

static double infinity_norm(const double *values, int count)
{
    double norm = 0;
    for (int i = 0; i < count; i++) {
        norm = larger(norm, fabs(values[i]));
    }
    return norm;
}

static double matrix_norm(const entry_list *a)
{
    double *sums = job_allocate(a->rows, sizeof *sums);
    for (int k = 0; k < a->count; k++) {
        entry at = a->entries[k];
        sums[at.row] += fabs(at.value);
        if (a->symmetric && at.row != at.column) {
            sums[at.column] += fabs(at.value);
        }
    }
    double norm = infinity_norm(sums, a->rows);
    free(sums);
    return norm;
}

double backward_error_of(const entry_list *a, const double *b, const double *x, int sides)
{
    int n = a->rows;
    double norm = matrix_norm(a);
    double worst = 0;
    for (int side = 0; side < sides; side++, b += n, x += n) {
        long double *product = precise_product(a, x);
        double residual = 0;
        for (int i = 0; i < n; i++) {
            residual = larger(residual, (double)fabsl(b[i] - product[i]));
        }
        free(product);
        if (residual != 0) {
            worst = larger(worst, residual / (norm * infinity_norm(x, n) + infinity_norm(b, n)));
        }
    }
    return worst;
}
