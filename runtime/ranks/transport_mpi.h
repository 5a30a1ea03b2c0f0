/* The calls of transport.h that only a build with MPI has, for making a context. */
#ifndef RUNTIME_RANKS_TRANSPORT_MPI_H
#define RUNTIME_RANKS_TRANSPORT_MPI_H

#include "runtime/ranks/transport.h"

#include <mpi.h>

/* Collective, over two or more ranks. The transport works on duplicates of the communicator. */
coppice_status transport_open(MPI_Comm communicator, int ranks, transport **opened);

#endif
