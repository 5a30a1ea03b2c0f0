/* Multiply a chain of matrices with BLAS, in the cheapest order and from left to right. */
#include <coppice.h>

#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 6 };

static const int64_t dimensions[N + 1] = {300, 350, 150, 50, 100, 200, 250};

typedef struct matrix {
    int rows;
    int columns;
    double *values;
} matrix;

static void check(coppice_status status)
{
    if (status != COPPICE_OK) {
        fprintf(stderr, "%s: %s\n", coppice_status_name(status), coppice_last_message());
        exit(EXIT_FAILURE);
    }
}

static matrix zeros(int rows, int columns)
{
    matrix a = {rows, columns, calloc((size_t)rows * columns, sizeof(double))};
    if (a.values == NULL) {
        exit(EXIT_FAILURE);
    }
    return a;
}

/* Operands 0 to N - 1 are the chain's matrices, and each step adds one. */
static matrix multiply(const coppice_chain_step *steps, int64_t *multiplications)
{
    matrix operands[2 * N - 1];
    for (int m = 0; m < N; m++) {
        operands[m] = zeros((int)dimensions[m], (int)dimensions[m + 1]);
        for (int e = 0; e < operands[m].rows * operands[m].columns; e++) {
            operands[m].values[e] = (1 + sin(e + m)) / operands[m].rows;
        }
    }
    for (int s = 0; s < N - 1; s++) {
        matrix a = operands[steps[s].left];
        matrix b = operands[steps[s].right];
        operands[N + s] = zeros(a.rows, b.columns);
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, a.rows, b.columns, a.columns, 1,
                    a.values, a.rows, b.values, b.rows, 0, operands[N + s].values, a.rows);
        *multiplications += (int64_t)a.rows * a.columns * b.columns;
        free(a.values);
        free(b.values);
    }
    return operands[2 * N - 2];
}

int main(void)
{
    coppice_context *context = NULL;
    coppice_chain *chain = NULL;
    coppice_chain_cost cost;
    coppice_chain_step cheapest[N - 1];
    check(coppice_context_create(NULL, &context));
    check(coppice_chain_order(context, N, dimensions, NULL, &chain));
    check(coppice_chain_get_order(chain, 0, N, &cost, cheapest));
    coppice_chain_free(chain);
    coppice_context_free(context);

    coppice_chain_step in_turn[N - 1];
    for (int s = 0; s < N - 1; s++) {
        in_turn[s] = (coppice_chain_step){s == 0 ? 0 : N + s - 1, s + 1};
    }
    int64_t work[2] = {0, 0};
    matrix fast = multiply(cheapest, &work[0]);
    matrix slow = multiply(in_turn, &work[1]);
    double difference = 0;
    for (int e = 0; e < fast.rows * fast.columns; e++) {
        difference = fmax(difference, fabs(fast.values[e] / slow.values[e] - 1));
    }
    printf("%lld multiplications in place of %lld; the products differ by %.1e\n",
           (long long)work[0], (long long)work[1], difference);
    free(fast.values);
    free(slow.values);
    return difference < 1e-12 && (uint64_t)work[0] == cost.low ? EXIT_SUCCESS : EXIT_FAILURE;
}
