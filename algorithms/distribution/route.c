#include "algorithms/distribution/route.h"

#include "algorithms/distribution/route_plan.h"
#include "runtime/status.h"

#include <string.h>

static void prepare_shipment(const route *plan, shipment *rows, int32_t columns)
{
    if (rows != NULL && rows->buffers[columns] == NULL) {
        rows->buffers[columns] = block_create(plan->home, plan->from.owners[rows->part],
                                              array_bytes(rows->count, columns));
    }
}

coppice_status route_prepare(route *plan, int32_t columns)
{
    for (int s = 0; s < plan->packed_count; s++) {
        prepare_shipment(plan, &plan->packed[s], columns);
    }
    for (int t = 0; t < plan->target_count; t++) {
        for (int l = 0; l < plan->targets[t].link_count; l++) {
            prepare_shipment(plan, plan->targets[t].links[l].shipped, columns);
        }
    }
    if (plan->next != NULL && plan->relays[columns] == NULL) {
        TRY(route_prepare(plan->next, columns));
        coppice_block **relays = blocks_of_parts(plan->home, &plan->next->from, columns);
        TRY(store_status(plan->home));
        plan->relays[columns] = relays;
    }
    return store_status(plan->home);
}

coppice_status route_join(route *first, route *second)
{
    first->next = second;
    return route_prepare(first, 1);
}

/* The local parts are blocks, or else one array. */
typedef struct local_rows {
    coppice_block *const *blocks;
    const double *array;
    int64_t first; /* the row that the array starts with */
} local_rows;

static void aim_at_part(const route *plan, local_rows from, int part, gather_link *link)
{
    if (from.blocks != NULL) {
        link->source = from.blocks[part];
    } else {
        link->in_place = from.array + (plan->from.starts[part] - from.first);
    }
}

static void pack_and_send(const route *plan, const shipment *rows, local_rows from, int32_t columns,
                          coppice_order order)
{
    coppice_context *context = plan->home->context;
    coppice_block *buffer = rows->buffers[columns];
    gather_link link = {NULL, part_size(&plan->from, rows->part), rows->count,
                        .from = {.is_listed = true}};
    aim_at_part(plan, from, rows->part, &link);
    submit_gather(context, (array){buffer, rows->count, columns}, GATHER_REPLACE, rows->indices,
                  &link, 1, order);
    if (rows->rank != coppice_context_rank(context)) {
        block_transfer(buffer, rows->rank, order.priority);
        block_discard(buffer);
    }
}

static void submit_gathers(const route *plan, local_rows from, coppice_block *const *to,
                           int32_t columns, coppice_order order)
{
    for (int s = 0; s < plan->packed_count; s++) {
        pack_and_send(plan, &plan->packed[s], from, columns, order);
    }
    for (int t = 0; t < plan->target_count; t++) {
        const planned_target *target = &plan->targets[t];
        for (int l = 0; l < target->link_count; l++) {
            const route_link *link = &target->links[l];
            plan->scratch[l] = link->rows;
            if (link->shipped != NULL) {
                plan->scratch[l].source = link->shipped->buffers[columns];
            } else {
                aim_at_part(plan, from, link->part, &plan->scratch[l]);
            }
        }
        submit_gather(plan->home->context, (array){to[t], target->rows, columns}, GATHER_REPLACE,
                      target->indices, plan->scratch, target->link_count, order);
    }
    /* Afterwards, since it would end the gathers' sequences. */
    for (int t = 0; t < plan->target_count; t++) {
        const planned_target *target = &plan->targets[t];
        for (int l = 0; l < target->link_count; l++) {
            if (target->links[l].shipped != NULL) {
                block_discard(target->links[l].shipped->buffers[columns]);
            }
        }
    }
}

void submit_route(const route *plan, coppice_block *const *from, coppice_block *const *to,
                  int32_t columns, coppice_order order)
{
    if (plan->next != NULL) {
        coppice_block **relays = plan->relays[columns];
        submit_gathers(plan, (local_rows){.blocks = from},
                       relays + first_local_part(plan->home->context, &plan->next->from), columns,
                       order);
        submit_route(plan->next, relays, to, columns, order);
        return;
    }
    submit_gathers(plan, (local_rows){.blocks = from}, to, columns, order);
}

void submit_route_in_place(const route *plan, const double *rows, coppice_block *const *to)
{
    int64_t first = plan->from.starts[first_local_part(plan->home->context, &plan->from)];
    submit_gathers(plan, (local_rows){.array = rows, .first = first}, to, 1, (coppice_order){0});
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
static coppice_status attach_shipments(route *plan)
{
    int rank = coppice_context_rank(plan->home->context);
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
            bool is_own = rank_of_part(plan, link->part) == rank;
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
    parcels requests = {0};
    parcels received;
    status = plan_targets(plan, targets, &temporary, &requests);
    status = exchange(home->context, status, requests, sizeof(int32_t), &temporary, &received);
    status = status == COPPICE_OK ? plan_packing(plan, received) : status;
    status = status == COPPICE_OK ? attach_shipments(plan) : status;
    status = status == COPPICE_OK ? route_prepare(plan, 1) : status;
    arena_release(&temporary);
    TRY(agree(home->context, status));
    *created = plan;
    return COPPICE_OK;
}
