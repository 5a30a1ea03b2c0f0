/* A context of one process owes nothing to MPI, so it may be freed after MPI_Finalize. */
#include "tests/support/job.h"

#include <coppice/mpi.h>

#include <string.h>

static void require(bool condition, const char *step)
{
    if (!condition) {
        job_abort("%s: %s", step, coppice_last_message());
    }
}

static void expect_refusal_without_mpi(void)
{
    coppice_context *context = NULL;
    require(coppice_context_create_mpi(MPI_COMM_WORLD, NULL, &context) ==
                    COPPICE_INVALID_ARGUMENT &&
                strstr(coppice_last_message(), "MPI_Init_thread") != NULL,
            "no refusal that names MPI_Init_thread");
}

int main(void)
{
    expect_refusal_without_mpi();
    job_start();
    coppice_context *together = NULL;
    coppice_context *lone = NULL;
    require(job_create_context(NULL, &together) == COPPICE_OK, "the context of the job");
    require(coppice_context_create(NULL, &lone) == COPPICE_OK, "the lone context");
    coppice_context_free(together);
    job_end();
    expect_refusal_without_mpi();
    coppice_context_free(lone);
    return 0;
}
