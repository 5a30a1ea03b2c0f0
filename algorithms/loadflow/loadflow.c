/* The life of a prepared network. */
#include "algorithms/loadflow/loadflow.h"

#include "algorithms/loadflow/arguments.h"
#include "algorithms/loadflow/layout.h"
#include "runtime/machine/blas.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <stdlib.h>

static coppice_status prepare(coppice_loadflow *flow, const coppice_network *given,
                              const coppice_loadflow_options *options, arena *memory)
{
    coppice_context *context = flow->home.context;
    bool is_root = coppice_context_rank(context) == 0;
    coppice_network network = {0};
    coppice_status status = is_root ? accept_flow_options(options, &flow->options) : COPPICE_OK;
    TRY(agree(context, is_root && status == COPPICE_OK
                           ? accept_network(given, &flow->options, &network)
                           : status));
    broadcast(context, 0, &flow->options, sizeof flow->options);
    supply_tree tree = {0};
    TRY(find_supply_tree(context, &network, memory, &tree));
    flow->shape = tree.shape;
    TRY(agree(context, reserve_blas_buffers(is_root && tree.shape.loops + tree.shape.held > 0)));
    int64_t bytes = view_feeder(flow->shape, NULL).bytes;
    TRY(require_memory(context, "the network", (double)bytes));
    flow->network = block_create(&flow->home, 0, bytes);
    TRY(agree(context, store_status(&flow->home)));
    if (is_root) {
        feeder net = view_feeder(flow->shape, block_open(flow->network, COPPICE_WRITE));
        status = lay_out_feeder(&network, &tree, &net, memory);
        block_close(flow->network);
    }
    return agree(context, status);
}

coppice_status coppice_loadflow_create(coppice_context *context, const coppice_network *network,
                                       const coppice_loadflow_options *options,
                                       coppice_loadflow **flow)
{
    if (flow != NULL) {
        *flow = NULL;
    }
    if (context == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the context is NULL");
    }
    coppice_loadflow *created = NULL;
    TRY(allocate_object(context, flow, sizeof *created, (void **)&created));
    created->home.context = context;
    arena memory = {0};
    coppice_status status = finish_call(context, prepare(created, network, options, &memory));
    arena_release(&memory);
    if (status == COPPICE_OK && flow != NULL) {
        *flow = created;
    } else {
        coppice_loadflow_free(created);
    }
    return status;
}

void coppice_loadflow_free(coppice_loadflow *flow)
{
    if (flow != NULL) {
        coppice_context *context = flow->home.context;
        store_release(&flow->home);
        free(flow);
        finish_freeing(context);
    }
}

coppice_status coppice_loadflow_get_info(const coppice_loadflow *flow, coppice_loadflow_info *info)
{
    if (flow == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the load flow is NULL");
    }
    feeder_shape shape = flow->shape;
    coppice_loadflow_info ours = {.buses = shape.buses,
                                  .branches = shape.branches,
                                  .unsupplied = shape.buses - shape.supplied,
                                  .levels = shape.levels,
                                  .loops = shape.loops,
                                  .voltage_buses = shape.held,
                                  .scenarios = flow->scenarios,
                                  .converged = flow->converged,
                                  .generators = shape.generators};
    return write_sized(info, &ours, sizeof ours, "coppice_loadflow_info");
}

coppice_status coppice_loadflow_get_tree(coppice_loadflow *flow, int32_t *parents, int32_t *levels)
{
    if (flow == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the load flow is NULL");
    }
    TRY(enter_call(flow->home.context));
    if (coppice_context_rank(flow->home.context) == 0) {
        feeder net = view_feeder(flow->shape, block_open(flow->network, COPPICE_READ));
        for (int32_t p = 0, level = 0; p < net.shape.buses; p++) {
            feeder_node node = net.nodes[p];
            level += level < net.shape.levels && p == net.level_starts[level + 1];
            if (parents != NULL) {
                parents[node.bus] = node.parent >= 0 ? net.nodes[node.parent].bus : -1;
            }
            if (levels != NULL) {
                levels[node.bus] = p < net.shape.supplied ? level : -1;
            }
        }
        block_close(flow->network);
    }
    return finish_call(flow->home.context, COPPICE_OK);
}
