/* The measurements, taken the same way for every solver. */
#include "bench/solver.h"

#include "bench/host.h"
#include "tests/support/device.h"
#include "tests/support/job.h"

#include <math.h>
#include <stdlib.h>

static double seconds_when_idle(const trial *run)
{
    if (run->on_device) {
        device_wait();
    }
    job_barrier();
    return host_seconds();
}

static double free_device_bytes(const trial *run)
{
    return run->on_device ? (double)device_free_bytes() : 0;
}

/* Keeps the best time, and the fall of the GPU's free memory from `free_at_start`. */
static bool measure(trial *run, solver_step *step, int repeats, double free_at_start, double *best)
{
    for (int i = 0; i < repeats; i++) {
        double start = seconds_when_idle(run);
        if (!step(run)) {
            return false;
        }
        double seconds = seconds_when_idle(run) - start;
        *best = i == 0 ? seconds : fmin(*best, seconds);
        run->peak_device_bytes =
            fmax(run->peak_device_bytes, free_at_start - free_device_bytes(run));
    }
    return true;
}

static bool measure_analysis(trial *run, double free_at_start)
{
    host_forget_peak();
    double before = host_resident_bytes();
    bool analysed = measure(run, run->solver->analyse, 1, free_at_start, &run->analyse_seconds);
    run->analysis_bytes = host_peak_bytes() - before;
    job_sum(&run->analysis_bytes, 1);
    return analysed;
}

static bool measure_phases(trial *run)
{
    const solver *steps = run->solver;
    int repeats = run->system->settings->repeats;
    double free_at_start = free_device_bytes(run);
    return steps->upload(run) && measure_analysis(run, free_at_start) &&
           measure(run, steps->factor, 1, free_at_start, &run->first_factor_seconds) &&
           measure(run, steps->solve, 1, free_at_start, &run->first_solve_seconds) &&
           measure(run, steps->factor, repeats, free_at_start, &run->factor_seconds) &&
           measure(run, steps->solve, repeats, free_at_start, &run->solve_seconds);
}

static trial new_trial(const solver *chosen, problem *system, const char *policy)
{
    return (trial){.solver = chosen,
                   .system = system,
                   .policy = policy,
                   .x = job_allocate(problem_dense_count(system), sizeof(double))};
}

trial run_trial(const solver *chosen, problem *system, const char *policy)
{
    trial run = new_trial(chosen, system, policy);
    run.finished = chosen->open(&run) && measure_phases(&run);
    run.peak_host_bytes = job_max(host_peak_bytes());
    run.finished = run.finished && chosen->collect(&run);
    chosen->close(&run);
    if (run.finished) {
        job_sum(run.x, problem_dense_count(system));
        run.correct = problem_check(system, run.x, chosen->tolerance, &run.backward_error);
    }
    free(run.x);
    run.x = NULL;
    return run;
}

bool run_analysis(const solver *chosen, problem *system)
{
    trial run = new_trial(chosen, system, NULL);
    bool analysed = chosen->open(&run) && chosen->upload(&run) && chosen->analyse(&run);
    chosen->close(&run);
    free(run.x);
    return analysed;
}
