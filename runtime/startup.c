#include "runtime/startup.h"

#include "runtime/idle.h"
#include "runtime/overrides.h"
#include "runtime/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Enough for the panels of some fronts to overlap the products of others. */
enum { DEFAULT_STREAMS = 4 };

/* Left on the card for cuBLAS and for the kernels' code. */
#define GPU_RESERVE ((int64_t)256 << 20)
#define SMALLEST_BUDGET ((int64_t)32 << 20)

/* On fewer cores the thread that moves data shares them with the workers. */
static bool reserves_core_for_transfers(const layout *share)
{
    return share->cores - share->gpu_count >= 3;
}

static int cpu_worker_count(const layout *share, bool has_ranks)
{
    if (share->settings.cpu_workers != UNSET) {
        return share->settings.cpu_workers;
    }
    /* A GPU waits on the thread that submits its tasks, so that thread gets a core too. */
    int count = share->cores - share->gpu_count - (share->gpu_count > 0) -
                (has_ranks && reserves_core_for_transfers(share));
    return count < 1 ? 1 : count > STARPU_MAXCPUS ? STARPU_MAXCPUS : count;
}

/* StarPU's own default is 90% of the whole card, whoever else is using it. */
static coppice_status limit_gpu_memory(const layout *share, overrides *changes)
{
    override_variable(changes, "STARPU_LIMIT_CUDA_MEM", NULL);
    for (int g = 0; g < share->gpu_count; g++) {
        int64_t available = 0;
        TRY(device_free_memory(share->devices[g], &available));
        int64_t budget = available / 10 * 9 / share->sharers[g] - GPU_RESERVE;
        int64_t asked = share->settings.gpu_memory;
        budget = asked != UNSET && asked < budget ? asked : budget;
        if (budget < SMALLEST_BUDGET) {
            return FAIL(COPPICE_OUT_OF_MEMORY,
                        "GPU %d needs a budget of at least %lld bytes, and %lld are available "
                        "(STARPU_NCUDA=0 runs without it)",
                        share->devices[g], (long long)SMALLEST_BUDGET,
                        (long long)(budget > 0 ? budget : 0));
        }
        char name[64];
        snprintf(name, sizeof name, "STARPU_LIMIT_CUDA_%d_MEM", share->devices[g]);
        if (getenv(name) == NULL) {
            override_number(changes, name, budget >> 20);
        }
    }
    return COPPICE_OK;
}

static coppice_status prepare_environment(const layout *share, const char *policy, bool we_bind,
                                          overrides *changes)
{
    int streams = share->settings.streams_per_gpu;
    override_variable(changes, "STARPU_SCHED", policy);
    override_number(changes, "STARPU_NWORKER_PER_CUDA",
                    streams != UNSET ? streams : DEFAULT_STREAMS);
    default_variable(changes, "STARPU_SILENT", "1");
    /* Otherwise it copies finished blocks to the host even while the card has room. */
    default_variable(changes, "STARPU_MINIMUM_CLEAN_BUFFERS", "0");
    default_variable(changes, "STARPU_TARGET_CLEAN_BUFFERS", "0");
    /* Prefetching allocates the outputs of every ready task, and each stream fetches one ahead
     * anyway. */
    default_variable(changes, "STARPU_PREFETCH", "0");
    if (we_bind) {
        override_variable(changes, "STARPU_WORKERS_NOBIND", "1");
        override_variable(changes, "STARPU_WORKERS_GETBIND", "0");
    }
    TRY(choose_model_folder(changes));
    TRY(limit_gpu_memory(share, changes));
    return changes->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}

/* GPUs' threads take the first cores, then the CPU workers one each. */
static void bind_worker(void *argument)
{
    const layout *share = argument;
    int id = starpu_worker_get_id();
    int core = share->gpu_count + starpu_worker_get_devid(id);
    if (starpu_worker_get_type(id) == STARPU_CUDA_WORKER) {
        for (core = 0; core < share->gpu_count - 1; core++) {
            if (share->devices[core] == starpu_worker_get_devid(id)) {
                break;
            }
        }
    }
    bool all_fit = share->gpu_count + (int)starpu_cpu_worker_get_count() <= share->cores;
    layout_bind_thread(share, share->owns_cores && all_fit ? core : -1);
}

coppice_status start_starpu(const layout *share, bool has_ranks)
{
    if (cpu_worker_count(share, has_ranks) == 0 && share->gpu_count == 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "there are no workers: STARPU_NCPU or cpu_workers allows no core, and no GPU "
                    "is in use");
    }
    /* Lists of cores that the user gave to StarPU are StarPU's to apply. */
    bool we_bind = getenv("STARPU_WORKERS_CPUID") == NULL &&
                   getenv("STARPU_WORKERS_COREID") == NULL &&
                   getenv("STARPU_WORKERS_NOBIND") == NULL;
    const char *policy = share->settings.scheduler;
    policy = policy != NULL ? policy : share->gpu_count > 0 ? "dmdas" : "lws";
    overrides changes = {0};
    coppice_status status = prepare_environment(share, policy, we_bind, &changes);
    if (status == COPPICE_OK) {
        struct starpu_conf conf;
        starpu_conf_init(&conf);
        conf.precedence_over_environment_variables = 1; /* it has been read already */
        conf.catch_signals = 0;
        conf.will_use_mpi = has_ranks;
        conf.ncpus = cpu_worker_count(share, has_ranks);
        conf.ncuda = share->gpu_count;
        conf.nopencl = 0;
        conf.nhip = 0;
        conf.use_explicit_workers_cuda_gpuid = share->gpu_count > 0;
        for (int w = 0; w < STARPU_NMAXWORKERS && share->gpu_count > 0; w++) {
            conf.workers_cuda_gpuid[w] = (unsigned)share->devices[w % share->gpu_count];
        }
        /* BLAS kernels may round differently at different alignments. */
        starpu_malloc_set_align(64);
        int error = starpu_init(&conf);
        if (error != 0) {
            status = FAIL(COPPICE_RUNTIME_FAULT, "StarPU did not start: %s", strerror(-error));
        } else if (!share->owns_cores || conf.ncpus + conf.ncuda + has_ranks > share->cores) {
            idle_workers_sleep();
        }
        if (error == 0 && we_bind) {
            starpu_execute_on_each_worker(bind_worker, (void *)share, STARPU_CPU | STARPU_CUDA);
        }
    }
    restore_variables(&changes);
    return status;
}

void start_transfers(const layout *share, transport *ranks, bool host_started_starpu_mpi)
{
    int workers = share->gpu_count + (int)starpu_cpu_worker_get_count();
    overrides changes = {0};
    if (getenv("STARPU_MPI_THREAD_CPUID") == NULL && getenv("STARPU_MPI_THREAD_COREID") == NULL) {
        override_variable(&changes, "STARPU_MPI_NOBIND", "1");
        layout_bind_thread(share, share->owns_cores && workers < share->cores ? workers : -1);
    }
    transport_start(ranks, host_started_starpu_mpi);
    restore_variables(&changes);
}
