/* The data of a trial, the right answer, and the host's bandwidth. */
#include "bench/spmv/trial.h"

#include "bench/host.h"
#include "tests/support/device.h"
#include "tests/support/job.h"

#include <math.h>
#include <stdlib.h>

problem make_problem(const char *spec, const char *graph_folder, bool on_gpu)
{
    host_rows a = make_rows(spec, graph_folder);
    problem given = {a, .x = job_allocate((size_t)a.order, sizeof(double)),
                     .y = job_allocate((size_t)a.count, sizeof(double)),
                     .scale = job_allocate((size_t)a.count, sizeof(double))};
#pragma omp parallel for
    for (int32_t j = 0; j < a.order; j++) {
        given.x[j] = element_of_x(j);
    }
#pragma omp parallel for schedule(dynamic, 4096)
    for (int32_t i = 0; i < a.count; i++) {
        for (int32_t e = a.offsets[i]; e < a.offsets[i + 1]; e++) {
            given.y[i] += a.values[e] * given.x[a.columns[e]];
            given.scale[i] += fabs(a.values[e] * given.x[a.columns[e]]);
        }
    }
    if (on_gpu) {
        given.device = a;
        given.device.offsets = device_copy_of(a.offsets, ((size_t)a.count + 1) * sizeof(int32_t));
        given.device.columns = device_copy_of(a.columns, (size_t)a.entries * sizeof(int32_t));
        given.device.values = device_copy_of(a.values, (size_t)a.entries * sizeof(double));
    }
    return given;
}

void free_problem(problem *given)
{
    free_rows(&given->host);
    device_free(given->device.offsets);
    device_free(given->device.columns);
    device_free(given->device.values);
    free(given->x);
    free(given->y);
    free(given->scale);
}

void check_product(const problem *given, const double *y, const char *who)
{
    for (int32_t i = 0; i < given->host.count; i++) {
        if (!(fabs(y[i] - given->y[i]) <= 1e-13 * given->scale[i])) {
            job_abort("%s gave %.17g in row %d, not %.17g", who, y[i], given->host.first + i,
                      given->y[i]);
        }
    }
}

double halo_bytes(const problem *given)
{
    const host_rows *a = &given->host;
    bool *seen = job_allocate((size_t)a->order, sizeof *seen);
    double bytes = 0;
    for (int32_t e = 0; e < a->entries; e++) {
        int32_t j = a->columns[e];
        bytes += !seen[j] && (j < a->first || j >= a->first + a->count) ? sizeof(double) : 0;
        seen[j] = true;
    }
    free(seen);
    return bytes;
}

double triad_bandwidth(void)
{
    const int64_t count = (int64_t)1 << 26;
    double *a = job_allocate(3 * (size_t)count, sizeof(double));
    double *b = a + count;
    double *c = b + count;
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++) {
        b[i] = c[i] = (double)i;
    }
    double best = INFINITY;
    for (int round = 0; round < 2 * ROUNDS; round++) {
        double start = host_seconds();
#pragma omp parallel for
        for (int64_t i = 0; i < count; i++) {
            a[i] = b[i] + 3 * c[i];
        }
        best = fmin(best, host_seconds() - start);
    }
    if (a[count - 1] != 4 * (double)(count - 1)) {
        job_abort("the triad is wrong");
    }
    free(a);
    return 3 * sizeof(double) * (double)count / best;
}
