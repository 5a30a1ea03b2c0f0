/* Coppice's side, through the public API. */
#include "bench/spmv/trial.h"

#include "bench/host.h"
#include "tests/support/job.h"

#include <math.h>
#include <stdlib.h>

static void must(coppice_status status)
{
    if (status != COPPICE_OK) {
        job_abort("%s", coppice_last_message());
    }
}

static double convert(coppice_context *context, const problem *given,
                      const coppice_matrix_options *options, coppice_matrix **matrix)
{
    bool on_gpu = given->device.offsets != NULL;
    const host_rows *a = on_gpu ? &given->device : &given->host;
    coppice_sparse rows = {sizeof rows,
                           COPPICE_CSR,
                           .rows = a->order,
                           .columns = a->order,
                           .entries = a->entries,
                           .first = a->first,
                           .count = a->count,
                           .row_index = a->offsets,
                           .column_index = a->columns,
                           .values = a->values,
                           .memory = on_gpu ? COPPICE_DEVICE : COPPICE_HOST};
    job_barrier();
    double start = host_seconds();
    must(coppice_matrix_create_with(context, &rows, options, matrix));
    return job_max(host_seconds() - start);
}

static coppice_dense own_rows(const problem *given, double *values)
{
    return (coppice_dense){sizeof(coppice_dense), given->host.first, given->host.count,
                           .values = values};
}

static coppice_vector *make_vector(coppice_context *context, const problem *given, double *values)
{
    coppice_vector *vector = NULL;
    must(coppice_vector_create(context, given->host.order, 1, &vector));
    coppice_dense rows = own_rows(given, values);
    must(coppice_vector_set(vector, values != NULL ? &rows : NULL));
    return vector;
}

our_times time_coppice(coppice_context *context, const problem *given,
                       const coppice_matrix_options *options)
{
    coppice_vector *x = make_vector(context, given, given->x + given->host.first);
    coppice_vector *y = make_vector(context, given, NULL);
    coppice_matrix *a = NULL;
    our_times times = {INFINITY, convert(context, given, options, &a), INFINITY,
                       .info = {.size = sizeof times.info}};
    for (int round = 0; round < (given->device.offsets != NULL ? ROUNDS : 1); round++) {
        coppice_matrix_free(a);
        times.conversion = fmin(times.conversion, convert(context, given, options, &a));
    }
    int64_t sent_before = job_total_info(context).bytes_sent;
    for (int round = 0; round < ROUNDS; round++) {
        job_barrier();
        double start = host_seconds();
        must(coppice_begin(context));
        for (int p = 0; p < PRODUCTS; p++) {
            must(coppice_multiply(1, a, x, 0, y));
        }
        must(coppice_end(context));
        times.product = fmin(times.product, job_max(host_seconds() - start) / PRODUCTS);
    }
    times.bytes_sent =
        (double)(job_total_info(context).bytes_sent - sent_before) / ROUNDS / PRODUCTS;
    must(coppice_matrix_get_info(a, &times.info));

    coppice_dense result = own_rows(given, job_allocate((size_t)given->host.count, sizeof(double)));
    must(coppice_vector_get(y, &result));
    check_product(given, result.values, "Coppice");
    free(result.values);
    coppice_matrix_free(a);
    coppice_vector_free(x);
    coppice_vector_free(y);
    return times;
}

cg_run run_coppice_cg(coppice_context *context, const problem *given, int iterations)
{
    coppice_matrix *a = NULL;
    convert(context, given, NULL, &a);
    coppice_vector *b = make_vector(context, given, given->y);
    coppice_vector *x = make_vector(context, given, NULL);
    coppice_cg_options options = {sizeof options, .tolerance = 1e-100,
                                  .max_iterations = iterations};
    coppice_cg_result result = {.size = sizeof result};
    double start = host_seconds();
    coppice_status status = coppice_cg(a, b, x, &options, &result);
    cg_run run = {job_max(host_seconds() - start), result.residual};
    if (status != COPPICE_NO_CONVERGENCE || result.iterations != iterations) {
        job_abort("conjugate gradients did not take %d iterations: %s", iterations,
                  coppice_last_message());
    }
    coppice_matrix_free(a);
    coppice_vector_free(b);
    coppice_vector_free(x);
    return run;
}
