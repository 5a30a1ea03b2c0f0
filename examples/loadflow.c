/* A day on a small feeder. A battery at its far end reacts to the voltage of each quarter hour, so
 * every load flow has new loads, and starts from the voltages of the one before. */
#include <coppice.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BUSES = 5, BRANCHES = 4, BATTERY_BUS = 3, STEPS = 96 };

static const int32_t from[BRANCHES] = {0, 1, 2, 1};
static const int32_t to[BRANCHES] = {1, 2, 3, 4};
static const double r_pu[BRANCHES] = {0.02, 0.03, 0.04, 0.03};
static const double x_pu[BRANCHES] = {0.02, 0.02, 0.02, 0.01};
static const double peak_kw[BUSES] = {0, 200, 300, 400, 250};
static const double peak_kvar[BUSES] = {0, 80, 100, 150, 60};

static void check(coppice_status status)
{
    if (status != COPPICE_OK) {
        fprintf(stderr, "%s: %s\n", coppice_status_name(status), coppice_last_message());
        exit(EXIT_FAILURE);
    }
}

/* Returns the day's lowest voltage. */
static double simulate(coppice_loadflow *flow, double battery_kw_per_pu)
{
    double kw[BUSES];
    double kvar[BUSES];
    double voltages[BUSES][2] = {{0}}; /* zeros give a flat start */
    coppice_flow_summary summary;
    coppice_scenarios now = {sizeof now, .count = 1, .kw.values = kw, .kvar.values = kvar,
                             .start = voltages[0]};
    coppice_flows results = {sizeof results, .voltage_pu = voltages[0], .summaries = &summary};
    double battery_kw = 0;
    double lowest_pu = INFINITY;
    double lost_kwh = 0;
    for (int step = 0; step < STEPS; step++) {
        double of_peak = 0.65 - 0.35 * cos(2 * M_PI * step / STEPS);
        for (int bus = 0; bus < BUSES; bus++) {
            kw[bus] = of_peak * peak_kw[bus];
            kvar[bus] = of_peak * peak_kvar[bus];
        }
        kw[BATTERY_BUS] -= battery_kw;
        check(coppice_loadflow_solve(flow, &now, &results));
        double seen_pu = hypot(voltages[BATTERY_BUS][0], voltages[BATTERY_BUS][1]);
        battery_kw = fmax(0, battery_kw + battery_kw_per_pu * (0.96 - seen_pu));
        lowest_pu = fmin(lowest_pu, summary.lowest_pu);
        lost_kwh += summary.loss_kw * 24 / STEPS;
    }
    printf("%s the battery: down to %.4f pu, %.1f kWh lost\n",
           battery_kw_per_pu > 0 ? "with" : "without", lowest_pu, lost_kwh);
    return lowest_pu;
}

int main(void)
{
    coppice_network network = {.size = sizeof network,
                               .buses = BUSES,
                               .branches = BRANCHES,
                               .base_mva = 1,
                               .load_kw = peak_kw,
                               .load_kvar = peak_kvar,
                               .from = from,
                               .to = to,
                               .r_pu = r_pu,
                               .x_pu = x_pu};
    coppice_context *context = NULL;
    coppice_loadflow *flow = NULL;
    check(coppice_context_create(NULL, &context));
    check(coppice_loadflow_create(context, &network, NULL, &flow));
    double unaided_pu = simulate(flow, 0);
    double aided_pu = simulate(flow, 5000);
    coppice_loadflow_free(flow);
    coppice_context_free(context);
    return unaided_pu < 0.95 && aided_pu > 0.95 ? EXIT_SUCCESS : EXIT_FAILURE;
}
