#include "drivers/product_check.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct row_sum {
    long double value, magnitude;
    int64_t terms;
} row_sum;

static void add_term(row_sum *sum, long double term)
{
    sum->value += term;
    sum->magnitude += fabsl(term);
    sum->terms++;
}

static void sum_rows(const coppice_sparse *a, const double *x, row_sum *sums)
{
    const int32_t *rows = a->row_index;
    const int32_t *columns = a->column_index;
    memset(sums, 0, (size_t)a->rows * sizeof *sums);
    for (int64_t k = 0; k < a->entries; k++) {
        int32_t row = rows[k] - a->index_base;
        int32_t column = columns[k] - a->index_base;
        add_term(&sums[row], (long double)a->values[k] * x[column]);
        if (a->storage != COPPICE_GENERAL && row != column) {
            add_term(&sums[column], (long double)a->values[k] * x[row]);
        }
    }
}

/* In any order, a sum of k products is off by about k half epsilons of its magnitude at most. As
 * much again is allowed for this checker, where long double is double. DBL_MIN covers underflow. */
static void judge_rows(const row_sum *sums, const double *y, int64_t rows, product_verdict *verdict)
{
    for (int64_t row = 0; row < rows; row++) {
        double error = (double)(fabsl(y[row] - sums[row].value) / (sums[row].magnitude + DBL_MIN));
        if (isnan(error) || error > verdict->error) {
            verdict->error = error;
        }
        if (verdict->wrong_row == 0 && !(error <= (double)(sums[row].terms + 1) * DBL_EPSILON)) {
            verdict->wrong_row = row + 1;
        }
    }
}

coppice_status check_product(const coppice_sparse *a, const coppice_dense *x,
                             const coppice_dense *y, product_verdict *verdict)
{
    *verdict = (product_verdict){0};
    row_sum *sums = calloc((size_t)a->rows + 1, sizeof *sums);
    if (sums == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int64_t column = 0; column < x->columns; column++) {
        sum_rows(a, x->values + column * x->rows, sums);
        judge_rows(sums, y->values + column * y->rows, a->rows, verdict);
    }
    free(sums);
    return verdict->wrong_row == 0 ? COPPICE_OK : COPPICE_CHECK_FAILED;
}
