/* The owners that blocks can have: each GPU, and the cores of each rank without one. An algorithm
 * spreads its work by choosing its blocks' owners, since a task runs at its first block's.
 *
 * The owners are fixed when the context is made, and every rank has the same list. So the ranks can
 * work out one distribution without a message. Their speeds are measured, unless the results
 * are to be reproducible, and their shares add up to 1. */
#ifndef RUNTIME_MACHINE_OWNERS_H
#define RUNTIME_MACHINE_OWNERS_H

#include "runtime/machine/cost.h"

/* Cores that add less than this to a GPU's speed would cost it more than they save. */
#define LEAST_HELP 0.25

typedef struct owner_info {
    int rank;
    int host;            /* the lowest rank on its host */
    int lead;            /* of its rank; see ranks/leads.h */
    int gpu;             /* among its rank's GPUs; -1 for cores */
    int workers;         /* cores or streams */
    bool always_shares;  /* by COPPICE_PLACE, or to be reproducible */
    bool has_cores;      /* its rank has CPU workers */
    int64_t memory;      /* a GPU's budget in bytes */
    uint32_t model;      /* of a GPU: a hash of its name and size */
    speed speed;         /* of the GPU, or of all its cores */
    speed core;          /* of one of its rank's */
    double cores_beside; /* a GPU's part of its rank's CPU workers, if they may take its tasks */
    /* Its part of the context's bandwidth, which most work is bound by, and of its two kinds of
     * arithmetic. Zero for an owner that could only hold the others up. */
    double share;
    double share_of_flops;
    double share_of_integers;
} owner_info;

/* Whether a GPU is so weak in double precision that cores take a part of its arithmetic. */
static inline bool is_helped(const owner_info *owner)
{
    return owner->cores_beside * owner->core.flops > LEAST_HELP * owner->speed.flops;
}

/* With those cores. */
static inline double owner_flops(const owner_info *owner)
{
    return owner->speed.flops + (is_helped(owner) ? owner->cores_beside * owner->core.flops : 0);
}

/* Collective. Once, while the context is made. `lead` is that of the layout. */
coppice_status owners_discover(coppice_context *context, int lead);

/* Ordered by rank, and the same on every rank. */
const owner_info *owner_at(const coppice_context *context, int index);

/* The first of a rank's owners; every rank has one. */
int first_owner_of(const coppice_context *context, int rank);
bool owner_is_local(const coppice_context *context, int index);

static inline int owners_of_rank(const coppice_context *context, int rank)
{
    bool is_last = rank + 1 == coppice_context_ranks(context);
    return (is_last ? coppice_owner_count(context) : first_owner_of(context, rank + 1)) -
           first_owner_of(context, rank);
}

/* This rank's cores, or its first GPU. */
static inline int first_local_owner(const coppice_context *context)
{
    return first_owner_of(context, coppice_context_rank(context));
}

/* This rank's owners take pieces of work in turn. */
static inline int local_owner_in_turn(const coppice_context *context, int turn)
{
    return first_local_owner(context) +
           turn % owners_of_rank(context, coppice_context_rank(context));
}

/* How many GPUs some data can keep busy, and how many of their budgets it fills. */
typedef struct gpu_need {
    double for_work;
    double for_memory;
} gpu_need;

/* An owner's share of that data. Steps between GPUs take longer than small work does, so a rank
 * leaves its part to its fastest ones. */
double share_among_few(const coppice_context *context, int index, gpu_need gpus);

/* How many CONCURRENT tasks should share `work` units at that owner, given that a task needs
 * `least` of them to be worth its start: 1 on a GPU, and at most the number of cores. */
int team_size(const coppice_context *context, int index, int64_t work, int64_t least);

/* This rank's CPU workers, which run the codelets that have no CUDA implementation. */
int cpu_worker_count(void);

/* With those that a lead may borrow at present, for a host team. */
int host_worker_count(const coppice_context *context);

/* Whether tasks of a local owner can use a caller's array where it lies. */
bool owner_reaches(const coppice_context *context, int index, const void *array,
                   coppice_memory memory);

/* The smallest budget; INT64_MAX without a GPU. */
int64_t least_gpu_memory(const coppice_context *context);

/* The most that the blocks of one task may hold together, so that the tasks in flight on the
 * smallest GPU always fit it: StarPU waits for ever on one that does not. */
int64_t task_memory_limit(const coppice_context *context);

#endif
