#include "runtime/create.h"

#include "runtime/context.h"
#include "runtime/machine/borrowed.h"
#include "runtime/machine/owners.h"
#include "runtime/machine/session.h"
#include "runtime/ranks/collective.h"
#include "runtime/tasks/job.h"

#include <stdlib.h>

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
    /* An earlier context may have started the workers, for other ranks. */
    if (status == COPPICE_OK && share.lent_cores == session_get()->lent_cores) {
        context->borrowed_workers = borrowed_worker_count();
    }
    int lead = share.lead;
    layout_free(&share);
    TRY(status);

    context->created_at = starpu_timing_now();
    /* A trace is meant to show each task on its worker. */
    context->at_hand.is_at_rest = context->at_hand.is_allowed =
        context->ranks == 1 && !chosen.tasks_only && !context->options.trace;
    TRY(agree(context, failures_create(&context->failures, (int)starpu_worker_get_count(),
                                       session_get()->gpu_count > 0)));
    return owners_discover(context, lead);
}

/* It also takes a context that `start` left half made. No task may be unfinished. */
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
    pthread_mutex_destroy(&context->unfinished.lock);
    pthread_cond_destroy(&context->unfinished.has_shrunk);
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
    status = transport_agree(ranks, status);
    if (status != COPPICE_OK || context == NULL || created == NULL) {
        free(context);
        session_leave(ranks, false);
        return status;
    }
    *context = (coppice_context){.transport = ranks,
                                 .rank = transport_rank(ranks, ALL_RANKS),
                                 .ranks = transport_size(ranks, ALL_RANKS),
                                 .host_device = -1,
                                 .unfinished = EMPTY_BACKLOG};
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
