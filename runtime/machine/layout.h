/* How the ranks on one host divide its cores and GPUs. Left to itself, StarPU would give every rank
 * all the GPUs, and the same cores. Each rank gets at least one core, and perhaps no GPU. */
#ifndef RUNTIME_MACHINE_LAYOUT_H
#define RUNTIME_MACHINE_LAYOUT_H

#include "runtime/machine/device.h"
#include "runtime/machine/settings.h"
#include "runtime/ranks/transport.h"

#include <hwloc.h>

/* What the context knows of the other processes on its host. */
typedef enum job_scope {
    NO_JOB,     /* it was made without MPI */
    WHOLE_JOB,  /* its communicator has every rank */
    PART_OF_JOB /* ranks outside it may want the same cores */
} job_scope;

typedef struct layout {
    settings settings;
    hwloc_topology_t topology;
    int host; /* the lowest rank on it */

    hwloc_cpuset_t cpus; /* this rank's */
    int cores;
    bool owns_cores; /* no other rank is known or likely to use them */

    /* The rank that would lead this host, and on that one all the ranks' cores, and how many of
     * them are the others'. */
    int lead;
    hwloc_cpuset_t lent_cpus;
    int lent_cores;

    int gpu_count;
    int devices[MAX_GPUS]; /* CUDA's numbers */
    int sharers[MAX_GPUS]; /* ranks that use each */
    int gpus_out_of_reach; /* visible, but numbered past what StarPU was built for */

    /* For the warning that the launcher bound the job to under half of the host. */
    int host_cores;
    int job_cores;
    bool leaves_host_idle;
} layout;

/* Collective over `ranks`, which may be NULL. Nothing is left to free on failure. */
coppice_status layout_divide_host(transport *ranks, job_scope scope, const settings *chosen,
                                  layout *share);
void layout_free(layout *share);

/* Bind the calling thread to the rank's cores, or to those of all the host's ranks. */
void layout_bind_thread(const layout *share, bool is_borrowed);

#endif
