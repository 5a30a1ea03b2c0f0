#include "algorithms/loadflow/layout.h"

#include "algorithms/caller/network.h"
#include "runtime/status.h"

#include <complex.h>
#include <math.h>

/* A set point may equal a limit, and is met only to the tolerance. */
static const double LIMIT_MARGIN_PU = 1e-6;

typedef struct layout {
    const coppice_network *network;
    const supply_tree *tree;
    const feeder *net;
    int32_t *position; /* by bus */
} layout;

static phasor as_phasor(double complex value)
{
    return (phasor){creal(value), cimag(value)};
}

static double complex as_complex(phasor value)
{
    return value.re + I * value.im;
}

static double complex turned(double length, double degrees)
{
    return degrees == 0 ? length : length * cexp(I * degrees * (M_PI / 180));
}

static double complex turns_ratio(const coppice_network *network, int32_t branch)
{
    double tap = value_or(network->tap, branch, 0);
    return turned(tap != 0 ? tap : 1, value_or(network->shift_degrees, branch, 0));
}

static double squared_ratio(const feeder *net, int32_t p)
{
    return net->ratio[p].re * net->ratio[p].re + net->ratio[p].im * net->ratio[p].im;
}

/* Once a level has its positions, its buses share out those of the next among their children. */
static void place_buses(const layout *plan, int32_t *children)
{
    const supply_tree *tree = plan->tree;
    const feeder *net = plan->net;
    for (int32_t bus = 0; bus < net->shape.buses; bus++) {
        if (tree->feeding[bus] >= 0) {
            children[other_end(plan->network, tree->feeding[bus], bus)]++;
        }
    }
    int32_t slacks = 0;
    int32_t unsupplied = net->shape.supplied;
    net->level_starts[0] = 0;
    net->level_starts[1] = net->shape.slacks;
    for (int32_t k = 0, level = 0; k < net->shape.buses; k++) {
        int32_t bus = tree->order[k];
        if (tree->levels[bus] > level) {
            int32_t next = net->level_starts[++level];
            for (int32_t p = net->level_starts[level - 1]; p < net->level_starts[level]; p++) {
                net->nodes[p].first_child = next;
                next += children[net->nodes[p].bus];
            }
            net->level_starts[level + 1] = next;
        }
        int32_t branch = tree->feeding[bus];
        int32_t parent = branch >= 0 ? plan->position[other_end(plan->network, branch, bus)] : -1;
        int32_t p = branch == IS_SLACK ? slacks++
                    : branch == UNSUPPLIED
                        ? unsupplied++
                        : net->nodes[parent].first_child + net->nodes[parent].children++;
        net->nodes[p] = (feeder_node){.parent = parent, .bus = bus};
        plan->position[bus] = p;
    }
}

static void fill_bus(const layout *plan, int32_t p, int32_t *held)
{
    const coppice_network *network = plan->network;
    const feeder *net = plan->net;
    int32_t bus = net->nodes[p].bus;
    int32_t branch = plan->tree->feeding[bus];
    if (branch == IS_SLACK) {
        net->ratio[p] = as_phasor(turned(1, value_or(network->angle_degrees, bus, 0)));
        net->slacks[p] = (set_point){value_or(network->voltage_pu, bus, 1), .position = p};
        net->impedance[p] = (phasor){0, 0};
    } else {
        double complex above = as_complex(net->ratio[net->nodes[p].parent]);
        double complex turns = turns_ratio(network, branch);
        net->ratio[p] = as_phasor(turns == 1                   ? above
                                  : network->to[branch] == bus ? above / turns
                                                               : above * turns);
    }
    double per_kw = 1 / net->shape.base_kw;
    double per_shunt = per_kw * squared_ratio(net, p);
    net->shunt[p] = (phasor){value_or(network->shunt_kw, bus, 0) * per_shunt,
                             -value_or(network->shunt_kvar, bus, 0) * per_shunt};
    net->load[p] = (phasor){value_or(network->load_kw, bus, 0) * per_kw,
                            value_or(network->load_kvar, bus, 0) * per_kw};
    net->generation[p] = (phasor){value_or(network->generation_kw, bus, 0) * per_kw,
                                  value_or(network->generation_kvar, bus, 0) * per_kw};
    double lowest = fmax(0, value_or(network->lowest_pu, bus, DEFAULT_LOWEST_PU) - LIMIT_MARGIN_PU);
    double highest = value_or(network->highest_pu, bus, DEFAULT_HIGHEST_PU) + LIMIT_MARGIN_PU;
    net->limits[p] = (interval){lowest * lowest, highest * highest};
    if (kind_of_bus(network, bus) == COPPICE_VOLTAGE_BUS) {
        net->held[(*held)++] = (set_point){
            value_or(network->voltage_pu, bus, 1) / sqrt(squared_ratio(net, p)), .position = p};
    }
}

/* A branch's line lies on the side of its `to` bus, and so is scaled with that. */
static void fill_branch(const layout *plan, int32_t branch, int32_t *loops, int32_t *idle)
{
    const coppice_network *network = plan->network;
    const feeder *net = plan->net;
    int32_t from = plan->position[network->from[branch]];
    int32_t to = plan->position[network->to[branch]];
    int32_t after_tree = net->shape.supplied - net->shape.slacks;
    /* A closed branch has both ends supplied, or neither. */
    if (!is_closed(network, branch) || to >= net->shape.supplied) {
        net->lines[after_tree + net->shape.loops + (*idle)++] = (feeder_line){.branch = branch};
        return;
    }
    double scale = squared_ratio(net, to);
    double rating = value_or(network->rating_kva, branch, 0) / net->shape.base_kw;
    feeder_line line = {branch, rating > 0 ? 1 / (rating * rating) : 0,
                        .charging = value_or(network->charging_pu, branch, 0) / 2 * scale};
    phasor impedance = {network->r_pu[branch] / scale, network->x_pu[branch] / scale};
    int32_t child = from > to ? from : to;
    double complex ratio = 1;
    int32_t k = child - net->shape.slacks;
    if (plan->tree->feeding[net->nodes[child].bus] == branch) {
        net->impedance[child] = impedance;
    } else {
        ratio = as_complex(net->ratio[from]) /
                (turns_ratio(network, branch) * as_complex(net->ratio[to]));
        net->loops[*loops] = (feeder_loop){impedance, as_phasor(ratio), from, to};
        k = after_tree + (*loops)++;
    }
    double gain = creal(ratio * conj(ratio));
    line.per_through = fmax(gain / squared_ratio(net, from), 1 / scale);
    net->lines[k] = line;
    net->shunt[from].im += line.charging * gain;
    net->shunt[to].im += line.charging;
}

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

/* Each held bus's reactive limits, and how a bus's generators share what it gives. The buses are
 * there already; `position` is by bus. */
static coppice_status lay_out_generators(const coppice_network *network, const int32_t *position,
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

coppice_status lay_out_feeder(const coppice_network *network, const supply_tree *tree,
                              const feeder *net, arena *memory)
{
    layout plan = {network, tree, net, NEW(memory, int32_t, network->buses)};
    int32_t *children = NEW(memory, int32_t, network->buses);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    place_buses(&plan, children);
    for (int32_t p = 0, held = 0; p < net->shape.supplied; p++) {
        fill_bus(&plan, p, &held);
    }
    for (int32_t branch = 0, loops = 0, idle = 0; branch < net->shape.branches; branch++) {
        fill_branch(&plan, branch, &loops, &idle);
    }
    TRY(lay_out_generators(network, plan.position, net, memory));
    return prepare_compensation(net);
}
