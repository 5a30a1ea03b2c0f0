/* speed/ measures the workers (probe.h), and tells what a task costs them (cost.h). This header
 * describes an owner, and turns the owners' speeds into their shares of the work. */
#ifndef RUNTIME_SPEED_SHARES_H
#define RUNTIME_SPEED_SHARES_H

#include "runtime/speed/cost.h"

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

static inline bool is_helped_with_integers(const owner_info *owner)
{
    return owner->cores_beside * owner->core.integers > LEAST_HELP * owner->speed.integers;
}

/* In double precision, with those cores. */
static inline double owner_flops(const owner_info *owner)
{
    return owner->speed.flops + (is_helped(owner) ? owner->cores_beside * owner->core.flops : 0);
}

/* How many GPUs some data can keep busy, and how many of their budgets it fills. */
typedef struct gpu_need {
    double for_work;
    double for_memory;
} gpu_need;

/* On entry each has the speeds that its rank measured: of a core, and of its GPU. `first_owner`
 * goes by rank. With `are_equal` the shares are so, whatever the speeds. */
void assign_shares(owner_info *owners, int count, const int *first_owner, bool are_equal);

/* share_among_few, for one of the `count` owners of a rank. */
double share_of_fastest(const owner_info *first, int count, const owner_info *owner, gpu_need gpus);

#endif
