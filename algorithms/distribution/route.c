#include "algorithms/distribution/route_plan.h"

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
    return store_status(plan->home);
}

static void pack_and_send(const route *plan, const shipment *rows, coppice_block *const *from,
                          int32_t columns, coppice_order order)
{
    coppice_context *context = plan->home->context;
    coppice_block *buffer = rows->buffers[columns];
    gather_link link = {from[rows->part], part_size(&plan->from, rows->part), rows->count,
                        .from = {.is_listed = true}};
    submit_gather(context, (array){buffer, rows->count, columns}, GATHER_REPLACE, rows->indices,
                  &link, 1, order);
    if (rows->rank != coppice_context_rank(context)) {
        block_transfer(buffer, rows->rank, order.priority);
        block_discard(buffer);
    }
}

void submit_route(const route *plan, coppice_block *const *from, coppice_block *const *to,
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
            plan->scratch[l].source =
                link->shipped ? link->shipped->buffers[columns] : from[link->part];
        }
        submit_gather(plan->home->context, (array){to[t], target->rows, columns}, GATHER_REPLACE,
                      target->indices, plan->scratch, target->link_count, order);
        for (int l = 0; l < target->link_count; l++) {
            if (target->links[l].shipped != NULL) {
                block_discard(plan->scratch[l].source);
            }
        }
    }
}
