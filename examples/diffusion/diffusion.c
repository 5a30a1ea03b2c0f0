/* Usage: diffusion [SIDE [STEPS [TRACE.json DAG.dot]]]
 * All steps of a nonlinear diffusion (model.h) are one task graph: the program's assembly, the
 * library's factorisation and solve, and the program's update. */
#include "model.h"

#include <coppice.h>
#include <coppice/mpi.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITH_CUDA
#define ON_GPU(function) function
#else
#define ON_GPU(function) NULL
#endif

static void rims_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const patch *at = arguments;
    const double *u = data[2];
    memcpy(data[0], u, (size_t)at->side * sizeof *u);
    memcpy(data[1], u + at->cells - at->side, (size_t)at->side * sizeof *u);
}

static void assemble_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const patch *at = arguments;
    for (int64_t row = at->first_row; row < at->first_row + at->rows; row++) {
        assemble_row(*at, row, data[1], data[2], data[3], data[0]);
    }
}

static void grow_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const patch *at = arguments;
    double *u = data[0];
    for (int64_t i = 0; i < at->cells; i++) {
        u[i] = grown(u[i]);
        if (!isfinite(u[i])) {
            coppice_fail(self, "u is not finite in cell %lld", (long long)at->first_cell + i);
            return;
        }
    }
}

static const coppice_codelet rims = {.name = "rims", .cpu = rims_cpu, .cuda = ON_GPU(rims_cuda)};
static const coppice_codelet assemble = {
    .name = "assemble", .cpu = assemble_cpu, .cuda = ON_GPU(assemble_cuda)};
static const coppice_codelet grow = {.name = "grow", .cpu = grow_cpu, .cuda = ON_GPU(grow_cuda)};

/* Only these lines of cells cross between owners. */
typedef struct rim {
    coppice_block *first_line;
    coppice_block *last_line;
} rim;

typedef struct simulation {
    coppice_context *context;
    int64_t side;
    coppice_matrix *a;
    coppice_cholesky *cholesky;
    coppice_vector *u;
    const coppice_part *a_parts;
    const coppice_part *u_parts;
    int a_count;
    int u_count;
    rim *rims; /* by part of u */
} simulation;

static void require(bool holds, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "diffusion: %s\n", complaint);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        exit(EXIT_FAILURE);
    }
}

static void check(coppice_status status)
{
    require(status == COPPICE_OK, coppice_last_message());
}

static void *zeros(int64_t count, size_t size)
{
    void *memory = calloc((size_t)count + 1, size);
    require(memory != NULL, "out of memory");
    return memory;
}

static patch patch_of(const simulation *run, const coppice_part *cells, const coppice_part *rows)
{
    return (patch){run->side, cells->first_row, cells->rows, rows->first_row, rows->rows};
}

/* A refusal comes back from coppice_end, on every rank. */
static void submit_assembly(const simulation *run)
{
    for (int p = 0; p < run->u_count; p++) {
        patch at = patch_of(run, &run->u_parts[p], &run->u_parts[p]);
        coppice_submit(run->context, &(coppice_task){&rims,
                                                     {{run->rims[p].first_line, COPPICE_WRITE},
                                                      {run->rims[p].last_line, COPPICE_WRITE},
                                                      {run->u_parts[p].block, COPPICE_READ}},
                                                     COPPICE_ARGUMENTS(at),
                                                     .order.priority = 1});
    }
    for (int b = 0, p = 0; b < run->a_count; b++) {
        const coppice_part *rows = &run->a_parts[b];
        while (rows->first_row >= run->u_parts[p].first_row + run->u_parts[p].rows) {
            p++;
        }
        patch at = patch_of(run, &run->u_parts[p], rows);
        /* At a wall the task takes a line of its own, and does not look at it. */
        coppice_block *below = run->rims[p > 0 ? p - 1 : p].last_line;
        coppice_block *above = run->rims[p + 1 < run->u_count ? p + 1 : p].first_line;
        coppice_submit(run->context, &(coppice_task){&assemble,
                                                     {{rows->block, COPPICE_WRITE},
                                                      {run->u_parts[p].block, COPPICE_READ},
                                                      {below, COPPICE_READ},
                                                      {above, COPPICE_READ}},
                                                     COPPICE_ARGUMENTS(at),
                                                     .cost.bytes = 48.0 * (double)rows->rows});
    }
}

static void submit_growth(const simulation *run)
{
    for (const coppice_part *part = run->u_parts; part < run->u_parts + run->u_count; part++) {
        patch at = patch_of(run, part, part);
        coppice_submit(run->context, &(coppice_task){&grow,
                                                     {{part->block, COPPICE_READ_WRITE}},
                                                     COPPICE_ARGUMENTS(at),
                                                     .cost.bytes = 16.0 * (double)part->rows});
    }
}

static void advance(const simulation *run, int steps)
{
    check(coppice_begin(run->context));
    for (int step = 0; step < steps; step++) {
        submit_assembly(run);
        check(coppice_cholesky_factor(run->cholesky, run->a));
        check(coppice_cholesky_solve(run->cholesky, run->u, run->u));
        submit_growth(run);
    }
    check(coppice_end(run->context));
}

/* The pattern alone, from rank 0. */
static void create_matrix(simulation *run)
{
    int64_t n = run->side * run->side;
    int64_t rows = coppice_context_rank(run->context) == 0 ? n : 0;
    int64_t *offsets = zeros(rows + 1, sizeof *offsets);
    int64_t *columns = zeros(5 * rows, sizeof *columns);
    for (int64_t row = 0, count = 0; row < rows; offsets[++row] = count) {
        for (int k = 0; k < 5; k++) {
            columns[count] = neighbour(run->side, row, k);
            count += columns[count] >= 0;
        }
    }
    coppice_sparse pattern = {.size = sizeof pattern,
                              .format = COPPICE_CSR,
                              .rows = n,
                              .columns = n,
                              .entries = offsets[rows],
                              .row_index = offsets,
                              .column_index = columns,
                              .index_bits = 64};
    check(coppice_matrix_create(run->context, rows > 0 ? &pattern : NULL, &run->a));
    free(offsets);
    free(columns);
}

static void set_up(simulation *run)
{
    create_matrix(run);
    check(coppice_cholesky_analyse(run->a, NULL, &run->cholesky));
    check(coppice_vector_create(run->context, run->side * run->side, 1, &run->u));
    check(coppice_matrix_get_parts(run->a, &run->a_parts, &run->a_count));
    check(coppice_vector_get_parts(run->u, &run->u_parts, &run->u_count));
    run->rims = zeros(run->u_count, sizeof *run->rims);
    for (int p = 0; p < run->u_count; p++) {
        int owner = coppice_block_owner(run->u_parts[p].block);
        int64_t bytes = run->side * (int64_t)sizeof(double);
        require(run->u_parts[p].rows >= run->side, "the grid is too small for so many ranks");
        check(coppice_block_create(run->context, owner, bytes, &run->rims[p].first_line));
        check(coppice_block_create(run->context, owner, bytes, &run->rims[p].last_line));
    }
}

static void tear_down(simulation *run)
{
    for (int p = 0; p < run->u_count; p++) {
        coppice_block_free(run->rims[p].first_line);
        coppice_block_free(run->rims[p].last_line);
    }
    free(run->rims);
    coppice_vector_free(run->u);
    coppice_cholesky_free(run->cholesky);
    coppice_matrix_free(run->a);
    coppice_context_free(run->context);
}

/* Rank 0 starts both versions from one hill, and returns their largest difference. */
static double compare_with_serial(const simulation *run, int steps)
{
    int64_t n = coppice_context_rank(run->context) == 0 ? run->side * run->side : 0;
    double *serial = zeros(n, sizeof *serial);
    for (int64_t cell = 0; cell < n; cell++) {
        double x = (double)(cell % run->side) / (double)run->side - 0.3;
        double y = (double)cell / (double)n - 0.5;
        serial[cell] = 2 * exp(-20 * (x * x + y * y));
    }
    coppice_dense cells = {.size = sizeof cells, .rows = n, .values = serial};
    check(coppice_vector_set(run->u, n > 0 ? &cells : NULL));
    advance(run, steps);
    cells.values = zeros(n, sizeof *serial);
    check(coppice_vector_get(run->u, n > 0 ? &cells : NULL));
    require(n == 0 || diffuse_serially(run->side, steps, serial), "out of memory");
    double largest = 0;
    for (int64_t cell = 0; cell < n && !isnan(largest); cell++) {
        double difference = fabs(cells.values[cell] - serial[cell]);
        largest = difference <= largest ? largest : difference;
    }
    free(cells.values);
    free(serial);
    return largest;
}

int main(int argc, char **argv)
{
    /* At a lower level, the library's calls wait for the transfers in flight. */
    int level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    simulation run = {.side = argc > 1 ? strtol(argv[1], NULL, 10) : 200};
    long steps = argc > 2 ? strtol(argv[2], NULL, 10) : 10;
    require(run.side >= 2 && run.side <= 10000 && steps >= 1 && steps <= 1000000 && argc != 4,
            "the arguments are [SIDE (2 to 10000) [STEPS (1 to 1000000) [TRACE.json DAG.dot]]]");
    coppice_context_options options = {.size = sizeof options, .trace = argc > 4};
    check(coppice_context_create_mpi(MPI_COMM_WORLD, &options, &run.context));
    set_up(&run);
    double difference = compare_with_serial(&run, (int)steps);
    if (coppice_context_rank(run.context) == 0) {
        printf("%ld steps: u differs from the serial version by %.1e\n", steps, difference);
    }
    if (options.trace) {
        check(coppice_write_trace(run.context, argv[3]));
        check(coppice_write_dag(run.context, argv[4]));
    }
    tear_down(&run);
    MPI_Finalize();
    return difference < 1e-11 ? EXIT_SUCCESS : EXIT_FAILURE;
}
