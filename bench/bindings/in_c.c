/* Usage: in_c SIDE. The phases of compare.py as plain C calls, from host arrays to host arrays. */
#include "bench/bindings/phases.h"

#include <coppice.h>

#include <math.h>
#include <stdlib.h>

static void require(int claim, const char *otherwise)
{
    if (!claim) {
        fprintf(stderr, "in_c: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static void check(coppice_status status)
{
    require(status == COPPICE_OK, coppice_last_message());
}

static void run(const coppice_sparse *entries, const coppice_dense *b, const coppice_dense *x)
{
    coppice_context *context = NULL;
    coppice_matrix *a = NULL;
    coppice_cholesky *cholesky = NULL;
    coppice_vector *in = NULL;
    coppice_vector *out = NULL;
    end_phase(NULL);
    check(coppice_context_create(NULL, &context));
    check(coppice_matrix_create(context, entries, &a));
    check(coppice_cholesky_analyse(a, NULL, &cholesky));
    check(coppice_cholesky_factor(cholesky, a));
    end_phase("setup");
    check(coppice_matrix_set_values(a, entries));
    check(coppice_cholesky_factor(cholesky, a));
    end_phase("refactor");
    check(coppice_vector_create(context, b->rows, 1, &in));
    check(coppice_vector_create(context, b->rows, 1, &out));
    for (int k = 0; k < SOLVES; k++) {
        check(coppice_vector_set(in, b));
        check(coppice_cholesky_solve(cholesky, in, out));
        check(coppice_vector_get(out, x));
        end_phase("solve");
    }
    for (int k = 0; k < PRODUCTS; k++) {
        check(coppice_vector_set(in, x));
        check(coppice_multiply(1, a, in, 0, out));
        check(coppice_vector_get(out, b));
        end_phase("product");
    }
    coppice_vector_free(out);
    coppice_vector_free(in);
    coppice_cholesky_free(cholesky);
    coppice_matrix_free(a);
    coppice_context_free(context);
}

int main(int argc, char **argv)
{
    long side = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    require(side > 1 && side <= 600, "give the side of the grid, from 2 to 600");
    int n = (int)(side * side * side);
    int *offsets = calloc((size_t)n + 1, sizeof *offsets);
    int *columns = calloc(n, STENCIL_POINTS * sizeof *columns);
    double *values = calloc(n, STENCIL_POINTS * sizeof *values);
    double *b = calloc(n, sizeof *b);
    double *x = calloc(n, sizeof *x);
    require(offsets && columns && values && b && x, "out of memory");
    for (int row = 0; row < n; row++) {
        int first = offsets[row];
        offsets[row + 1] = first + poisson_row((int)side, row, columns + first, values + first);
        b[row] = 1;
    }
    run(&(coppice_sparse){sizeof(coppice_sparse), COPPICE_CSR, .rows = n, .columns = n,
                          .entries = offsets[n], .row_index = offsets, .column_index = columns,
                          .values = values},
        &(coppice_dense){sizeof(coppice_dense), .rows = n, .values = b},
        &(coppice_dense){sizeof(coppice_dense), .rows = n, .values = x});
    for (int row = 0; row < n; row++) {
        require(fabs(b[row] - 1) < 1e-9, "the solution is wrong");
    }
    free(offsets);
    free(columns);
    free(values);
    free(b);
    free(x);
    return EXIT_SUCCESS;
}
