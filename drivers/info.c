/* coppice info: how the library was built, and what each rank has. */
#include "drivers/command.h"

#include <stdlib.h>

static bool lists_policies;

static const option_spec options[] = {
    {"policies", .help = "list the scheduling policies for STARPU_SCHED", .flag = &lists_policies},
    {0}};

static coppice_status describe_build(report *out)
{
    coppice_build_info build = {.size = sizeof build};
    TRY(coppice_get_build_info(&build));
    char cuda[24] = "";
    if (build.cuda_version > 0) {
        snprintf(cuda, sizeof cuda, "%d.%d", build.cuda_version / 1000,
                 build.cuda_version % 1000 / 10);
    }
    report_text(out, "version", coppice_version());
    report_json(out, "build",
                json_pack("{so ss? sb}", "starpu", json_text(build.starpu_version), "cuda",
                          build.cuda_version > 0 ? cuda : NULL, "mpi", build.has_mpi));
    report_line(out, "coppice %s, built with StarPU %s, %s%s, %s MPI", coppice_version(),
                build.starpu_version, build.cuda_version > 0 ? "with CUDA " : "without CUDA", cuda,
                build.has_mpi ? "with" : "without");
    return COPPICE_OK;
}

static json_t *describe_rank(report *out, int rank, const coppice_rank_info *info)
{
    char gpus[192] = "no GPU";
    if (info->gpus > 0) {
        snprintf(gpus, sizeof gpus, "%d GPU%s (%s; %d stream%s and a budget of %s each)",
                 info->gpus, plural(info->gpus, "s"), info->gpu_name, info->streams_per_gpu,
                 plural(info->streams_per_gpu, "s"), readable_size(info->gpu_memory).text);
    }
    report_line(out, "rank %d on %s: %d core%s, %d CPU worker%s, %s, scheduler %s", rank,
                info->host, info->cores, plural(info->cores, "s"), info->cpu_workers,
                plural(info->cpu_workers, "s"), gpus, info->scheduler);
    return json_pack("{si so si si si so si sI so}", "rank", rank, "host", json_text(info->host),
                     "cores", info->cores, "cpu_workers", info->cpu_workers, "gpus", info->gpus,
                     "gpu_name", json_text(info->gpu_name), "streams_per_gpu",
                     info->streams_per_gpu, "gpu_memory", (json_int_t)info->gpu_memory, "scheduler",
                     json_text(info->scheduler));
}

static coppice_status describe_ranks(command *run)
{
    report *out = &run->report;
    coppice_rank_info *info = NULL;
    coppice_status status = COPPICE_OK;
    int64_t round = 0;
    do {
        free(info);
        report_progress(out, "asking the ranks");
        status = gather_rank_info(run, &info);
        report_time(out, "compute");
    } while (++round < run->repeat && status == COPPICE_OK);
    if (status == COPPICE_OK) {
        json_t *list = json_array();
        for (int rank = 0; rank < run->ranks; rank++) {
            report_append(out, list, describe_rank(out, rank, &info[rank]));
        }
        report_json(out, "ranks", list);
        report_run(out, info, run->ranks);
    }
    free(info);
    return status;
}

static void describe_policies(report *out)
{
    json_t *list = json_array();
    const char *name = NULL;
    const char *description = NULL;
    report_line(out, "policies for STARPU_SCHED:");
    for (int p = 0; (name = coppice_policy(p, &description)) != NULL; p++) {
        report_line(out, "  %-27s %s", name, description);
        report_append(
            out, list,
            json_pack("{so so}", "name", json_text(name), "description", json_text(description)));
    }
    report_json(out, "policies", list);
}

/* b = A x for x of ones, through the workers, held against the serial checker. */
typedef struct trial {
    coppice_sparse *entries;
    coppice_matrix *a;
    coppice_vector *x, *b;
    coppice_dense host_x, host_b;
} trial;

static coppice_status multiply_and_check(command *run, trial *test)
{
    TRY(ON_RANK_ZERO(run, coppice_generate_matrix("poisson3d:20", 0, 1, &test->entries)));
    TRY(coppice_matrix_create(run->context, test->entries, &test->a));
    int64_t n = coppice_matrix_rows(test->a);
    TRY(make_host_array(run, COPPICE_REAL, n, 1, &test->host_x));
    TRY(make_host_array(run, COPPICE_REAL, n, 1, &test->host_b));
    for (int64_t row = 0; test->host_x.values != NULL && row < n; row++) {
        test->host_x.values[row] = 1;
    }
    TRY(coppice_vector_create(run->context, n, 1, &test->x));
    TRY(coppice_vector_create(run->context, n, 1, &test->b));
    TRY(coppice_vector_fill(test->x, 1));
    TRY(coppice_multiply(1, test->a, test->x, 0, test->b));
    TRY(coppice_vector_get(test->b, run->rank == 0 ? &test->host_b : NULL));
    /* All the numbers are small and whole, so the product is exact. */
    return ON_RANK_ZERO(
        run, coppice_check_solution(test->entries, &test->host_b, &test->host_x, 0, NULL));
}

static coppice_status check_workers(command *run)
{
    trial test = {0};
    report_progress(&run->report, "checking");
    coppice_status status = report_status(&run->report, multiply_and_check(run, &test));
    report_time(&run->report, "check");
    coppice_vector_free(test.b);
    coppice_vector_free(test.x);
    coppice_matrix_free(test.a);
    coppice_sparse_free(test.entries);
    free(test.host_x.values);
    free(test.host_b.values);
    TRY(status);
    report_line(&run->report, "check passed: the workers computed a small product correctly");
    return COPPICE_OK;
}

static coppice_status write_description(command *run)
{
    char *text = report_as_json(&run->report, COPPICE_OK);
    if (text == NULL) {
        return MEMORY_ERROR(&run->report);
    }
    coppice_status status = coppice_write_text(run->output_path, text);
    free(text);
    return status;
}

static coppice_status execute(command *run)
{
    TRY(describe_build(&run->report));
    TRY(describe_ranks(run));
    if (lists_policies) {
        describe_policies(&run->report);
    }
    if (run->check) {
        TRY(check_workers(run));
    }
    return run->output_path != NULL ? ON_RANK_ZERO(run, write_description(run)) : COPPICE_OK;
}

const subcommand info_subcommand = {
    .name = "info",
    .operands = "",
    .purpose = "show the version, the build, and each rank's cores and GPUs",
    .details = "Show the version, the build options, and each rank's cores, GPUs and scheduler.\n"
               "-o writes them as JSON, and --check tries the workers on a small product.",
    .options = options,
    .execute = execute};
