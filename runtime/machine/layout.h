/* How the ranks on one host divide its cores and GPUs. */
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

    int gpu_count;
    int devices[MAX_GPUS];
    int sharers[MAX_GPUS]; /* ranks that use each */
    int gpus_out_of_reach; /* visible, but numbered past what StarPU was built for */

    int host_cores;
    int job_cores;
    bool leaves_host_idle;
} layout;

/* Collective over `ranks`, which may be NULL. Nothing is left to free on failure. */
coppice_status layout_divide_host(transport *ranks, job_scope scope, const settings *chosen,
                                  layout *share);
void layout_free(layout *share);

/* Bind the calling thread to the rank's cores. */
void layout_bind_thread(const layout *share);

/* One rank's part in the division of a host's GPUs. */
typedef struct gpu_claim {
    int wanted; /* or UNSET for a fair share */
    bool must_have_one;
    int visible;
    device_id ids[MAX_VISIBLE_GPUS];
    bool is_near[MAX_VISIBLE_GPUS];
    bool is_taken[MAX_VISIBLE_GPUS]; /* the result */
    int first;                       /* the number of the GPU that these lists start with */
} gpu_claim;

/* Each GPU goes to one rank that sees it: the one with the fewest so far, then a near one. Ranks
 * that are left with fewer than they ask for share the least used. */
void divide_gpus(gpu_claim *claims, int ranks);

/* How many of the ranks took that GPU. */
int gpu_takers(const gpu_claim *claims, int ranks, device_id id);

#endif
