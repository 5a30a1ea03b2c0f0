/* One solver's run on one problem, and the steps that every solver supplies for it. */
#ifndef BENCH_SOLVER_H
#define BENCH_SOLVER_H

#include "bench/problem.h"

typedef struct solver solver;

/* A figure that was not measured is 0. */
typedef struct trial {
    const solver *solver;
    problem *system;
    const char *policy; /* Coppice's; NULL for its default */

    /* Filled by the solver. */
    void *state;
    double *x; /* on the host; a rank fills its own rows */
    char description[200];
    bool on_device; /* its arrays are on the GPU, whose memory is then watched */
    bool was_given_ordering;
    double factor_entries;
    double factor_flops;
    double imbalance;
    double bytes_sent; /* in one factorisation */

    /* Filled by run_trial. */
    bool finished;
    bool correct;
    double analyse_seconds;
    double first_factor_seconds;
    double factor_seconds;
    double first_solve_seconds;
    double solve_seconds;
    double backward_error;
    double peak_device_bytes;
    double peak_host_bytes; /* resident, on the fullest rank */
    double analysis_bytes;  /* by which it grew in the analysis, on all ranks together */
} trial;

/* Returns false after saying why on standard error. */
typedef bool solver_step(trial *run);

struct solver {
    const char *key; /* for --solvers */
    const char *name;
    double tolerance;    /* of the backward error */
    solver_step *open;   /* make the context or handle */
    solver_step *upload; /* put A and b where the solver wants them; not timed */
    solver_step *analyse;
    solver_step *factor; /* from the uploaded values */
    solver_step *solve;
    solver_step *collect;      /* fill x and the figures; not timed */
    void (*close)(trial *run); /* follows open, whatever has failed */
};

/* Solvers that do not refine are only held to being right: weak pivots cost them digits. */
#define UNREFINED_TOLERANCE 1e-8

extern const solver own_solver;
extern const solver cudss_solver;
extern const solver cholmod_solver;
extern const solver mumps_solver;
extern const solver guided_mumps_solver;
extern const solver pardiso_solver;

/* Collective. Take every step, and check the answer. */
trial run_trial(const solver *chosen, problem *system, const char *policy);

/* Collective. Take the steps up to the analysis. */
bool run_analysis(const solver *chosen, problem *system);

#endif
