#include "runtime/machine/owners.h"

#include "runtime/context.h"
#include "runtime/machine/session.h"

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

double share_among_few(const coppice_context *context, int index, gpu_need gpus)
{
    const owner_info *owner = &context->owners[index];
    return owner->always_shares
               ? owner->share
               : share_of_fastest(&context->owners[context->first_owner[owner->rank]],
                                  owners_of_rank(context, owner->rank), owner, gpus);
}

int64_t least_gpu_memory(const coppice_context *context)
{
    return context->least_gpu_memory;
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

int host_worker_count(const coppice_context *context)
{
    bool borrows = context->always_borrows || context->is_among_leads;
    return cpu_worker_count() + (borrows ? context->borrowed_workers : 0);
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
    bool can_borrow;
    bool place_anywhere;
    owner_info owners[MAX_GPUS];
} rank_owners;

static rank_owners local_owners(const coppice_context *context, int lead)
{
    const session *running = session_get();
    bool has_gpus = transport_lowest(context->transport, running->gpu_count == 0) == 0;
    bool is_measured = has_gpus && !context->options.reproducible;
    rank_owners mine = {.count = running->gpu_count > 0 ? running->gpu_count : 1,
                        .can_borrow = context->borrowed_workers > 0,
                        .place_anywhere = running->place_anywhere};
    for (int g = 0; g < mine.count; g++) {
        owner_info *owner = &mine.owners[g];
        *owner =
            (owner_info){.rank = context->rank,
                         .host = context->host,
                         .lead = lead,
                         .always_shares = running->always_shares || context->options.reproducible,
                         .gpu = -1,
                         .workers = running->cpu_workers,
                         .has_cores = running->cpu_workers > 0,
                         .core = is_measured ? session_core_speed() : TYPICAL_CORE};
        if (running->gpu_count > 0) {
            owner->gpu = g;
            owner->model = running->gpus[g].model;
            owner->workers = running->gpus[g].stream_count;
            owner->memory = running->gpus[g].memory;
            owner->speed = is_measured ? running->gpus[g].speed : TYPICAL_GPU;
            owner->cores_beside = is_measured ? (double)running->cpu_workers / mine.count : 0;
        }
    }
    return mine;
}

static void settle_leads(coppice_context *context, const rank_owners *all)
{
    context->always_borrows = true;
    for (owner_info *owner = context->owners; owner < context->owners + context->owner_count;
         owner++) {
        owner->lead = all[owner->lead].can_borrow ? owner->lead : owner->rank;
        context->always_borrows &=
            owner->lead != context->rank || owner->rank == context->rank ||
            owner->share + owner->share_of_flops + owner->share_of_integers == 0;
    }
    transport_choose_leads(context->transport, lead_of(context, context->rank) == context->rank);
}

static int64_t find_least_gpu_memory(const coppice_context *context)
{
    int64_t least = INT64_MAX;
    for (const owner_info *owner = context->owners; owner < context->owners + context->owner_count;
         owner++) {
        least = owner->gpu >= 0 && owner->memory < least ? owner->memory : least;
    }
    return least;
}

coppice_status owners_discover(coppice_context *context, int lead)
{
    arena temporary = {0};
    rank_owners *all = NEW(&temporary, rank_owners, context->ranks);
    context->owners = NEW(&context->memory, owner_info, (int64_t)context->ranks * MAX_GPUS);
    context->first_owner = NEW(&context->memory, int, context->ranks);
    bool failed = temporary.failed || context->memory.failed;
    coppice_status status =
        transport_agree(context->transport, failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
    if (status == COPPICE_OK) {
        rank_owners mine = local_owners(context, lead);
        transport_all_gather(context->transport, ALL_RANKS, &mine, sizeof mine, all);
        for (int rank = 0; rank < context->ranks; rank++) {
            context->first_owner[rank] = context->owner_count;
            for (int o = 0; o < all[rank].count; o++) {
                context->owners[context->owner_count++] = all[rank].owners[o];
            }
        }
        /* The ranks' variables may differ, and their shares must not. */
        assign_shares(context->owners, context->owner_count, context->first_owner,
                      all[0].place_anywhere);
        settle_leads(context, all);
        context->least_gpu_memory = find_least_gpu_memory(context);
    }
    arena_release(&temporary);
    return status;
}
