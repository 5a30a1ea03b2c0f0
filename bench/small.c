/* Usage: bench/small [SIDE]. The time of each call on the Poisson problem of a SIDE x SIDE grid,
 * from and to arrays on the host. The default of 3 shows what a call costs by itself. */
#include "bench/host.h"

#include <coppice.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 25, LARGEST_SIDE = 1000 };
static const double ROUND_SECONDS = 0.004;

typedef struct subject {
    coppice_context *context;
    coppice_sparse entries;
    coppice_dense load; /* A times ones */
    coppice_dense result;
    coppice_matrix *a;
    coppice_solver *solver;
    coppice_vector *b;
    coppice_vector *x;
} subject;

static void require(int claim, const char *otherwise)
{
    if (!claim) {
        fprintf(stderr, "bench/small: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static void check(coppice_status status)
{
    require(status == COPPICE_OK, coppice_last_message());
}

static void *zeros(int count, size_t size)
{
    void *memory = calloc((size_t)count, size);
    require(memory != NULL, "out of memory");
    return memory;
}

static void make_problem(int side, subject *of)
{
    int n = side * side;
    int *offsets = zeros(n + 1, sizeof *offsets);
    int *columns = zeros(5 * n, sizeof *columns);
    double *values = zeros(5 * n, sizeof *values);
    double *load = zeros(n, sizeof *load);
    int count = 0;
    for (int row = 0; row < n; row++) {
        const int near[] = {row - side, row % side > 0 ? row - 1 : -1, row,
                            (row + 1) % side > 0 ? row + 1 : -1, row + side};
        for (int k = 0; k < 5; k++) {
            if (near[k] >= 0 && near[k] < n) {
                columns[count] = near[k];
                load[row] += values[count++] = near[k] == row ? 4 : -1;
            }
        }
        offsets[row + 1] = count;
    }
    of->entries = (coppice_sparse){sizeof(coppice_sparse),
                                   COPPICE_CSR,
                                   .rows = n,
                                   .columns = n,
                                   .entries = count,
                                   .row_index = offsets,
                                   .column_index = columns,
                                   .values = values};
    of->load = (coppice_dense){sizeof(coppice_dense), .rows = n, .values = load};
    of->result =
        (coppice_dense){sizeof(coppice_dense), .rows = n, .values = zeros(n, sizeof(double))};
}

static void solve(subject *of)
{
    check(coppice_vector_set(of->b, &of->load));
    check(coppice_solver_solve(of->solver, of->b, of->x));
    check(coppice_vector_get(of->x, &of->result));
}

static void refactor(subject *of)
{
    check(coppice_matrix_set_values(of->a, &of->entries));
    check(coppice_solver_factor(of->solver, of->a));
}

static void multiply(subject *of)
{
    check(coppice_multiply(1, of->a, of->x, 0, of->b));
}

static void analyse(subject *of)
{
    coppice_solver_free(of->solver);
    coppice_matrix_free(of->a);
    check(coppice_matrix_create(of->context, &of->entries, &of->a));
    check(coppice_solver_analyse(of->a, NULL, &of->solver));
}

static void take_all_phases(subject *of)
{
    analyse(of);
    check(coppice_solver_factor(of->solver, of->a));
    solve(of);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(const char *name, void step(subject *), subject *of)
{
    double means[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = host_seconds();
        double taken = 0;
        int count = 0;
        for (; taken < ROUND_SECONDS; count++) {
            step(of);
            taken = host_seconds() - start;
        }
        means[round] = 1e6 * taken / count;
    }
    qsort(means, ROUNDS, sizeof *means, ascending);
    printf("| %s | %.2f | %.2f |\n", name, means[ROUNDS / 2], means[0]);
}

int main(int argc, char **argv)
{
    long side = argc > 1 ? strtol(argv[1], NULL, 10) : 3;
    require(argc <= 2 && side > 1 && side <= LARGEST_SIDE, "give a side from 2 to 1000");
    subject of = {0};
    make_problem((int)side, &of);
    check(coppice_context_create(NULL, &of.context));
    check(coppice_vector_create(of.context, side * side, 1, &of.b));
    check(coppice_vector_create(of.context, side * side, 1, &of.x));
    printf("%ld unknowns on %s\n\n| Step | median (us) | best (us) |\n|---|---|---|\n", side * side,
           host_processor());
    report("make the matrix and analyse it; free both", analyse, &of);
    report("the same, with a factorisation and a solve", take_all_phases, &of);
    report("set the values and factor", refactor, &of);
    report("set b, solve and get x", solve, &of);
    report("multiply", multiply, &of);
    for (int64_t row = 0; row < side * side; row++) {
        require(fabs(of.result.values[row] - 1) < 1e-9, "the solution is wrong");
    }
    coppice_solver_free(of.solver);
    coppice_matrix_free(of.a);
    coppice_vector_free(of.b);
    coppice_vector_free(of.x);
    coppice_context_free(of.context);
    free((void *)of.entries.row_index);
    free((void *)of.entries.column_index);
    free((void *)of.entries.values);
    free(of.load.values);
    free(of.result.values);
    return EXIT_SUCCESS;
}
