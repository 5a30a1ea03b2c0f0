/* What a program can ask about the ranks of its context, and about the build. */
#include "runtime/context.h"
#include "runtime/machine/session.h"
#include "runtime/ranks/collective.h"

#include <stdio.h>
#include <unistd.h>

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
    wait_for_tasks(context);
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
