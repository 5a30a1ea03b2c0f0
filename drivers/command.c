/* The steps that all subcommands share: arguments, the context, the trace and the report. */
#include "drivers/command.h"

#include "drivers/files.h"
#include "drivers/table_input.h"
#include "drivers/terms.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const subcommand *const subcommands[] = {&solve_subcommand,
                                                &spmv_subcommand,
                                                &scc_subcommand,
                                                &toposort_subcommand,
                                                &mst_subcommand,
                                                &paths_subcommand,
                                                &chain_subcommand,
                                                &loadflow_subcommand,
                                                &generate_subcommand,
                                                &info_subcommand,
                                                NULL};

static void print_overview(void)
{
    puts("Usage: coppice SUBCOMMAND [OPTION]...\n\n"
         "Sparse solvers and graph algorithms on cores, GPUs and MPI ranks.\n");
    for (const subcommand *const *each = subcommands; *each != NULL; each++) {
        printf("  %-10s%s\n", (*each)->name, (*each)->purpose);
    }
    puts("\n\"coppice SUBCOMMAND --help\" lists its options; \"coppice --version\" gives the "
         "version.\n"
         "Exit status: 0 done, 1 no answer exists or --check failed, 2 wrong usage or bad input,\n"
         "3 out of memory, a limit, a failed write or a fault of the runtime.");
}

static void print_help(const subcommand *chosen, const option_spec *const tables[OPTION_TABLES])
{
    printf("Usage: coppice %s %s%s[OPTION]...\n\n%s\n\n", chosen->name, chosen->operands,
           chosen->most_operands > 0 ? " " : "", chosen->details);
    for (int t = 0; t < OPTION_TABLES; t++) {
        print_options(tables[t]);
    }
}

static const option_spec *find_second_file(const option_spec *table)
{
    for (const option_spec *spec = table; spec != NULL && spec->name != NULL; spec++) {
        if (spec->names_second_file && *spec->text != NULL) {
            return spec;
        }
    }
    return NULL;
}

static coppice_status parse_arguments(command *run, const subcommand *chosen, int argc, char **argv)
{
    const option_spec common[] = {
        {"output", 'o', "FILE", "write the full result", .text = &run->output_path},
        {"json", .help = "print one JSON object", .flag = &run->json},
        {"check", .help = "verify the result independently", .flag = &run->check},
        {"repeat", 0, "N", "report the best time of N", .count = &run->repeat},
        {"seed", 0, "N", "for a random generator spec; default: 1", .seed = &run->seed},
        {"trace", 0, "FILE", "write the tasks of each worker, for Perfetto",
         .text = &run->trace_path},
        {"dag", 0, "FILE", "write the task graph of a small run, for Graphviz",
         .text = &run->dag_path},
        {"help", 'h', .help = "print this text", .flag = &run->help},
        {0}};
    const option_spec naming[] = {
        {"exact-names", .help = "put no apostrophe before names that a spreadsheet would run",
         .flag = &run->exact_names},
        {0}};
    const option_spec *const tables[OPTION_TABLES] = {chosen->options, chosen->shared_options,
                                                      chosen->reads_tables ? table_options : NULL,
                                                      chosen->writes_names ? naming : NULL, common};
    TRY(parse_options(argc, argv, tables, &run->report, &run->operand_count));
    run->operands = argv + 1;
    run->second_file = find_second_file(chosen->options);
    run->csv = (coppice_csv_options){sizeof run->csv, run->exact_names, &run->apostrophes};
    if (run->help) {
        if (run->rank == 0) {
            print_help(chosen, tables);
        }
        return COPPICE_OK;
    }
    if (run->operand_count == 0 && chosen->most_operands > 0) {
        return USAGE_ERROR(&run->report, "%s needs %s; see \"coppice %s --help\"", chosen->name,
                           chosen->operands, chosen->name);
    }
    if (run->operand_count > chosen->most_operands) {
        return USAGE_ERROR(&run->report, "unexpected argument \"%s\"; see \"coppice %s --help\"",
                           run->operands[chosen->most_operands], chosen->name);
    }
    TRY(check_table_options(&run->report));
    TRY(claim_output(run, run->output_path));
    TRY(claim_output(run, run->trace_path));
    TRY(claim_output(run, run->dag_path));
    return chosen->prepare != NULL ? chosen->prepare(run) : COPPICE_OK;
}

coppice_status agree_on_memory(command *run, bool allocated)
{
    coppice_status status =
        coppice_agree(run->context, allocated ? COPPICE_OK : COPPICE_OUT_OF_MEMORY);
    if (status == COPPICE_OUT_OF_MEMORY || !allocated) {
        return MEMORY_ERROR(&run->report);
    }
    return status;
}

coppice_status make_host_array(command *run, coppice_scalar scalar, int64_t rows, int64_t columns,
                               coppice_dense *array)
{
    *array =
        (coppice_dense){.size = sizeof *array, .rows = rows, .columns = columns, .scalar = scalar};
    size_t doubles = (size_t)(rows * columns) * doubles_in(scalar);
    array->values = run->rank == 0 ? calloc(doubles + 1, sizeof(double)) : NULL;
    return agree_on_memory(run, run->rank != 0 || array->values != NULL);
}

coppice_status gather_rank_info(command *run, coppice_rank_info **info)
{
    *info = calloc((size_t)run->ranks, sizeof **info);
    TRY(agree_on_memory(run, *info != NULL));
    (*info)->size = sizeof **info;
    return coppice_context_info(run->context, *info);
}

static coppice_status count_work(command *run)
{
    coppice_rank_info *info = NULL;
    coppice_status status = gather_rank_info(run, &info);
    if (status == COPPICE_OK) {
        report_run(&run->report, info, run->ranks);
    }
    free(info);
    return status;
}

static coppice_status write_tasks(command *run)
{
    if (run->trace_path != NULL) {
        report_progress(&run->report, "writing the trace");
        TRY(coppice_write_trace(run->context, run->trace_path));
    }
    return run->dag_path != NULL ? coppice_write_dag(run->context, run->dag_path) : COPPICE_OK;
}

static void report_apostrophes(command *run)
{
    if (run->apostrophes > 0) {
        report_integer(&run->report, "apostrophes", run->apostrophes);
        report_line(&run->report,
                    "names     an apostrophe keeps spreadsheets from running %" PRId64
                    " cell%s; --exact-names leaves it out",
                    run->apostrophes, plural(run->apostrophes, "s"));
    }
}

static coppice_status execute_traced(command *run, const subcommand *chosen)
{
    TRY(check_files(run));
    coppice_status status = report_status(&run->report, chosen->execute(run));
    if (status >= COPPICE_INVALID_ARGUMENT) {
        return status;
    }
    /* An input without an answer has run its tasks too. */
    report_apostrophes(run);
    coppice_status written = write_tasks(run);
    return status == COPPICE_OK ? written : status;
}

static coppice_status execute_in_context(command *run, const subcommand *chosen,
                                         context_maker *make_context)
{
    run->context_options.size = sizeof run->context_options;
    run->context_options.trace = run->trace_path != NULL || run->dag_path != NULL;
    run->context_options.log = report_warning;
    run->context_options.log_data = &run->report;
    report_progress(&run->report, "starting");
    TRY(make_context(&run->context_options, &run->context));
    report_time(&run->report, "start");

    coppice_status status = report_status(&run->report, execute_traced(run, chosen));
    coppice_status counted = report_status(&run->report, count_work(run));
    coppice_context_free(run->context);
    return status == COPPICE_OK ? counted : status;
}

static coppice_status dispatch(command *run, int argc, char **argv, context_maker *make_context)
{
    if (argc < 2) {
        return USAGE_ERROR(&run->report, "name a subcommand; see \"coppice --help\"");
    }
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        run->help = true;
        if (run->rank == 0) {
            print_overview();
        }
        return COPPICE_OK;
    }
    if (strcmp(name, "--version") == 0) {
        report_text(&run->report, "version", coppice_version());
        report_line(&run->report, "coppice %s", coppice_version());
        return COPPICE_OK;
    }
    for (const subcommand *const *each = subcommands; *each != NULL; each++) {
        if (strcmp(name, (*each)->name) == 0) {
            TRY(parse_arguments(run, *each, argc - 1, argv + 1));
            return run->help ? COPPICE_OK : execute_in_context(run, *each, make_context);
        }
    }
    return USAGE_ERROR(&run->report, "\"%s\" is not a subcommand; see \"coppice --help\"", name);
}

/* Looked for in advance, as a usage error may stop the parser before it. */
static bool asks_for_json(int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], "--json") == 0) {
            return true;
        }
    }
    return false;
}

static coppice_status print_outcome(command *run, coppice_status status)
{
    if (json_object_get(run->report.results, "run") == NULL) {
        report_run(&run->report, NULL, run->ranks);
    }
    if (!run->help || status != COPPICE_OK) {
        report_print(&run->report, status, run->json, run->summary_to_stderr ? stderr : stdout);
    }
    coppice_status printed = COPPICE_OK;
    if (run->report.incomplete) {
        fputs("coppice: out of host memory for the report\n", stderr);
        printed = COPPICE_OUT_OF_MEMORY;
    } else if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "coppice: cannot write standard output: %s\n", strerror(errno));
        printed = COPPICE_WRITE_FAILED;
    }
    return status == COPPICE_OK ? printed : status;
}

coppice_status run_command(int argc, char **argv, int rank, int ranks, context_maker *make_context)
{
    command run = {
        .rank = rank, .ranks = ranks, .repeat = 1, .seed = 1, .json = asks_for_json(argc, argv)};
    report_open(&run.report, rank == 0);
    coppice_status status = report_status(&run.report, dispatch(&run, argc, argv, make_context));
    status = print_outcome(&run, status);
    report_close(&run.report);
    return status;
}
