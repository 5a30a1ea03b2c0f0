/* heat.c for a program whose matrix, in CSR, and u lie on the GPU, with one rank for each GPU.
 *
 *     mpicc heat_device.c $(pkg-config --cflags --libs coppice) -lcudart -lm
 */
#include <coppice.h>
#include <coppice/mpi.h>

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdio.h>

enum { N = 63, POINTS = N * N, STEPS = 50, NO_GPU = 77 };
static const double h = 1.0 / (N + 1);
static const double dt = 1e-4;

static int offsets[POINTS + 1], columns[5 * POINTS];
static double values[5 * POINTS], u[POINTS];

static void require(int condition, const char *message)
{
    if (!condition) {
        fprintf(stderr, "%s\n", message);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static void check(coppice_status status)
{
    require(status == COPPICE_OK, coppice_last_message());
}

static void check_cuda(cudaError_t error)
{
    require(error == cudaSuccess, cudaGetErrorString(error));
}

static void *upload(const void *host, size_t bytes, cudaStream_t stream)
{
    void *device = NULL;
    check_cuda(cudaMalloc(&device, bytes));
    check_cuda(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, stream));
    return device;
}

static double exact(int point, double t)
{
    int x = point % N + 1;
    int y = point / N + 1;
    return exp(-2 * M_PI * M_PI * t) * sin(M_PI * x * h) * sin(M_PI * y * h);
}

/* The rows of I - dt Laplacian; returns their entries. */
static int assemble(int first, int count)
{
    int entries = 0;
    for (int i = 0, p = first; i < count; i++, p++) {
        int stencil[5] = {p - N, p % N > 0 ? p - 1 : -1, p, p % N < N - 1 ? p + 1 : -1, p + N};
        for (int k = 0; k < 5; k++) {
            if (stencil[k] >= 0 && stencil[k] < POINTS) {
                columns[entries] = stencil[k];
                values[entries++] = stencil[k] == p ? 1 + 4 * dt / (h * h) : -dt / (h * h);
            }
        }
        offsets[i + 1] = entries;
        u[i] = exact(p, 0);
    }
    return entries;
}

int main(int argc, char **argv)
{
    int provided, rank, ranks, gpus = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
        puts("skipped: there is no GPU");
        return NO_GPU;
    }
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    cudaStream_t stream = NULL;
    check_cuda(cudaSetDevice(rank % gpus));
    check_cuda(cudaStreamCreate(&stream));

    int first = POINTS * rank / ranks;
    int count = POINTS * (rank + 1) / ranks - first;
    int entries = assemble(first, count);
    void *arrays[] = {upload(offsets, (count + 1) * sizeof *offsets, stream),
                      upload(columns, entries * sizeof *columns, stream),
                      upload(values, entries * sizeof *values, stream),
                      upload(u, count * sizeof *u, stream)};
    /* The library waits for what is queued on the stream before it touches an array. */
    coppice_sparse rows = {.size = sizeof rows,
                           .format = COPPICE_CSR,
                           .rows = POINTS,
                           .columns = POINTS,
                           .entries = entries,
                           .first = first,
                           .count = count,
                           .row_index = arrays[0],
                           .column_index = arrays[1],
                           .values = arrays[2],
                           .memory = COPPICE_DEVICE,
                           .stream = stream};
    coppice_dense mine = {.size = sizeof mine,
                          .first_row = first,
                          .rows = count,
                          .values = arrays[3],
                          .memory = COPPICE_DEVICE,
                          .stream = stream};

    coppice_context *context = NULL;
    coppice_matrix *a = NULL;
    coppice_cholesky *cholesky = NULL;
    coppice_vector *x = NULL;
    check(coppice_context_create_mpi(MPI_COMM_WORLD, NULL, &context));
    check(coppice_matrix_create(context, &rows, &a));
    check(coppice_cholesky_analyse(a, NULL, &cholesky));
    check(coppice_cholesky_factor(cholesky, a));
    check(coppice_vector_create(context, POINTS, 1, &x));
    for (int step = 0; step < STEPS; step++) {
        /* Kernels for sources and other physics would be queued on the stream here. */
        check(coppice_vector_set(x, &mine));
        check(coppice_cholesky_solve(cholesky, x, x));
        check(coppice_vector_get(x, &mine));
    }
    coppice_vector_free(x);
    coppice_cholesky_free(cholesky);
    coppice_matrix_free(a);
    coppice_context_free(context);

    check_cuda(cudaMemcpy(u, mine.values, count * sizeof *u, cudaMemcpyDeviceToHost));
    for (int k = 0; k < 4; k++) {
        check_cuda(cudaFree(arrays[k]));
    }
    check_cuda(cudaStreamDestroy(stream));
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
