/* The owners that blocks can have: each GPU, and the cores of each rank without one. An algorithm
 * spreads its work by choosing its blocks' owners, since a task runs at its first block's.
 *
 * The owners are fixed when the context is made, and every rank has the same list. So the ranks can
 * work out one distribution without a message. Their speeds are measured, unless the results
 * are to be reproducible, and their shares add up to 1. */
#ifndef RUNTIME_MACHINE_OWNERS_H
#define RUNTIME_MACHINE_OWNERS_H

#include "runtime/speed/shares.h"

/* Collective. Once, while the context is made. `lead` is that of the layout. */
coppice_status owners_discover(coppice_context *context, int lead);

/* Ordered by rank, and the same on every rank. */
const owner_info *owner_at(const coppice_context *context, int index);

/* The first of a rank's owners; every rank has one. */
int first_owner_of(const coppice_context *context, int rank);
bool owner_is_local(const coppice_context *context, int index);

/* See runtime/ranks/leads.h. */
static inline int lead_of(const coppice_context *context, int rank)
{
    return owner_at(context, first_owner_of(context, rank))->lead;
}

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
