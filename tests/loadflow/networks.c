#include "tests/loadflow/networks.h"

#include "tests/support/device.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ARRAYS = 256 };

static void *arrays[2][MOST_ARRAYS];
static int counts[2];

static void *remember(void *array, int is_on_device)
{
    EXPECT(counts[is_on_device] < MOST_ARRAYS, "too many arrays");
    return arrays[is_on_device][counts[is_on_device]++] = array;
}

void *new_array(int64_t count, size_t size)
{
    return remember(job_allocate((size_t)count, size), 0);
}

void *on_device(const void *array, int64_t count, size_t size)
{
    return array != NULL && count > 0 ? remember(device_copy_of(array, (size_t)count * size), 1)
                                      : NULL;
}

void forget_arrays(void)
{
    while (counts[0] > 0) {
        free(arrays[0][--counts[0]]);
    }
    while (counts[1] > 0) {
        device_free(arrays[1][--counts[1]]);
    }
}

/* One in `odds` of them is drawn, and the rest are `usual`. */
static double *draw_some(dice *random, int64_t count, int odds, double low, double high,
                         double usual)
{
    double *values = new_array(count, sizeof *values);
    for (int64_t i = 0; i < count; i++) {
        values[i] = draw_one_in(random, odds) ? draw_between(random, low, high) : usual;
    }
    return values;
}

static void add_equipment(dice *random, coppice_network *net, int32_t *kind, double *r, double *x)
{
    int buses = (int)net->buses;
    double share = 1000.0 / buses;
    int rare = 2 + buses / 4;
    uint8_t *is_open = new_array(net->branches, 1);
    for (int64_t k = 0; k < net->branches; k++) {
        is_open[k] = draw_one_in(random, k < buses - 1 ? 2 * buses : 3);
    }
    for (int bus = 0; bus < buses; bus++) {
        kind[bus] = draw_one_in(random, buses) ? COPPICE_SLACK_BUS
                    : kind[bus] == COPPICE_LOAD_BUS && draw_one_in(random, buses)
                        ? COPPICE_VOLTAGE_BUS
                        : kind[bus];
    }
    /* Switches without impedance, but none that joins two set points or closes a loop. */
    for (int k = 0; k < buses - 1 && net->branches == buses - 1; k += 1 + buses / 2) {
        bool is_free =
            kind[net->from[k]] == COPPICE_LOAD_BUS && kind[net->to[k]] == COPPICE_LOAD_BUS;
        r[k] = is_free ? 0 : r[k];
        x[k] = is_free ? 0 : x[k];
    }
    net->is_open = is_open;
    net->generation_kw = draw_some(random, buses, 5, 0, share, 0);
    net->generation_kvar = draw_some(random, buses, 5, -share, share, 0);
    net->shunt_kw = draw_some(random, buses, 5, 0, share, 0);
    net->shunt_kvar = draw_some(random, buses, 5, -share, share, 0);
    net->voltage_pu = draw_some(random, buses, 1, 0.998, 1.002, 1);
    net->angle_degrees = draw_some(random, buses, 1, 29.9, 30.1, 0);
    net->lowest_pu = draw_some(random, buses, 2, 0.97, 1, 0.9);
    net->highest_pu = draw_some(random, buses, 2, 1, 1.01, 1.1);
    net->charging_pu = draw_some(random, net->branches, 3, 0, 0.5 / buses, 0);
    net->tap = draw_some(random, net->branches, rare, 0.997, 1.003, 0);
    net->shift_degrees = draw_some(random, net->branches, rare, -0.2, 0.2, 0);
    net->rating_kva = draw_some(random, net->branches, 2, share, 500, 0);
}

coppice_network draw_network(dice *random, int buses, bool plain)
{
    int branches = buses - 1 + (plain || draw_one_in(random, 3) ? 0 : draw_below(random, 8));
    int32_t *from = new_array(branches, sizeof *from);
    int32_t *to = new_array(branches, sizeof *to);
    int32_t *kind = new_array(buses, sizeof *kind);
    int *numbers = remember(draw_permutation(random, buses), 0);
    int reach = buses < 1000 && draw_one_in(random, 3) ? 3 : buses;
    for (int k = 0; k < branches; k++) {
        int far = k < buses - 1 ? k + 1 : draw_below(random, buses);
        int near = k < buses - 1 ? k - draw_below(random, k < reach ? k + 1 : reach)
                                 : draw_below(random, buses);
        bool is_turned = draw_one_in(random, 2);
        from[k] = numbers[is_turned ? far : near];
        to[k] = numbers[is_turned ? near : far];
    }
    kind[numbers[0]] = COPPICE_SLACK_BUS;
    double length = reach == buses ? 0.02 : 0.1 / (buses + 4);
    double *r = draw_some(random, branches, 1, 0.2 * length, length, 0);
    double *x = draw_some(random, branches, 1, 0.5 * length, length, 0);
    coppice_network net = {sizeof net,   buses,    branches,  1,        kind,
                           .from = from, .to = to, .r_pu = r, .x_pu = x};
    double *kw = draw_some(random, buses, 1 + !plain, -200.0 / buses, 2000.0 / buses, 0);
    /* A scenario that keeps the power factor of next to no kW would draw kvar beyond any solution.
     */
    for (int bus = 0; bus < buses; bus++) {
        kw[bus] = fabs(kw[bus]) < 50.0 / buses ? 0 : kw[bus];
    }
    net.load_kw = kw;
    net.load_kvar = draw_some(random, buses, 1 + !plain, -200.0 / buses, 800.0 / buses, 0);
    if (!plain) {
        add_equipment(random, &net, kind, r, x);
    }
    return net;
}

/* Some ranges leave out 0, some are a single value, and some are open at one end. */
static void draw_ranges(dice *random, coppice_network *net, double kvar, bool may_be_open)
{
    double *lowest = draw_some(random, net->generators, 1, -kvar, 0.2 * kvar, 0);
    double *highest = new_array(net->generators, sizeof *highest);
    uint8_t *is_off = new_array(net->generators, 1);
    for (int64_t g = 0; g < net->generators; g++) {
        highest[g] = lowest[g] + (draw_one_in(random, 8) ? 0 : draw_between(random, 0, 2 * kvar));
        highest[g] = may_be_open && draw_one_in(random, 12) ? INFINITY : highest[g];
        lowest[g] = may_be_open && draw_one_in(random, 12) ? -INFINITY : lowest[g];
        is_off[g] = draw_one_in(random, 8);
    }
    net->generator_lowest_kvar = lowest;
    net->generator_highest_kvar = highest;
    net->generator_is_off = is_off;
    net->generator_part_kvar = draw_some(random, net->generators, 1, -kvar, kvar, 0);
}

void add_generators(dice *random, coppice_network *net, int count, double spread)
{
    int32_t *kind = (int32_t *)net->kind;
    int32_t *buses = new_array(3L * count, sizeof *buses);
    bool *has_switch = new_array(net->buses, sizeof *has_switch);
    for (int64_t k = 0; k < net->branches; k++) {
        has_switch[net->from[k]] |= net->x_pu[k] == 0;
        has_switch[net->to[k]] |= net->x_pu[k] == 0;
    }
    const int *order = remember(draw_permutation(random, (int)net->buses), 0);
    for (int c = 0; c < count && c < net->buses; c++) {
        int bus = order[c];
        if (kind[bus] == COPPICE_LOAD_BUS && !has_switch[bus] && !draw_one_in(random, 8)) {
            kind[bus] = COPPICE_VOLTAGE_BUS;
            ((double *)net->voltage_pu)[bus] = draw_between(random, 1 - spread, 1 + spread);
        }
        for (int more = draw_one_in(random, 3) ? 1 + draw_below(random, 2) : 0; more >= 0; more--) {
            buses[net->generators++] = bus;
        }
    }
    net->generator_bus = buses;
    draw_ranges(random, net, 600 / sqrt(count), spread < 0.005);
}

static coppice_load_table draw_table(dice *random, int buses, int count)
{
    int style = draw_below(random, 3);
    coppice_load_table table = {.columns = style == 0   ? 0
                                           : style == 1 ? buses
                                                        : 1 + draw_below(random, buses)};
    table.buses = style == 2 ? remember(draw_permutation(random, buses), 0) : NULL;
    table.values =
        style == 0 ? NULL
                   : draw_some(random, table.columns * count, 1, -200.0 / buses, 1000.0 / buses, 0);
    return table;
}

coppice_scenarios draw_scenarios(dice *random, const coppice_network *network, int count,
                                 bool failing)
{
    coppice_scenarios drawn = {sizeof drawn, .count = count};
    drawn.kw = failing ? drawn.kw : draw_table(random, (int)network->buses, count);
    drawn.kvar = draw_table(random, (int)network->buses, count);
    double *scale =
        failing || draw_one_in(random, 2) ? draw_some(random, count, 1, 0, 1.5, 0) : NULL;
    for (int s = 1; s < count && failing; s += 7) {
        scale[s] = 1e4;
    }
    drawn.scale = scale;
    drawn.slack_pu = draw_one_in(random, 2) ? draw_some(random, count, 1, 0.997, 1.003, 0) : NULL;
    return drawn;
}

coppice_flows new_results(const coppice_network *network, int64_t count)
{
    coppice_flows results = {sizeof results,
                             .voltage_pu = new_array(count * network->buses, 2 * sizeof(double))};
    results.current_pu = new_array(count * network->branches, sizeof(double));
    results.loss_kw = new_array(count * network->branches, sizeof(double));
    results.generator_kvar = new_array(count * network->generators, sizeof(double));
    results.generator_at_limit = new_array(count * network->generators, sizeof(int32_t));
    results.summaries = new_array(count, sizeof *results.summaries);
    results.bus_extremes = new_array(network->buses, sizeof(coppice_extremes));
    results.branch_extremes = new_array(network->branches, sizeof(coppice_extremes));
    return results;
}
