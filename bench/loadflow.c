/* Load flow through the public API, from loads to voltages, beside a plain serial sweep. */
#include "bench/host.h"
#include "tests/support/device.h"
#include "tests/support/draw.h"
#include "tests/support/job.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char USAGE[] =
    "Usage: bench/loadflow [--device] [--dump FILE] NETWORK SCENARIOS [NETWORK SCENARIOS]...\n"
    "NETWORK is a MATPOWER case or feeder:N. In each scenario every load is its own times a\n"
    "draw from 0.2 to 1.2. --device keeps loads and voltages on the GPU. STARPU_NCUDA=0 and\n"
    "STARPU_NCPU choose the workers. --dump saves the problem and its answer for\n"
    "bench/power_grid_model_peer.py.";

enum { LEAST_ROUNDS = 5, MOST_ROUNDS = 1001, CHECKED_SCENARIOS = 100 };

static const double TOLERANCE_PU = 1e-8;

typedef struct problem {
    const char *name;
    coppice_network *network;
    coppice_loadflow *flow;
    coppice_scenarios scenarios;
    coppice_flows results;
} problem;

static void must(coppice_status status)
{
    if (status != COPPICE_OK) {
        job_abort("%s", coppice_last_message());
    }
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

typedef struct timing {
    double seconds;           /* the median */
    double processor_seconds; /* the mean, of all this rank's threads */
} timing;

/* Of at least five calls, and of more within a second. */
static timing time_calls(const problem *job, const coppice_scenarios *scenarios,
                         const coppice_flows *results)
{
    static double times[MOST_ROUNDS];
    must(coppice_loadflow_solve(job->flow, scenarios, results));
    int rounds = 0;
    clock_t before = clock();
    for (double total = 0; rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && total < 1); rounds++) {
        job_barrier();
        double start = host_seconds();
        must(coppice_loadflow_solve(job->flow, scenarios, results));
        total += times[rounds] = job_max(host_seconds() - start);
    }
    double processor_seconds = (double)(clock() - before) / CLOCKS_PER_SEC / rounds;
    qsort(times, (size_t)rounds, sizeof *times, compare_times);
    return (timing){times[rounds / 2], processor_seconds};
}

static timing time_on_device(const problem *job)
{
    size_t bytes = (size_t)(job->scenarios.count * job->network->buses) * sizeof(double);
    coppice_scenarios scenarios = job->scenarios;
    coppice_flows results = job->results;
    scenarios.memory = results.memory = COPPICE_DEVICE;
    scenarios.kw.values = device_copy_of(scenarios.kw.values, bytes);
    scenarios.kvar.values = device_copy_of(scenarios.kvar.values, bytes);
    results.voltage_pu = device_copy_of(results.voltage_pu, 2 * bytes);
    timing taken = time_calls(job, &scenarios, &results);
    device_read(job->results.voltage_pu, results.voltage_pu, 2 * bytes);
    device_free((void *)scenarios.kw.values);
    device_free((void *)scenarios.kvar.values);
    device_free(results.voltage_pu);
    return taken;
}

/* Without C's care for infinities, which would slow the serial sweep down. */
static double complex product(double complex a, double complex b)
{
    return creal(a) * creal(b) - cimag(a) * cimag(b) +
           I * (creal(a) * cimag(b) + cimag(a) * creal(b));
}

static double squared(double complex a)
{
    return creal(a) * creal(a) + cimag(a) * cimag(a);
}

/* The first scenario of a generated feeder, whose branch k feeds bus k + 1 from an earlier one. */
static void sweep_serially(const problem *job, double complex *voltages, double complex *currents)
{
    const coppice_network *net = job->network;
    double per_kw = 1e-3 / net->base_mva;
    for (int64_t bus = 0; bus < net->buses; bus++) {
        voltages[bus] = 1;
    }
    for (double change = 1; change > TOLERANCE_PU * TOLERANCE_PU;) {
        for (int64_t bus = 0; bus < net->buses; bus++) {
            double complex power =
                job->scenarios.kw.values[bus] - I * job->scenarios.kvar.values[bus];
            currents[bus] = product(power, voltages[bus]) * (per_kw / squared(voltages[bus]));
        }
        for (int64_t k = net->branches - 1; k >= 0; k--) {
            currents[net->from[k]] += currents[k + 1];
        }
        change = 0;
        for (int64_t k = 0; k < net->branches; k++) {
            double complex next =
                voltages[net->from[k]] - product(net->r_pu[k] + I * net->x_pu[k], currents[k + 1]);
            double moved = squared(next - voltages[k + 1]);
            change = moved > change ? moved : change;
            voltages[k + 1] = next;
        }
    }
}

static double serial_seconds(const problem *job)
{
    int64_t buses = job->network->buses;
    double complex *voltages = job_allocate(2 * (size_t)buses, sizeof *voltages);
    double best = INFINITY;
    for (int round = 0; round < 3; round++) {
        double start = host_seconds();
        sweep_serially(job, voltages, voltages + buses);
        best = fmin(best, host_seconds() - start);
    }
    for (int64_t bus = 0; bus < buses; bus++) {
        if (!(cabs(voltages[bus] - ((const double complex *)job->results.voltage_pu)[bus]) <
              TOLERANCE_PU)) {
            job_abort("the serial sweep differs at bus %lld", (long long)bus);
        }
    }
    free(voltages);
    return best;
}

/* Doubles: the counts and the base; each bus's kind and voltage; each branch's ends, impedance and
 * state; then the kW, the kvar and the voltages of all scenarios. */
static void dump(const problem *job, const char *path)
{
    const coppice_network *net = job->network;
    FILE *file = fopen(path, "wb");
    if (file == NULL || net->kind == NULL) {
        job_abort("--dump needs a case, and a file that can be written");
    }
    fwrite((double[]){net->buses, net->branches, job->scenarios.count, net->base_mva}, 8, 4, file);
    for (int64_t bus = 0; bus < net->buses; bus++) {
        fwrite((double[]){net->kind[bus], net->voltage_pu[bus]}, 8, 2, file);
    }
    for (int64_t k = 0; k < net->branches; k++) {
        fwrite((double[]){net->from[k], net->to[k], net->r_pu[k], net->x_pu[k], net->is_open[k]}, 8,
               5, file);
    }
    size_t values = (size_t)(job->scenarios.count * net->buses);
    fwrite(job->scenarios.kw.values, 8, values, file);
    fwrite(job->scenarios.kvar.values, 8, values, file);
    if (fwrite(job->results.voltage_pu, 16, values, file) != values || fclose(file) != 0) {
        job_abort("%s could not be written", path);
    }
}

static problem draw_problem(const char *name, int64_t count)
{
    problem job = {name, .scenarios = {sizeof job.scenarios, .count = count},
                   .results.size = sizeof job.results};
    must(coppice_is_network_spec(name) ? coppice_generate_network(name, 1, &job.network)
                                       : coppice_read_network(name, NULL, &job.network));
    int64_t buses = job.network->buses;
    size_t values = job_rank() == 0 ? (size_t)(count * buses) : 0;
    double *kw = job_allocate(values, sizeof *kw);
    double *kvar = job_allocate(values, sizeof *kvar);
    dice random = {1};
    for (size_t v = 0; v < values; v++) {
        double factor = draw_between(&random, 0.2, 1.2);
        kw[v] = factor * job.network->load_kw[v % (size_t)buses];
        kvar[v] = factor * job.network->load_kvar[v % (size_t)buses];
    }
    job.scenarios.kw.values = kw;
    job.scenarios.kvar.values = kvar;
    job.results.voltage_pu = job_allocate(values, 2 * sizeof(double));
    job.results.summaries = job_allocate((size_t)count, sizeof *job.results.summaries);
    return job;
}

static void run_problem(coppice_context *context, problem job, bool on_device,
                        const char *dump_path)
{
    double start = host_seconds();
    must(coppice_loadflow_create(context, job.network, NULL, &job.flow));
    double preparing = host_seconds() - start;
    timing taken =
        on_device ? time_on_device(&job) : time_calls(&job, &job.scenarios, &job.results);
    coppice_loadflow_free(job.flow);
    coppice_rank_info all = job_total_info(context);
    if (job_rank() == 0) {
        int64_t count = job.scenarios.count;
        coppice_scenarios first = job.scenarios;
        first.count = count < CHECKED_SCENARIOS ? count : CHECKED_SCENARIOS;
        must(coppice_check_loadflow(job.network, NULL, &first, &job.results));
        printf("| %s | %lld | %d | %d | %d | %d | %.3f | %.4f | %.4f | %.3g |", job.name,
               (long long)count, job_ranks(), all.cpu_workers, all.gpus,
               job.results.summaries->iterations, 1e3 * preparing, 1e3 * taken.seconds,
               1e3 * taken.processor_seconds,
               (double)count * (double)job.network->buses / taken.seconds);
        printf(coppice_is_network_spec(job.name) && count == 1 ? " %.3f |\n" : " |\n",
               coppice_is_network_spec(job.name) && count == 1 ? 1e3 * serial_seconds(&job) : 0);
        fflush(stdout);
    }
    if (job_rank() == 0 && dump_path != NULL) {
        dump(&job, dump_path);
    }
    free((void *)job.scenarios.kw.values);
    free((void *)job.scenarios.kvar.values);
    free(job.results.voltage_pu);
    free(job.results.summaries);
    coppice_network_free(job.network);
}

int main(int argc, char **argv)
{
    int next = 1;
    bool on_device = next < argc && strcmp(argv[next], "--device") == 0;
    next += on_device;
    const char *dump_path = NULL;
    if (next + 1 < argc && strcmp(argv[next], "--dump") == 0) {
        dump_path = argv[next + 1];
        next += 2;
    }
    if (next == argc || (argc - next) % 2 != 0 || *argv[next] == '-') {
        puts(USAGE);
        return argc > 1 && strcmp(argv[1], "--help") == 0 ? 0 : 2;
    }
    job_start();
    coppice_context *context = NULL;
    must(job_create_context(NULL, &context));
    if (job_rank() == 0) {
        puts("| Network | Scenarios | Ranks | CPU workers | GPUs | Iterations | Prepare, ms | "
             "Solve, ms | Processor, ms | Bus-scenarios / s | Serial, ms |\n"
             "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    }
    for (; next < argc; next += 2) {
        int64_t count = strtoll(argv[next + 1], NULL, 10);
        if (count < 1 || (on_device && (job_ranks() > 1 || !device_is_present()))) {
            job_abort("a problem needs a scenario, and --device a GPU and one rank");
        }
        run_problem(context, draw_problem(argv[next], count), on_device, dump_path);
    }
    coppice_context_free(context);
    job_end();
    return 0;
}
