#include "tests/cholesky/reference.h"

#include <math.h>
#include <stdlib.h>

/* The lower triangle of P A P^T, by columns. */
typedef struct dense {
    size_t n;
    double *values;
    bool *stored;
    double *diagonal; /* as it was at first */
} dense;

typedef struct elimination {
    int64_t entries;
    double flops;
    double log_determinant;
    double min_ratio;
} elimination;

static dense permuted(const entry_list *a, const int *permutation)
{
    size_t n = a->rows;
    dense m = {n, job_allocate(n * n, sizeof(double)), job_allocate(n * n, sizeof(bool)),
               job_allocate(n, sizeof(double))};
    size_t *position = job_allocate(n, sizeof *position);
    for (size_t k = 0; k < n; k++) {
        position[permutation[k]] = k;
    }
    for (int k = 0; k < a->count; k++) {
        size_t i = position[a->entries[k].row];
        size_t j = position[a->entries[k].column];
        size_t at = i > j ? j * n + i : i * n + j;
        m.values[at] = a->entries[k].value;
        m.stored[at] = true;
        if (i == j) {
            m.diagonal[i] = a->entries[k].value;
        }
    }
    free(position);
    return m;
}

static void free_dense(dense *m)
{
    free(m->values);
    free(m->stored);
    free(m->diagonal);
}

/* Lists the rows that column j stores, and returns how many. */
static size_t stored_rows(const dense *m, size_t j, size_t *rows)
{
    size_t count = 0;
    for (size_t i = j; i < m->n; i++) {
        if (m->stored[j * m->n + i]) {
            rows[count++] = i;
        }
    }
    return count;
}

static void subtract_outer_product(dense *m, const double *column, const size_t *rows, size_t count)
{
    for (size_t p = 0; p < count; p++) {
        for (size_t q = p; q < count; q++) {
            m->values[rows[p] * m->n + rows[q]] -= column[rows[q]] * column[rows[p]];
            m->stored[rows[p] * m->n + rows[q]] = true;
        }
    }
}

/* Turns m into its factor. */
static elimination eliminate(dense *m)
{
    elimination done = {.min_ratio = INFINITY};
    size_t *rows = job_allocate(m->n, sizeof *rows);
    for (size_t j = 0; j < m->n; j++) {
        double *column = m->values + j * m->n;
        size_t count = stored_rows(m, j, rows);
        double pivot = column[j];
        EXPECT(pivot > 0, "the test's own matrix is not positive definite");
        for (size_t p = 0; p < count; p++) {
            column[rows[p]] /= sqrt(pivot);
        }
        subtract_outer_product(m, column, rows + 1, count - 1);
        done.entries += (int64_t)count;
        done.flops += (double)count * (double)count;
        done.log_determinant += log(pivot);
        done.min_ratio = fmin(done.min_ratio, pivot / m->diagonal[j]);
    }
    free(rows);
    return done;
}

int64_t factor_entries_under(const entry_list *a, const int *permutation)
{
    dense m = permuted(a, permutation);
    int64_t entries = eliminate(&m).entries;
    free_dense(&m);
    return entries;
}

static double ratio_of_row(const dense *factor, const int *permutation, int64_t row)
{
    for (size_t j = 0; j < factor->n; j++) {
        if (permutation[j] == row) {
            return pow(factor->values[j * factor->n + j], 2) / factor->diagonal[j];
        }
    }
    FAIL_TEST("the smallest pivot is said to be in row %lld, from 0", (long long)row);
}

static void expect_figures(const entry_list *a, const int *permutation,
                           const coppice_cholesky_info *info, const coppice_pivots *pivots,
                           int index_base)
{
    dense m = permuted(a, permutation);
    elimination expected = eliminate(&m);
    EXPECT_NEAR(info->n, a->rows, 0);
    EXPECT_NEAR(info->factor_entries, expected.entries, 0);
    EXPECT_NEAR(info->factor_flops, expected.flops, 0);
    EXPECT_NEAR(info->failed_column, -1, 0);
    EXPECT_NEAR(pivots->log_determinant, expected.log_determinant, 1e-11 * a->rows);
    EXPECT_NEAR(pivots->nearly_singular, 0, 0);
    if (a->rows > 0) {
        EXPECT_NEAR(pivots->min_ratio, expected.min_ratio, 1e-11);
        EXPECT_NEAR(ratio_of_row(&m, permutation, pivots->min_column - index_base),
                    expected.min_ratio, 1e-11);
    }
    free_dense(&m);
}

static void expect_product(const entry_list *a, const int *permutation, const entry_list *factor)
{
    dense rest = permuted(a, permutation);
    size_t n = rest.n;
    dense l = {n, job_allocate(n * n, sizeof(double)), job_allocate(n * n, sizeof(bool)), NULL};
    for (int k = 0; k < factor->count; k++) {
        entry at = factor->entries[k];
        EXPECT(!l.stored[at.column * n + at.row], "L has (%d, %d) twice", at.row, at.column);
        l.stored[at.column * n + at.row] = true;
        l.values[at.column * n + at.row] = at.value;
    }
    size_t *rows = job_allocate(n, sizeof *rows);
    for (size_t j = 0; j < n; j++) {
        EXPECT(l.values[j * n + j] > 0, "L(%zu, %zu) is %g", j, j, l.values[j * n + j]);
        subtract_outer_product(&rest, l.values + j * n, rows, stored_rows(&l, j, rows));
        /* No later column of L reaches this one. */
        for (size_t p = 0, count = stored_rows(&rest, j, rows); p < count; p++) {
            size_t i = rows[p];
            EXPECT(fabs(rest.values[j * n + i]) <=
                       1e-13 * sqrt(rest.diagonal[i] * rest.diagonal[j]),
                   "P A P^T - L L^T is %g at (%zu, %zu), from 0, where L is %g",
                   rest.values[j * n + i], i, j, l.values[j * n + i]);
        }
    }
    free(rows);
    free_dense(&l);
    free_dense(&rest);
}

void expect_factor_of(const factored *system, const entry_list *a)
{
    int *permutation = permutation_of(system);
    entry_list factor = exported_factor(system);
    coppice_cholesky_info info = info_of(system);
    coppice_pivots pivots = pivots_of(system);
    /* Ranks of a test outnumber the cores, so one of them does the arithmetic. */
    if (job_rank() == job_ranks() - 1) {
        expect_product(a, permutation, &factor);
        expect_figures(a, permutation, &info, &pivots, system->style.index_base);
    }
    free_entries(&factor);
    free(permutation);
}
