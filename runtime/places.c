#include "runtime/places.h"

#include "runtime/collective.h"
#include "runtime/context.h"
#include "runtime/cost.h"
#include "runtime/session.h"
#include "runtime/status.h"

/* Slower places than this, beside the fastest, would spend longer being fed than they save. */
static const double SLOWEST_USEFUL = 1.0 / 32;

int coppice_owner_count(const coppice_context *context)
{
    return context != NULL ? context->place_count : 0;
}

int coppice_owner_rank(const coppice_context *context, int owner)
{
    return owner >= 0 && owner < coppice_owner_count(context) ? context->places[owner].rank : -1;
}

const place *place_at(const coppice_context *context, int index)
{
    return &context->places[index];
}

int first_place_of(const coppice_context *context, int rank)
{
    return context->first_place[rank];
}

bool place_is_local(const coppice_context *context, int index)
{
    return context->places[index].rank == context->rank;
}

int team_size(const coppice_context *context, int index, int64_t work, int64_t least)
{
    const place *where = &context->places[index];
    int64_t busy = where->gpu < 0 && work > least ? work / least : 1;
    return busy < where->workers ? (int)busy : where->workers;
}

int cpu_worker_count(void)
{
    return session_get()->cpu_workers;
}

bool place_reaches(const coppice_context *context, int index, const void *array,
                   coppice_memory memory)
{
    int gpu = context->places[index].gpu;
    return gpu < 0 ? memory == COPPICE_HOST
                   : memory == COPPICE_DEVICE &&
                         device_holding(array) == session_get()->gpus[gpu].device;
}

int64_t task_memory_limit(const coppice_context *context)
{
    int64_t limit = INT64_MAX;
    for (int p = 0; p < context->place_count; p++) {
        const place *owner = &context->places[p];
        /* Each stream holds one task while it fetches the next. */
        int64_t part = owner->memory / (owner->workers > 4 ? 2 * owner->workers : 8);
        if (owner->gpu >= 0 && part < limit) {
            limit = part;
        }
    }
    return limit;
}

typedef struct rank_places {
    int count;
    place places[MAX_GPUS];
} rank_places;

static rank_places local_places(const coppice_context *context)
{
    const session *running = session_get();
    rank_places mine = {.count = running->gpu_count > 0 ? running->gpu_count : 1};
    for (int g = 0; g < mine.count; g++) {
        place *owner = &mine.places[g];
        *owner = (place){.rank = context->rank,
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

static void normalise_shares(place *places, int count)
{
    double fastest = 0;
    for (int p = 0; p < count; p++) {
        fastest = places[p].share > fastest ? places[p].share : fastest;
    }
    double total = 0;
    for (int p = 0; p < count; p++) {
        places[p].share = places[p].share < fastest * SLOWEST_USEFUL ? 0 : places[p].share;
        total += places[p].share;
    }
    for (int p = 0; p < count; p++) {
        places[p].share /= total;
    }
}

coppice_status places_discover(coppice_context *context)
{
    arena temporary = {0};
    rank_places *all = NEW(&temporary, rank_places, context->ranks);
    context->places = NEW(&context->memory, place, (int64_t)context->ranks * MAX_GPUS);
    context->first_place = NEW(&context->memory, int, context->ranks);
    bool failed = temporary.failed || context->memory.failed;
    coppice_status status = agree(context, failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
    if (status == COPPICE_OK) {
        rank_places mine = local_places(context);
        all_gather(context, &mine, sizeof mine, all);
        for (int rank = 0; rank < context->ranks; rank++) {
            context->first_place[rank] = context->place_count;
            for (int p = 0; p < all[rank].count; p++) {
                context->places[context->place_count++] = all[rank].places[p];
            }
        }
        normalise_shares(context->places, context->place_count);
    }
    arena_release(&temporary);
    return status;
}
