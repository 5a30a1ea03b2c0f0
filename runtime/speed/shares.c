#include "runtime/speed/shares.h"

#include <math.h>

/* Slower owners than this, beside the fastest, would spend longer being fed than they save. */
static const double SLOWEST_USEFUL = 1.0 / 32;

/* Ranks that share a core disturb each other's probes, so the best of a host stands for all. */
static void settle_cores(owner_info *owners, int count, const int *first_owner)
{
    for (owner_info *owner = owners; owner < owners + count; owner++) {
        speed *best = &owners[first_owner[owner->host]].core;
        *best = owner->core.flops > best->flops ? owner->core : *best;
    }
    for (owner_info *owner = owners; owner < owners + count; owner++) {
        speed core = owner->core = owners[first_owner[owner->host]].core;
        if (owner->gpu < 0) {
            owner->speed = (speed){core.flops * owner->workers, core.integers * owner->workers,
                                   core.bytes * owner->workers};
        }
    }
}

static owner_info *first_of_model(owner_info *owners, const owner_info *gpu)
{
    while (owners->gpu < 0 || owners->model != gpu->model) {
        owners++;
    }
    return owners;
}

/* The best of a model stands for all, so that like GPUs get like shares on every run. */
static void settle_gpus(owner_info *owners, int count)
{
    for (const owner_info *owner = owners; owner < owners + count; owner++) {
        if (owner->gpu >= 0) {
            speed *best = &first_of_model(owners, owner)->speed;
            *best = (speed){fmax(best->flops, owner->speed.flops),
                            fmax(best->integers, owner->speed.integers),
                            fmax(best->bytes, owner->speed.bytes)};
        }
    }
    for (owner_info *owner = owners; owner < owners + count; owner++) {
        owner->speed = owner->gpu >= 0 ? first_of_model(owners, owner)->speed : owner->speed;
    }
}

typedef enum resource { BANDWIDTH, FLOPS, INTEGERS, RESOURCES } resource;

static double *share_in(owner_info *owner, resource kind)
{
    return kind == FLOPS      ? &owner->share_of_flops
           : kind == INTEGERS ? &owner->share_of_integers
                              : &owner->share;
}

static void share_resource(owner_info *owners, int count, resource kind, bool are_equal)
{
    const owner_info *fastest = owners;
    double best = 0;
    for (owner_info *owner = owners; owner < owners + count; owner++) {
        double rate = kind == FLOPS      ? owner_flops(owner)
                      : kind == INTEGERS ? owner->speed.integers
                                         : owner->speed.bytes;
        rate = *share_in(owner, kind) = are_equal ? 1 : rate;
        fastest = rate > best ? owner : fastest;
        best = fmax(best, rate);
    }
    double total = 0;
    for (owner_info *owner = owners; owner < owners + count; owner++) {
        double *share = share_in(owner, kind);
        double least = owner->gpu < 0 && fastest->gpu >= 0 ? LEAST_HELP : SLOWEST_USEFUL;
        *share = *share < best * least ? 0 : *share;
        total += *share;
    }
    for (owner_info *owner = owners; owner < owners + count; owner++) {
        *share_in(owner, kind) /= total;
    }
}

void assign_shares(owner_info *owners, int count, const int *first_owner, bool are_equal)
{
    settle_cores(owners, count, first_owner);
    settle_gpus(owners, count);
    for (resource kind = 0; kind < RESOURCES; kind++) {
        share_resource(owners, count, kind, are_equal);
    }
}

static int faster_owners(const owner_info *first, const owner_info *end, const owner_info *owner)
{
    int count = 0;
    for (const owner_info *other = first; other < end; other++) {
        count += other->share > owner->share || (other->share == owner->share && other < owner);
    }
    return count;
}

double share_of_fastest(const owner_info *first, int count, const owner_info *owner, gpu_need gpus)
{
    const owner_info *end = first + count;
    double of_rank = 0;
    for (const owner_info *other = first; other < end; other++) {
        of_rank += other->share;
    }
    /* Shares add up to 1 only within rounding. */
    double used =
        fmax(1, fmax(floor(gpus.for_work * of_rank + 1e-9), ceil(gpus.for_memory * of_rank)));
    if (owner->share == 0 || used >= count) {
        return owner->share;
    }
    double of_used = 0;
    for (const owner_info *other = first; other < end; other++) {
        of_used += faster_owners(first, end, other) < used ? other->share : 0;
    }
    return faster_owners(first, end, owner) < used ? owner->share * of_rank / of_used : 0;
}
