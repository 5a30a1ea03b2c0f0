/* Drawn networks and scenarios: the checker vouches for the voltages, and the rest follows from
 * them. On a GPU each is solved from host arrays, of which small ones go to a core, and from device
 * arrays, and the two must agree. */
#include "tests/loadflow/networks.h"
#include "tests/support/device.h"

#include <complex.h>
#include <math.h>

static const double MARGIN_PU = 1e-6;

static double given_or(const double *values, int64_t index, double usual)
{
    return values != NULL ? values[index] : usual;
}

static void note(coppice_extremes *so_far, double value, bool is_outside)
{
    *so_far = (coppice_extremes){fmin(so_far->lowest, value), fmax(so_far->highest, value),
                                 so_far->outside + is_outside};
}

static void expect_buses(const coppice_network *net, const double complex *voltages,
                         const coppice_flow_summary *summary, coppice_extremes *extremes)
{
    coppice_extremes all = {NAN, NAN, 0};
    for (int64_t bus = 0; bus < net->buses; bus++) {
        double size = cabs(voltages[bus]);
        bool is_outside = size > 0 && (size < given_or(net->lowest_pu, bus, 0.9) - MARGIN_PU ||
                                       size > given_or(net->highest_pu, bus, 1.1) + MARGIN_PU);
        note(&extremes[bus], size, is_outside);
        note(&all, size > 0 ? size : NAN, is_outside);
    }
    EXPECT_NEAR(summary->highest_pu, all.highest, 1e-14);
    EXPECT_NEAR(cabs(voltages[summary->highest_bus]), all.highest, 1e-14);
    EXPECT_NEAR(cabs(voltages[summary->lowest_bus]), all.lowest, 1e-14);
    EXPECT(summary->buses_outside == all.outside, "%d buses are said to be outside",
           summary->buses_outside);
}

static void expect_branches(const coppice_network *net, const coppice_flows *results, int64_t s,
                            coppice_extremes *extremes)
{
    const double complex *voltages = (const double complex *)results->voltage_pu + s * net->buses;
    coppice_extremes loading = {NAN, NAN, 0};
    for (int64_t k = 0; k < net->branches; k++) {
        double current = results->current_pu[s * net->branches + k];
        double tap = given_or(net->tap, k, 0) != 0 ? net->tap[k] : 1;
        double complex inner = voltages[net->from[k]] / tap *
                               cexp(-I * given_or(net->shift_degrees, k, 0) * M_PI / 180);
        double complex outer = voltages[net->to[k]];
        bool is_used = (net->is_open == NULL || !net->is_open[k]) && outer != 0;
        if (net->x_pu[k] != 0) {
            double complex through = (inner - outer) / (net->r_pu[k] + I * net->x_pu[k]);
            double complex charging = I * given_or(net->charging_pu, k, 0) / 2;
            EXPECT_NEAR(current,
                        is_used * fmax(cabs(through + charging * inner) / tap,
                                       cabs(through - charging * outer)),
                        1e-9);
            EXPECT_NEAR(results->loss_kw[s * net->branches + k],
                        is_used * 1000 * net->r_pu[k] * pow(cabs(through), 2), 1e-7);
        }
        double percent = is_used && given_or(net->rating_kva, k, 0) > 0
                             ? 1e5 * current / net->rating_kva[k]
                             : NAN;
        note(&extremes[k], current, percent > 100);
        note(&loading, percent, percent > 100);
    }
    const coppice_flow_summary *summary = &results->summaries[s];
    EXPECT(summary->branches_overloaded == loading.outside, "%d branches are said to be overloaded",
           summary->branches_overloaded);
    EXPECT(isnan(loading.highest) ? isnan(summary->loading_percent)
                                  : fabs(summary->loading_percent / loading.highest - 1) < 1e-12 ||
                                        summary->loading_percent == loading.highest,
           "the loading is wrong");
}

static void expect_extremes(const coppice_extremes *found, const coppice_extremes *expected,
                            int64_t count, double tolerance)
{
    for (int64_t i = 0; i < count; i++) {
        EXPECT_NEAR(found[i].lowest, expected[i].lowest, tolerance);
        EXPECT_NEAR(found[i].highest, expected[i].highest, tolerance);
        EXPECT(found[i].outside == expected[i].outside, "%lld is outside %lld times", (long long)i,
               (long long)found[i].outside);
    }
}

static void expect_right(const coppice_network *net, const coppice_scenarios *scenarios,
                         const coppice_flows *results, bool failing)
{
    EXPECT_OK(coppice_check_loadflow(net, NULL, scenarios, results));
    coppice_extremes *extremes = new_array(net->buses + net->branches, sizeof *extremes);
    for (int64_t i = 0; i < net->buses + net->branches; i++) {
        extremes[i] = (coppice_extremes){NAN, NAN, 0};
    }
    for (int64_t s = 0; s < scenarios->count; s++) {
        const coppice_flow_summary *summary = &results->summaries[s];
        bool fails = failing && s % 7 == 1;
        EXPECT(summary->status == (fails ? COPPICE_NO_CONVERGENCE : COPPICE_OK),
               "scenario %lld has status %d", (long long)s, summary->status);
        if (fails) {
            EXPECT(isnan(summary->loss_kw) && isnan(results->voltage_pu[2 * s * net->buses]) &&
                       isnan(results->current_pu[s * net->branches]),
                   "a failure has results");
        } else {
            expect_buses(net, (const double complex *)results->voltage_pu + s * net->buses, summary,
                         extremes);
            expect_branches(net, results, s, extremes + net->buses);
        }
    }
    expect_extremes(results->bus_extremes, extremes, net->buses, 1e-14);
    expect_extremes(results->branch_extremes, extremes + net->buses, net->branches, 1e-14);
}

static coppice_status solve_on_device(coppice_loadflow *flow, const coppice_network *net,
                                      coppice_scenarios scenarios, const coppice_flows *results)
{
    if (job_rank() != 0) {
        return coppice_loadflow_solve(flow, NULL, NULL);
    }
    int64_t count = scenarios.count;
    scenarios.kw.values = on_device(scenarios.kw.values, count * scenarios.kw.columns, 8);
    scenarios.kvar.values = on_device(scenarios.kvar.values, count * scenarios.kvar.columns, 8);
    scenarios.scale = on_device(scenarios.scale, count, 8);
    scenarios.slack_pu = on_device(scenarios.slack_pu, count, 8);
    coppice_flows there = *results;
    there.memory = scenarios.memory = COPPICE_DEVICE;
    there.voltage_pu = on_device(results->voltage_pu, count * net->buses, 16);
    there.current_pu = on_device(results->current_pu, count * net->branches, 8);
    there.loss_kw = on_device(results->loss_kw, count * net->branches, 8);
    int64_t outputs = count * net->generators;
    there.generator_kvar = on_device(results->generator_kvar, outputs, 8);
    there.generator_at_limit = on_device(results->generator_at_limit, outputs, 4);
    coppice_status status = coppice_loadflow_solve(flow, &scenarios, &there);
    if (outputs > 0) {
        device_read(results->generator_kvar, there.generator_kvar, (size_t)(8 * outputs));
        device_read(results->generator_at_limit, there.generator_at_limit, (size_t)(4 * outputs));
    }
    device_read(results->voltage_pu, there.voltage_pu, (size_t)(16 * count * net->buses));
    if (net->branches > 0) {
        device_read(results->current_pu, there.current_pu, (size_t)(8 * count * net->branches));
        device_read(results->loss_kw, there.loss_kw, (size_t)(8 * count * net->branches));
    }
    return status;
}

/* Returns how often a generator of a voltage bus was at a limit, on rank 0. */
static int64_t try_network(dice *random, int buses, int count, bool failing, int plants)
{
    coppice_network net = draw_network(random, buses, failing);
    if (plants > 0) {
        add_generators(random, &net, plants, 0.01);
    }
    coppice_scenarios scenarios = draw_scenarios(random, &net, count, failing);
    coppice_loadflow *flow = NULL;
    EXPECT_OK(
        coppice_loadflow_create(shared_context(), job_rank() == 0 ? &net : NULL, NULL, &flow));
    coppice_flows results[2];
    int kinds = test_run()->needs_gpu ? 2 : 1;
    for (int kind = 0; kind < kinds; kind++) {
        results[kind] = new_results(&net, count);
        EXPECT_STATUS(kind == 0 ? coppice_loadflow_solve(flow, &scenarios, &results[0])
                                : solve_on_device(flow, &net, scenarios, &results[1]),
                      failing ? COPPICE_NO_CONVERGENCE : COPPICE_OK);
        if (job_rank() == 0) {
            expect_right(&net, &scenarios, &results[kind], failing);
        }
    }
    if (kinds == 2 && job_rank() == 0) {
        expect_extremes(results[1].bus_extremes, results[0].bus_extremes, buses, 1e-8);
    }
    int64_t limited = 0;
    for (int64_t i = 0; i < count * net.generators; i++) {
        limited += results[kinds - 1].generator_at_limit[i] != 0 &&
                   net.kind[net.generator_bus[i % net.generators]] == COPPICE_VOLTAGE_BUS;
    }
    coppice_loadflow_free(flow);
    forget_arrays();
    return limited;
}

static void small_networks(void **state)
{
    (void)state;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + test_run()->draws;
         seed++) {
        dice random = {(uint64_t)seed};
        bool failing = seed % 8 == 3;
        int buses = (failing ? 20 : 1) + draw_below(&random, seed % 4 == 0 ? 200 : 30);
        int count = 1 + failing + draw_below(&random, seed % 2 == 0 ? 4 : 30);
        describe_case("seed %d: %d buses, %d scenarios", seed, buses, count);
        try_network(&random, buses, count, failing, seed % 3 == 1 && !failing ? 1 + buses / 3 : 0);
    }
}

/* More batches than slots; a state beyond a GPU's shared memory; and one that goes level by level.
 */
static void large_jobs(void **state)
{
    (void)state;
    static const int sizes[][3] = {
        {100, 4000, 0}, {60, 1500, 1}, {2500, 9, 0}, {90000, 2, 0}, {70000, 1, 0}};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        dice random = {(uint64_t)test_run()->first_seed + s + 10 * (uint64_t)job_ranks()};
        describe_case("%d buses, %d scenarios", sizes[s][0], sizes[s][1]);
        try_network(&random, sizes[s][0], sizes[s][1], sizes[s][2], 0);
    }
}

/* The same ways, and then so many voltage buses that their tableau is most of the state. */
static void large_jobs_at_their_limits(void **state)
{
    (void)state;
    static const int sizes[][3] = {{100, 1501, 9}, {2500, 5, 30}, {70000, 1, 30}, {400, 5, 250}};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        dice random = {(uint64_t)test_run()->first_seed + s};
        describe_case("%d buses, %d scenarios, %d plants", sizes[s][0], sizes[s][1], sizes[s][2]);
        int64_t limited = try_network(&random, sizes[s][0], sizes[s][1], false, sizes[s][2]);
        EXPECT(limited > 0 || job_rank() != 0, "no generator meets a limit");
    }
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(small_networks),
                                          cmocka_unit_test(large_jobs),
                                          cmocka_unit_test(large_jobs_at_their_limits)};

const test_group random_group = {"random", tests, COUNT_OF(tests), NULL};
