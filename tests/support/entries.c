#include "tests/support/entries.h"

#include "tests/support/job.h"

#include <complex.h>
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

entry_list empty_complex(int rows, int columns, complex_kind kind)
{
    return (entry_list){2 * rows, 2 * columns, kind == HERMITIAN_VALUES, .kind = kind};
}

static void add_block(entry_list *list, int row, int column, double complex value)
{
    add_entry(list, 2 * row, 2 * column, creal(value));
    add_entry(list, 2 * row + 1, 2 * column, cimag(value));
    add_entry(list, 2 * row + 1, 2 * column + 1, creal(value));
    if (row != column || !list->symmetric) {
        add_entry(list, 2 * row, 2 * column + 1, -cimag(value));
    }
}

void add_complex_entry(entry_list *list, int row, int column, double complex value)
{
    add_block(list, row, column, value);
    if (list->kind == SYMMETRIC_VALUES && row != column) {
        add_block(list, column, row, value);
    }
}

entry_list complex_parts(const entry_list *list, int part)
{
    entry_list parts = {list->rows / 2, list->columns / 2,
                        .symmetric = list->kind != GENERAL_VALUES};
    for (const entry *e = list->entries; e < list->entries + list->count; e++) {
        if (e->row % 2 == part && e->column % 2 == 0 && (!parts.symmetric || e->row >= e->column)) {
            add_entry(&parts, e->row / 2, e->column / 2, e->value);
        }
    }
    return parts;
}

entry_list copy_entries(const entry_list *list)
{
    entry_list copy = {list->rows, list->columns, list->symmetric, .kind = list->kind};
    for (int k = 0; k < list->count; k++) {
        add_entry(&copy, list->entries[k].row, list->entries[k].column, list->entries[k].value);
    }
    return copy;
}

entry_list adjoint_of(const entry_list *list)
{
    entry_list adjoint = {list->columns, list->rows, list->symmetric, .kind = list->kind};
    for (const entry *e = list->entries; e < list->entries + list->count; e++) {
        add_entry(&adjoint, e->column, e->row, e->value);
    }
    return adjoint;
}

entry_list transpose_of(const entry_list *list)
{
    entry_list transpose = adjoint_of(list);
    for (entry *e = transpose.entries; e < transpose.entries + transpose.count; e++) {
        e->value *= (e->row + e->column) % value_width(list) == 0 ? 1 : -1;
    }
    return transpose;
}

entry_list general_form(const entry_list *list)
{
    entry_list general = copy_entries(list);
    general.symmetric = false;
    general.kind = list->kind == NOT_COMPLEX ? NOT_COMPLEX : GENERAL_VALUES;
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
    if (triplets->scalar == COPPICE_COMPLEX) {
        complex_kind mirrored = triplets->is_hermitian ? HERMITIAN_VALUES : SYMMETRIC_VALUES;
        list = empty_complex(list.rows, list.columns, list.symmetric ? mirrored : GENERAL_VALUES);
    }
    for (int64_t k = 0; k < triplets->entries; k++) {
        int row = ((const int32_t *)triplets->row_index)[k] - triplets->index_base;
        int column = ((const int32_t *)triplets->column_index)[k] - triplets->index_base;
        if (list.kind == NOT_COMPLEX) {
            add_entry(&list, row, column, triplets->values[k]);
        } else {
            add_complex_entry(&list, row, column,
                              triplets->values[2 * k] + triplets->values[2 * k + 1] * I);
        }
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

static double infinity_norm(const double *values, int count, int width)
{
    double norm = 0;
    for (int i = 0; i < count; i += width) {
        norm = larger(norm, width == 1 ? fabs(values[i]) : hypot(values[i], values[i + 1]));
    }
    return norm;
}

static entry_list moduli_of(const entry_list *a)
{
    entry_list moduli = complex_parts(a, 0);
    entry_list imaginary = complex_parts(a, 1);
    for (int k = 0; k < moduli.count; k++) {
        moduli.entries[k].value = hypot(moduli.entries[k].value, imaginary.entries[k].value);
    }
    free_entries(&imaginary);
    return moduli;
}

static double matrix_norm(const entry_list *a)
{
    entry_list real = *a;
    real.capacity = 0;
    real = a->kind == NOT_COMPLEX ? real : moduli_of(a);
    double *sums = job_allocate(real.rows, sizeof *sums);
    for (int k = 0; k < real.count; k++) {
        entry at = real.entries[k];
        sums[at.row] += fabs(at.value);
        if (real.symmetric && at.row != at.column) {
            sums[at.column] += fabs(at.value);
        }
    }
    double norm = infinity_norm(sums, real.rows, 1);
    free(sums);
    free_entries(&real);
    return norm;
}

double backward_error_of(const entry_list *a, const double *b, const double *x, int sides)
{
    int n = a->rows;
    int width = value_width(a);
    double norm = matrix_norm(a);
    double *residual = job_allocate(n, sizeof *residual);
    double worst = 0;
    for (int side = 0; side < sides; side++, b += n, x += n) {
        long double *product = precise_product(a, x);
        for (int i = 0; i < n; i++) {
            residual[i] = (double)(b[i] - product[i]);
        }
        free(product);
        double missed = infinity_norm(residual, n, width);
        if (missed != 0) {
            double size = norm * infinity_norm(x, n, width) + infinity_norm(b, n, width);
            worst = larger(worst, missed / size);
        }
    }
    free(residual);
    return worst;
}
