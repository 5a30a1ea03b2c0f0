/* NVIDIA's cuDSS with its default settings, on the default stream. */
#include "bench/solver.h"

#include "tests/support/device.h"
#include "tests/support/job.h"

#include <cudss.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUCCEEDED(call) succeeded(run, call, #call)

/* Later versions take a type for the offsets besides that of the columns. */
#if CUDSS_VERSION < 800
#define INDEX_TYPES CUDA_R_32I
#else
#define INDEX_TYPES CUDA_R_32I, CUDA_R_32I
#endif

typedef struct cudss_state {
    cudssHandle_t handle;
    cudssConfig_t config;
    cudssData_t data;
    cudssMatrix_t a;
    cudssMatrix_t b;
    cudssMatrix_t x;
    compressed_rows device_rows;
    double *device_b;
    double *device_x;
} cudss_state;

static bool succeeded(const trial *run, cudssStatus_t status, const char *call)
{
    if (status != CUDSS_STATUS_SUCCESS) {
        fprintf(stderr, "%s: status %d from %s\n", run->system->name, (int)status, call);
    }
    return status == CUDSS_STATUS_SUCCESS;
}

static const char *default_threading_layer(void)
{
    static char path[PATH_MAX];
    Dl_info library = {0};
    const char *file = dladdr((void *)cudssCreate, &library) != 0 ? library.dli_fname : "";
    snprintf(path, sizeof path, "%.*slibcudss_mtlayer_gomp.so.%d", (int)(basename(file) - file),
             file, CUDSS_VERSION_MAJOR);
    return path;
}

/* Without the layer cuDSS orders on one core; the table says which it was. */
static bool load_threading_layer(const trial *run, cudssHandle_t handle)
{
    const char *path = run->system->settings->cudss_threading_layer;
    path = path != NULL ? path : default_threading_layer();
    /* Never closed: cudssDestroy would else unload GNU OpenMP under its spinning threads. */
    if (dlopen(path, RTLD_NOW | RTLD_NODELETE) == NULL) {
        fprintf(stderr, "cuDSS has no threading layer (see --cudss-threads): %s\n", dlerror());
        return false;
    }
    return SUCCEEDED(cudssSetThreadingLayer(handle, path));
}

static bool open_handle(trial *run)
{
    cudss_state *state = run->state = job_allocate(1, sizeof *state);
    run->on_device = true;
    device_wait(); /* makes the CUDA context */
    if (!SUCCEEDED(cudssCreate(&state->handle))) {
        return false;
    }
    bool threaded = load_threading_layer(run, state->handle);
    snprintf(run->description, sizeof run->description,
             "%d.%d.%d; default settings, %s its threading layer", CUDSS_VERSION_MAJOR,
             CUDSS_VERSION_MINOR, CUDSS_VERSION_PATCH, threaded ? "with" : "WITHOUT");
    return SUCCEEDED(cudssConfigCreate(&state->config)) &&
           SUCCEEDED(cudssDataCreate(state->handle, &state->data));
}

static cudssMatrixType_t matrix_type(const problem *system)
{
    static const cudssMatrixType_t types[PROBLEM_KINDS] = {[DEFINITE] = CUDSS_MTYPE_SPD,
                                                           [INDEFINITE] = CUDSS_MTYPE_SYMMETRIC,
                                                           [UNSYMMETRIC] = CUDSS_MTYPE_GENERAL,
                                                           [COMPLEX_SYMMETRIC] =
                                                               CUDSS_MTYPE_SYMMETRIC};
    return system->share.is_hermitian ? CUDSS_MTYPE_HERMITIAN : types[system->settings->kind];
}

static bool upload(trial *run)
{
    cudss_state *state = run->state;
    const compressed_rows *rows = problem_rows(run->system);
    int64_t n = run->system->n;
    int64_t entries = rows->offsets[n];
    int64_t columns = run->system->settings->right_hand_sides;
    compressed_rows *a = &state->device_rows;
    a->offsets = device_copy_of(rows->offsets, (n + 1) * sizeof *rows->offsets);
    a->columns = device_copy_of(rows->columns, entries * sizeof *rows->columns);
    a->values = device_copy_of(rows->values, entries * run->system->width * sizeof *rows->values);
    state->device_b =
        device_copy_of(run->system->b, problem_dense_count(run->system) * sizeof(double));
    state->device_x = device_copy_of(run->x, problem_dense_count(run->system) * sizeof(double));
    int scalar = run->system->width == 2 ? CUDA_C_64F : CUDA_R_64F;
    cudssMatrixType_t type = matrix_type(run->system);
    cudssMatrixViewType_t view = type == CUDSS_MTYPE_GENERAL ? CUDSS_MVIEW_FULL : CUDSS_MVIEW_LOWER;
    return SUCCEEDED(cudssMatrixCreateCsr(&state->a, n, n, entries, a->offsets, NULL, a->columns,
                                          a->values, INDEX_TYPES, scalar, type, view,
                                          CUDSS_BASE_ZERO)) &&
           SUCCEEDED(cudssMatrixCreateDn(&state->b, n, columns, n, state->device_b, scalar,
                                         CUDSS_LAYOUT_COL_MAJOR)) &&
           SUCCEEDED(cudssMatrixCreateDn(&state->x, n, columns, n, state->device_x, scalar,
                                         CUDSS_LAYOUT_COL_MAJOR));
}

static cudssStatus_t execute(const cudss_state *state, cudssPhase_t phase)
{
    return cudssExecute(state->handle, (int)phase, state->config, state->data, state->a, state->x,
                        state->b);
}

static bool analyse(trial *run)
{
    return SUCCEEDED(execute(run->state, CUDSS_PHASE_ANALYSIS));
}

/* The phase called refactorisation differs only under orderings that are not cuDSS's default. */
static bool factor(trial *run)
{
    return SUCCEEDED(execute(run->state, CUDSS_PHASE_FACTORIZATION));
}

static bool solve(trial *run)
{
    return SUCCEEDED(execute(run->state, CUDSS_PHASE_SOLVE));
}

static bool collect(trial *run)
{
    cudss_state *state = run->state;
    device_read(run->x, state->device_x, problem_dense_count(run->system) * sizeof(double));
    size_t written = 0;
    int64_t entries = 0;
    if (SUCCEEDED(cudssDataGet(state->handle, state->data, CUDSS_DATA_LU_NNZ, &entries,
                               sizeof entries, &written))) {
        run->factor_entries = (double)entries;
    }
    int device_error = 0;
    if (SUCCEEDED(cudssDataGet(state->handle, state->data, CUDSS_DATA_INFO, &device_error,
                               sizeof device_error, &written)) &&
        device_error != 0) {
        fprintf(stderr, "%s: cuDSS reports error %d\n", run->system->name, device_error);
    }
    return device_error == 0;
}

static void close_handle(trial *run)
{
    cudss_state *state = run->state;
    cudssMatrix_t matrices[] = {state->a, state->b, state->x};
    for (int i = 0; i < 3; i++) {
        if (matrices[i] != NULL) {
            SUCCEEDED(cudssMatrixDestroy(matrices[i]));
        }
    }
    if (state->data != NULL) {
        SUCCEEDED(cudssDataDestroy(state->handle, state->data));
    }
    if (state->config != NULL) {
        SUCCEEDED(cudssConfigDestroy(state->config));
    }
    if (state->handle != NULL) {
        SUCCEEDED(cudssDestroy(state->handle));
    }
    device_free(state->device_rows.offsets);
    device_free(state->device_rows.columns);
    device_free(state->device_rows.values);
    device_free(state->device_b);
    device_free(state->device_x);
    free(state);
}

const solver cudss_solver = {.key = "cudss",
                             .name = "cuDSS",
                             .tolerance = UNREFINED_TOLERANCE,
                             .open = open_handle,
                             .upload = upload,
                             .analyse = analyse,
                             .factor = factor,
                             .solve = solve,
                             .collect = collect,
                             .close = close_handle};
