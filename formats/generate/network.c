/* A feeder with drawn loads and impedances. */
#include "codelets/loadflow/feeder.h"
#include "formats/generate/graph_specs.h"
#include "formats/network/made.h"

#include <math.h>

/* The deepest drop in the linear model; the real voltage is then near 0.925 pu. */
static const double LINEAR_DROP_PU = 0.07;
static const double BASE_MVA = 10;
static const double BASE_KV = 11;
static const double MEAN_TOTAL_KW = 5000;

int coppice_is_network_spec(const char *text)
{
    return text != NULL && starts_with_word(text, "feeder:");
}

static double drawn_between(const graph_recipe *recipe, int64_t bus, int which, double low,
                            double high)
{
    return low +
           (high - low) *
               ldexp((double)(random_word(recipe->weight_key, (uint64_t)(4 * bus + which)) >> 11U),
                     -53);
}

/* Branch k feeds bus k + 1, from an earlier one. `flows` has two zeros for each bus. */
static double deepest_drop(const coppice_network *net, double *flows)
{
    for (int64_t bus = net->buses - 1; bus > 0; bus--) {
        double kw = flows[2 * bus] + net->load_kw[bus];
        double kvar = flows[2 * bus + 1] + net->load_kvar[bus];
        flows[2L * net->from[bus - 1]] += kw;
        flows[2L * net->from[bus - 1] + 1] += kvar;
        flows[2 * bus] = (net->r_pu[bus - 1] * kw + net->x_pu[bus - 1] * kvar) / (1000 * BASE_MVA);
    }
    double deepest = flows[0] = 0;
    for (int64_t bus = 1; bus < net->buses; bus++) {
        flows[2 * bus] += flows[2L * net->from[bus - 1]];
        deepest = fmax(deepest, flows[2 * bus]);
    }
    return deepest;
}

static coppice_status draw_feeder(const graph_recipe *recipe, made_network *made, arena *temporary)
{
    int32_t buses = recipe->vertices;
    int32_t *ends = NEW(&made->memory, int32_t, 2L * buses);
    double *kw = NEW(&made->memory, double, buses);
    double *kvar = NEW(&made->memory, double, buses);
    double *kv = NEW(&made->memory, double, buses);
    double *r = NEW(&made->memory, double, buses);
    double *x = NEW(&made->memory, double, buses);
    double *flows = NEW(temporary, double, 2L * buses);
    if (made->memory.failed || flows == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    made->network = (coppice_network){sizeof made->network,
                                      buses,
                                      buses - 1,
                                      BASE_MVA,
                                      .load_kw = kw,
                                      .load_kvar = kvar,
                                      .base_kv = kv,
                                      .from = ends,
                                      .to = ends + buses,
                                      .r_pu = r,
                                      .x_pu = x};
    kv[0] = BASE_KV;
    for (int32_t bus = 1; bus < buses; bus++) {
        ends[bus - 1] = feeder_parent(recipe, bus);
        ends[buses + bus - 1] = bus;
        kv[bus] = BASE_KV;
        kw[bus] = drawn_between(recipe, bus, 0, 0.2, 1.8) * MEAN_TOTAL_KW / (buses - 1);
        kvar[bus] = drawn_between(recipe, bus, 1, 0.2, 0.6) * kw[bus];
        r[bus - 1] = drawn_between(recipe, bus, 2, 0.5, 1.5);
        x[bus - 1] = drawn_between(recipe, bus, 3, 0.3, 1.0) * r[bus - 1];
    }
    double drop = deepest_drop(&made->network, flows);
    for (int32_t k = 0; k < buses - 1; k++) {
        r[k] *= LINEAR_DROP_PU / drop;
        x[k] *= LINEAR_DROP_PU / drop;
    }
    return COPPICE_OK;
}

coppice_status coppice_generate_network(const char *spec, uint64_t seed, coppice_network **network)
{
    if (!coppice_is_network_spec(spec) || network == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "a network needs a spec feeder:N, and a place");
    }
    *network = NULL;
    graph_recipe recipe;
    TRY(read_graph_spec(spec, seed, &recipe));
    if (recipe.vertices > MOST_BUSES) {
        return FAIL(COPPICE_LIMIT_EXCEEDED, "%s is above the limit of %d buses", spec, MOST_BUSES);
    }
    made_network *made = allocate(1, sizeof *made);
    arena temporary = {0};
    coppice_status status =
        made != NULL ? draw_feeder(&recipe, made, &temporary) : COPPICE_OUT_OF_MEMORY;
    arena_release(&temporary);
    if (status == COPPICE_OK) {
        *network = &made->network;
    } else {
        coppice_network_free((coppice_network *)made);
    }
    return status;
}
