/* The heat equation u_t = u_xx + u_yy on the unit square, with u = 0 at its edges, over MPI ranks.
 * Each implicit step solves (I - dt Laplacian) u' = u, so the matrix is factored once.
 *
 *     mpicc heat.c $(pkg-config --cflags --libs coppice) -lm && mpirun -np 4 ./a.out
 */
#include <coppice.h>
#include <coppice/mpi.h>

#include <math.h>
#include <stdio.h>

enum { N = 63, POINTS = N * N, STEPS = 50 };
static const double h = 1.0 / (N + 1);
static const double dt = 1e-4;

static int rows[3 * POINTS], columns[3 * POINTS], entries;
static double values[3 * POINTS], u[POINTS];

static void check(coppice_status status)
{
    if (status != COPPICE_OK) {
        fprintf(stderr, "%s: %s\n", coppice_status_name(status), coppice_last_message());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static double exact(int point, double t)
{
    int x = point % N + 1;
    int y = point / N + 1;
    return exp(-2 * M_PI * M_PI * t) * sin(M_PI * x * h) * sin(M_PI * y * h);
}

static void add(int row, int column, double value)
{
    rows[entries] = row;
    columns[entries] = column;
    values[entries++] = value;
}

int main(int argc, char **argv)
{
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    /* This rank's points, and their rows of the lower triangle. */
    int first = POINTS * rank / ranks;
    int count = POINTS * (rank + 1) / ranks - first;
    for (int point = first; point < first + count; point++) {
        u[point - first] = exact(point, 0);
        add(point, point, 1 + 4 * dt / (h * h));
        if (point % N > 0) {
            add(point, point - 1, -dt / (h * h));
        }
        if (point >= N) {
            add(point, point - N, -dt / (h * h));
        }
    }
    coppice_sparse lower = {.size = sizeof lower,
                            .storage = COPPICE_LOWER,
                            .rows = POINTS,
                            .columns = POINTS,
                            .entries = entries,
                            .row_index = rows,
                            .column_index = columns,
                            .values = values};
    coppice_dense mine = {.size = sizeof mine, .first_row = first, .rows = count, .values = u};

    coppice_context *context = NULL;
    coppice_matrix *a = NULL;
    coppice_cholesky *cholesky = NULL;
    coppice_vector *x = NULL;
    check(coppice_context_create_mpi(MPI_COMM_WORLD, NULL, &context));
    check(coppice_matrix_create(context, &lower, &a));
    check(coppice_cholesky_analyse(a, NULL, &cholesky));
    check(coppice_cholesky_factor(cholesky, a));
    check(coppice_vector_create(context, POINTS, 1, &x));
    for (int step = 0; step < STEPS; step++) {
        /* Sources and other physics would change u here. */
        check(coppice_vector_set(x, &mine));
        check(coppice_cholesky_solve(cholesky, x, x));
        check(coppice_vector_get(x, &mine));
    }
    coppice_vector_free(x);
    coppice_cholesky_free(cholesky);
    coppice_matrix_free(a);
    coppice_context_free(context);

    double squares = 0;
    for (int i = 0; i < count; i++) {
        squares += pow(u[i] - exact(first + i, STEPS * dt), 2);
    }
    MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double error = h * sqrt(squares);
    if (rank == 0) {
        printf("L2 error after %d steps on %d ranks: %.1e\n", STEPS, ranks, error);
    }
    MPI_Finalize();
    return error < 1e-4 ? 0 : 1; /* that of the discretisation */
}
