#include "runtime/machine/startup.h"

#include "runtime/machine/blas.h"
#include "runtime/machine/borrowed.h"
#include "runtime/machine/bus.h"
#include "runtime/machine/host_memory.h"
#include "runtime/machine/idle.h"
#include "runtime/status.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Enough for the panels of some fronts to overlap the products of others. */
enum { DEFAULT_STREAMS = 4 };

/* StarPU's thread for transfers, and its watchdog. */
enum { OTHER_THREADS = 2 };

/* Left on the card for cuBLAS and for the kernels' code. */
#define GPU_RESERVE ((int64_t)256 << 20)
#define SMALLEST_BUDGET ((int64_t)32 << 20)

/* On fewer cores the thread that moves data shares them with the workers. */
static bool reserves_core_for_transfers(const layout *share)
{
    return share->cores - share->gpu_count >= 3;
}

static int streams_per_gpu(const layout *share)
{
    int asked = share->settings.streams_per_gpu;
    return asked != UNSET ? asked : DEFAULT_STREAMS;
}

/* StarPU makes no workers past its limit, yet goes on counting them. */
static int room_for_cpu_workers(const layout *share)
{
    int room = STARPU_NMAXWORKERS - share->gpu_count * streams_per_gpu(share);
    return room < STARPU_MAXCPUS ? room : STARPU_MAXCPUS;
}

static int cpu_workers_to_start(const layout *share, bool has_ranks)
{
    if (share->settings.cpu_workers != UNSET) {
        return share->settings.cpu_workers;
    }
    /* A GPU waits on the thread that submits its tasks, so that thread gets a core too. */
    int count = share->cores - share->gpu_count - (share->gpu_count > 0) -
                (has_ranks && reserves_core_for_transfers(share));
    count = count < room_for_cpu_workers(share) ? count : room_for_cpu_workers(share);
    return count < 1 ? 1 : count;
}

static bool are_cores_short(const layout *share, bool has_ranks)
{
    return !share->owns_cores ||
           cpu_workers_to_start(share, has_ranks) + share->gpu_count + has_ranks > share->cores;
}

static coppice_status check_worker_count(const layout *share, int cpu_workers)
{
    if (cpu_workers == 0 && share->gpu_count == 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "there are no workers: STARPU_NCPU or cpu_workers allows no core, and no GPU "
                    "is in use");
    }
    if (cpu_workers > room_for_cpu_workers(share)) {
        return FAIL(COPPICE_LIMIT_EXCEEDED,
                    "%d CPU workers and %d GPU streams are more than the %d workers that StarPU "
                    "was built for: lower STARPU_NCPU or STARPU_NWORKER_PER_CUDA",
                    cpu_workers, share->gpu_count * streams_per_gpu(share), STARPU_NMAXWORKERS);
    }
    return COPPICE_OK;
}

/* The gate keeps all trial threads alive at once. */
static void *pass_gate(void *gate)
{
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* StarPU aborts if it cannot make a thread. Only a trial meets every limit on memory and on
 * processes. */
static coppice_status try_threads(int count)
{
    pthread_t threads[STARPU_NMAXWORKERS + OTHER_THREADS];
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&gate);
    int made = 0;
    while (made < count && pthread_create(&threads[made], NULL, pass_gate, &gate) == 0) {
        made++;
    }
    bool has_room = made == count && room_under_limits() > 0;
    pthread_mutex_unlock(&gate);
    while (made > 0) {
        pthread_join(threads[--made], NULL);
    }
    return has_room ? COPPICE_OK
                    : FAIL(COPPICE_OUT_OF_MEMORY,
                           "the limits on this process's memory or threads leave no room for "
                           "StarPU's %d threads (STARPU_NCPU sets fewer workers)",
                           count);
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
                                          bus_description *bus, overrides *changes)
{
    override_variable(changes, "STARPU_SCHED", policy);
    override_number(changes, "STARPU_NWORKER_PER_CUDA", streams_per_gpu(share));
    default_variable(changes, "STARPU_SILENT", "1");
    /* Otherwise it copies finished blocks to the host even while the card has room. */
    default_variable(changes, "STARPU_MINIMUM_CLEAN_BUFFERS", "0");
    default_variable(changes, "STARPU_TARGET_CLEAN_BUFFERS", "0");
    /* Prefetching allocates the outputs of every ready task, and each stream fetches one ahead
     * anyway. */
    default_variable(changes, "STARPU_PREFETCH", "0");
    /* StarPU would abort. */
    if (hwloc_get_nbobjs_by_type(share->topology, HWLOC_OBJ_NUMANODE) > STARPU_MAXNUMANODES) {
        override_variable(changes, "STARPU_USE_NUMA", "0");
    }
    if (we_bind) {
        override_variable(changes, "STARPU_WORKERS_NOBIND", "1");
        override_variable(changes, "STARPU_WORKERS_GETBIND", "0");
    }
    TRY(limit_gpu_memory(share, changes));
    TRY(describe_bus(share->topology, bus, changes));
    return changes->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}

/* Workers move freely over the rank's cores. Pinned ones measure no faster, and would share a core
 * with another job's while others idle. */
static void bind_worker(void *share)
{
    /* LLVM's OpenMP binds a thread at its first call, which must not come after ours. */
    (void)set_openmp_threads(1);
    layout_bind_thread(share, is_borrowed_worker(starpu_worker_get_id()));
}

coppice_status start_starpu(const layout *share, bool has_ranks)
{
    int cpu_workers = cpu_workers_to_start(share, has_ranks);
    TRY(check_worker_count(share, cpu_workers));
    /* Lists of cores that the user gave to StarPU are StarPU's to apply. */
    bool we_bind = getenv("STARPU_WORKERS_CPUID") == NULL &&
                   getenv("STARPU_WORKERS_COREID") == NULL &&
                   getenv("STARPU_WORKERS_NOBIND") == NULL;
    int room = we_bind && cpu_workers > 0 ? room_for_cpu_workers(share) - cpu_workers : 0;
    int borrowed = share->lent_cores < room ? share->lent_cores : room;
    TRY(try_threads(cpu_workers + borrowed + share->gpu_count + OTHER_THREADS));
    const char *policy = share->settings.scheduler;
    policy = policy != NULL ? policy : share->gpu_count > 0 ? "dmdas" : "lws";
    overrides changes = {0};
    bus_description bus = {0};
    coppice_status status = prepare_environment(share, policy, we_bind, &bus, &changes);
    if (status == COPPICE_OK) {
        struct starpu_conf conf;
        starpu_conf_init(&conf);
        conf.precedence_over_environment_variables = 1; /* it has been read already */
        conf.catch_signals = 0;
        conf.will_use_mpi = has_ranks;
        conf.ncpus = cpu_workers + borrowed;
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
        } else {
            /* STARPU_RESERVE_NCPU leaves fewer than were asked for. */
            int extra = (int)starpu_cpu_worker_get_count() - cpu_workers;
            set_workers_aside(extra > 0 ? extra : 0);
            if (we_bind) {
                starpu_execute_on_each_worker(bind_worker, (void *)share, STARPU_CPU | STARPU_CUDA);
            }
            idle_workers_sleep(are_cores_short(share, has_ranks));
        }
    }
    remove_bus_description(&bus);
    restore_variables(&changes);
    return status;
}

void start_transfers(const layout *share, transport *ranks, bool host_started_starpu_mpi)
{
    overrides changes = {0};
    if (getenv("STARPU_MPI_THREAD_CPUID") == NULL && getenv("STARPU_MPI_THREAD_COREID") == NULL) {
        override_variable(&changes, "STARPU_MPI_NOBIND", "1");
        layout_bind_thread(share, false);
    }
    /* An MPI that was built for CUDA says so even if its transport was not, and then crashes. No
     * trial can tell that safely, so the user must. */
    default_variable(&changes, "STARPU_MPI_GPUDIRECT", "0");
    transport_start(ranks, host_started_starpu_mpi, are_cores_short(share, true));
    restore_variables(&changes);
}
