#include "algorithms/loadflow/arguments.h"

#include "algorithms/caller/network.h"
#include "codelets/loadflow/feeder.h"
#include "runtime/status.h"

#include <math.h>

enum { DEFAULT_ITERATIONS = 100 };

typedef struct named_values {
    const char *name;
    const double *values;
    double least;
} named_values;

/* The first array whose element is out of its range, or NULL. */
static const named_values *first_unfit(const named_values *arrays, int64_t index)
{
    for (; arrays->name != NULL; arrays++) {
        double value = value_or(arrays->values, index, 0);
        if (!isfinite(value) || value < arrays->least) {
            return arrays;
        }
    }
    return NULL;
}

static coppice_status check_buses(const coppice_network *net)
{
    const named_values arrays[] = {{"load", net->load_kw, -INFINITY},
                                   {"reactive load", net->load_kvar, -INFINITY},
                                   {"generation", net->generation_kw, -INFINITY},
                                   {"reactive generation", net->generation_kvar, -INFINITY},
                                   {"shunt", net->shunt_kw, -INFINITY},
                                   {"reactive shunt", net->shunt_kvar, -INFINITY},
                                   {"angle", net->angle_degrees, -INFINITY},
                                   {"base voltage", net->base_kv, 0},
                                   {"lowest voltage", net->lowest_pu, 0},
                                   {"highest voltage", net->highest_pu, 0},
                                   {0}};
    bool has_slack = false;
    for (int64_t b = 0; b < net->buses; b++) {
        const named_values *unfit = first_unfit(arrays, b);
        if (unfit != NULL) {
            return FAIL(isfinite(unfit->values[b]) ? COPPICE_INVALID_ARGUMENT : COPPICE_NOT_FINITE,
                        "the %s of bus %s is %g", unfit->name, label_of_bus(net, b).text,
                        unfit->values[b]);
        }
        int kind = kind_of_bus(net, b);
        double voltage = value_or(net->voltage_pu, b, 1);
        if ((unsigned)kind > COPPICE_SLACK_BUS) {
            return FAIL(COPPICE_INVALID_ARGUMENT, "the kind of bus %s is unknown",
                        label_of_bus(net, b).text);
        }
        if (kind != COPPICE_LOAD_BUS && !(voltage > 0 && isfinite(voltage))) {
            return FAIL(COPPICE_INVALID_ARGUMENT, "bus %s is to hold %g pu",
                        label_of_bus(net, b).text, voltage);
        }
        has_slack |= kind == COPPICE_SLACK_BUS;
    }
    return has_slack ? COPPICE_OK : FAIL(COPPICE_INVALID_ARGUMENT, "the network has no slack bus");
}

static coppice_status check_branches(const coppice_network *net)
{
    const named_values arrays[] = {{"resistance", net->r_pu, -INFINITY},
                                   {"reactance", net->x_pu, -INFINITY},
                                   {"charging", net->charging_pu, -INFINITY},
                                   {"tap", net->tap, 0},
                                   {"shift", net->shift_degrees, -INFINITY},
                                   {"rating", net->rating_kva, 0},
                                   {0}};
    for (int64_t k = 0; k < net->branches; k++) {
        if (net->from[k] < 0 || net->from[k] >= net->buses || net->to[k] < 0 ||
            net->to[k] >= net->buses) {
            return FAIL(COPPICE_INVALID_ARGUMENT,
                        "branch %lld joins %d and %d, but the buses are 0 to %lld", (long long)k,
                        net->from[k], net->to[k], (long long)net->buses - 1);
        }
        const named_values *unfit = first_unfit(arrays, k);
        if (unfit != NULL) {
            return FAIL(isfinite(unfit->values[k]) ? COPPICE_INVALID_ARGUMENT : COPPICE_NOT_FINITE,
                        "the %s of branch %s-%s is %g", unfit->name,
                        label_of_bus(net, net->from[k]).text, label_of_bus(net, net->to[k]).text,
                        unfit->values[k]);
        }
    }
    return COPPICE_OK;
}

static coppice_status check_generators(const coppice_network *net)
{
    if (net->generators < 0 || (net->generators > 0 && net->generator_bus == NULL)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the number of generators is negative, or generator_bus is NULL");
    }
    for (int64_t g = 0; g < net->generators; g++) {
        int32_t bus = net->generator_bus[g];
        if (bus < 0 || bus >= net->buses) {
            return FAIL(COPPICE_INVALID_ARGUMENT,
                        "generator %lld is at bus %d, but the buses are 0 to %lld", (long long)g,
                        bus, (long long)net->buses - 1);
        }
        double part = value_or(net->generator_part_kvar, g, 0);
        if (!isfinite(part)) {
            return FAIL(COPPICE_NOT_FINITE, "a generator at bus %s is to give %g kvar",
                        label_of_bus(net, bus).text, part);
        }
        double lowest = lowest_kvar_of(net, g);
        double highest = highest_kvar_of(net, g);
        if (!(lowest <= highest && lowest < INFINITY && highest > -INFINITY)) {
            return FAIL(isnan(lowest) || isnan(highest) ? COPPICE_NOT_FINITE
                                                        : COPPICE_INVALID_ARGUMENT,
                        "a generator at bus %s is to give at least %g and at most %g kvar",
                        label_of_bus(net, bus).text, lowest, highest);
        }
    }
    return COPPICE_OK;
}

coppice_status accept_network(const coppice_network *given, const coppice_loadflow_options *options,
                              coppice_network *network)
{
    TRY(read_sized(network, sizeof *network, given, "coppice_network"));
    if (network->buses > MOST_BUSES || network->branches > MOST_BUSES ||
        network->generators > MOST_BUSES) {
        return FAIL(COPPICE_LIMIT_EXCEEDED,
                    "the network has %lld buses, %lld branches and %lld generators; the limit is "
                    "%d of each",
                    (long long)network->buses, (long long)network->branches,
                    (long long)network->generators, MOST_BUSES);
    }
    if (network->buses < 1 || network->branches < 0 ||
        !(network->base_mva > 0 && isfinite(network->base_mva))) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "a network needs a bus and a positive base power");
    }
    if (network->branches > 0 && (network->from == NULL || network->to == NULL ||
                                  network->r_pu == NULL || network->x_pu == NULL)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the branches' from, to, r_pu or x_pu is NULL");
    }
    if (options->ignores_reactive_limits) {
        network->generator_lowest_kvar = network->generator_highest_kvar = NULL;
    }
    TRY(check_buses(network));
    TRY(check_generators(network));
    return check_branches(network);
}

coppice_status accept_flow_options(const coppice_loadflow_options *given,
                                   coppice_loadflow_options *options)
{
    TRY(read_sized(options, sizeof *options, given, "coppice_loadflow_options"));
    if (!(options->tolerance_pu >= 0 && options->tolerance_pu < 1) ||
        options->most_iterations < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the tolerance must be from 0 to under 1, and the iterations not negative");
    }
    options->tolerance_pu =
        options->tolerance_pu > 0 ? options->tolerance_pu : DEFAULT_TOLERANCE_PU;
    options->most_iterations =
        options->most_iterations > 0 ? options->most_iterations : DEFAULT_ITERATIONS;
    return COPPICE_OK;
}

static coppice_status accept_table(coppice_load_table *table, int64_t buses, const char *unit)
{
    if (table->values == NULL || (table->buses != NULL && table->columns == 0)) {
        *table = (coppice_load_table){0};
        return COPPICE_OK;
    }
    table->columns = table->buses == NULL && table->columns == 0 ? buses : table->columns;
    if (table->columns < 0 || table->columns > buses ||
        (table->buses == NULL && table->columns != buses)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the %s have %lld columns, and the network %lld buses", unit,
                    (long long)table->columns, (long long)buses);
    }
    for (int64_t c = 0; c < table->columns && table->buses != NULL; c++) {
        if (table->buses[c] < 0 || table->buses[c] >= buses) {
            return FAIL(COPPICE_INVALID_ARGUMENT,
                        "a column of %s is for bus %d, but the buses are 0 to %lld", unit,
                        table->buses[c], (long long)buses - 1);
        }
    }
    return COPPICE_OK;
}

coppice_status accept_scenarios(const coppice_scenarios *given, int64_t buses,
                                coppice_scenarios *scenarios)
{
    TRY(read_sized(scenarios, sizeof *scenarios, given, "coppice_scenarios"));
    scenarios->count = given != NULL ? scenarios->count : 1;
    if (scenarios->count < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the number of scenarios is negative");
    }
    TRY(accept_table(&scenarios->kw, buses, "kW"));
    return accept_table(&scenarios->kvar, buses, "kvar");
}
