/* The ranks of a test or benchmark: those of the launcher, or this process alone without MPI. */
#ifndef TESTS_SUPPORT_JOB_H
#define TESTS_SUPPORT_JOB_H

#include <coppice.h>

#include <stdbool.h>

/* Starts MPI only under a launcher, and at the lowest thread level that the library accepts,
 * unless TEST_MPI_LEVEL is "plain" or "multiple". */
void job_start(void);
void job_end(void);

/* Print the cause and end every rank. */
_Noreturn void job_abort(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory, never NULL. */
void *job_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

bool job_is_launched(void);
int job_rank(void);
int job_ranks(void);

/* The first of the rows that `rank` holds when all ranks hold equally many. */
int64_t job_first_row(int64_t rows, int rank);

/* The rest are collective. */

coppice_status job_create_context(const coppice_context_options *options,
                                  coppice_context **context);

/* The info of all ranks, to free(). */
coppice_rank_info *job_rank_info(coppice_context *context);

/* The info of rank 0, with its workers, GPUs, tasks and bytes summed over all ranks. */
coppice_rank_info job_total_info(coppice_context *context);

void job_barrier(void);
double job_max(double value);
void job_sum(double *values, size_t count);

/* The bytes of all ranks, in their order, to free(). */
void *job_gather(const void *mine, size_t bytes, size_t *total_bytes);

/* Until job_rejoin, the job is the ranks that pass the same colour. */
void job_split(int colour);
void job_rejoin(void);

#endif
