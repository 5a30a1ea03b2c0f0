/* The independent checker: the currents that the voltages drive through each branch's admittances
 * must balance each bus's power. It knows nothing of trees or sweeps. */
#include "algorithms/caller/network.h"
#include "algorithms/graph/reference.h"
#include "algorithms/loadflow/arguments.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

typedef struct balance {
    double complex load;
    double complex surplus; /* drawn, less supplied */
    double traffic;         /* the sum of its terms' sizes */
    double rounding;        /* of the currents, which come from differences of voltages */
    bool takes_any_kw;
    double least_kvar; /* that its slacks and voltage buses may supply */
    double most_kvar;
} balance;

/* A bus's generators, in sum. */
typedef struct plant {
    bool is_listed;
    bool is_running;
    double lowest;
    double highest;
    double reported;
} plant;

typedef struct checker {
    coppice_network network;
    coppice_scenarios scenarios;
    double tolerance;
    int32_t *islands;
    int32_t *junctions; /* buses that branches without impedance join share one balance */
    bool *has_slack;    /* by island */
    balance *balances;
    plant *plants;
    int64_t scenario;
    const double *voltages;
    const double *generator_kvar; /* these two may be NULL */
    const int32_t *generator_at_limit;
} checker;

static void group_buses(const checker *with)
{
    const coppice_network *net = &with->network;
    for (int32_t bus = 0; bus < net->buses; bus++) {
        with->islands[bus] = with->junctions[bus] = bus;
    }
    for (int64_t k = 0; k < net->branches; k++) {
        if (is_closed(net, k)) {
            with->islands[lowest_of_set(with->islands, net->from[k])] =
                lowest_of_set(with->islands, net->to[k]);
        }
        if (is_closed(net, k) && net->r_pu[k] == 0 && net->x_pu[k] == 0) {
            with->junctions[lowest_of_set(with->junctions, net->from[k])] =
                lowest_of_set(with->junctions, net->to[k]);
        }
    }
    for (int32_t bus = 0; bus < net->buses; bus++) {
        with->has_slack[lowest_of_set(with->islands, bus)] |=
            kind_of_bus(net, bus) == COPPICE_SLACK_BUS;
    }
}

static double complex voltage_at(const checker *with, int64_t bus)
{
    return with->voltages[2 * bus] + I * with->voltages[2 * bus + 1];
}

static void find_loads(const checker *with)
{
    const coppice_network *net = &with->network;
    const coppice_load_table *kw = &with->scenarios.kw;
    const coppice_load_table *kvar = &with->scenarios.kvar;
    for (int64_t bus = 0; bus < net->buses; bus++) {
        double complex load = value_or(net->load_kw, bus, 0) + I * value_or(net->load_kvar, bus, 0);
        with->balances[bus] = (balance){
            .load =
                creal(load) < 0 ? load : load * value_or(with->scenarios.scale, with->scenario, 1)};
    }
    for (int64_t c = 0; c < kw->columns; c++) {
        int64_t bus = kw->buses != NULL ? kw->buses[c] : c;
        double active = kw->values[with->scenario * kw->columns + c];
        double before = value_or(net->load_kw, bus, 0);
        with->balances[bus].load =
            active + I * value_or(net->load_kvar, bus, 0) * (before != 0 ? active / before : 1);
    }
    for (int64_t c = 0; c < kvar->columns; c++) {
        balance *at = &with->balances[kvar->buses != NULL ? kvar->buses[c] : c];
        at->load = creal(at->load) + I * kvar->values[with->scenario * kvar->columns + c];
    }
}

static balance *draw(const checker *with, int64_t bus, double complex kva)
{
    balance *at = &with->balances[lowest_of_set(with->junctions, bus)];
    at->surplus += kva;
    at->traffic += fabs(creal(kva)) + fabs(cimag(kva));
    return at;
}

static bool is_supplied(const checker *with, int64_t bus)
{
    return with->has_slack[lowest_of_set(with->islands, bus)];
}

/* 1 for a voltage bus below its set point, -1 above it, and otherwise 0. */
static int shortfall_at(const checker *with, int64_t bus)
{
    double gap = value_or(with->network.voltage_pu, bus, 1) - cabs(voltage_at(with, bus));
    return kind_of_bus(&with->network, bus) == COPPICE_VOLTAGE_BUS
               ? (gap > 10 * with->tolerance) - (gap < -10 * with->tolerance)
               : 0;
}

/* Whether what is reported of a generator suits its limits, and the side that it is `pressed` to.
 */
static bool is_reported_well(const checker *with, int64_t g, double lowest, double highest,
                             int pressed)
{
    int32_t said = with->generator_at_limit != NULL ? with->generator_at_limit[g] : pressed;
    double kvar = value_or(with->generator_kvar, g, said > 0 ? highest : lowest);
    return (pressed == 0 || said == pressed) && kvar >= lowest && kvar <= highest &&
           (said == 0 || (isfinite(kvar) && kvar == (said > 0 ? highest : lowest)));
}

static coppice_status add_generator(const checker *with, int64_t g)
{
    const coppice_network *net = &with->network;
    int32_t bus = net->generator_bus[g];
    bool is_live = is_supplied(with, bus) && is_running(net, g);
    double lowest = is_live ? lowest_kvar_of(net, g) : 0;
    double highest = is_live ? highest_kvar_of(net, g) : 0;
    int pressed = shortfall_at(with, bus);
    bool gives_its_part = true;
    if (kind_of_bus(net, bus) == COPPICE_LOAD_BUS && is_supplied(with, bus)) {
        double asked = value_or(net->generator_part_kvar, g, 0);
        double given = fmax(lowest, fmin(asked, highest));
        pressed = (asked > highest) - (asked < lowest);
        gives_its_part = value_or(with->generator_kvar, g, given) == given;
        draw(with, bus, I * (asked - given));
    }
    if (!gives_its_part || !is_reported_well(with, g, lowest, highest, is_live ? pressed : 0)) {
        return FAIL(COPPICE_CHECK_FAILED,
                    "the result of a generator at bus %s does not suit its limits and %.9g pu",
                    label_of_bus(net, bus).text, cabs(voltage_at(with, bus)));
    }
    plant *all = &with->plants[bus];
    *all = (plant){true, all->is_running || is_live, all->lowest + lowest, all->highest + highest,
                   all->reported + value_or(with->generator_kvar, g, 0)};
    return COPPICE_OK;
}

/* What a slack or a voltage bus may supply. Off its set point that is one limit alone. */
static coppice_status allow_kvar(const checker *with, int64_t bus, balance *at)
{
    plant all = with->plants[bus];
    bool is_slack = kind_of_bus(&with->network, bus) == COPPICE_SLACK_BUS;
    if (!all.is_listed || (is_slack && !all.is_running)) {
        all = (plant){.lowest = -INFINITY, .highest = INFINITY};
    }
    int shortfall = shortfall_at(with, bus);
    double least = shortfall > 0 ? all.highest : all.lowest;
    double most = shortfall < 0 ? all.lowest : all.highest;
    if (least == INFINITY || most == -INFINITY) {
        return FAIL(COPPICE_CHECK_FAILED, "bus %s is at %.9g pu, though no limit holds it back",
                    label_of_bus(&with->network, bus).text, cabs(voltage_at(with, bus)));
    }
    bool is_reported = all.is_listed && with->generator_kvar != NULL;
    at->least_kvar += is_reported ? all.reported : least;
    at->most_kvar += is_reported ? all.reported : most;
    return COPPICE_OK;
}

static coppice_status add_bus(const checker *with, int64_t bus)
{
    const coppice_network *net = &with->network;
    double complex voltage = voltage_at(with, bus);
    if (!is_supplied(with, bus)) {
        return voltage == 0 ? COPPICE_OK
                            : FAIL(COPPICE_CHECK_FAILED, "bus %s has a voltage, but no supply",
                                   label_of_bus(net, bus).text);
    }
    int kind = kind_of_bus(net, bus);
    double size = cabs(voltage);
    double wanted = value_or(net->voltage_pu, bus, 1);
    double gap =
        kind != COPPICE_SLACK_BUS
            ? 0
            : cabs(voltage - value_or(with->scenarios.slack_pu, with->scenario, wanted) *
                                 cexp(I * value_or(net->angle_degrees, bus, 0) * (M_PI / 180)));
    if (!(fabs(gap) <= 10 * with->tolerance && size > 0)) {
        return FAIL(COPPICE_CHECK_FAILED, "bus %s cannot be at %.9g pu",
                    label_of_bus(net, bus).text, size);
    }
    draw(with, bus, with->balances[bus].load);
    draw(with, bus,
         -value_or(net->generation_kw, bus, 0) - I * value_or(net->generation_kvar, bus, 0));
    balance *at = draw(
        with, bus,
        size * size * (value_or(net->shunt_kw, bus, 0) + I * value_or(net->shunt_kvar, bus, 0)));
    at->takes_any_kw |= kind == COPPICE_SLACK_BUS;
    return kind != COPPICE_LOAD_BUS ? allow_kvar(with, bus, at) : COPPICE_OK;
}

static coppice_status add_branch(const checker *with, int64_t k, double *loss_kw)
{
    const coppice_network *net = &with->network;
    double base_kw = 1000 * net->base_mva;
    double tap = value_or(net->tap, k, 0);
    double complex inner =
        voltage_at(with, net->from[k]) /
        ((tap != 0 ? tap : 1) * cexp(I * value_or(net->shift_degrees, k, 0) * (M_PI / 180)));
    double complex outer = voltage_at(with, net->to[k]);
    double complex impedance = net->r_pu[k] + I * net->x_pu[k];
    if (impedance == 0 && !(cabs(inner - outer) <= with->tolerance)) {
        return FAIL(COPPICE_CHECK_FAILED, "branch %s-%s has a voltage drop, but no impedance",
                    label_of_bus(net, net->from[k]).text, label_of_bus(net, net->to[k]).text);
    }
    double complex through = impedance != 0 ? (inner - outer) / impedance : 0;
    double complex charging = I * value_or(net->charging_pu, k, 0) / 2;
    double rounding = impedance != 0 ? 64 * DBL_EPSILON * base_kw / cabs(impedance) : 0;
    draw(with, net->from[k], base_kw * inner * conj(through))->rounding += rounding;
    draw(with, net->to[k], base_kw * outer * conj(-through))->rounding += rounding;
    draw(with, net->from[k], base_kw * inner * conj(charging * inner));
    draw(with, net->to[k], base_kw * outer * conj(charging * outer));
    *loss_kw += base_kw * net->r_pu[k] * creal(through * conj(through));
    return COPPICE_OK;
}

static coppice_status check_scenario(const checker *with, const coppice_flow_summary *summary)
{
    const coppice_network *net = &with->network;
    find_loads(with);
    memset(with->plants, 0, (size_t)net->buses * sizeof *with->plants);
    for (int64_t g = 0; g < net->generators; g++) {
        TRY(add_generator(with, g));
    }
    double lowest = INFINITY;
    for (int64_t bus = 0; bus < net->buses; bus++) {
        TRY(add_bus(with, bus));
        lowest = voltage_at(with, bus) != 0 ? fmin(lowest, cabs(voltage_at(with, bus))) : lowest;
    }
    double loss_kw = 0;
    for (int64_t k = 0; k < net->branches; k++) {
        TRY(is_closed(net, k) ? add_branch(with, k, &loss_kw) : COPPICE_OK);
    }
    for (int64_t bus = 0; bus < net->buses; bus++) {
        const balance *at = &with->balances[bus];
        double supplied = fmax(at->least_kvar, fmin(cimag(at->surplus), at->most_kvar));
        double surplus =
            hypot(at->takes_any_kw ? 0 : creal(at->surplus), cimag(at->surplus) - supplied);
        if (!(surplus <= 10 * with->tolerance * at->traffic + at->rounding)) {
            return FAIL(COPPICE_CHECK_FAILED, "the power at bus %s is out of balance by %.3g kVA",
                        label_of_bus(net, bus).text, surplus);
        }
    }
    if (!(fabs(loss_kw - summary->loss_kw) <= 1e-6 * fabs(loss_kw) + 1e-9 * net->base_mva &&
          fabs(lowest - summary->lowest_pu) <= 1e-12)) {
        return FAIL(COPPICE_CHECK_FAILED,
                    "the voltages give a loss of %.9g kW and at least %.9g pu, not %.9g and %.9g",
                    loss_kw, lowest, summary->loss_kw, summary->lowest_pu);
    }
    return COPPICE_OK;
}

static coppice_status check_all(checker *with, const coppice_flows *results)
{
    group_buses(with);
    for (with->scenario = 0; with->scenario < with->scenarios.count; with->scenario++) {
        const coppice_flow_summary *summary = &results->summaries[with->scenario];
        with->voltages = results->voltage_pu + 2 * with->network.buses * with->scenario;
        int64_t row = with->network.generators * with->scenario;
        with->generator_kvar =
            results->generator_kvar != NULL ? results->generator_kvar + row : NULL;
        with->generator_at_limit =
            results->generator_at_limit != NULL ? results->generator_at_limit + row : NULL;
        TRY(summary->status == COPPICE_OK ? check_scenario(with, summary) : COPPICE_OK);
    }
    return COPPICE_OK;
}

coppice_status coppice_check_loadflow(const coppice_network *network,
                                      const coppice_loadflow_options *options,
                                      const coppice_scenarios *scenarios,
                                      const coppice_flows *results)
{
    checker with = {0};
    coppice_loadflow_options settings;
    coppice_flows found;
    TRY(accept_flow_options(options, &settings));
    TRY(accept_network(network, &settings, &with.network));
    TRY(accept_scenarios(scenarios, with.network.buses, &with.scenarios));
    TRY(read_sized(&found, sizeof found, results, "coppice_flows"));
    if (found.voltage_pu == NULL || found.summaries == NULL || found.memory != COPPICE_HOST ||
        with.scenarios.memory != COPPICE_HOST) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the checker needs the voltages and the summaries, and all on the host");
    }
    arena memory = {0};
    with.tolerance = settings.tolerance_pu + 1e-13;
    with.islands = NEW(&memory, int32_t, with.network.buses);
    with.junctions = NEW(&memory, int32_t, with.network.buses);
    with.has_slack = NEW(&memory, bool, with.network.buses);
    with.balances = NEW(&memory, balance, with.network.buses);
    with.plants = NEW(&memory, plant, with.network.buses);
    coppice_status status = memory.failed ? COPPICE_OUT_OF_MEMORY : check_all(&with, &found);
    arena_release(&memory);
    return status;
}
