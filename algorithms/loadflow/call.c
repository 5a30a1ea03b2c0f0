#include "algorithms/loadflow/call.h"

#include "runtime/call.h"
#include "runtime/status.h"

#include <math.h>
#include <string.h>

flow_batch batch_from(const flow_plan *plan, int64_t first, int64_t count, bool is_root)
{
    flow_batch batch = plan->all;
    batch.count = (int32_t)count;
    for (int a = 0; a < FLOW_ARRAYS; a++) {
        flow_array *array = &batch.arrays[a];
        array->caller =
            is_root && array->row_bytes > 0 ? array->caller + first * array->row_bytes : NULL;
    }
    return batch;
}

coppice_block *new_extremes(flow_call *call, int owner)
{
    return call->plan.all.has_extremes
               ? block_create(&call->temporary, owner, extremes_bytes(call->flow->shape))
               : NULL;
}

static double root_of_bits(unsigned long long bits)
{
    double square = 0;
    memcpy(&square, &bits, sizeof square);
    return sqrt(square);
}

static void merge(coppice_extremes *into, extreme_bits found)
{
    /* It is still 0 if no scenario of that block has converged. */
    if (found.lowest != 0) {
        into->lowest = fmin(into->lowest, root_of_bits(~found.lowest));
        into->highest = fmax(into->highest, root_of_bits(found.highest));
        into->outside += (int64_t)found.outside;
    }
}

static void clear(coppice_extremes *extremes, int32_t count)
{
    for (int32_t i = 0; i < count && extremes != NULL; i++) {
        extremes[i] = (coppice_extremes){NAN, NAN, 0};
    }
}

coppice_status collect_extremes(flow_call *call, const coppice_flows *results)
{
    coppice_context *context = call->temporary.context;
    feeder_shape shape = call->flow->shape;
    for (int64_t e = 0; e < call->extremes_count; e++) {
        block_transfer(call->extremes[e], 0, 0);
    }
    TRY(settle(context));
    if (coppice_context_rank(context) != 0) {
        return COPPICE_OK;
    }
    if (!results->adds_to_extremes) {
        clear(results->bus_extremes, shape.buses);
        clear(results->branch_extremes, shape.branches);
    }
    feeder net = view_feeder(shape, block_open(call->flow->network, COPPICE_READ));
    for (int64_t e = 0; e < call->extremes_count; e++) {
        const extreme_bits *found = block_open(call->extremes[e], COPPICE_READ);
        for (int32_t p = 0; p < shape.buses && results->bus_extremes != NULL; p++) {
            merge(&results->bus_extremes[net.nodes[p].bus], found[p]);
        }
        for (int32_t k = 0; k < shape.branches && results->branch_extremes != NULL; k++) {
            merge(&results->branch_extremes[net.lines[k].branch], found[shape.buses + k]);
        }
        block_close(call->extremes[e]);
    }
    block_close(call->flow->network);
    return COPPICE_OK;
}
