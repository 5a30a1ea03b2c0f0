#include "tests/support/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_MPI
#include <coppice/mpi.h>

static MPI_Comm communicator;
#endif

static bool launched;
static int own_rank;
static int rank_count = 1;

bool job_is_launched(void)
{
    return launched;
}

int job_rank(void)
{
    return own_rank;
}

int job_ranks(void)
{
    return rank_count;
}

int64_t job_first_row(int64_t rows, int rank)
{
    return rows * rank / rank_count;
}

void job_abort(const char *format, ...)
{
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "rank %d: %s\n", own_rank, cause);
#ifdef HAVE_MPI
    if (launched) {
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
#endif
    /* Exit handlers would unload CUDA under workers that still run. */
    _Exit(EXIT_FAILURE);
}

void *job_allocate(size_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);
    if (memory == NULL) {
        job_abort("no memory for %zu elements of %zu bytes", count, size);
    }
    return memory;
}

coppice_rank_info *job_rank_info(coppice_context *context)
{
    coppice_rank_info *ranks = job_allocate(coppice_context_ranks(context), sizeof *ranks);
    ranks->size = sizeof *ranks;
    if (coppice_context_info(context, ranks) != COPPICE_OK) {
        job_abort("coppice_context_info: %s", coppice_last_message());
    }
    return ranks;
}

coppice_rank_info job_total_info(coppice_context *context)
{
    coppice_rank_info *ranks = job_rank_info(context);
    coppice_rank_info total = ranks[0];
    for (int rank = 1; rank < coppice_context_ranks(context); rank++) {
        total.cpu_workers += ranks[rank].cpu_workers;
        total.gpus += ranks[rank].gpus;
        total.cpu_tasks += ranks[rank].cpu_tasks;
        total.cuda_tasks += ranks[rank].cuda_tasks;
        total.bytes_sent += ranks[rank].bytes_sent;
    }
    free(ranks);
    return total;
}

double job_max(double value)
{
    size_t bytes = 0;
    double *values = job_gather(&value, sizeof value, &bytes);
    for (size_t rank = 0; rank < bytes / sizeof value; rank++) {
        value = values[rank] > value ? values[rank] : value;
    }
    free(values);
    return value;
}

void job_barrier(void)
{
    job_max(0);
}

static void *copy_of(const void *mine, size_t bytes, size_t *total_bytes)
{
    *total_bytes = bytes;
    void *copy = job_allocate(bytes, 1);
    return bytes > 0 ? memcpy(copy, mine, bytes) : copy;
}

#ifdef HAVE_MPI

static void use_communicator(MPI_Comm chosen)
{
    communicator = chosen;
    MPI_Comm_rank(communicator, &own_rank);
    MPI_Comm_size(communicator, &rank_count);
}

void job_start(void)
{
    launched = getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK");
    if (launched) {
        const char *level = getenv("TEST_MPI_LEVEL");
        if (level != NULL && strcmp(level, "plain") == 0) {
            MPI_Init(NULL, NULL);
        } else {
            MPI_Init_thread(NULL, NULL, level != NULL ? MPI_THREAD_MULTIPLE : MPI_THREAD_SERIALIZED,
                            &(int){0});
        }
        use_communicator(MPI_COMM_WORLD);
    }
}

void job_end(void)
{
    if (launched) {
        MPI_Finalize();
    }
}

coppice_status job_create_context(const coppice_context_options *options, coppice_context **context)
{
    return launched ? coppice_context_create_mpi(communicator, options, context)
                    : coppice_context_create(options, context);
}

void job_sum(double *values, size_t count)
{
    if (launched) {
        MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, communicator);
    }
}

void *job_gather(const void *mine, size_t bytes, size_t *total_bytes)
{
    if (!launched) {
        return copy_of(mine, bytes, total_bytes);
    }
    int count = (int)bytes;
    int *counts = job_allocate(rank_count, sizeof *counts);
    int *offsets = job_allocate((size_t)rank_count + 1, sizeof *offsets);
    MPI_Allgather(&count, 1, MPI_INT, counts, 1, MPI_INT, communicator);
    for (int rank = 0; rank < rank_count; rank++) {
        offsets[rank + 1] = offsets[rank] + counts[rank];
    }
    *total_bytes = offsets[rank_count];
    void *all = job_allocate(*total_bytes, 1);
    MPI_Allgatherv(mine, count, MPI_BYTE, all, counts, offsets, MPI_BYTE, communicator);
    free(counts);
    free(offsets);
    return all;
}

void job_split(int colour)
{
    if (launched) {
        MPI_Comm part = MPI_COMM_NULL;
        MPI_Comm_split(communicator, colour, own_rank, &part);
        use_communicator(part);
    }
}

void job_rejoin(void)
{
    if (launched) {
        MPI_Comm_free(&communicator);
        use_communicator(MPI_COMM_WORLD);
    }
}

#else /* One process has nobody to meet, so most steps are empty. */

void job_start(void)
{
}

void job_end(void)
{
}

coppice_status job_create_context(const coppice_context_options *options, coppice_context **context)
{
    return coppice_context_create(options, context);
}

void job_sum(double *values, size_t count)
{
    (void)values;
    (void)count;
}

void *job_gather(const void *mine, size_t bytes, size_t *total_bytes)
{
    return copy_of(mine, bytes, total_bytes);
}

void job_split(int colour)
{
    (void)colour;
}

void job_rejoin(void)
{
}

#endif
