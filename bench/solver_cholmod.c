/* SuiteSparse's supernodal CHOLMOD on the cores, through a threaded BLAS. */
#include "bench/solver.h"

#include "bench/host.h"
#include "tests/support/job.h"

#include <cholmod.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct cholmod_state {
    cholmod_common common;
    cholmod_sparse *a;
    cholmod_factor *factor;
    cholmod_dense *b;
    cholmod_dense *x;
    cholmod_dense *workspace[2];
    int openmp_levels; /* to restore */
} cholmod_state;

static bool succeeded(const trial *run, const char *step)
{
    const cholmod_state *state = run->state;
    if (state->common.status != CHOLMOD_OK) {
        fprintf(stderr, "%s: CHOLMOD: status %d from %s\n", run->system->name, state->common.status,
                step);
    }
    return state->common.status == CHOLMOD_OK;
}

/* CHOLMOD's OpenMP loops fight the threads of OpenBLAS, which makes it 4-5 times slower. No active
 * level does what OMP_THREAD_LIMIT=1 does, and can be undone for cuDSS. */
static void set_openmp_levels(int levels)
{
    enum { OPENBLAS_ON_PTHREADS = 1 };
    void (*set)(int) = (void (*)(int))host_function("omp_set_max_active_levels");
    if (set != NULL && host_ask("openblas_get_parallel", 0) == OPENBLAS_ON_PTHREADS) {
        set(levels);
    }
}

static bool start(trial *run)
{
    cholmod_state *state = run->state = job_allocate(1, sizeof *state);
    state->openmp_levels = host_ask("omp_get_max_active_levels", 1);
    set_openmp_levels(0);
    cholmod_l_start(&state->common);
    state->common.supernodal = CHOLMOD_SUPERNODAL;
    state->common.useGPU = 0;
    state->common.nmethods = 1;
    snprintf(run->description, sizeof run->description, "%d.%d.%d; supernodal, BLAS threads %d",
             CHOLMOD_MAIN_VERSION, CHOLMOD_SUB_VERSION, CHOLMOD_SUBSUB_VERSION,
             host_blas_threads());
    return succeeded(run, "its start");
}

static bool upload(trial *run)
{
    cholmod_state *state = run->state;
    const problem *system = run->system;
    size_t n = system->n;
    size_t entries = system->share.entries;
    cholmod_triplet *triplets =
        cholmod_l_allocate_triplet(n, n, entries, -1, CHOLMOD_REAL, &state->common);
    if (triplets == NULL) {
        return succeeded(run, "allocating A");
    }
    for (size_t k = 0; k < entries; k++) {
        ((SuiteSparse_long *)triplets->i)[k] = ((const int32_t *)system->share.row_index)[k] - 1;
        ((SuiteSparse_long *)triplets->j)[k] = ((const int32_t *)system->share.column_index)[k] - 1;
    }
    memcpy(triplets->x, system->share.values, entries * sizeof(double));
    triplets->nnz = entries;
    state->a = cholmod_l_triplet_to_sparse(triplets, entries, &state->common);
    cholmod_l_free_triplet(&triplets, &state->common);
    if (state->a == NULL) {
        return succeeded(run, "compressing A");
    }
    state->b = cholmod_l_allocate_dense(n, system->settings->right_hand_sides, n, CHOLMOD_REAL,
                                        &state->common);
    if (state->b != NULL) {
        memcpy(state->b->x, system->b, problem_dense_count(system) * sizeof(double));
    }
    return succeeded(run, "allocating b");
}

static bool analyse(trial *run)
{
    cholmod_state *state = run->state;
    const problem *system = run->system;
    SuiteSparse_long *ordering = NULL;
    run->was_given_ordering = system->ordering != NULL;
    if (run->was_given_ordering) {
        ordering = job_allocate(system->n, sizeof *ordering);
        for (int64_t k = 0; k < system->n; k++) {
            ordering[k] = system->ordering[k] - 1;
        }
    }
    state->common.method[0].ordering = ordering != NULL ? CHOLMOD_GIVEN : CHOLMOD_METIS;
    state->factor = cholmod_l_analyze_p(state->a, ordering, NULL, 0, &state->common);
    free(ordering);
    run->factor_entries = state->common.lnz;
    run->factor_flops = state->common.fl;
    return succeeded(run, "the analysis");
}

static bool factor(trial *run)
{
    cholmod_state *state = run->state;
    cholmod_l_factorize(state->a, state->factor, &state->common);
    return succeeded(run, "the factorisation");
}

static bool solve(trial *run)
{
    cholmod_state *state = run->state;
    cholmod_l_solve2(CHOLMOD_A, state->factor, state->b, NULL, &state->x, NULL,
                     &state->workspace[0], &state->workspace[1], &state->common);
    return succeeded(run, "the solve");
}

static bool collect(trial *run)
{
    const cholmod_state *state = run->state;
    memcpy(run->x, state->x->x, problem_dense_count(run->system) * sizeof(double));
    return true;
}

static void finish(trial *run)
{
    cholmod_state *state = run->state;
    cholmod_l_free_sparse(&state->a, &state->common);
    cholmod_l_free_factor(&state->factor, &state->common);
    cholmod_l_free_dense(&state->b, &state->common);
    cholmod_l_free_dense(&state->x, &state->common);
    cholmod_l_free_dense(&state->workspace[0], &state->common);
    cholmod_l_free_dense(&state->workspace[1], &state->common);
    cholmod_l_finish(&state->common);
    set_openmp_levels(state->openmp_levels);
    free(state);
}

const solver cholmod_solver = {.key = "cholmod",
                               .name = "CHOLMOD",
                               .tolerance = UNREFINED_TOLERANCE,
                               .open = start,
                               .upload = upload,
                               .analyse = analyse,
                               .factor = factor,
                               .solve = solve,
                               .collect = collect,
                               .close = finish};
