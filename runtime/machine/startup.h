/* Starting StarPU on this rank's share of the host, as a guest of the program. */
#ifndef RUNTIME_MACHINE_STARTUP_H
#define RUNTIME_MACHINE_STARTUP_H

#include "runtime/machine/layout.h"

coppice_status start_starpu(const layout *share, bool has_ranks);

/* Leaves the calling thread bound to the core that StarPU-MPI's thread gets. */
void start_transfers(const layout *share, transport *ranks, bool host_started_starpu_mpi);

#endif
