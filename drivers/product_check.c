#include "drivers/product_check.h"

#include "drivers/terms.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct row_sum {
    long double value, magnitude;
    int64_t terms;
} row_sum;

static void add_term(row_sum *sum, long double product)
{
    sum->value += product;
    sum->magnitude += fabsl(product);
    sum->terms++;
}

static void sum_rows(const coppice_sparse *a, const double *x, row_sum *sums)
{
    memset(sums, 0, (size_t)a->rows * doubles_in(a->scalar) * sizeof *sums);
    term terms[MOST_TERMS];
    for (int64_t k = 0; k < a->entries; k++) {
        for (const term *each = terms, *end = terms_of(a, k, terms); each < end; each++) {
            add_term(&sums[each->row], (long double)each->value * x[each->column]);
        }
    }
}

/* In any order, a sum of k products is off by about k half epsilons of its magnitude at most. As
 * much again is allowed for this checker, where long double is double. DBL_MIN covers underflow. */
static void judge_rows(const row_sum *sums, const double *y, int64_t rows, int width,
                       product_verdict *verdict)
{
    for (int64_t row = 0; row < rows * width; row++) {
        double error = (double)(fabsl(y[row] - sums[row].value) / (sums[row].magnitude + DBL_MIN));
        if (isnan(error) || error > verdict->error) {
            verdict->error = error;
        }
        if (verdict->wrong_row == 0 && !(error <= (double)(sums[row].terms + 1) * DBL_EPSILON)) {
            verdict->wrong_row = row / width + 1;
        }
    }
}

coppice_status check_product(const coppice_sparse *a, const coppice_dense *x,
                             const coppice_dense *y, product_verdict *verdict)
{
    *verdict = (product_verdict){0};
    int width = doubles_in(a->scalar);
    row_sum *sums = calloc((size_t)a->rows * width + 1, sizeof *sums);
    if (sums == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int64_t column = 0; column < x->columns; column++) {
        sum_rows(a, x->values + column * x->rows * width, sums);
        judge_rows(sums, y->values + column * y->rows * width, a->rows, width, verdict);
    }
    free(sums);
    return verdict->wrong_row == 0 ? COPPICE_OK : COPPICE_CHECK_FAILED;
}
