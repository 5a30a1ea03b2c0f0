#include "tests/tasks/system.h"

#include "tests/support/harness.h"

#include <stdlib.h>

linear_system open_system(coppice_context *context, int n, coppice_storage storage)
{
    int *rows = job_allocate(3 * (size_t)n, sizeof *rows);
    int *columns = job_allocate(3 * (size_t)n, sizeof *columns);
    coppice_sparse pattern = {sizeof pattern, .storage = storage, .rows = n,
                              .columns = n,   .row_index = rows,  .column_index = columns};
    for (int i = 0; i < n; i++) {
        for (int j = i > 0 ? i - 1 : 0; j < n && j <= i + (storage == COPPICE_GENERAL); j++) {
            rows[pattern.entries] = i;
            columns[pattern.entries++] = j;
        }
    }
    linear_system system = {context, .n = n};
    coppice_cholesky_options options = {sizeof options, .ordering = COPPICE_ORDERING_AMD};
    EXPECT_OK(coppice_matrix_create(context, job_rank() == 0 ? &pattern : NULL, &system.a));
    EXPECT_OK(coppice_cholesky_analyse(system.a, &options, &system.cholesky));
    EXPECT_OK(coppice_vector_create(context, n, 1, &system.x));
    free(rows);
    free(columns);
    return system;
}

void close_system(linear_system *system)
{
    coppice_vector_free(system->x);
    coppice_cholesky_free(system->cholesky);
    coppice_matrix_free(system->a);
}

typedef struct assembly {
    coppice_part part;
    double values[3];
} assembly;

/* It has no CUDA function, so with a GPU it also tests the way to a core and back. */
static void assemble(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const assembly *given = arguments;
    for (int64_t e = 0; e < given->part.entries; e++) {
        ((double *)data[0])[e] = given->values[(given->part.first_entry + e + 1) % 3];
    }
}

void submit_values(const linear_system *system, double below, double diagonal, double above)
{
    static const coppice_codelet codelet = {"assemble", .cpu = assemble};
    const coppice_part *parts = NULL;
    int count = 0;
    EXPECT_OK(coppice_matrix_get_parts(system->a, &parts, &count));
    for (int p = 0; p < count; p++) {
        assembly given = {parts[p], {below, diagonal, above}};
        EXPECT_OK(coppice_submit(system->context, &(coppice_task){&codelet,
                                                                  {{parts[p].block, COPPICE_WRITE}},
                                                                  COPPICE_ARGUMENTS(given)}));
    }
}

double *values_of(coppice_vector *x)
{
    coppice_dense all = {sizeof all, .rows = coppice_vector_rows(x),
                         .columns = coppice_vector_columns(x)};
    all.values = job_allocate((size_t)(all.rows * all.columns), sizeof(double));
    EXPECT_OK(coppice_vector_get(x, &all));
    return all.values;
}
