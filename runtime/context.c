#include "runtime/context.h"

#include "runtime/machine/session.h"
#include "runtime/ranks/collective.h"
#include "runtime/tasks/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static coppice_status start(coppice_context *context, job_scope scope,
                            const coppice_context_options *options)
{
    coppice_status status =
        read_sized(&context->options, sizeof context->options, options, "coppice_context_options");
    settings chosen = {0};
    if (status == COPPICE_OK) {
        status = read_settings(&context->options, &chosen);
    }
    context->options.scheduler = NULL; /* the caller's string need not outlive this call */
    context->reduction_buffer = arena_allocate(&context->memory, context->ranks, REDUCTION_LIMIT);
    TRY(agree(context, context->memory.failed ? COPPICE_OUT_OF_MEMORY : status));

    layout share;
    TRY(layout_divide_host(context->transport, scope, &chosen, &share));
    context->host = share.host;
    status = session_join(&context->options, &share, context->transport);
    context->has_session = status == COPPICE_OK;
    status = agree(context, status);
    if (status == COPPICE_OK && context->rank == 0 && share.leaves_host_idle) {
        log_warning(context,
                    "the launcher bound this job to %d of the host's %d cores; to use them all, "
                    "give mpirun --bind-to none (srun: --cpus-per-task)",
                    share.job_cores, share.host_cores);
    }
    if (status == COPPICE_OK && context->host == context->rank && share.gpus_out_of_reach > 0) {
        log_warning(context,
                    "StarPU was built for GPUs 0 to %d, so %d more stay idle; to use them, give "
                    "each rank its own in CUDA_VISIBLE_DEVICES",
                    STARPU_MAXCUDADEVS - 1, share.gpus_out_of_reach);
    }
    layout_free(&share);
    TRY(status);

    context->created_at = starpu_timing_now();
    TRY(agree(context, failures_create(&context->failures, (int)starpu_worker_get_count(),
                                       session_get()->gpu_count > 0)));
    return owners_discover(context);
}

static void destroy(coppice_context *context)
{
    for (job *work = context->traced, *previous; work != NULL; work = previous) {
        previous = work->history->previous;
        free(work);
    }
    free(context->transfers);
    free(context->held.tasks);
    failures_free(&context->failures);
    session_leave(context->transport, context->has_session);
    pthread_mutex_destroy(&context->lock);
    pthread_cond_destroy(&context->progress);
    arena_release(&context->memory);
    free(context);
}

coppice_status context_create(transport *ranks, job_scope scope,
                              const coppice_context_options *options, coppice_context **created)
{
    coppice_context *context = allocate(1, sizeof *context);
    coppice_status status = context == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    if (created == NULL) {
        status = FAIL(COPPICE_INVALID_ARGUMENT, "the place for the context is NULL");
    }
    status = ranks != NULL ? transport_agree(ranks, status) : status;
    if (status != COPPICE_OK || context == NULL || created == NULL) {
        free(context);
        session_leave(ranks, false);
        return status;
    }
    context->transport = ranks;
    context->rank = ranks != NULL ? transport_rank(ranks, ALL_RANKS) : 0;
    context->ranks = ranks != NULL ? transport_size(ranks, ALL_RANKS) : 1;
    context->host_device = -1;
    pthread_mutex_init(&context->lock, NULL);
    pthread_cond_init(&context->progress, NULL);
    status = start(context, scope, options);
    if (status != COPPICE_OK) {
        destroy(context);
        context = NULL;
    }
    *created = context;
    return status;
}

coppice_status coppice_context_create(const coppice_context_options *options,
                                      coppice_context **context)
{
    if (context != NULL) {
        *context = NULL;
    }
    TRY(refuse_if_forked());
    return context_create(NULL, NO_JOB, options, context);
}

void coppice_context_free(coppice_context *context)
{
    if (context != NULL && !session_is_forked()) {
        context->in_graph = false;
        (void)finish_call(context, COPPICE_OK);
        destroy(context);
    }
}

int coppice_context_rank(const coppice_context *context)
{
    return context != NULL ? context->rank : 0;
}

int coppice_context_ranks(const coppice_context *context)
{
    return context != NULL ? context->ranks : 0;
}

static coppice_rank_info local_info(const coppice_context *context)
{
    const session *running = session_get();
    coppice_rank_info info = {.size = sizeof info,
                              .cores = running->cores,
                              .cpu_workers = running->cpu_workers,
                              .gpus = running->gpu_count,
                              .cpu_tasks = context->cpu_tasks,
                              .cuda_tasks = context->cuda_tasks,
                              .bytes_sent = context->bytes_sent};
    gethostname(info.host, sizeof info.host - 1);
    snprintf(info.scheduler, sizeof info.scheduler, "%s", running->scheduler);
    if (running->gpu_count > 0) {
        info.streams_per_gpu = running->gpus[0].stream_count;
        info.gpu_memory = running->gpus[0].memory;
        snprintf(info.gpu_name, sizeof info.gpu_name, "%s",
                 device_describe(running->gpus[0].device).name);
    }
    return info;
}

coppice_status coppice_context_info(coppice_context *context, coppice_rank_info *ranks)
{
    _Static_assert(sizeof *ranks <= REDUCTION_LIMIT, "the buffer holds one per rank");
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    TRY(enter_call(context));
    context_drain(context);
    coppice_rank_info mine = local_info(context);
    TRY(agree(context, write_sized(ranks, &mine, sizeof mine, "coppice_rank_info")));
    const coppice_rank_info *all = context->reduction_buffer;
    all_gather(context, &mine, sizeof mine, context->reduction_buffer);
    size_t size = ranks->size;
    for (int rank = 0; rank < context->ranks; rank++) {
        size_t *theirs = (size_t *)((char *)ranks + (size_t)rank * size);
        *theirs = size;
        TRY(write_sized(theirs, &all[rank], sizeof mine, "coppice_rank_info"));
    }
    return COPPICE_OK;
}

coppice_status coppice_get_build_info(coppice_build_info *info)
{
    coppice_build_info build = {.size = sizeof build, .cuda_version = device_toolkit_version()};
#ifdef HAVE_MPI
    build.has_mpi = 1;
#endif
    int version[3];
    starpu_get_version(&version[0], &version[1], &version[2]);
    snprintf(build.starpu_version, sizeof build.starpu_version, "%d.%d.%d", version[0], version[1],
             version[2]);
    return write_sized(info, &build, sizeof build, "coppice_build_info");
}
