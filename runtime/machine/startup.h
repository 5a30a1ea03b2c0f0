/* Starting StarPU on this rank's share of the host, as a guest of the program. StarPU aborts on
 * much that can go wrong, so that is checked first. It takes no signal handler, and the environment
 * is as before afterwards. The caller holds the session's lock. */
#ifndef RUNTIME_MACHINE_STARTUP_H
#define RUNTIME_MACHINE_STARTUP_H

#include "runtime/machine/layout.h"

/* `has_ranks` says that StarPU-MPI will follow, whose thread may need a core. */
coppice_status start_starpu(const layout *share, bool has_ranks);

/* Leaves the calling thread bound to the cores that StarPU-MPI's thread gets. */
void start_transfers(const layout *share, transport *ranks, bool host_started_starpu_mpi);

#endif
