/* Usage: pagerank LINKS.mtx RANKS.mtx
 * PageRank on the library's product. A link (i, j) leads from page i to page j. */
#include <coppice.h>
#include <coppice/mpi.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS_PER_LOOK = 8 };
static const double DAMPING = 0.85;

/* Each task gets the rows of its part, and the number of pages. */
coppice_task_function sum_cuda, spread_cuda;
#ifndef WITH_CUDA
#define sum_cuda NULL
#define spread_cuda NULL
#endif

static void sum_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const int64_t *sizes = arguments;
    const double *y = data[1];
    double sum = 0;
    for (int64_t i = 0; i < sizes[0]; i++) {
        sum += y[i];
    }
    *(double *)data[0] = sum;
}

/* What did not follow a link is spread over all pages. Gives how far x has moved. */
static void spread_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const int64_t *sizes = arguments;
    double *x = data[1];
    const double *y = data[2];
    double share = (1 - *(const double *)data[3]) / (double)sizes[1];
    double change = 0;
    for (int64_t i = 0; i < sizes[0]; i++) {
        change += fabs(y[i] + share - x[i]);
        x[i] = y[i] + share;
    }
    *(double *)data[0] = change;
}

static const coppice_codelet sum = {.name = "sum", .cpu = sum_cpu, .cuda = sum_cuda};
static const coppice_codelet spread = {.name = "spread", .cpu = spread_cpu, .cuda = spread_cuda};

static coppice_context *context;

static void check(coppice_status status)
{
    if (status != COPPICE_OK) {
        fprintf(stderr, "pagerank: %s\n", coppice_last_message());
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

static void *zeros(int64_t count, size_t size)
{
    void *memory = calloc((size_t)count + 1, size);
    if (memory == NULL) {
        abort();
    }
    return memory;
}

/* Rank 0 reads the links. Entry (j, i) is the chance that a reader of page i goes on to j. */
static coppice_matrix *read_chances(const char *path)
{
    coppice_sparse *links = NULL;
    coppice_sparse chances = {0};
    double *values = NULL;
    if (coppice_context_rank(context) == 0) {
        check(coppice_read_matrix(path, &links));
        if (links->storage != COPPICE_GENERAL) {
            fputs("pagerank: the file is symmetric, and links have a direction\n", stderr);
            MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        }
        const int32_t *from = links->row_index;
        double *degrees = zeros(links->rows, sizeof *degrees);
        values = zeros(links->entries, sizeof *values);
        for (int64_t e = 0; e < links->entries; e++) {
            degrees[from[e] - 1]++;
        }
        for (int64_t e = 0; e < links->entries; e++) {
            values[e] = 1 / degrees[from[e] - 1];
        }
        free(degrees);
        chances = *links;
        chances.row_index = links->column_index;
        chances.column_index = from;
        chances.values = values;
    }
    coppice_matrix *matrix = NULL;
    check(coppice_matrix_create(context, links != NULL ? &chances : NULL, &matrix));
    coppice_sparse_free(links);
    free(values);
    return matrix;
}

static void iterate(coppice_matrix *chances, coppice_vector *x, coppice_vector *y)
{
    const coppice_part *xs = NULL;
    const coppice_part *ys = NULL;
    int count = 0;
    check(coppice_vector_get_parts(x, &xs, &count));
    check(coppice_vector_get_parts(y, &ys, &count));
    coppice_block **partial = zeros(count, sizeof(coppice_block *));
    coppice_block *total = NULL;
    for (int p = 0; p < count; p++) {
        check(coppice_block_create(context, coppice_block_owner(xs[p].block), 8, &partial[p]));
    }
    check(coppice_block_create(context, 0, 8, &total));

    check(coppice_begin(context));
    double change = 1;
    for (int round = 1; change > 1e-12; round++) {
        check(coppice_multiply(DAMPING, chances, x, 0, y));
        for (int p = 0; p < count; p++) {
            int64_t sizes[2] = {ys[p].rows, coppice_vector_rows(y)};
            coppice_submit(
                context, &(coppice_task){&sum,
                                         {{partial[p], COPPICE_WRITE}, {ys[p].block, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(sizes),
                                         .cost.bytes = 8.0 * (double)sizes[0]});
        }
        coppice_reduce(total, COPPICE_SUM, partial, count);
        for (int p = 0; p < count; p++) {
            int64_t sizes[2] = {xs[p].rows, coppice_vector_rows(x)};
            coppice_submit(context, &(coppice_task){&spread,
                                                    {{partial[p], COPPICE_WRITE},
                                                     {xs[p].block, COPPICE_READ_WRITE},
                                                     {ys[p].block, COPPICE_READ},
                                                     {total, COPPICE_READ}},
                                                    COPPICE_ARGUMENTS(sizes),
                                                    .cost.bytes = 24.0 * (double)sizes[0]});
        }
        if (round % ROUNDS_PER_LOOK == 0) {
            coppice_reduce(total, COPPICE_SUM, partial, count);
            check(coppice_block_get(total, &change, sizeof change));
        }
    }
    check(coppice_end(context));

    for (int p = 0; p < count; p++) {
        coppice_block_free(partial[p]);
    }
    coppice_block_free(total);
    free(partial);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: pagerank LINKS.mtx RANKS.mtx\n", stderr);
        return EXIT_FAILURE;
    }
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &(int){0});
    check(coppice_context_create_mpi(MPI_COMM_WORLD, NULL, &context));
    coppice_matrix *chances = read_chances(argv[1]);
    int64_t n = coppice_matrix_rows(chances);
    coppice_vector *x = NULL;
    coppice_vector *y = NULL;
    check(coppice_vector_create(context, n, 1, &x));
    check(coppice_vector_create(context, n, 1, &y));
    check(coppice_vector_fill(x, 1 / (double)n));
    iterate(chances, x, y);

    bool writes = coppice_context_rank(context) == 0;
    coppice_dense ranks = {sizeof ranks, .rows = n, .values = zeros(writes ? n : 0, 8)};
    check(coppice_vector_get(x, writes ? &ranks : NULL));
    check(writes ? coppice_write_dense(argv[2], &ranks) : COPPICE_OK);
    free(ranks.values);
    coppice_vector_free(y);
    coppice_vector_free(x);
    coppice_matrix_free(chances);
    coppice_context_free(context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
