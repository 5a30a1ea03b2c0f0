/* Solve -u'' = 2 on (0, 1) with u = 0 at both ends, whose solution is u = t (1 - t). */
#include <coppice.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 999 };

static void check(coppice_status status)
{
    if (status != COPPICE_OK) {
        fprintf(stderr, "%s: %s\n", coppice_status_name(status), coppice_last_message());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    static int rows[2 * N];
    static int columns[2 * N];
    static double values[2 * N];
    static double u[N];
    const double h = 1.0 / (N + 1);
    int count = 0;
    for (int i = 0; i < N; i++) {
        for (int j = i > 0 ? i - 1 : 0; j <= i; j++, count++) {
            rows[count] = i;
            columns[count] = j;
            values[count] = (i == j ? 2 : -1) / (h * h);
        }
    }
    coppice_sparse entries = {.size = sizeof entries,
                              .storage = COPPICE_LOWER,
                              .rows = N,
                              .columns = N,
                              .entries = count,
                              .row_index = rows,
                              .column_index = columns,
                              .values = values};

    coppice_context *context = NULL;
    coppice_matrix *a = NULL;
    coppice_cholesky *cholesky = NULL;
    coppice_vector *x = NULL;
    check(coppice_context_create(NULL, &context));
    check(coppice_matrix_create(context, &entries, &a));
    check(coppice_cholesky_analyse(a, NULL, &cholesky));
    check(coppice_cholesky_factor(cholesky, a));
    check(coppice_vector_create(context, N, 1, &x));
    check(coppice_vector_fill(x, 2));
    check(coppice_cholesky_solve(cholesky, x, x));
    check(coppice_vector_get(
        x, &(coppice_dense){.size = sizeof(coppice_dense), .rows = N, .values = u}));
    coppice_vector_free(x);
    coppice_cholesky_free(cholesky);
    coppice_matrix_free(a);
    coppice_context_free(context);

    printf("u(0.5) = %.12f\n", u[N / 2]);
    return fabs(u[N / 2] - 0.25) < 1e-10 ? EXIT_SUCCESS : EXIT_FAILURE;
}
