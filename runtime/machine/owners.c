#include "runtime/machine/owners.h"

#include "runtime/context.h"
#include "runtime/machine/cost.h"
#include "runtime/machine/session.h"

/* Slower owners than this, beside the fastest, would spend longer being fed than they save. */
static const double SLOWEST_USEFUL = 1.0 / 32;

int coppice_owner_count(const coppice_context *context)
{
    return context != NULL ? context->owner_count : 0;
}

int coppice_owner_rank(const coppice_context *context, int owner)
{
    return owner >= 0 && owner < coppice_owner_count(context) ? context->owners[owner].rank : -1;
}

const owner_info *owner_at(const coppice_context *context, int index)
{
    return &context->owners[index];
}

int first_owner_of(const coppice_context *context, int rank)
{
    return context->first_owner[rank];
}

bool owner_is_local(const coppice_context *context, int index)
{
    return context->owners[index].rank == context->rank;
}

int team_size(const coppice_context *context, int index, int64_t work, int64_t least)
{
    const owner_info *where = &context->owners[index];
    int64_t busy = where->gpu < 0 && work > least ? work / least : 1;
    return busy < where->workers ? (int)busy : where->workers;
}

int cpu_worker_count(void)
{
    return session_get()->cpu_workers;
}

bool owner_reaches(const coppice_context *context, int index, const void *array,
                   coppice_memory memory)
{
    int gpu = context->owners[index].gpu;
    return gpu < 0 ? memory == COPPICE_HOST
                   : memory == COPPICE_DEVICE &&
                         device_holding(array) == session_get()->gpus[gpu].device;
}

int64_t task_memory_limit(const coppice_context *context)
{
    int64_t limit = INT64_MAX;
    for (int o = 0; o < context->owner_count; o++) {
        const owner_info *owner = &context->owners[o];
        /* Each stream holds one task while it fetches the next. */
        int64_t part = owner->memory / (owner->workers > 4 ? 2 * owner->workers : 8);
        if (owner->gpu >= 0 && part < limit) {
            limit = part;
        }
    }
    return limit;
}

typedef struct rank_owners {
    int count;
    owner_info owners[MAX_GPUS];
} rank_owners;

static rank_owners local_owners(const coppice_context *context)
{
    const session *running = session_get();
    rank_owners mine = {.count = running->gpu_count > 0 ? running->gpu_count : 1};
    for (int g = 0; g < mine.count; g++) {
        owner_info *owner = &mine.owners[g];
        *owner = (owner_info){.rank = context->rank,
                              .host = context->host,
                              .gpu = -1,
                              .has_cores = running->cpu_workers > 0};
        if (running->gpu_count > 0) {
            owner->gpu = g;
            owner->workers = running->gpus[g].stream_count;
            owner->memory = running->gpus[g].memory;
            owner->share = GPU_FLOPS_PER_US;
        } else {
            owner->workers = running->cpu_workers;
            owner->share = CORE_FLOPS_PER_US * running->cpu_workers;
        }
        if (running->place_anywhere) {
            owner->share = 1;
        }
    }
    return mine;
}

/* On entry each `share` is a speed. */
static void normalise_shares(owner_info *owners, int count)
{
    double fastest = 0;
    for (int o = 0; o < count; o++) {
        fastest = owners[o].share > fastest ? owners[o].share : fastest;
    }
    double total = 0;
    for (int o = 0; o < count; o++) {
        owners[o].share = owners[o].share < fastest * SLOWEST_USEFUL ? 0 : owners[o].share;
        total += owners[o].share;
    }
    for (int o = 0; o < count; o++) {
        owners[o].share /= total;
    }
}

coppice_status owners_discover(coppice_context *context)
{
    arena temporary = {0};
    rank_owners *all = NEW(&temporary, rank_owners, context->ranks);
    context->owners = NEW(&context->memory, owner_info, (int64_t)context->ranks * MAX_GPUS);
    context->first_owner = NEW(&context->memory, int, context->ranks);
    bool failed = temporary.failed || context->memory.failed;
    coppice_status status =
        transport_agree(context->transport, failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
    if (status == COPPICE_OK) {
        rank_owners mine = local_owners(context);
        transport_all_gather(context->transport, ALL_RANKS, &mine, sizeof mine, all);
        for (int rank = 0; rank < context->ranks; rank++) {
            context->first_owner[rank] = context->owner_count;
            for (int o = 0; o < all[rank].count; o++) {
                context->owners[context->owner_count++] = all[rank].owners[o];
            }
        }
        normalise_shares(context->owners, context->owner_count);
    }
    arena_release(&temporary);
    return status;
}
