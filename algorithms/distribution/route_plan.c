#include "algorithms/distribution/route_plan.h"

#include "algorithms/distribution/integers.h"
#include "runtime/collective.h"
#include "runtime/places.h"
#include "runtime/status.h"

#include <stdlib.h>
#include <string.h>

/* What one target takes from one part, and where the next of its lists' elements go. */
typedef struct tally {
    int32_t rows;
    int32_t elements;
    int32_t last_row;
    int32_t *to;
    int32_t *runs;
    int32_t *from;
} tally;

typedef struct planner {
    route *plan;
    coppice_context *context;
    tally *tallies; /* by part */
    int *used;      /* the parts that the present target uses, in order */
    int used_count;
    /* To each rank, for each shipment: its part, its count, and its rows. */
    parcels requests;
    int64_t *request_ends;
} planner;

static int64_t first_source(const route_target *target, int32_t row)
{
    return target->runs != NULL ? target->runs[row] : row;
}

static void count_sources(planner *p, const route_target *target)
{
    for (int u = 0; u < p->used_count; u++) {
        p->tallies[p->used[u]] = (tally){0};
    }
    p->used_count = 0;
    int part = 0;
    for (int32_t row = 0; row < target->rows; row++) {
        for (int64_t s = first_source(target, row); s < first_source(target, row + 1); s++) {
            if (target->sources[s] != NO_SOURCE) {
                part = part_holding(&p->plan->from, target->sources[s], part);
                tally *seen = &p->tallies[part];
                if (seen->elements++ == 0) {
                    p->used[p->used_count++] = part;
                }
                seen->rows += seen->rows == 0 || seen->last_row != row;
                seen->last_row = row;
            }
        }
    }
    qsort(p->used, (size_t)p->used_count, sizeof *p->used, compare_indices);
}

static void list_sources(planner *p, const route_target *target)
{
    int part = 0;
    for (int32_t row = 0; row < target->rows; row++) {
        for (int64_t s = first_source(target, row); s < first_source(target, row + 1); s++) {
            if (target->sources[s] != NO_SOURCE) {
                part = part_holding(&p->plan->from, target->sources[s], part);
                tally *seen = &p->tallies[part];
                if (seen->last_row != row && seen->to != NULL) {
                    *seen->to++ = row;
                }
                if (seen->runs != NULL) {
                    seen->runs += seen->last_row != row;
                    *seen->runs = seen->elements + 1;
                }
                seen->last_row = row;
                seen->from[seen->elements++] =
                    (int32_t)(target->sources[s] - p->plan->from.starts[part]);
            }
        }
    }
}

static int rank_of_part(const planner *p, int part)
{
    return place_at(p->context, p->plan->from.owners[part])->rank;
}

/* Gives each link the lists that it cannot do without. Returns their total length. */
static int64_t lay_out_links(const planner *p, const route_target *target, route_link *links)
{
    int64_t length = 0;
    for (int u = 0; u < p->used_count; u++) {
        int part = p->used[u];
        const tally *seen = &p->tallies[part];
        gather_link *rows = &links[u].rows;
        bool is_shipped = p->plan->from.owners[part] != target->owner;
        links[u].part = part;
        rows->count = seen->rows;
        rows->source_rows = is_shipped ? seen->elements : part_size(&p->plan->from, part);
        rows->to = (row_list){.list = length, .is_listed = seen->rows < target->rows};
        length += rows->to.is_listed ? seen->rows : 0;
        rows->has_runs = seen->elements > seen->rows;
        rows->runs = length;
        length += rows->has_runs ? seen->rows + 1 : 0;
        rows->from = (row_list){.list = length, .is_listed = !is_shipped};
        length += is_shipped ? 0 : seen->elements;
    }
    return length;
}

static void aim_tallies(planner *p, const planned_target *planned, int32_t *indices)
{
    for (const route_link *link = planned->links; link < planned->links + planned->link_count;
         link++) {
        tally *seen = &p->tallies[link->part];
        int32_t *from = indices + link->rows.from.list;
        if (!link->rows.from.is_listed) {
            int64_t *end = &p->request_ends[rank_of_part(p, link->part)];
            from = (int32_t *)p->requests.elements + *end + 2;
            from[-2] = link->part;
            from[-1] = seen->elements;
            *end += 2 + seen->elements;
        }
        *seen = (tally){.last_row = -1,
                        .to = link->rows.to.is_listed ? indices + link->rows.to.list : NULL,
                        .runs = link->rows.has_runs ? indices + link->rows.runs : NULL,
                        .from = from};
    }
}

static coppice_status plan_target(planner *p, const route_target *target, planned_target *planned)
{
    store *home = p->plan->home;
    count_sources(p, target);
    *planned = (planned_target){.rows = target->rows,
                                .link_count = p->used_count,
                                .links = NEW(&home->memory, route_link, p->used_count)};
    TRY(store_status(home));
    int64_t length = lay_out_links(p, target, planned->links);
    int32_t *indices = allocate(length, sizeof *indices);
    if (indices == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    aim_tallies(p, planned, indices);
    list_sources(p, target);
    planned->indices = block_create_filled(home, target->owner, indices, 4 * length);
    free(indices);
    return store_status(home);
}

static coppice_status plan_targets(planner *p, const route_target *targets, arena *temporary)
{
    route *plan = p->plan;
    int ranks = coppice_context_ranks(p->context);
    p->tallies = NEW(temporary, tally, plan->from.count);
    p->used = NEW(temporary, int, plan->from.count);
    p->requests.starts = NEW(temporary, int64_t, ranks + 1);
    p->request_ends = NEW(temporary, int64_t, ranks);
    if (temporary->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int t = 0; t < plan->target_count && place_count(p->context) > 1; t++) {
        count_sources(p, &targets[t]);
        for (int u = 0; u < p->used_count; u++) {
            if (plan->from.owners[p->used[u]] != targets[t].owner) {
                p->requests.starts[rank_of_part(p, p->used[u]) + 1] +=
                    2 + p->tallies[p->used[u]].elements;
            }
        }
    }
    for (int rank = 0; rank < ranks; rank++) {
        p->request_ends[rank] = p->requests.starts[rank];
        p->requests.starts[rank + 1] += p->requests.starts[rank];
    }
    p->requests.elements = NEW(temporary, int32_t, p->requests.starts[ranks]);
    if (temporary->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int t = 0; t < plan->target_count; t++) {
        TRY(plan_target(p, &targets[t], &plan->targets[t]));
    }
    return COPPICE_OK;
}

static coppice_status plan_packing(route *plan, parcels requests)
{
    int ranks = coppice_context_ranks(plan->home->context);
    const int32_t *words = requests.elements;
    int count = 0;
    for (int64_t w = 0; w < requests.starts[ranks]; w += 2 + words[w + 1]) {
        count++;
    }
    plan->packed = NEW(&plan->home->memory, shipment, count);
    TRY(store_status(plan->home));
    for (int rank = 0; rank < ranks; rank++) {
        for (int64_t w = requests.starts[rank]; w < requests.starts[rank + 1];
             w += 2 + words[w + 1]) {
            plan->packed[plan->packed_count++] = (shipment){
                .part = words[w],
                .count = words[w + 1],
                .rank = rank,
                .indices = block_create_filled(plan->home, plan->from.owners[words[w]],
                                               &words[w + 2], 4 * (int64_t)words[w + 1])};
        }
    }
    return store_status(plan->home);
}

/* Between two GPUs of one rank both ends are here, and share one shipment. */
static coppice_status attach_shipments(const planner *p)
{
    route *plan = p->plan;
    int rank = coppice_context_rank(p->context);
    shipment *own = plan->packed;
    while (own < plan->packed + plan->packed_count && own->rank != rank) {
        own++;
    }
    for (int t = 0; t < plan->target_count; t++) {
        for (int l = 0; l < plan->targets[t].link_count; l++) {
            route_link *link = &plan->targets[t].links[l];
            if (link->rows.from.is_listed) {
                continue;
            }
            bool is_own = rank_of_part(p, link->part) == rank;
            link->shipped = is_own ? own++ : NEW(&plan->home->memory, shipment, 1);
            TRY(store_status(plan->home));
            link->shipped->part = link->part;
            link->shipped->count = link->rows.source_rows;
        }
    }
    return COPPICE_OK;
}

coppice_status route_create(store *home, coppice_status status, const partition *from,
                            const route_target *targets, int target_count, route **created)
{
    planned_target *planned = NEW(&home->memory, planned_target, target_count);
    gather_link *scratch = NEW(&home->memory, gather_link, from->count);
    partition parts = {from->count, NEW(&home->memory, int64_t, from->count + 1),
                       NEW(&home->memory, int, from->count)};
    route *plan = NEW(&home->memory, route, 1);
    TRY(agree(home->context,
              status == COPPICE_OK && plan == NULL ? COPPICE_OUT_OF_MEMORY : status));
    memcpy(parts.starts, from->starts, (size_t)(parts.count + 1) * sizeof *parts.starts);
    memcpy(parts.owners, from->owners, (size_t)parts.count * sizeof *parts.owners);
    *plan = (route){home, parts, target_count, planned, .scratch = scratch};

    arena temporary = {0};
    planner p = {.plan = plan, .context = home->context};
    parcels received;
    status = plan_targets(&p, targets, &temporary);
    status = exchange(home->context, status, p.requests, sizeof(int32_t), &temporary, &received);
    status = status == COPPICE_OK ? plan_packing(plan, received) : status;
    status = status == COPPICE_OK ? attach_shipments(&p) : status;
    status = status == COPPICE_OK ? route_prepare(plan, 1) : status;
    arena_release(&temporary);
    TRY(agree(home->context, status));
    *created = plan;
    return COPPICE_OK;
}
