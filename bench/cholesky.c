/* The benchmark of the direct solver: Coppice beside others, across policies, or across ranks. */
#include "bench/report.h"
#include "tests/support/job.h"

#include <stdlib.h>
#include <string.h>

/* Coppice comes first: the others are compared with it, and some take its ordering. */
static const solver *const solvers[] = {&own_solver,
#ifdef HAVE_CUDSS
                                        &cudss_solver,
#endif
#ifdef HAVE_CHOLMOD
                                        &cholmod_solver,
#endif
#ifdef HAVE_MUMPS
                                        &mumps_solver,   &guided_mumps_solver,
#endif
                                        &pardiso_solver, NULL};

/* Returns whether every answer was right. */
typedef bool experiment(problem *system);

static bool is_built(const char *key)
{
    const solver *const *each = solvers;
    while (*each != NULL && strcmp((*each)->key, key) != 0) {
        each++;
    }
    return *each != NULL;
}

static void choose_solvers(settings *chosen)
{
    bool coppice_alone = job_is_launched() || chosen->policies.count > 0 || chosen->order_only;
    for (int i = 0; i < chosen->solvers.count; i++) {
        const char *key = chosen->solvers.names[i];
        if (!is_built(key)) {
            job_abort("this build has no solver '%s'", key);
        }
        if (coppice_alone && strcmp(key, own_solver.key) != 0) {
            job_abort("only Coppice runs under mpirun, --policies and --order-only");
        }
    }
    if (has_name(&chosen->solvers, "cudss") && !chosen->use_gpu) {
        job_abort("cuDSS needs a GPU");
    }
    if (has_name(&chosen->solvers, "pardiso") && chosen->mkl_library == NULL) {
        job_abort("PARDISO needs --mkl");
    }
    if (has_name(&chosen->solvers, "cholmod") && chosen->kind != DEFINITE) {
        job_abort("CHOLMOD takes only positive definite matrices");
    }
    if (chosen->solvers.count == 0 && chosen->kind != DEFINITE && !chosen->use_gpu &&
        !coppice_alone) {
        chosen->solvers = (name_list){3, {own_solver.key, "mumps", "mumps-guided"}};
    } else if (chosen->solvers.count == 0) {
        chosen->solvers = (name_list){coppice_alone ? 1 : 2,
                                      {own_solver.key, chosen->use_gpu ? "cudss" : "cholmod"}};
    }
}

/* CUDA loads kernels when they first run, which would count against the first problem. */
static void warm_up(const settings *chosen)
{
    static const char *const specs[PROBLEM_KINDS] = {[DEFINITE] = "poisson3d:24",
                                                     [INDEFINITE] = "stokes3d:16",
                                                     [UNSYMMETRIC] = "convection3d:24",
                                                     [COMPLEX_SYMMETRIC] = "helmholtz3d:24"};
    settings brief = {.cudss_threading_layer = chosen->cudss_threading_layer,
                      .mkl_library = chosen->mkl_library,
                      .kind = chosen->kind,
                      .use_gpu = true,
                      .repeats = 1,
                      .right_hand_sides = chosen->right_hand_sides};
    problem *system = problem_load(&brief, specs[brief.kind]);
    if (system == NULL) {
        return;
    }
    for (const solver *const *each = solvers; *each != NULL; each++) {
        if (has_name(&chosen->solvers, (*each)->key)) {
            run_trial(*each, system, NULL);
        }
    }
    problem_free(system);
}

static bool compare_solvers(problem *system)
{
    bool correct = true;
    trial ours = {0};
    for (const solver *const *each = solvers; *each != NULL; each++) {
        if (has_name(&system->settings->solvers, (*each)->key)) {
            trial run = run_trial(*each, system, NULL);
            report_solver(&run, &ours);
            ours = *each == &own_solver ? run : ours;
            correct &= run.correct;
        }
    }
    return correct;
}

static bool compare_policies(problem *system)
{
    const name_list *policies = &system->settings->policies;
    bool correct = true;
    trial runs[MOST_NAMES];
    for (int i = 0; i < policies->count; i++) {
        runs[i] = run_trial(&own_solver, system, policies->names[i]);
        correct &= runs[i].correct;
    }
    if (job_rank() == 0) {
        report_policies(runs, policies->count);
    }
    return correct;
}

static bool spread_over_ranks(problem *system)
{
    trial run = run_trial(&own_solver, system, NULL);
    if (job_rank() == 0) {
        report_ranks(&run);
    }
    return run.correct;
}

static bool save_ordering(problem *system)
{
    return system->ordering != NULL || run_analysis(&own_solver, system);
}

static bool run_problems(const settings *chosen, experiment *run)
{
    bool correct = true;
    for (int i = 0; i < chosen->problems.count; i++) {
        problem *system = problem_load(chosen, chosen->problems.names[i]);
        correct &= system != NULL && run(system);
        if (system != NULL) {
            problem_free(system);
        }
    }
    return correct;
}

static void start_table(const settings *chosen)
{
    report_hardware(chosen);
    if (chosen->policies.count > 0) {
        report_policies_header(&chosen->policies);
    } else if (job_is_launched()) {
        report_ranks_header();
    } else {
        report_solvers_header();
    }
}

static bool print_table(const settings *chosen)
{
    if (job_rank() == 0) {
        start_table(chosen);
    }
    experiment *run = job_is_launched() ? spread_over_ranks : compare_solvers;
    if (chosen->policies.count > 0) {
        run = compare_policies;
    }
    if (run == compare_solvers && chosen->use_gpu) {
        warm_up(chosen);
    }
    bool correct = run_problems(chosen, run);
    if (job_rank() == 0) {
        report_notes();
    }
    return correct;
}

int main(int argc, char **argv)
{
    job_start();
    settings chosen = parse_settings(argc, argv);
    choose_solvers(&chosen);
    /* These variables would override what the table says was measured. */
    if (chosen.policies.count > 0) {
        unsetenv("STARPU_SCHED");
    }
    if (!chosen.use_gpu) {
        unsetenv("STARPU_NCUDA");
    }
    bool correct = chosen.order_only ? run_problems(&chosen, save_ordering) : print_table(&chosen);
    job_end();
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
