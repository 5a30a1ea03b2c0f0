/* Each held bus's reactive limits, and how a bus's generators share what it gives. */
#include "algorithms/loadflow/tree.h"
#include "formats/network/defaults.h"

/* Stands for infinite room, so that shares stay finite. */
static const double AMPLE_KVAR = 1e100;

/* The generators of one bus, in sum. */
typedef struct station {
    bool has_generators;
    interval limits;
    double rest;
    double room_up;
    double room_down;
} station;

static interval limits_of(const coppice_network *network, int64_t g)
{
    return (interval){lowest_kvar_of(network, g), highest_kvar_of(network, g)};
}

bool has_reactive_limits(const coppice_network *network)
{
    bool has_any = false;
    for (int64_t g = 0; g < network->generators; g++) {
        interval limits = limits_of(network, g);
        has_any |= kind_of_bus(network, network->generator_bus[g]) == COPPICE_VOLTAGE_BUS &&
                   (isfinite(limits.lowest) || isfinite(limits.highest));
    }
    return has_any;
}

/* With its room in each direction in the place of its shares. */
static feeder_generator join_station(station *at, interval limits)
{
    feeder_generator own = {limits, .rest = within(0, limits), .source = -1};
    own.share_up = fmin(limits.highest - own.rest, AMPLE_KVAR);
    own.share_down = fmin(own.rest - limits.lowest, AMPLE_KVAR);
    at->has_generators = true;
    at->limits.lowest += limits.lowest;
    at->limits.highest += limits.highest;
    at->rest += own.rest;
    at->room_up += own.share_up;
    at->room_down += own.share_down;
    return own;
}

static feeder_generator on_load_bus(const coppice_network *network, int64_t g, const feeder *net,
                                    int32_t p)
{
    interval limits = limits_of(network, g);
    double asked = value_or(network->generator_part_kvar, g, 0);
    net->generation[p].im += (within(asked, limits) - asked) / net->shape.base_kw;
    return (feeder_generator){limits, .rest = within(asked, limits), .source = -1,
                              .side = is_running(network, g) ? side_beyond(asked, limits) : 0};
}

/* The slacks count first, then the held buses; -1 for any other position. */
static int32_t source_at(const feeder *net, int32_t p)
{
    for (int32_t h = 0; h < net->shape.held; h++) {
        if (net->held[h].position == p) {
            return net->shape.slacks + h;
        }
    }
    return p < net->shape.slacks ? p : -1;
}

coppice_status lay_out_generators(const coppice_network *network, const int32_t *position,
                                  const feeder *net, arena *memory)
{
    station *stations = NEW(memory, station, net->shape.slacks + net->shape.held);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t g = 0; g < net->shape.generators; g++) {
        int32_t p = position[network->generator_bus[g]];
        int32_t source = source_at(net, p);
        if (source >= 0) {
            net->generators[g] = join_station(&stations[source], limits_of(network, g));
            net->generators[g].source = is_running(network, g) ? source : -1;
        } else {
            net->generators[g] = p < net->shape.supplied ? on_load_bus(network, g, net, p)
                                                         : (feeder_generator){.source = -1};
        }
    }
    for (int32_t g = 0; g < net->shape.generators; g++) {
        feeder_generator *own = &net->generators[g];
        if (own->source >= 0) {
            const station *all = &stations[own->source];
            own->rest_of_bus = all->rest;
            own->share_up /= all->room_up > 0 ? all->room_up : 1;
            own->share_down /= all->room_down > 0 ? all->room_down : 1;
        }
    }
    for (int32_t h = 0; h < net->shape.held; h++) {
        const station *all = &stations[net->shape.slacks + h];
        net->held[h].output = all->has_generators
                                  ? (interval){all->limits.lowest / net->shape.base_kw,
                                               all->limits.highest / net->shape.base_kw}
                                  : (interval){-INFINITY, INFINITY};
    }
    return COPPICE_OK;
}
