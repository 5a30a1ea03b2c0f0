/* Making a context over a communicator. Only a build with MPI has this file. */
#include "runtime/create.h"
#include "runtime/machine/session.h"
#include "runtime/ranks/pacer.h"
#include "runtime/ranks/transport_mpi.h"
#include "runtime/status.h"

#include <coppice/fortran.h>
#include <coppice/mpi.h>

static bool mpi_is_running(void)
{
    int started = 0;
    int finalised = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finalised);
    return started && !finalised;
}

coppice_status coppice_context_create_mpi(MPI_Comm communicator,
                                          const coppice_context_options *options,
                                          coppice_context **context)
{
    if (context != NULL) {
        *context = NULL;
    }
    TRY(refuse_if_forked());
    /* Those of other contexts would also keep StarPU-MPI from hearing this one. */
    await_all_transfers();
    if (!mpi_is_running()) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "MPI is not running: call MPI_Init_thread first");
    }
    if (communicator == MPI_COMM_NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the communicator is MPI_COMM_NULL");
    }
    int ranks = 0;
    int world = 0;
    MPI_Comm_size(communicator, &ranks);
    MPI_Comm_size(MPI_COMM_WORLD, &world);
    transport *self = NULL;
    if (ranks > 1) {
        TRY(transport_open(communicator, ranks, &self));
    }
    return context_create(self, ranks == world ? WHOLE_JOB : PART_OF_JOB, options, context);
}

coppice_status coppice_context_create_fortran(int communicator,
                                              const coppice_context_options *options,
                                              coppice_context **context)
{
    if (context != NULL) {
        *context = NULL;
    }
    TRY(refuse_if_forked());
    await_all_transfers();
    MPI_Comm converted = mpi_is_running() ? MPI_Comm_f2c(communicator) : MPI_COMM_NULL;
    /* Open MPI's answer to a number that is no handle; any call on it would abort. */
    if (converted == (MPI_Comm)0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "%d is not a Fortran communicator", communicator);
    }
    return coppice_context_create_mpi(converted, options, context);
}
