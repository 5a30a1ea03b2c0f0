#include "bench/solver.h"

#include "bench/trace.h"
#include "tests/support/device.h"
#include "tests/support/job.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct coppice_state {
    coppice_context *context;
    coppice_matrix *matrix;
    coppice_solver *direct;
    coppice_vector *b;
    coppice_vector *x;
    double *device_values;
    coppice_sparse values;
    coppice_dense b_rows;
    coppice_dense x_rows;
} coppice_state;

static bool succeeded(const trial *run, coppice_status status)
{
    if (status != COPPICE_OK && job_rank() == 0) {
        fprintf(stderr, "%s: Coppice: %s: %s\n", run->system->name, coppice_status_name(status),
                coppice_last_message());
    }
    return status == COPPICE_OK;
}

static void print_warning(const char *message, void *data)
{
    (void)data;
    fprintf(stderr, "Coppice: warning: %s\n", message);
}

static void describe(trial *run, const coppice_rank_info *total)
{
    coppice_build_info build = {.size = sizeof build};
    succeeded(run, coppice_get_build_info(&build));
    const settings *chosen = run->system->settings;
    snprintf(run->description, sizeof run->description,
             "%s on StarPU %s; policy %s, CPU workers %d, GPUs %d%s%s", coppice_version(),
             build.starpu_version, chosen->policies.count > 0 ? "as listed" : total->scheduler,
             total->cpu_workers, total->gpus, chosen->reproducible ? ", reproducible" : "",
             chosen->trace_folder != NULL ? ", recording a trace" : "");
}

static bool open_context(trial *run)
{
    const settings *chosen = run->system->settings;
    coppice_state *state = run->state = job_allocate(1, sizeof *state);
    coppice_context_options options = {.size = sizeof options,
                                       .scheduler = run->policy,
                                       .gpus = chosen->use_gpu ? 0 : COPPICE_NONE,
                                       .gpu_memory = chosen->gpu_memory,
                                       .reproducible = chosen->reproducible,
                                       .trace = chosen->trace_folder != NULL,
                                       .log = print_warning};
    if (!succeeded(run, job_create_context(&options, &state->context))) {
        return false;
    }
    coppice_rank_info total = job_total_info(state->context);
    describe(run, &total);
    /* Some ranks have no GPU; host arrays for any number of ranks keep their times comparable. */
    run->on_device = total.gpus > 0 && !job_is_launched();
    return true;
}

static coppice_dense own_rows(const trial *run, double *whole)
{
    const problem *system = run->system;
    int64_t first = job_first_row(system->n, job_rank());
    coppice_dense rows = {.size = sizeof rows,
                          .first_row = first,
                          .rows = job_first_row(system->n, job_rank() + 1) - first,
                          .columns = system->settings->right_hand_sides,
                          .stride = system->n,
                          .values = whole + first * system->width,
                          .scalar = system->share.scalar};
    if (run->on_device) {
        rows.memory = COPPICE_DEVICE;
        rows.values = device_copy_of(whole, problem_dense_count(system) * sizeof *whole);
    }
    return rows;
}

static bool create_vector(const trial *run, coppice_vector **vector)
{
    const coppice_state *state = run->state;
    const problem *system = run->system;
    return succeeded(run,
                     (system->width == 2 ? coppice_vector_create_complex : coppice_vector_create)(
                         state->context, system->n, system->settings->right_hand_sides, vector));
}

static bool upload(trial *run)
{
    coppice_state *state = run->state;
    const problem *system = run->system;
    state->values = system->share;
    if (run->on_device) {
        state->device_values = device_copy_of(
            system->share.values, system->share.entries * system->width * sizeof(double));
        state->values.values = state->device_values;
        state->values.memory = COPPICE_DEVICE;
    }
    state->b_rows = own_rows(run, system->b);
    state->x_rows = own_rows(run, run->x);
    return create_vector(run, &state->b) && create_vector(run, &state->x);
}

static bool analyse(trial *run)
{
    coppice_state *state = run->state;
    const problem *system = run->system;
    coppice_solver_options options = {.size = sizeof options,
                                      .precision = system->settings->precision,
                                      .tile_size = system->settings->tile_size,
                                      .subtree_bytes = system->settings->subtree_bytes};
    run->was_given_ordering = system->ordering != NULL;
    if (run->was_given_ordering) {
        options.ordering = COPPICE_ORDERING_GIVEN;
        options.permutation = system->ordering;
        options.permutation_bits = 64;
    } else if (system->settings->use_metis) {
        options.ordering = COPPICE_ORDERING_METIS;
    }
    return succeeded(run, coppice_matrix_create(state->context, &system->share, &state->matrix)) &&
           succeeded(run, coppice_solver_analyse(state->matrix, &options, &state->direct));
}

static bool factor(trial *run)
{
    coppice_state *state = run->state;
    return succeeded(run, coppice_matrix_set_values(state->matrix, &state->values)) &&
           succeeded(run, coppice_solver_factor(state->direct, state->matrix));
}

static bool solve(trial *run)
{
    coppice_state *state = run->state;
    return succeeded(run, coppice_vector_set(state->b, &state->b_rows)) &&
           succeeded(run, coppice_solver_solve(state->direct, state->b, state->x)) &&
           succeeded(run, coppice_vector_get(state->x, &state->x_rows));
}

/* Counting is collective, so it takes a factorisation that is not timed. */
static bool count_one_factorisation(trial *run)
{
    coppice_state *state = run->state;
    coppice_rank_info before = job_total_info(state->context);
    bool factored = factor(run);
    coppice_rank_info after = job_total_info(state->context);
    run->bytes_sent = (double)(after.bytes_sent - before.bytes_sent);
    if (run->system->settings->verbose && job_rank() == 0) {
        fprintf(stderr, "%s: a factorisation is %lld CPU tasks and %lld CUDA tasks\n",
                run->system->name, (long long)(after.cpu_tasks - before.cpu_tasks),
                (long long)(after.cuda_tasks - before.cuda_tasks));
    }
    return factored;
}

static char *trace_path(const trial *run, const char *stage)
{
    char suffix[96];
    snprintf(suffix, sizeof suffix, "%s%s.%s", run->policy ? "-" : "",
             run->policy ? run->policy : "", stage);
    return problem_path(run->system, run->system->settings->trace_folder, suffix);
}

/* First everything so far, with the analysis; then one more refactorisation and solve alone. */
static bool write_traces(trial *run)
{
    coppice_state *state = run->state;
    char *whole = trace_path(run, "whole.json");
    char *round = trace_path(run, "round.json");
    bool traced = succeeded(run, coppice_write_trace(state->context, whole));
    double *latest_starts = traced && job_rank() == 0 ? trace_latest_starts(whole) : NULL;
    traced = traced && factor(run) && solve(run) &&
             succeeded(run, coppice_write_trace(state->context, round));
    if (traced && latest_starts != NULL) {
        trace_keep_later_tasks(round, latest_starts);
    }
    free(latest_starts);
    free(whole);
    free(round);
    return traced;
}

static void print_plan(const trial *run, const coppice_solver_info *info)
{
    static const char *const methods[] = {[COPPICE_METHOD_CHOLESKY] = "Cholesky",
                                          [COPPICE_METHOD_LDLT] = "LDL^T",
                                          [COPPICE_METHOD_LU] = "LU"};
    fprintf(
        stderr,
        "%s: %lld supernodes, %lld subtrees, %lld tiled fronts, %d owners, imbalance %.2f; "
        "the factor takes %.3f GB, the estimated peak is %.3f GB; %s in %s, %lld perturbed pivots, "
        "%lld analyses, %d refinements\n",
        run->system->name, (long long)info->supernodes, (long long)info->subtrees,
        (long long)info->tiled_fronts, info->owners, info->imbalance,
        (double)info->factor_bytes * 1e-9, (double)info->peak_bytes * 1e-9, methods[info->method],
        info->precision == COPPICE_PRECISION_MIXED ? "float" : "double",
        (long long)info->perturbed_pivots, (long long)info->analyses, info->refinements);
}

static bool collect(trial *run)
{
    coppice_state *state = run->state;
    const settings *chosen = run->system->settings;
    if (run->on_device) {
        device_read(run->x, state->x_rows.values,
                    problem_dense_count(run->system) * sizeof(double));
    }
    coppice_solver_info info = {.size = sizeof info};
    if (!succeeded(run, coppice_solver_get_info(state->direct, &info))) {
        return false;
    }
    run->factor_entries = (double)info.factor_entries;
    run->factor_flops = info.factor_flops;
    run->imbalance = info.imbalance;
    if (chosen->verbose && job_rank() == 0) {
        print_plan(run, &info);
    }
    if ((job_ranks() > 1 || chosen->verbose) && !count_one_factorisation(run)) {
        return false;
    }
    return chosen->trace_folder == NULL || write_traces(run);
}

/* Later trials of the problem reuse the ordering, which takes longer than all else. */
static void pass_on_ordering(trial *run, const coppice_solver *direct)
{
    int64_t *ordering = job_allocate(run->system->n, sizeof *ordering);
    if (succeeded(run, coppice_solver_get_permutation(direct, ordering))) {
        problem_keep_ordering(run->system, ordering);
    } else {
        free(ordering);
    }
}

static void close_context(trial *run)
{
    coppice_state *state = run->state;
    if (state->direct != NULL && !run->was_given_ordering) {
        pass_on_ordering(run, state->direct);
    }
    coppice_solver_free(state->direct);
    coppice_matrix_free(state->matrix);
    coppice_vector_free(state->b);
    coppice_vector_free(state->x);
    coppice_context_free(state->context);
    if (run->on_device) {
        device_free(state->device_values);
        device_free(state->b_rows.values);
        device_free(state->x_rows.values);
    }
    free(state);
}

const solver own_solver = {.key = "coppice",
                           .name = "Coppice",
                           .tolerance = 1e-14,
                           .open = open_context,
                           .upload = upload,
                           .analyse = analyse,
                           .factor = factor,
                           .solve = solve,
                           .collect = collect,
                           .close = close_context};
