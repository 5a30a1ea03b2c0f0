#include "runtime/machine/settings.h"

#include "runtime/machine/device.h"
#include "runtime/status.h"

#include <limits.h>
#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *variable(const char *name)
{
    const char *text = getenv(name);
    return text != NULL && *text != '\0' ? text : NULL;
}

/* A whole number from the environment. Leaves `value` alone if the variable is not set. */
static coppice_status read_count(const char *name, int lowest, int highest, int *value)
{
    const char *text = variable(name);
    if (text == NULL) {
        return COPPICE_OK;
    }
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (*end != '\0' || number < lowest || number > highest) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "%s is \"%s\", not a whole number from %d to %d",
                    name, text, lowest, highest);
    }
    *value = (int)number;
    return COPPICE_OK;
}

/* StarPU aborts on a number that it cannot read. These are the ones that users commonly set. */
static coppice_status check_starpu_numbers(void)
{
    static const char *const names[] = {
        "STARPU_LIMIT_CPU_MEM",  "STARPU_RESERVE_NCPU",  "STARPU_CALIBRATE",
        "STARPU_SILENT",         "STARPU_PREFETCH",      "STARPU_PROFILING",
        "STARPU_WORKERS_NOBIND", "STARPU_CUDA_PIPELINE", "STARPU_WORKERS_GETBIND"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        int value = 0;
        TRY(read_count(names[i], 0, INT_MAX, &value));
    }
    return COPPICE_OK;
}

const char *coppice_policy(int index, const char **description)
{
    for (struct starpu_sched_policy **p = starpu_sched_get_predefined_policies(); *p != NULL; p++) {
        if (index-- == 0) {
            if (description != NULL) {
                *description = (*p)->policy_description != NULL ? (*p)->policy_description : "";
            }
            return (*p)->policy_name;
        }
    }
    return NULL;
}

static coppice_status find_policy(const char *name, const char **found)
{
    char choices[MESSAGE_CAPACITY] = "";
    const char *policy = NULL;
    for (int p = 0; (policy = coppice_policy(p, NULL)) != NULL; p++) {
        if (strcasecmp(name, policy) == 0) {
            *found = policy;
            return COPPICE_OK;
        }
        size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", used > 0 ? ", " : "", policy);
    }
    return FAIL(COPPICE_INVALID_ARGUMENT,
                "the scheduling policy \"%.64s\" (STARPU_SCHED) is unknown; choose from: %s", name,
                choices);
}

static int count_from_option(int option)
{
    return option == 0 ? UNSET : option == COPPICE_NONE ? 0 : option;
}

coppice_status read_settings(const coppice_context_options *options, settings *chosen)
{
    if (options->cpu_workers < COPPICE_NONE || options->cpu_workers > STARPU_MAXCPUS ||
        options->gpus < COPPICE_NONE || options->gpu_memory < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "cpu_workers (at most %d), gpus or gpu_memory is out of range", STARPU_MAXCPUS);
    }
    *chosen = (settings){.cpu_workers = count_from_option(options->cpu_workers),
                         .gpus = count_from_option(options->gpus),
                         .streams_per_gpu = UNSET,
                         .gpu_memory = options->gpu_memory > 0 ? options->gpu_memory : UNSET};
    int mebibytes = UNSET;
    int share = 0;
    int direct = 0;
    int tasks_only = 0;
    TRY(check_starpu_numbers());
    TRY(read_count("STARPU_NCPUS", 0, STARPU_MAXCPUS, &chosen->cpu_workers));
    TRY(read_count("STARPU_NCPU", 0, STARPU_MAXCPUS, &chosen->cpu_workers));
    TRY(read_count("STARPU_NCUDA", 0, INT_MAX, &chosen->gpus));
    TRY(read_count("STARPU_NWORKER_PER_CUDA", 1, MAX_STREAMS, &chosen->streams_per_gpu));
    TRY(read_count("STARPU_LIMIT_CUDA_MEM", 1, INT_MAX, &mebibytes));
    TRY(read_count("COPPICE_SHARE_GPU", 0, 1, &share));
    TRY(read_count("STARPU_MPI_GPUDIRECT", 0, 1, &direct));
    TRY(read_count("COPPICE_TASKS_ONLY", 0, 1, &tasks_only));
    chosen->gpu_direct = direct != 0;
    chosen->gpu_memory = mebibytes != UNSET ? (int64_t)mebibytes << 20 : chosen->gpu_memory;
    chosen->share_gpus = share != 0;

    const char *placement = variable("COPPICE_PLACE");
    chosen->place_anywhere = placement != NULL && strcasecmp(placement, "any") == 0;
    chosen->always_shares =
        chosen->place_anywhere || (placement != NULL && strcasecmp(placement, "spread") == 0);
    if (placement != NULL && !chosen->always_shares && strcasecmp(placement, "auto") != 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "COPPICE_PLACE is \"%s\", not auto, spread or any",
                    placement);
    }
    chosen->tasks_only = tasks_only != 0 || chosen->always_shares;
    const char *policy = variable("STARPU_SCHED");
    policy = policy != NULL ? policy : options->scheduler;
    return policy != NULL ? find_policy(policy, &chosen->scheduler) : COPPICE_OK;
}
