/* Reactive limits: known answers, Newton's method, and what the checker must catch. */
#include "tests/loadflow/networks.h"
#include "tests/loadflow/newton.h"

#include <math.h>
#include <string.h>

static const int32_t AT_BUS_1[] = {1, 1, 1};

/* Bus 1 draws 900 kW and 500 kvar, and would need 1,487 kvar to hold 1 pu. */
static coppice_network weak_line(int64_t generators, const double *lowest, const double *highest)
{
    static const int32_t kind[] = {COPPICE_SLACK_BUS, COPPICE_VOLTAGE_BUS};
    static const int32_t ends[] = {0, 1};
    static const double kw[] = {0, 900};
    static const double kvar[] = {0, 500};
    static const double ohms[] = {0.05};
    return (coppice_network){sizeof(coppice_network),
                             2,
                             1,
                             1,
                             kind,
                             .load_kw = kw,
                             .load_kvar = kvar,
                             .from = ends,
                             .to = ends + 1,
                             .r_pu = ohms,
                             .x_pu = ohms,
                             .generators = generators,
                             .generator_bus = AT_BUS_1,
                             .generator_lowest_kvar = lowest,
                             .generator_highest_kvar = highest};
}

/* And checked. */
static coppice_flows solved(const coppice_network *net, const coppice_loadflow_options *options,
                            const coppice_scenarios *scenarios)
{
    coppice_loadflow *flow = NULL;
    coppice_flows results = new_results(net, scenarios != NULL ? scenarios->count : 1);
    EXPECT_OK(coppice_loadflow_create(shared_context(), net, options, &flow));
    EXPECT_OK(coppice_loadflow_solve(flow, scenarios, &results));
    EXPECT_OK(coppice_check_loadflow(net, options, scenarios, &results));
    coppice_loadflow_free(flow);
    return results;
}

static double voltage_of(const coppice_flows *results, int64_t index)
{
    return hypot(results->voltage_pu[2 * index], results->voltage_pu[2 * index + 1]);
}

static void a_limit_holds_unless_it_is_ignored(void **state)
{
    (void)state;
    coppice_network net = weak_line(1, (const double[]){-50}, (const double[]){50});
    coppice_flows held = solved(&net, NULL, NULL);
    EXPECT_NEAR(voltage_of(&held, 1), 0.92688, 1e-5);
    EXPECT(held.generator_kvar[0] == 50 && held.generator_at_limit[0] == 1, "it is not at 50 kvar");

    coppice_loadflow_options options = {sizeof options, .ignores_reactive_limits = 1};
    coppice_flows ignored = solved(&net, &options, NULL);
    EXPECT_NEAR(voltage_of(&ignored, 1), 1, 1e-8);
    EXPECT(ignored.generator_kvar[0] > 1400 && ignored.generator_at_limit[0] == 0, "it is limited");

    /* The shorter structs of earlier programs, whose padding may hold anything. */
    memset(&options, 0xff, sizeof options);
    options.size = offsetof(coppice_loadflow_options, ignores_reactive_limits);
    options.tolerance_pu = options.most_iterations = 0;
    EXPECT(solved(&net, &options, NULL).generator_kvar[0] == 50, "padding is taken for an option");
    net.size = offsetof(coppice_network, generators);
    EXPECT_NEAR(solved(&net, NULL, NULL).summaries->lowest_pu, 1, 1e-8);
    forget_arrays();
}

/* There more output lowers the voltage. */
static void a_limit_holds_behind_a_series_capacitor(void **state)
{
    (void)state;
    coppice_network net = weak_line(1, (const double[]){-50}, (const double[]){50});
    net.x_pu = (const double[]){-0.02};
    coppice_flows held = solved(&net, NULL, NULL);
    EXPECT(voltage_of(&held, 1) < 1 && held.generator_at_limit[0] == 1, "it is not at its limit");
    forget_arrays();
}

static void generators_share_a_bus(void **state)
{
    (void)state;
    coppice_network net = weak_line(1, NULL, NULL);
    double all = solved(&net, NULL, NULL).generator_kvar[0];
    const struct {
        double lowest[3], highest[3];
        uint8_t is_off[3];
        double kvar[3];
        int32_t at_limit[3];
    } plants[] = {{{0, 0, NAN}, {1000, 3000, NAN}, {0, 0, 1}, {all / 4, 3 * all / 4, 0}, {0}},
                  {{20, -INFINITY, 5}, {30, INFINITY, 5}, {0}, {20, all - 25, 5}, {0}},
                  {{-1e30, -1e30, 0}, {1e30, 1e30, 0}, {0}, {all / 2, all / 2, 0}, {0}},
                  {{-INFINITY, 0, 0}, {-10, 60, 9000}, {0, 0, 1}, {-10, 60, 0}, {1, 1, 0}},
                  {{1000, 900, 0}, {INFINITY, 900, 1}, {0}, {1000, 900, 0}, {-1, -1, -1}},
                  {{0, 0, 0}, {9000, 9000, 9000}, {1, 1, 1}, {0}, {0}}};
    for (size_t p = 0; p < COUNT_OF(plants); p++) {
        describe_case("plant %zu", p);
        net = weak_line(3, plants[p].lowest, plants[p].highest);
        net.generator_is_off = plants[p].is_off;
        coppice_flows results = solved(&net, NULL, NULL);
        for (int g = 0; g < 3; g++) {
            EXPECT_NEAR(results.generator_kvar[g], plants[p].kvar[g], 1e-3);
            EXPECT(results.generator_at_limit[g] == plants[p].at_limit[g], "generator %d", g);
        }
    }
    forget_arrays();
}

static void impossible_limits_are_refused(void **state)
{
    (void)state;
    static const double limits[][2] = {{2, 1}, {NAN, 1}, {0, NAN}, {INFINITY, INFINITY}};
    for (size_t l = 0; l < COUNT_OF(limits); l++) {
        coppice_network net = weak_line(1, &limits[l][0], &limits[l][1]);
        coppice_loadflow *flow = NULL;
        EXPECT_REFUSED(coppice_loadflow_create(shared_context(), &net, NULL, &flow));
        EXPECT(strstr(coppice_last_message(), "at bus 2") != NULL, "%s", coppice_last_message());
        solved(&net,
               &(coppice_loadflow_options){sizeof(coppice_loadflow_options),
                                           .ignores_reactive_limits = 1},
               NULL);
        net.generator_bus = (const int32_t[]){0};
        coppice_flows results = solved(&net, NULL, NULL);
        EXPECT_NEAR(results.generator_kvar[0], results.summaries->supply_kvar, 1e-9);
        net.generator_bus = (const int32_t[]){2};
        EXPECT_REFUSED(coppice_loadflow_create(shared_context(), &net, NULL, &flow));
    }
    forget_arrays();
}

static void expect_check_to_fail(const coppice_network *net, coppice_flows results)
{
    EXPECT_STATUS(coppice_check_loadflow(net, NULL, NULL, &results), COPPICE_CHECK_FAILED);
    results.generator_kvar = NULL;
    results.generator_at_limit = NULL;
    EXPECT_STATUS(coppice_check_loadflow(net, NULL, NULL, &results), COPPICE_CHECK_FAILED);
}

static void the_checker_knows_the_limits(void **state)
{
    (void)state;
    static const double kvar[] = {-50, 50, 2000, 3000};
    coppice_network unlimited = weak_line(1, NULL, NULL);
    coppice_network low = weak_line(1, &kvar[0], &kvar[1]);
    coppice_network middle = weak_line(1, &kvar[1], &kvar[2]);
    coppice_network high = weak_line(1, &kvar[2], &kvar[3]);
    coppice_flows holding = solved(&unlimited, NULL, NULL);
    coppice_flows below = solved(&low, NULL, NULL);
    expect_check_to_fail(&low, holding);
    expect_check_to_fail(&high, holding);
    expect_check_to_fail(&unlimited, below);
    expect_check_to_fail(&middle, below);                     /* at its lowest, yet below */
    expect_check_to_fail(&middle, solved(&high, NULL, NULL)); /* at its highest, yet above */

    below.generator_at_limit[0] = 0;
    EXPECT_STATUS(coppice_check_loadflow(&low, NULL, NULL, &below), COPPICE_CHECK_FAILED);
    holding.generator_kvar[0] += 0.01;
    EXPECT_STATUS(coppice_check_loadflow(&middle, NULL, NULL, &holding), COPPICE_CHECK_FAILED);
    forget_arrays();
}

/* Behind ten times more resistance than reactance, much kvar of either sign lowers the voltage. A
 * step that swings to the highest limit would find the bus low there, and stay. */
static void no_swing_ends_at_the_wrong_limit(void **state)
{
    (void)state;
    for (int mvar = 2; mvar <= 5; mvar++) {
        coppice_network net = weak_line(1, (double[]){-1000.0 * mvar}, (double[]){1000.0 * mvar});
        net.r_pu = (const double[]){0.08};
        net.x_pu = (const double[]){0.008};
        net.load_kw = net.load_kvar = NULL;
        net.voltage_pu = (const double[]){1, 0.98};
        coppice_flows results = solved(&net, NULL, NULL);
        EXPECT_NEAR(voltage_of(&results, 1), 0.98, 1e-8);
        EXPECT(results.generator_kvar[0] < 0, "it gives %g kvar", results.generator_kvar[0]);
    }
    forget_arrays();
}

static coppice_network draw_for_newton(dice *random)
{
    coppice_network net = draw_network(random, 3 + draw_below(random, 20), false);
    double *x = new_array(net.branches, sizeof *x);
    for (int k = 0; k < net.branches; k++) {
        x[k] = net.x_pu[k] != 0 ? net.x_pu[k] : 0.01;
    }
    net.x_pu = x;
    net.is_open = NULL;
    add_generators(random, &net, 1 + draw_below(random, (int)net.buses), 0.002);
    return net;
}

static void expect_as_newton(const coppice_network *net, const coppice_flows *results,
                             const newton_answer *right)
{
    double kvar[MOST_NEWTON_BUSES] = {0};
    for (int g = 0; g < net->generators; g++) {
        int bus = net->generator_bus[g];
        kvar[bus] += results->generator_kvar[g];
        EXPECT(net->kind[bus] == COPPICE_LOAD_BUS || net->generator_is_off[g] ||
                   results->generator_at_limit[g] == right->side[bus],
               "generator %d is at side %d", g, results->generator_at_limit[g]);
    }
    for (int g = 0; g < net->generators; g++) {
        int bus = net->generator_bus[g];
        if (net->kind[bus] != COPPICE_LOAD_BUS && !net->generator_is_off[g]) {
            EXPECT_NEAR(kvar[bus], right->kvar[bus], 0.01);
        }
    }
    for (int bus = 0; bus < net->buses; bus++) {
        EXPECT_NEAR(cabs(((double complex *)results->voltage_pu)[bus] - right->voltage[bus]), 0,
                    1e-7);
    }
}

/* From a flat start, and from the voltages of a far lighter load. */
static void drawn_networks_agree_with_newton(void **state)
{
    (void)state;
    int returns = 0;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + test_run()->draws;
         seed++) {
        describe_case("seed %d", seed);
        coppice_network net = draw_for_newton(&(dice){(uint64_t)seed});
        newton_answer right;
        EXPECT(solve_by_newton(&net, &right), "the reference fails");
        returns += right.returns;
        coppice_scenarios light = {sizeof light, 1, .scale = (const double[]){0.1}};
        coppice_scenarios warm = {sizeof warm, 1, .start = solved(&net, NULL, &light).voltage_pu};
        for (int is_warm = 0; is_warm < 2; is_warm++) {
            coppice_flows results = solved(&net, NULL, is_warm ? &warm : NULL);
            expect_as_newton(&net, &results, &right);
        }
        forget_arrays();
    }
    EXPECT(returns > 0 || test_run()->draws < 16, "no bus had to leave a limit");
}

/* A vector's lanes have different buses at their limits. */
static void scenarios_agree_together_and_alone(void **state)
{
    (void)state;
    enum { COUNT = 11 };
    dice random = {(uint64_t)test_run()->first_seed};
    coppice_network net = draw_network(&random, 40, false);
    add_generators(&random, &net, 12, 0.002);
    double scales[COUNT];
    for (int s = 0; s < COUNT; s++) {
        scales[s] = draw_between(&random, -1, 2);
    }
    coppice_scenarios all = {sizeof all, COUNT, .scale = scales};
    coppice_flows together = solved(&net, NULL, &all);
    for (int s = 0; s < COUNT; s++) {
        coppice_flows alone =
            solved(&net, NULL, &(coppice_scenarios){sizeof all, 1, .scale = &scales[s]});
        for (int g = 0; g < net.generators; g++) {
            int64_t at = s * net.generators + g;
            EXPECT_NEAR(together.generator_kvar[at], alone.generator_kvar[g], 1e-4);
            EXPECT(together.generator_at_limit[at] == alone.generator_at_limit[g], "generator %d",
                   g);
        }
    }
    forget_arrays();
}

static const char *why_not_here(void)
{
    return job_ranks() > 1 ? "it reads the results on every rank" : NULL;
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(a_limit_holds_unless_it_is_ignored),
                                          cmocka_unit_test(a_limit_holds_behind_a_series_capacitor),
                                          cmocka_unit_test(generators_share_a_bus),
                                          cmocka_unit_test(impossible_limits_are_refused),
                                          cmocka_unit_test(the_checker_knows_the_limits),
                                          cmocka_unit_test(no_swing_ends_at_the_wrong_limit),
                                          cmocka_unit_test(drawn_networks_agree_with_newton),
                                          cmocka_unit_test(scenarios_agree_together_and_alone)};

const test_group generators_group = {"generators", tests, COUNT_OF(tests), why_not_here};
