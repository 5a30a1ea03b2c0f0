/* Contexts over MPI ranks. Present in builds with MPI. */
#ifndef COPPICE_MPI_H
#define COPPICE_MPI_H

#include <coppice/context.h>

#include <mpi.h>

/* Collective over `communicator`, which the library duplicates. MPI stays the program's to start
 * and to finalise; more than one rank needs MPI_THREAD_SERIALIZED or higher. */
COPPICE_API coppice_status coppice_context_create_mpi(MPI_Comm communicator,
                                                      const coppice_context_options *options,
                                                      coppice_context **context);

#endif
