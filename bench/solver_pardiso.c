/* The PARDISO of Intel's MKL on the cores. MKL is loaded apart from the rest
 * of the program, so that each solver calls its own BLAS. */
#include "bench/solver.h"

#include "tests/support/job.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Its manual counts from 1. */
#define IPARM(k) settings[(k)-1]

enum { PHASE_END = -1, PHASE_ANALYSE = 11, PHASE_FACTOR = 22, PHASE_SOLVE = 33, SLOTS = 64 };

static void (*pardisoinit)(void *handle, const int *type, int *settings);
static void (*pardiso)(void *handle, const int *most_factors, const int *factor, const int *type,
                       const int *phase, const int *n, const void *values, const int *offsets,
                       const int *columns, int *permutation, const int *sides, int *settings,
                       const int *verbosity, void *b, void *x, int *error);
static void (*get_version)(char *text, int length);
static int (*get_threads)(void);

typedef struct pardiso_state {
    void *handle[SLOTS];
    int settings[SLOTS];
    int type;
    compressed_rows rows; /* of the upper triangle, unless it is unsymmetric */
} pardiso_state;

static bool load_mkl(const char *file)
{
    void *mkl = dlopen(file, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    if (mkl == NULL) {
        fprintf(stderr, "PARDISO: %s\n", dlerror());
        return false;
    }
    *(void **)&pardisoinit = dlsym(mkl, "pardisoinit");
    *(void **)&pardiso = dlsym(mkl, "pardiso");
    *(void **)&get_version = dlsym(mkl, "MKL_Get_Version_String");
    *(void **)&get_threads = dlsym(mkl, "MKL_Get_Max_Threads");
    return pardisoinit != NULL && pardiso != NULL && get_version != NULL && get_threads != NULL;
}

static bool execute(const trial *run, int phase)
{
    pardiso_state *state = run->state;
    const problem *system = run->system;
    int error = 0;
    pardiso(state->handle, &(int){1}, &(int){1}, &state->type, &phase, &(int){(int)system->n},
            state->rows.values, state->rows.offsets, state->rows.columns, NULL,
            &system->settings->right_hand_sides, state->settings, &(int){0}, system->b, run->x,
            &error);
    if (error != 0) {
        fprintf(stderr, "%s: PARDISO: error %d in phase %d\n", system->name, error, phase);
    }
    return error == 0;
}

static bool start(trial *run)
{
    static const int types[][PROBLEM_KINDS] = {
        {[DEFINITE] = 2, [INDEFINITE] = -2, [UNSYMMETRIC] = 11, [COMPLEX_SYMMETRIC] = -2},
        {[DEFINITE] = 4, [INDEFINITE] = -4, [UNSYMMETRIC] = 13, [COMPLEX_SYMMETRIC] = 6}};
    if (!load_mkl(run->system->settings->mkl_library)) {
        return false;
    }
    pardiso_state *state = run->state = job_allocate(1, sizeof *state);
    state->type = types[run->system->width - 1][run->system->settings->kind];
    pardisoinit(state->handle, &state->type, state->settings);
    state->IPARM(18) = state->IPARM(19) = -1; /* count the factor's entries and flops */
    state->IPARM(8) = 0;                      /* refine only after a perturbed pivot */
    state->IPARM(35) = 1;                     /* indices from 0 */
    return true;
}

/* It wants every diagonal entry, if only as a zero. */
static compressed_rows upper_triangle(const problem *system, const compressed_rows *lower)
{
    int32_t n = (int32_t)system->n;
    int64_t width = system->width;
    int64_t room = (int64_t)lower->offsets[n] + n;
    compressed_rows upper = {job_allocate(n + 2, sizeof(int32_t)),
                             job_allocate(room, sizeof(int32_t)),
                             job_allocate(room * width, sizeof(double))};
    int32_t *next = upper.offsets + 1;
    for (int32_t i = 0; i < n; i++) {
        next[i + 1]++;
        for (int32_t e = lower->offsets[i]; e < lower->offsets[i + 1]; e++) {
            next[lower->columns[e] + 1] += lower->columns[e] != i;
        }
    }
    for (int32_t i = 0; i < n; i++) {
        next[i + 1] += next[i];
    }
    for (int32_t i = 0; i < n; i++) {
        int32_t diagonal = next[i]++;
        upper.columns[diagonal] = i;
        for (int32_t e = lower->offsets[i]; e < lower->offsets[i + 1]; e++) {
            int32_t place = lower->columns[e] == i ? diagonal : next[lower->columns[e]]++;
            upper.columns[place] = i;
            for (int64_t k = 0; k < width; k++) {
                double value = lower->values[width * e + k];
                upper.values[width * place + k] =
                    k == 1 && system->share.is_hermitian ? -value : value;
            }
        }
    }
    return upper;
}

static bool upload(trial *run)
{
    pardiso_state *state = run->state;
    const compressed_rows *rows = problem_rows(run->system);
    state->rows =
        run->system->settings->kind == UNSYMMETRIC ? *rows : upper_triangle(run->system, rows);
    return true;
}

static bool analyse(trial *run)
{
    return execute(run, PHASE_ANALYSE);
}

static bool factor(trial *run)
{
    return execute(run, PHASE_FACTOR);
}

static bool solve(trial *run)
{
    return execute(run, PHASE_SOLVE);
}

static bool collect(trial *run)
{
    const pardiso_state *state = run->state;
    char version[160] = "";
    get_version(version, sizeof version - 1);
    const char *number = version + strcspn(version, "0123456789");
    run->factor_entries = state->IPARM(18);
    run->factor_flops = 1e6 * state->IPARM(19);
    snprintf(run->description, sizeof run->description,
             "of MKL %.*s; type %d, threads %d, steps of refinement %d", (int)strcspn(number, "- "),
             number, state->type, get_threads(), state->IPARM(7));
    return true;
}

static void finish(trial *run)
{
    pardiso_state *state = run->state;
    if (state == NULL) {
        return;
    }
    execute(run, PHASE_END);
    if (run->system->settings->kind != UNSYMMETRIC) {
        free(state->rows.offsets);
        free(state->rows.columns);
        free(state->rows.values);
    }
    free(state);
}

const solver pardiso_solver = {.key = "pardiso",
                               .name = "PARDISO",
                               .tolerance = UNREFINED_TOLERANCE,
                               .open = start,
                               .upload = upload,
                               .analyse = analyse,
                               .factor = factor,
                               .solve = solve,
                               .collect = collect,
                               .close = finish};
