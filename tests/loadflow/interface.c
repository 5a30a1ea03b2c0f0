/* Answers known in closed form, warm starts, refusals, and what the checker must catch. */
#include "tests/loadflow/networks.h"

#include <math.h>
#include <string.h>

static const int32_t ENDS[] = {0, 1, 2, 0};
static const double KW[] = {0, 900, 0};
static const double TENTHS[] = {0.1, 0.1, 0.1};
static const double ZEROS[] = {0, 0, 0};

/* A resistor and a load of 0.9 pu: V (1 - V) = 0.09, so V is 0.9 and the current 1. */
static coppice_network resistor(void)
{
    return (coppice_network){sizeof(coppice_network),
                             3,
                             1,
                             1,
                             .load_kw = KW,
                             .from = ENDS,
                             .to = ENDS + 1,
                             .r_pu = TENTHS,
                             .x_pu = ZEROS};
}

static coppice_loadflow *created(const coppice_network *net)
{
    coppice_loadflow *flow = NULL;
    EXPECT_OK(coppice_loadflow_create(shared_context(), net, NULL, &flow));
    return flow;
}

static void one_resistor(void **state)
{
    (void)state;
    coppice_network net = resistor();
    coppice_loadflow *flow = created(&net);
    coppice_flows results = new_results(&net, 1);
    int32_t parents[3];
    int32_t levels[3];
    coppice_loadflow_info info = {.size = sizeof info};
    EXPECT_OK(coppice_loadflow_solve(flow, NULL, &results));
    EXPECT_OK(coppice_loadflow_get_tree(flow, parents, levels));
    EXPECT_OK(coppice_loadflow_get_info(flow, &info));
    EXPECT(info.unsupplied == 1 && info.levels == 2 && info.loops == 0 && info.converged == 1,
           "the info is wrong");
    if (job_rank() == 0) {
        EXPECT_NEAR(results.voltage_pu[2], 0.9, 1e-8);
        EXPECT_NEAR(results.summaries->loss_kw, 100, 1e-4);
        EXPECT_NEAR(results.summaries->supply_kw, 1000, 1e-4);
        EXPECT(memcmp(parents, (int32_t[]){-1, 0, -1}, sizeof parents) == 0 &&
                   memcmp(levels, (int32_t[]){0, 1, -1}, sizeof levels) == 0,
               "the tree is wrong");

        results.summaries->loss_kw += 0.001;
        EXPECT_STATUS(coppice_check_loadflow(&net, NULL, NULL, &results), COPPICE_CHECK_FAILED);
        results.summaries->loss_kw -= 0.001;
        for (int part = 0; part < 6; part++) {
            double right = results.voltage_pu[part];
            EXPECT_OK(coppice_check_loadflow(&net, NULL, NULL, &results));
            results.voltage_pu[part] += 1e-6;
            EXPECT_STATUS(coppice_check_loadflow(&net, NULL, NULL, &results), COPPICE_CHECK_FAILED);
            results.voltage_pu[part] = right;
        }
    }
    coppice_loadflow_free(flow);
    forget_arrays();
}

static void warm_starts_and_running_extremes(void **state)
{
    (void)state;
    coppice_network *net = NULL;
    EXPECT_OK(coppice_generate_network("feeder:300", 5, &net));
    coppice_loadflow *flow = created(net);
    coppice_flows results = new_results(net, 1);
    EXPECT_OK(coppice_loadflow_solve(flow, NULL, &results));
    coppice_flow_summary cold = *results.summaries;
    coppice_scenarios again = {sizeof again, 1, .start = results.voltage_pu};
    EXPECT_OK(coppice_loadflow_solve(flow, &again, &results));
    EXPECT(job_rank() != 0 || (cold.iterations > 5 && results.summaries->iterations <= 2),
           "a warm start saves nothing");
    EXPECT(job_rank() != 0 || (cold.lowest_pu > 0.9 && cold.lowest_pu < 0.95),
           "the feeder is down to %g pu", cold.lowest_pu);

    results.adds_to_extremes = 1;
    again.scale = (const double[]){NAN};
    EXPECT_STATUS(coppice_loadflow_solve(flow, &again, &results), COPPICE_NO_CONVERGENCE);
    again.scale = ZEROS;
    EXPECT_OK(coppice_loadflow_solve(flow, &again, &results));
    if (job_rank() == 0) {
        EXPECT_NEAR(results.bus_extremes[cold.lowest_bus].lowest, cold.lowest_pu, 1e-8);
        EXPECT_NEAR(results.bus_extremes[cold.lowest_bus].highest, 1, 1e-12);
    }
    EXPECT_OK(coppice_loadflow_solve(flow, &(coppice_scenarios){.size = sizeof again}, NULL));
    coppice_loadflow_free(flow);
    coppice_network_free(net);
    forget_arrays();
}

static void expect_refusal(coppice_network net, const char *cause)
{
    coppice_loadflow *flow = NULL;
    coppice_status status = coppice_loadflow_create(shared_context(), &net, NULL, &flow);
    EXPECT(status != COPPICE_OK && flow == NULL && strstr(coppice_last_message(), cause) != NULL,
           "no refusal for \"%s\": %s", cause, coppice_last_message());
}

#define EXPECT_REFUSED_WITH(change, cause)                                                         \
    do {                                                                                           \
        coppice_network net = resistor();                                                          \
        change;                                                                                    \
        expect_refusal(net, cause);                                                                \
    } while (0)

static void bad_networks_are_refused(void **state)
{
    (void)state;
    static const int32_t no_slack[3] = {0};
    static const int32_t held[3] = {COPPICE_SLACK_BUS, COPPICE_VOLTAGE_BUS};
    static const double not_finite[3] = {0, NAN};
    EXPECT_REFUSED_WITH(net.buses = 1, "branch 0");
    EXPECT_REFUSED_WITH(net.buses = 20000000, "limit");
    EXPECT_REFUSED_WITH(net.base_mva = 0, "base power");
    EXPECT_REFUSED_WITH(net.x_pu = NULL, "NULL");
    EXPECT_REFUSED_WITH(net.kind = no_slack, "no slack");
    EXPECT_REFUSED_WITH(net.kind = held, "no reactance");
    EXPECT_REFUSED_WITH(net.load_kvar = not_finite, "bus 2");
    EXPECT_REFUSED_WITH((net.branches = 3, net.r_pu = ZEROS), "no impedance");
}

/* A star whose rays are all closed loops, or all end in voltage buses. */
static void the_stated_limits_are_the_real_ones(void **state)
{
    (void)state;
    enum { MOST = 256 };
    int32_t from[MOST + 1] = {0};
    int32_t to[MOST + 1];
    double x[MOST + 1];
    for (int trial = 0; trial < 4; trial++) {
        int rays = MOST + trial % 2;
        int32_t kind[MOST + 2] = {COPPICE_SLACK_BUS};
        for (int k = 0; k < rays; k++) {
            kind[k + 1] = trial < 2 ? COPPICE_SLACK_BUS : COPPICE_VOLTAGE_BUS;
            to[k] = k + 1;
            x[k] = 0.1;
        }
        coppice_network net = {sizeof net,   rays + 1, rays,      1,        kind,
                               .from = from, .to = to, .r_pu = x, .x_pu = x};
        coppice_loadflow *flow = NULL;
        EXPECT_STATUS(coppice_loadflow_create(shared_context(), &net, NULL, &flow),
                      rays > MOST ? COPPICE_LIMIT_EXCEEDED : COPPICE_OK);
        coppice_loadflow_free(flow);
    }
}

/* The resistor carries 2,500 kW at most. Near that, the sweeps creep. */
static void creeping_is_not_convergence(void **state)
{
    (void)state;
    coppice_network net = resistor();
    coppice_loadflow_options options = {sizeof options, 1e-4, .most_iterations = 100000};
    coppice_loadflow *flow = NULL;
    EXPECT_OK(coppice_loadflow_create(shared_context(), &net, &options, &flow));
    coppice_flows results = new_results(&net, 3);
    static const double kw[] = {0, 2499.9, 0, 0, 2500.1, 0, NAN, 900, 0};
    coppice_scenarios scenarios = {sizeof scenarios, 3, .kw.values = kw};
    EXPECT_STATUS(coppice_loadflow_solve(flow, &scenarios, &results), COPPICE_NO_CONVERGENCE);
    if (job_rank() == 0) {
        EXPECT_NEAR(results.summaries[0].lowest_pu, 0.5 + sqrt(0.25 - 0.24999), 2e-4);
        EXPECT(results.summaries[1].status != COPPICE_OK, "a load beyond collapse is carried");
        EXPECT(results.summaries[2].status != COPPICE_OK, "a slack carries a load of NaN");
    }
    coppice_loadflow_free(flow);
    forget_arrays();
}

static void bad_scenarios_are_refused(void **state)
{
    (void)state;
    coppice_network net = resistor();
    coppice_loadflow *flow = created(&net);
    const size_t size = sizeof(coppice_scenarios);
    EXPECT_REFUSED(coppice_loadflow_solve(flow, &(coppice_scenarios){size, .count = -1}, NULL));
    EXPECT_REFUSED(
        coppice_loadflow_solve(flow, &(coppice_scenarios){size, 1, .kw = {KW, NULL, 2}}, NULL));
    EXPECT_REFUSED(coppice_loadflow_solve(
        flow, &(coppice_scenarios){size, 1, .kw = {KW, (int32_t[]){3}, 1}}, NULL));
    EXPECT_REFUSED(coppice_loadflow_solve(
        flow, &(coppice_scenarios){size, 1, .kw = {KW, (int32_t[]){1, 1}, 2}}, NULL));
    EXPECT_REFUSED(coppice_loadflow_solve(
        flow, &(coppice_scenarios){size, 1, .scale = KW, .memory = COPPICE_DEVICE}, NULL));
    EXPECT_OK(coppice_loadflow_solve(flow, NULL, NULL));
    coppice_loadflow_free(flow);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(one_resistor),
                                          cmocka_unit_test(warm_starts_and_running_extremes),
                                          cmocka_unit_test(bad_networks_are_refused),
                                          cmocka_unit_test(the_stated_limits_are_the_real_ones),
                                          cmocka_unit_test(creeping_is_not_convergence),
                                          cmocka_unit_test(bad_scenarios_are_refused)};

const test_group interface_group = {"interface", tests, COUNT_OF(tests), NULL};
