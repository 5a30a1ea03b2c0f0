/* The sequential build of MUMPS on the cores, through a threaded BLAS. */
#include "bench/solver.h"

#include "bench/host.h"
#include "tests/support/job.h"

#include <dmumps_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmumps_c.h>

/* Its manual counts from 1. */
#define ICNTL(k) icntl[(k)-1]
#define INFOG(k) infog[(k)-1]
#define RINFOG(k) rinfog[(k)-1]

enum { JOB_END = -2, JOB_START = -1, JOB_ANALYSE = 1, JOB_FACTOR = 2, JOB_SOLVE = 3 };
enum { ORDERING_GIVEN = 1, ORDERING_METIS = 5 };
enum { TOO_FEW_INTEGERS = -8, TOO_FEW_REALS = -9 };
enum { USE_COMM_WORLD = -987654, MOST_SPARE_PERCENT = 5000 };

/* The two structs differ only in what their pointers to values point to, so one serves both. */
_Static_assert(sizeof(DMUMPS_STRUC_C) == sizeof(ZMUMPS_STRUC_C), "MUMPS's structs differ");

static void call(const trial *run)
{
    if (run->system->width == 2) {
        zmumps_c(run->state);
    } else {
        dmumps_c(run->state);
    }
}

static bool execute(const trial *run, int job)
{
    DMUMPS_STRUC_C *mumps = run->state;
    mumps->job = job;
    call(run);
    /* Delayed pivots outgrow the analysis's estimate. Later factorisations keep the larger room. */
    while (job == JOB_FACTOR && mumps->ICNTL(14) < MOST_SPARE_PERCENT &&
           (mumps->INFOG(1) == TOO_FEW_INTEGERS || mumps->INFOG(1) == TOO_FEW_REALS)) {
        mumps->ICNTL(14) = 2 * mumps->ICNTL(14) + 20;
        call(run);
    }
    if (mumps->INFOG(1) < 0) {
        fprintf(stderr, "%s: MUMPS: error %d, %d from job %d\n", run->system->name, mumps->INFOG(1),
                mumps->INFOG(2), job);
    }
    return mumps->INFOG(1) >= 0;
}

static bool start(trial *run)
{
    static const int symmetries[PROBLEM_KINDS] = {
        [UNSYMMETRIC] = 0, [DEFINITE] = 1, [INDEFINITE] = 2, [COMPLEX_SYMMETRIC] = 2};
    DMUMPS_STRUC_C *mumps = run->state = job_allocate(1, sizeof *mumps);
    mumps->sym = symmetries[run->system->settings->kind];
    mumps->par = 1;
    mumps->comm_fortran = USE_COMM_WORLD;
    bool started = execute(run, JOB_START);
    mumps->ICNTL(1) = mumps->ICNTL(2) = mumps->ICNTL(3) = 0; /* no printing */
    return started;
}

/* MUMPS only reads the matrix. */
static bool upload(trial *run)
{
    DMUMPS_STRUC_C *mumps = run->state;
    const problem *system = run->system;
    if (system->share.is_hermitian) {
        fprintf(stderr, "%s: MUMPS has no type for Hermitian matrices\n", system->name);
        return false;
    }
    mumps->n = mumps->lrhs = (MUMPS_INT)system->n;
    mumps->nnz = system->share.entries;
    mumps->irn = (MUMPS_INT *)system->share.row_index;
    mumps->jcn = (MUMPS_INT *)system->share.column_index;
    mumps->a = (double *)system->share.values;
    mumps->nrhs = system->settings->right_hand_sides;
    mumps->rhs = run->x;
    return true;
}

/* A build without METIS chooses among the orderings that it has. */
static bool analyse(trial *run)
{
    DMUMPS_STRUC_C *mumps = run->state;
    const problem *system = run->system;
    run->was_given_ordering = run->solver == &guided_mumps_solver && system->ordering != NULL;
    if (run->was_given_ordering) {
        mumps->perm_in = job_allocate(system->n, sizeof *mumps->perm_in);
        for (MUMPS_INT k = 0; k < mumps->n; k++) {
            mumps->perm_in[system->ordering[k] - 1] = k + 1;
        }
    }
    mumps->ICNTL(7) = run->was_given_ordering ? ORDERING_GIVEN : ORDERING_METIS;
    return execute(run, JOB_ANALYSE);
}

static bool factor(trial *run)
{
    return execute(run, JOB_FACTOR);
}

static bool solve(trial *run)
{
    memcpy(run->x, run->system->b, problem_dense_count(run->system) * sizeof(double));
    return execute(run, JOB_SOLVE);
}

static bool collect(trial *run)
{
    static const char *const orderings[] = {"AMD",  "Coppice", "AMF", "Scotch",
                                            "PORD", "METIS",   "QAMD"};
    const DMUMPS_STRUC_C *mumps = run->state;
    int entries = mumps->INFOG(29); /* negative for millions */
    run->factor_entries = entries >= 0 ? entries : -1e6 * entries;
    run->factor_flops = mumps->RINFOG(3);
    snprintf(run->description, sizeof run->description,
             "%s; sequential, SYM=%d, ordered by %s, BLAS threads %d", mumps->version_number,
             mumps->sym, orderings[mumps->INFOG(7)], host_blas_threads());
    if (run->system->settings->verbose) {
        fprintf(stderr, "%s: MUMPS delays %d pivots, with %d%% of spare room\n", run->system->name,
                mumps->INFOG(13), mumps->ICNTL(14));
    }
    return true;
}

static void finish(trial *run)
{
    DMUMPS_STRUC_C *mumps = run->state;
    MUMPS_INT *places = mumps->perm_in;
    execute(run, JOB_END);
    free(places);
    free(mumps);
}

#define STEPS                                                                                      \
    .tolerance = UNREFINED_TOLERANCE, .open = start, .upload = upload, .analyse = analyse,         \
    .factor = factor, .solve = solve, .collect = collect, .close = finish

/* Coppice's ordering has less fill than Scotch's, but MUMPS may delay many pivots under it. */
const solver mumps_solver = {.key = "mumps", .name = "MUMPS", STEPS};
const solver guided_mumps_solver = {.key = "mumps-guided", .name = "MUMPS, guided", STEPS};
