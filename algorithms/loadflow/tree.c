#include "algorithms/loadflow/tree.h"

#include "algorithms/caller/network.h"
#include "codelets/integers.h"
#include "runtime/machine/host_memory.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <coppice/toposort.h>

/* Each bus's closed branches. */
typedef struct incidence {
    int64_t *starts;
    int32_t *branches;
} incidence;

static void list_branches(const coppice_network *network, incidence at)
{
    for (int32_t k = 0; k < network->branches; k++) {
        at.starts[network->from[k] + 1] += is_closed(network, k);
        at.starts[network->to[k] + 1] += is_closed(network, k);
    }
    counts_to_cursors(at.starts, network->buses);
    for (int32_t k = 0; k < network->branches; k++) {
        if (is_closed(network, k)) {
            at.branches[at.starts[network->from[k] + 1]++] = k;
            at.branches[at.starts[network->to[k] + 1]++] = k;
        }
    }
}

/* A file's branches point either way. A search from all slacks turns them away from those: the arcs
 * go from `parents` to `reached`, which both start with the slacks. */
static void orient(const coppice_network *network, incidence at, supply_tree *tree,
                   int32_t *parents, int32_t *reached)
{
    feeder_shape *shape = &tree->shape;
    for (int32_t bus = 0; bus < shape->buses; bus++) {
        bool is_slack = kind_of_bus(network, bus) == COPPICE_SLACK_BUS;
        tree->feeding[bus] = is_slack ? IS_SLACK : UNSUPPLIED;
        reached[shape->slacks] = bus;
        shape->slacks += is_slack;
    }
    shape->supplied = shape->slacks;
    int64_t ends = 0;
    for (int32_t next = 0; next < shape->supplied; next++) {
        int32_t bus = reached[next];
        shape->held += kind_of_bus(network, bus) == COPPICE_VOLTAGE_BUS;
        for (int64_t e = at.starts[bus]; e < at.starts[bus + 1]; e++, ends++) {
            int32_t other = other_end(network, at.branches[e], bus);
            if (tree->feeding[other] == UNSUPPLIED) {
                tree->feeding[other] = at.branches[e];
                parents[shape->supplied] = bus;
                reached[shape->supplied++] = other;
            }
        }
    }
    /* Each closed branch between supplied buses was met from both ends. Those that feed no bus
     * close loops. */
    shape->loops = (int32_t)(ends / 2) - (shape->supplied - shape->slacks);
}

/* On some voltage-controlled bus. */
static bool has_reactive_limits(const coppice_network *network)
{
    bool has_any = false;
    for (int64_t g = 0; g < network->generators; g++) {
        has_any |= kind_of_bus(network, network->generator_bus[g]) == COPPICE_VOLTAGE_BUS &&
                   (isfinite(lowest_kvar_of(network, g)) || isfinite(highest_kvar_of(network, g)));
    }
    return has_any;
}

static coppice_status find_arcs(const coppice_network *network, arena *memory, supply_tree *tree,
                                coppice_sparse *arcs)
{
    int32_t buses = (int32_t)network->buses;
    feeder_shape *shape = &tree->shape;
    *shape = (feeder_shape){
        buses, (int32_t)network->branches, .generators = (int32_t)network->generators,
        .has_limits = has_reactive_limits(network), .base_kw = 1000 * network->base_mva};
    TRY(require_host_memory("the network", 220.0 * buses + 48.0 * shape->branches));
    incidence at = {NEW(memory, int64_t, network->buses + 1),
                    NEW(memory, int32_t, 2 * network->branches)};
    int32_t *parents = NEW(memory, int32_t, buses);
    int32_t *reached = NEW(memory, int32_t, buses);
    tree->feeding = NEW(memory, int32_t, buses);
    tree->order = NEW(memory, int32_t, buses);
    tree->levels = NEW(memory, int32_t, buses);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    list_branches(network, at);
    orient(network, at, tree, parents, reached);
    if (shape->loops > MOST_LOOPS || shape->held > MOST_HELD_BUSES) {
        return FAIL(
            COPPICE_LIMIT_EXCEEDED,
            "the network has %d closed loops and %d voltage-controlled buses; the sweeps are for "
            "radial networks, with up to %d of each",
            shape->loops, shape->held, MOST_LOOPS);
    }
    *arcs = (coppice_sparse){sizeof *arcs,
                             .rows = buses,
                             .columns = buses,
                             .entries = shape->supplied - shape->slacks,
                             .row_index = parents + shape->slacks,
                             .column_index = reached + shape->slacks};
    return COPPICE_OK;
}

static coppice_status read_levels(coppice_toposort *sort, bool is_root, supply_tree *tree)
{
    coppice_toposort_info info = {.size = sizeof info};
    TRY(coppice_toposort_get_info(sort, &info));
    tree->shape.levels = (int32_t)info.levels;
    coppice_integers all = {sizeof all, .count = is_root ? tree->shape.buses : 0,
                            .values = tree->order};
    TRY(coppice_toposort_get_order(sort, &all));
    all.values = tree->levels;
    return coppice_toposort_get_levels(sort, &all);
}

coppice_status find_supply_tree(coppice_context *context, const coppice_network *network,
                                arena *memory, supply_tree *tree)
{
    bool is_root = coppice_context_rank(context) == 0;
    coppice_sparse arcs = {0};
    TRY(agree(context, is_root ? find_arcs(network, memory, tree, &arcs) : COPPICE_OK));
    broadcast(context, 0, &tree->shape, sizeof tree->shape);
    coppice_graph *graph = NULL;
    coppice_toposort *sort = NULL;
    TRY(coppice_graph_create(context, is_root ? &arcs : NULL, &graph));
    coppice_status status = coppice_toposort_find(graph, NULL, &sort);
    status = status == COPPICE_OK ? read_levels(sort, is_root, tree) : status;
    coppice_toposort_free(sort);
    coppice_graph_free(graph);
    return status;
}
