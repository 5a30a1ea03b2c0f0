#include "runtime/machine/session.h"

#include "runtime/data/heap.h"
#include "runtime/machine/blas.h"
#include "runtime/machine/borrowed.h"
#include "runtime/machine/idle.h"
#include "runtime/machine/startup.h"
#include "runtime/speed/probe.h"
#include "runtime/status.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static session shared;
static int members;
static int awake_members;
static bool started_by_us;
static int blas_holders;
static int host_blas_threads;
static bool is_forked;

session *session_get(void)
{
    return &shared;
}

/* Runs in the child. */
static void note_fork(void)
{
    /* The lock is held while another thread starts or stops StarPU. */
    bool is_free = pthread_mutex_trylock(&lock) == 0;
    is_forked |= members > 0 || !is_free;
    if (is_free) {
        pthread_mutex_unlock(&lock);
    }
}

static void watch_for_forks(void)
{
    (void)pthread_atfork(NULL, NULL, note_fork);
}

bool session_is_forked(void)
{
    return is_forked;
}

coppice_status refuse_if_forked(void)
{
    return is_forked
               ? FAIL(COPPICE_RUNTIME_FAULT,
                      "this process was forked while a context was open, and lacks the "
                      "workers' threads: fork before the first context, or start a new program")
               : COPPICE_OK;
}

void session_lock(void)
{
    pthread_mutex_lock(&lock);
}

void session_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void session_wake(void)
{
    pthread_mutex_lock(&lock);
    if (awake_members++ == 0 && started_by_us) {
        note_workers_resumed();
        starpu_resume();
    }
    pthread_mutex_unlock(&lock);
}

void session_rest(void)
{
    pthread_mutex_lock(&lock);
    if (--awake_members == 0 && started_by_us) {
        starpu_pause();
    }
    pthread_mutex_unlock(&lock);
}

void session_hold_blas(void)
{
    pthread_mutex_lock(&lock);
    if (blas_holders++ == 0) {
        host_blas_threads = set_blas_threads(1);
    }
    pthread_mutex_unlock(&lock);
}

void session_release_blas(void)
{
    pthread_mutex_lock(&lock);
    if (--blas_holders == 0) {
        (void)set_blas_threads(host_blas_threads);
    }
    pthread_mutex_unlock(&lock);
}

bool session_take_launcher(void)
{
    if (!atomic_exchange(&shared.has_free_launcher, false)) {
        return false;
    }
    bool is_ready = device_join_launcher(&shared.launcher, shared.gpus[0].device);
    if (!is_ready) {
        session_return_launcher();
    }
    return is_ready;
}

void session_return_launcher(void)
{
    shared.has_free_launcher = true;
}

speed session_core_speed(void)
{
    pthread_mutex_lock(&lock);
    if (shared.core.flops == 0) {
        int threads = set_blas_threads(1);
        shared.core = probe_core();
        (void)set_blas_threads(threads);
    }
    pthread_mutex_unlock(&lock);
    return shared.core;
}

static void measure_gpu(void *measured)
{
    session_gpu *gpu = measured;
    device_description card = device_describe(gpu->device);
    gpu->model = starpu_hash_crc32c_string(card.name, (uint32_t)card.multiprocessors);
    gpu->speed = probe_gpu();
}

/* StarPU has a worker for each stream. Those of one device make a GPU. */
static void add_stream(int id)
{
    int device = starpu_worker_get_devid(id);
    int g = 0;
    while (g < shared.gpu_count && shared.gpus[g].device != device) {
        g++;
    }
    if (g < MAX_GPUS && shared.gpus[g].stream_count < MAX_STREAMS) {
        session_gpu *gpu = &shared.gpus[g];
        shared.gpu_count += g == shared.gpu_count;
        gpu->device = device;
        gpu->memory = starpu_memory_get_total(starpu_worker_get_memory_node((unsigned)id));
        gpu->streams[gpu->stream_count++] = id;
    }
}

static void create_gpu_state(void *failed)
{
    if (!device_worker_create(&shared.workers[starpu_worker_get_id()].device)) {
        atomic_store((atomic_bool *)failed, true);
    }
}

static void create_launcher(void *unused)
{
    (void)unused;
    shared.has_free_launcher = device_launcher_create(&shared.launcher);
}

static void free_gpu_state(void *unused)
{
    (void)unused;
    if (starpu_worker_get_id() == shared.gpus[0].streams[0]) {
        device_worker_free(&shared.launcher);
    }
    device_worker_free(&shared.workers[starpu_worker_get_id()].device);
}

static coppice_status survey_workers(const layout *share)
{
    memset(&shared, 0, sizeof shared);
    const char *policy = starpu_sched_get_sched_policy()->policy_name;
    shared.scheduler = policy != NULL ? policy : "unnamed";
    /* A program's own StarPU tasks might hold the chosen core for long. */
    shared.pins_host_teams = started_by_us && (strstr(shared.scheduler, "dm") != NULL ||
                                               strstr(shared.scheduler, "heft") != NULL);
    shared.place_anywhere = share->settings.place_anywhere;
    shared.always_shares = share->settings.always_shares;
    shared.cores = share->cores;
    shared.lent_cores = share->lent_cores;
    /* A program's StarPU may count more CPU workers than it had room to make. */
    for (int id = 0; id < (int)starpu_worker_get_count(); id++) {
        shared.cpu_workers +=
            starpu_worker_get_type(id) == STARPU_CPU_WORKER && !is_borrowed_worker(id);
        if (starpu_worker_get_type(id) == STARPU_CUDA_WORKER && device_toolkit_version() > 0) {
            add_stream(id);
        }
    }
    if (shared.cpu_workers == 0 && shared.gpu_count == 0) {
        return FAIL(COPPICE_RUNTIME_FAULT, "StarPU has neither a CPU worker nor a GPU");
    }
    shared.mpi_reaches_gpus = shared.gpu_count > 0 && share->settings.gpu_direct;
    atomic_bool failed = false;
    if (shared.gpu_count > 0) {
        starpu_execute_on_each_worker(create_gpu_state, &failed, STARPU_CUDA);
    }
    for (session_gpu *gpu = shared.gpus; gpu < shared.gpus + shared.gpu_count; gpu++) {
        unsigned stream = (unsigned)gpu->streams[0];
        starpu_execute_on_specific_workers(measure_gpu, gpu, 1, &stream, "probe");
        if (shared.gpu_count == 1 && !share->settings.tasks_only) {
            starpu_execute_on_specific_workers(create_launcher, NULL, 1, &stream, "launcher");
        }
    }
    return failed ? FAIL(COPPICE_OUT_OF_MEMORY, "cannot start cuBLAS: the GPU may be full")
                  : COPPICE_OK;
}

/* The workers are running. */
static void stop(void)
{
    if (shared.gpu_count > 0) {
        starpu_execute_on_each_worker(free_gpu_state, NULL, STARPU_CUDA);
    }
    heap_release();
    if (started_by_us) {
        set_workers_aside(0);
        idle_workers_spin();
        starpu_shutdown();
    }
}

static coppice_status start(const layout *share, bool has_ranks)
{
    started_by_us = !starpu_is_initialized();
    if (started_by_us) {
        TRY(start_starpu(share, has_ranks));
    }
    coppice_status status = survey_workers(share);
    if (status != COPPICE_OK) {
        stop();
    } else if (started_by_us) {
        starpu_pause();
    }
    return status;
}

/* Starting and stopping StarPU change the calling thread's cores and current GPU. */
typedef struct thread_state {
    cpu_set_t cpus;
    bool has_cpus;
    int device;
} thread_state;

static thread_state save_thread(bool uses_gpu)
{
    thread_state state = {.device = uses_gpu ? device_current() : -1};
    state.has_cpus = sched_getaffinity(0, sizeof state.cpus, &state.cpus) == 0;
    return state;
}

static void restore_thread(const thread_state *state)
{
    if (state->has_cpus) {
        (void)sched_setaffinity(0, sizeof state->cpus, &state->cpus);
    }
    if (state->device >= 0) {
        device_return_to(state->device);
    }
}

coppice_status session_join(const coppice_context_options *options, const layout *share,
                            transport *ranks)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    pthread_mutex_lock(&lock);
    thread_state caller = save_thread(share->gpu_count > 0);
    coppice_status status = COPPICE_OK;
    if (options->host_started_starpu_mpi && !starpu_is_initialized()) {
        status = FAIL(COPPICE_INVALID_ARGUMENT,
                      "host_started_starpu_mpi is set, but StarPU is not running");
    } else if (members == 0) {
        status = start(share, ranks != NULL);
    }
    if (status == COPPICE_OK) {
        members++;
        if (ranks != NULL) {
            start_transfers(share, ranks, options->host_started_starpu_mpi != 0);
        }
    }
    restore_thread(&caller);
    pthread_mutex_unlock(&lock);
    return status;
}

void session_leave(transport *ranks, bool has_joined)
{
    pthread_mutex_lock(&lock);
    if (ranks != NULL) {
        transport_close(ranks);
    }
    if (has_joined && --members == 0) {
        thread_state caller = save_thread(shared.gpu_count > 0);
        if (started_by_us) {
            starpu_resume();
        }
        stop();
        restore_thread(&caller);
    }
    pthread_mutex_unlock(&lock);
}
