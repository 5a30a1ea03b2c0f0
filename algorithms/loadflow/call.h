/* One call's work on a prepared network: its scenarios, and each bus's and branch's extremes
 * over them. Tasks that run side by side gather extremes in blocks of their own. Those hold only
 * minima, maxima and counts, so they merge to the same result in any order. */
#ifndef ALGORITHMS_LOADFLOW_CALL_H
#define ALGORITHMS_LOADFLOW_CALL_H

#include "algorithms/loadflow/loadflow.h"

typedef enum flow_method { IN_BATCHES, ON_ONE_CORE, BY_LEVELS } flow_method;

/* All scenarios of a call. It is the same on every rank, but the addresses are rank 0's. */
typedef struct flow_plan {
    flow_batch all; /* but for its count, and where its arrays are staged */
    int64_t count;
    flow_method method;
    bool on_host;   /* are all the caller's arrays */
    int only_owner; /* that takes all scenarios, from the caller's arrays; or -1 */
} flow_plan;

typedef struct flow_call {
    coppice_loadflow *flow;
    flow_plan plan;
    store temporary;
    coppice_block *columns;
    coppice_block **extremes; /* those that tasks have written */
    int64_t extremes_count;
} flow_call;

/* The scenarios from `first` on. */
flow_batch batch_from(const flow_plan *plan, int64_t first, int64_t count, bool is_root);

/* NULL without memory, or if the call wants no extremes. */
coppice_block *new_extremes(flow_call *call, int owner);

/* For a block that tasks will write. The method has given `call->extremes` room for all of its
 * own. */
static inline void keep_extremes(flow_call *call, coppice_block *extremes)
{
    call->extremes[call->extremes_count++] = extremes;
}

/* Collective. Merge the owners' extremes into the caller's, on rank 0. */
coppice_status collect_extremes(flow_call *call, const coppice_flows *results);

#endif
