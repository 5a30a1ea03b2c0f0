/* The context: the cores, GPUs and ranks that a program lends to the library. */
#ifndef COPPICE_CONTEXT_H
#define COPPICE_CONTEXT_H

#include <coppice/status.h>

#include <stddef.h>
#include <stdint.h>

typedef struct coppice_context coppice_context;

/* Receives warnings, on the thread that made the call. The library prints nothing itself. */
typedef void coppice_log_function(const char *message, void *data);

/* For a count whose zero means "the default". */
#define COPPICE_NONE (-1)

/* The first four fields apply when the context starts StarPU, and the environment variables
 * named beside them take precedence. A context that joins a running StarPU takes it as it is. */
typedef struct coppice_context_options {
    size_t size;
    const char *scheduler; /* STARPU_SCHED. Default: dmdas with GPUs, lws without */
    int cpu_workers;       /* STARPU_NCPU. Per rank; default: its share of the host */
    int gpus;              /* STARPU_NCUDA. Per rank; default: its share of the host */
    int64_t gpu_memory;    /* STARPU_LIMIT_CUDA_MEM. Bytes per GPU; default: 90% of what is free */
    int reproducible;      /* the same bits on every run of one layout, under every policy */
    int trace;             /* record every task, for coppice_write_trace and _dag */
    /* The library cannot find this out by itself. While the context is being made, the program has
     * no StarPU-MPI receive pending. */
    int host_started_starpu_mpi;
    coppice_log_function *log;
    void *log_data;
} coppice_context_options;

/* Make a context of this process alone; coppice/mpi.h has the call for several ranks.
 * `options` may be NULL. */
COPPICE_API coppice_status coppice_context_create(const coppice_context_options *options,
                                                  coppice_context **context);

/* Collective. Free the context's objects first. NULL is allowed. Stopping StarPU-MPI, if the
 * library started it, waits for the program's own StarPU tasks too. */
COPPICE_API void coppice_context_free(coppice_context *context);

COPPICE_API int coppice_context_rank(const coppice_context *context);
COPPICE_API int coppice_context_ranks(const coppice_context *context);

/* Collective. Between these two, calls that say so only submit their tasks, so that they form one
 * task graph. coppice_end waits, and returns the earliest failure of those tasks; what
 * later calls computed or copied out is then undefined. Below
 * MPI_THREAD_MULTIPLE the program makes no MPI call in between, and each collective call waits
 * for the transfers in flight. Every 256th inspection, factorisation or solve waits for all before.
 * They do not nest. */
COPPICE_API coppice_status coppice_begin(coppice_context *context);
COPPICE_API coppice_status coppice_end(coppice_context *context);

/* Collective. Give every rank the status, and the last message, of the lowest rank whose `status`
 * is a failure; for steps that only some ranks take, such as reading a file. */
COPPICE_API coppice_status coppice_agree(coppice_context *context, coppice_status status);

/* What one rank has, and what it has done since the context was made. */
typedef struct coppice_rank_info {
    size_t size;
    char host[64];
    char scheduler[48];
    char gpu_name[64]; /* of its first GPU; empty without one */
    int cores;         /* its share of the host */
    int cpu_workers;
    int gpus;
    int streams_per_gpu;
    int64_t gpu_memory; /* the budget of each GPU, in bytes */
    int64_t cpu_tasks;
    int64_t cuda_tasks;
    int64_t bytes_sent; /* to other ranks */
} coppice_rank_info;

/* Collective; waits. Fills one element per rank. Set `size` in the first. */
COPPICE_API coppice_status coppice_context_info(coppice_context *context, coppice_rank_info *ranks);

/* The scheduling policies that this StarPU has and that run the library's tasks, from index 0; NULL
 * past the last. `description`, unless NULL, gets StarPU's few words on it. Needs no context. */
COPPICE_API const char *coppice_policy(int index, const char **description);

/* How the library was built. */
typedef struct coppice_build_info {
    size_t size;
    int cuda_version; /* 1000 major + 10 minor; 0 without CUDA */
    int has_mpi;
    char starpu_version[16];
} coppice_build_info;

COPPICE_API coppice_status coppice_get_build_info(coppice_build_info *info);

#endif
