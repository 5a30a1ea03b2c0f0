/* The rival: cuSPARSE with 32-bit indices, preprocessed, in each format and algorithm it has for
 * general matrices. */
#include "bench/spmv/trial.h"

#include "bench/host.h"
#include "tests/support/device.h"
#include "tests/support/job.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusparse.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call) must((int)(call), #call)

enum { SLICE = 32, MOST_PADDING = 2 };

/* Sliced ELL takes this long on a hub row, and is then not repeated. */
static const double HOPELESS_SECONDS = 0.05;

static const double ONE = 1;
static const double ZERO = 0;

static void must(int status, const char *call)
{
    if (status != 0) {
        job_abort("%s failed with %d", call, status);
    }
}

static void *device_zeros(size_t bytes)
{
    void *memory = NULL;
    MUST(cudaMalloc(&memory, bytes));
    MUST(cudaMemset(memory, 0, bytes));
    return memory;
}

typedef struct product {
    cusparseHandle_t handle;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x;
    cusparseDnVecDescr_t y;
    cusparseSpMVAlg_t algorithm;
    void *buffer;
} product;

static product prepare(cusparseSpMatDescr_t a, cusparseSpMVAlg_t algorithm, int32_t order,
                       double *x, double *y)
{
    product p = {.a = a, .algorithm = algorithm};
    MUST(cusparseCreate(&p.handle));
    MUST(cusparseCreateDnVec(&p.x, order, x, CUDA_R_64F));
    MUST(cusparseCreateDnVec(&p.y, order, y, CUDA_R_64F));
    size_t bytes = 0;
    MUST(cusparseSpMV_bufferSize(p.handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &ONE, a, p.x, &ZERO,
                                 p.y, CUDA_R_64F, algorithm, &bytes));
    p.buffer = device_zeros(bytes + 8);
    MUST(cusparseSpMV_preprocess(p.handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &ONE, a, p.x, &ZERO,
                                 p.y, CUDA_R_64F, algorithm, p.buffer));
    return p;
}

static void multiply(const product *p)
{
    MUST(cusparseSpMV(p->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &ONE, p->a, p->x, &ZERO, p->y,
                      CUDA_R_64F, p->algorithm, p->buffer));
}

static void release(product *p)
{
    MUST(cusparseDestroySpMat(p->a));
    MUST(cusparseDestroyDnVec(p->x));
    MUST(cusparseDestroyDnVec(p->y));
    MUST(cusparseDestroy(p->handle));
    device_free(p->buffer);
}

static cusparseSpMatDescr_t describe_csr(const host_rows *a)
{
    cusparseSpMatDescr_t described = NULL;
    MUST(cusparseCreateCsr(&described, a->order, a->order, a->entries, a->offsets, a->columns,
                           a->values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                           CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    return described;
}

static double seconds_each(const product *p, int count)
{
    device_wait();
    double start = host_seconds();
    for (int k = 0; k < count; k++) {
        multiply(p);
    }
    device_wait();
    return (host_seconds() - start) / count;
}

static double time_product(const problem *given, cusparseSpMatDescr_t a,
                           cusparseSpMVAlg_t algorithm)
{
    size_t bytes = (size_t)given->host.order * sizeof(double);
    double *x = device_copy_of(given->x, bytes);
    double *y = device_zeros(bytes);
    product p = prepare(a, algorithm, given->host.order, x, y);
    multiply(&p); /* loads the kernels */
    double best = seconds_each(&p, 1);
    for (int round = 0; round < ROUNDS && best < HOPELESS_SECONDS; round++) {
        best = fmin(best, seconds_each(&p, PRODUCTS));
    }
    double *result = job_allocate(bytes, 1);
    device_read(result, y, bytes);
    check_product(given, result, "cuSPARSE");
    free(result);
    release(&p);
    device_free(x);
    device_free(y);
    return best;
}

/* Returns the padded size, or 0 if that is too large. */
static int64_t measure_slices(const host_rows *a, int32_t slices, int32_t *starts)
{
    int64_t size = 0;
    for (int32_t s = 0; s < slices; s++) {
        int32_t longest = 0;
        for (int32_t i = s * SLICE; i < (s + 1) * SLICE && i < a->order; i++) {
            int32_t length = a->offsets[i + 1] - a->offsets[i];
            longest = length > longest ? length : longest;
        }
        size += (int64_t)longest * SLICE;
        if (size > (int64_t)MOST_PADDING * a->entries || size > INT32_MAX) {
            return 0;
        }
        starts[s + 1] = (int32_t)size;
    }
    return size;
}

static double time_slices(const problem *given, int32_t slices, const int32_t *starts)
{
    const host_rows *a = &given->host;
    size_t size = (size_t)starts[slices];
    int32_t *columns = job_allocate(size, sizeof *columns);
    double *values = job_allocate(size, sizeof *values);
#pragma omp parallel for
    for (int32_t s = 0; s < slices; s++) {
        memset(columns + starts[s], -1, (size_t)(starts[s + 1] - starts[s]) * sizeof *columns);
        for (int32_t i = s * SLICE; i < (s + 1) * SLICE && i < a->order; i++) {
            int32_t at = starts[s] + i % SLICE;
            for (int32_t e = a->offsets[i]; e < a->offsets[i + 1]; e++, at += SLICE) {
                columns[at] = a->columns[e];
                values[at] = a->values[e];
            }
        }
    }
    void *arrays[] = {device_copy_of(starts, ((size_t)slices + 1) * sizeof *starts),
                      device_copy_of(columns, size * sizeof *columns),
                      device_copy_of(values, size * sizeof *values)};
    free(columns);
    free(values);
    cusparseSpMatDescr_t described = NULL;
    MUST(cusparseCreateSlicedEll(&described, a->order, a->order, a->entries, (int64_t)size, SLICE,
                                 arrays[0], arrays[1], arrays[2], CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    double seconds = time_product(given, described, CUSPARSE_SPMV_SELL_ALG1);
    for (int k = 0; k < 3; k++) {
        device_free(arrays[k]);
    }
    return seconds;
}

rival_times time_cusparse(const problem *given)
{
    rival_times times = {
        fmin(time_product(given, describe_csr(&given->device), CUSPARSE_SPMV_CSR_ALG1),
             time_product(given, describe_csr(&given->device), CUSPARSE_SPMV_CSR_ALG2)),
        INFINITY};
    int32_t slices = (given->host.order + SLICE - 1) / SLICE;
    int32_t *starts = job_allocate((size_t)slices + 1, sizeof *starts);
    if (measure_slices(&given->host, slices, starts) > 0) {
        times.sliced_ell = time_slices(given, slices, starts);
    }
    free(starts);
    return times;
}

static double *inverse_diagonal(const host_rows *a)
{
    double *inverse = job_allocate((size_t)a->order, sizeof *inverse);
#pragma omp parallel for
    for (int32_t i = 0; i < a->order; i++) {
        for (int32_t e = a->offsets[i]; e < a->offsets[i + 1]; e++) {
            inverse[i] = a->columns[e] == i ? 1 / a->values[e] : inverse[i];
        }
    }
    double *on_device = device_copy_of(inverse, (size_t)a->order * sizeof *inverse);
    free(inverse);
    return on_device;
}

/* The textbook loop with the fewest passes that cuBLAS allows. It takes no norm to stop by. */
static cg_run iterate(const problem *given, cusparseSpMVAlg_t algorithm, int iterations)
{
    int n = given->host.order;
    size_t bytes = (size_t)n * sizeof(double);
    double *x = device_zeros(4 * bytes);
    double *z = x + n;
    double *p = z + n;
    double *q = p + n;
    double *r = device_copy_of(given->y, bytes);
    double *inverse = inverse_diagonal(&given->host);
    product times_p = prepare(describe_csr(&given->device), algorithm, n, p, q);
    cublasHandle_t blas = NULL;
    MUST(cublasCreate(&blas));
    double first_norm = 0;
    MUST(cublasDnrm2(blas, n, r, 1, &first_norm));
    double start = host_seconds();
    double before = INFINITY;
    for (int k = 0; k < iterations; k++) {
        double rz = 0;
        double pq = 0;
        MUST(cublasDdgmm(blas, CUBLAS_SIDE_LEFT, n, 1, r, n, inverse, 1, z, n));
        MUST(cublasDdot(blas, n, r, 1, z, 1, &rz));
        MUST(cublasDgeam(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &(double){rz / before}, p, n, &ONE,
                         z, n, p, n));
        multiply(&times_p);
        MUST(cublasDdot(blas, n, p, 1, q, 1, &pq));
        MUST(cublasDaxpy(blas, n, &(double){rz / pq}, p, 1, x, 1));
        MUST(cublasDaxpy(blas, n, &(double){-rz / pq}, q, 1, r, 1));
        before = rz;
    }
    cg_run run = {0};
    MUST(cublasDnrm2(blas, n, r, 1, &run.residual));
    run = (cg_run){host_seconds() - start, run.residual / first_norm};
    MUST(cublasDestroy(blas));
    release(&times_p);
    device_free(x);
    device_free(r);
    device_free(inverse);
    return run;
}

cg_run run_cusparse_cg(const problem *given, int iterations)
{
    cg_run first = iterate(given, CUSPARSE_SPMV_CSR_ALG1, iterations);
    cg_run second = iterate(given, CUSPARSE_SPMV_CSR_ALG2, iterations);
    return first.seconds < second.seconds ? first : second;
}

int cusparse_version(void)
{
    int major = 0;
    int minor = 0;
    MUST(cusparseGetProperty(MAJOR_VERSION, &major));
    MUST(cusparseGetProperty(MINOR_VERSION, &minor));
    return 100 * major + minor;
}

double copy_bandwidth(void)
{
    const size_t bytes = (size_t)1 << 30U;
    char *memory = device_zeros(2 * bytes);
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        device_wait();
        double start = host_seconds();
        for (int k = 0; k < PRODUCTS; k++) {
            MUST(cudaMemcpyAsync(memory + bytes, memory, bytes, cudaMemcpyDeviceToDevice, NULL));
        }
        device_wait();
        best = fmin(best, (host_seconds() - start) / PRODUCTS);
    }
    device_free(memory);
    return 2 * (double)bytes / best;
}
