/* The options of a context merged with the environment, checked before StarPU can abort on them.
 * A variable takes precedence over an option, and an empty one counts as not set. */
#ifndef RUNTIME_MACHINE_SETTINGS_H
#define RUNTIME_MACHINE_SETTINGS_H

#include <coppice/context.h>

#include <stdbool.h>

enum { UNSET = -1 };

typedef struct settings {
    const char *scheduler; /* StarPU's own spelling, or NULL */
    int cpu_workers;       /* or UNSET, like the next three */
    int gpus;
    int streams_per_gpu;
    int64_t gpu_memory;
    bool place_anywhere; /* COPPICE_PLACE=any */
    bool always_shares;  /* that, or COPPICE_PLACE=spread */
    bool tasks_only;     /* COPPICE_TASKS_ONLY=1, or either of those */
    bool share_gpus;     /* COPPICE_SHARE_GPU=1 */
    bool gpu_direct;     /* STARPU_MPI_GPUDIRECT=1 */
} settings;

coppice_status read_settings(const coppice_context_options *options, settings *chosen);

#endif
