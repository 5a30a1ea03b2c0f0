/* coppice loadflow: voltages, currents and losses of a radial network. */
#include "drivers/files.h"
#include "drivers/loadflow/study.h"
#include "drivers/table_input.h"

#include <math.h>
#include <stdlib.h>

static study_options asked;

static const option_spec options[] = {
    {"scenarios", 0, "FILE", "a row for each scenario, or a meter export", .text = &asked.scenarios,
     .names_second_file = true},
    {"step", 0, "MINUTES", "what a scenario lasts, for energy and hours",
     .positive = &asked.step_minutes},
    {"open", 0, "A-B,...", "open the branches between these buses", .text = &asked.open},
    {"close", 0, "A-B,...", "close them", .text = &asked.close},
    {"kv", 0, "KV", "a branch table's voltage, line to line", .positive = &asked.kv},
    {"slack", 0, "BUS", "of a branch table; default: its first bus", .text = &asked.slack},
    {"limits", 0, "LOW,HIGH", "in pu; default: the case's, or 0.9,1.1", .text = &asked.limits},
    {"ignore-q-limits", 0, NULL, "let generators give any kvar, as MATPOWER does",
     .flag = &asked.ignores_reactive_limits},
    {"buses", 0, "FILE", "write a row for each bus", .text = &asked.buses},
    {"branches", 0, "FILE", "write a row for each branch", .text = &asked.branches},
    {"generators", 0, "FILE", "write a row for each generator", .text = &asked.generators},
    {"voltages", 0, "FILE", "write a row for each scenario and bus", .text = &asked.voltages},
    {"plot", 0, "FILE.svg", "draw the voltage profile", .text = &asked.plot},
    {"tolerance", 0, "PU", "of the voltages; default 1e-8", .positive = &asked.tolerance},
    {"max-iterations", 0, "N", "default 100", .count = &asked.max_iterations},
    {0}};

static coppice_status prepare(command *run)
{
    if (asked.scenarios == NULL && (asked.step_minutes > 0 || asked.voltages != NULL)) {
        return USAGE_ERROR(&run->report, "--%s needs --scenarios",
                           asked.voltages != NULL ? "voltages" : "step");
    }
    if (is_standard_input(asked.scenarios) && is_standard_input(run->operands[0])) {
        return USAGE_ERROR(&run->report,
                           "standard input cannot hold both the network and the scenarios");
    }
    if (coppice_is_network_spec(run->operands[0]) && (asked.kv > 0 || asked.slack != NULL)) {
        return USAGE_ERROR(&run->report, "--kv and --slack are for branch tables");
    }
    claim_input(run, asked.scenarios);
    TRY(claim_output(run, asked.buses));
    TRY(claim_output(run, asked.branches));
    TRY(claim_output(run, asked.generators));
    TRY(claim_output(run, asked.voltages));
    return claim_output(run, asked.plot);
}

static coppice_status read_network(study *job)
{
    command *run = job->run;
    const char *operand = run->operands[0];
    coppice_file_info info = {.size = sizeof info};
    coppice_network_read_options reading = {.size = sizeof reading,
                                            .base_kv = asked.kv,
                                            .slack = asked.slack,
                                            .log = report_warning,
                                            .log_data = &run->report,
                                            .table = options_for(OPERAND_FILE),
                                            .info = &info};
    TRY(finish_reading(run, OPERAND_FILE,
                       coppice_is_network_spec(operand)
                           ? coppice_generate_network(operand, run->seed, &job->given)
                           : coppice_read_network(operand, &reading, &job->given),
                       &info));
    TRY(adjust_network(job));
    size_t buses = (size_t)job->network.buses + 1;
    size_t branches = (size_t)job->network.branches + 1;
    coppice_flows *results = &job->results;
    job->parents = calloc(buses, sizeof *job->parents);
    job->levels = calloc(buses, sizeof *job->levels);
    results->bus_extremes = calloc(buses, sizeof *results->bus_extremes);
    results->branch_extremes = calloc(branches, sizeof *results->branch_extremes);
    bool has_all = job->parents != NULL && job->levels != NULL && results->bus_extremes != NULL &&
                   results->branch_extremes != NULL;
    if (asked.scenarios == NULL) {
        TRY(make_room_for_generators(job, 1));
        results->summaries = calloc(1, sizeof *results->summaries);
        results->voltage_pu = calloc(buses, 2 * sizeof(double));
        results->loss_kw = calloc(branches, sizeof(double));
        has_all &=
            results->summaries != NULL && results->voltage_pu != NULL && results->loss_kw != NULL;
    }
    return has_all ? COPPICE_OK : MEMORY_ERROR(&run->report);
}

static coppice_status prepare_flow(study *job)
{
    command *run = job->run;
    report_text(&run->report, "input", run->operands[0]);
    report_progress(&run->report, "reading");
    TRY(ON_RANK_ZERO(run, read_network(job)));
    report_time(&run->report, "read");
    report_progress(&run->report, "sorting");
    TRY(about_matrix(
        run, coppice_loadflow_create(run->context, &job->network, &job->options, &job->flow)));
    TRY(coppice_loadflow_get_tree(job->flow, job->parents, job->levels));
    report_time(&run->report, "analyse");
    TRY(coppice_loadflow_get_info(job->flow, &job->info));
    if (run->rank == 0) {
        report_network(job);
    }
    return COPPICE_OK;
}

static coppice_status solve_state(study *job)
{
    command *run = job->run;
    for (int64_t round = 0; round < run->repeat; round++) {
        report_progress(&run->report, "solving");
        TRY(coppice_loadflow_solve(job->flow, NULL, &job->results));
        report_time(&run->report, "solve");
    }
    report_main_phase(&run->report, "solve");
    if (run->check) {
        report_progress(&run->report, "checking");
        TRY(ON_RANK_ZERO(
            run, coppice_check_loadflow(&job->network, &job->options, NULL, &job->results)));
        report_time(&run->report, "check");
    }
    return ON_RANK_ZERO(run, note_scenario(job, 0, ""));
}

static coppice_status conclude(study *job)
{
    command *run = job->run;
    report_progress(&run->report, "writing");
    TRY(asked.scenarios == NULL && run->output_path != NULL ? write_buses(job, run->output_path)
                                                            : COPPICE_OK);
    TRY(asked.buses != NULL ? write_buses(job, asked.buses) : COPPICE_OK);
    TRY(asked.branches != NULL ? write_branches(job, asked.branches) : COPPICE_OK);
    TRY(asked.generators != NULL ? write_generators(job, asked.generators) : COPPICE_OK);
    TRY(asked.plot != NULL && job->worst.converged > 0 ? write_profile(job, asked.plot)
                                                       : COPPICE_OK);
    report_add_time(&run->report, "write", report_elapsed(&run->report));
    report_results(job);
    return job->worst.converged == job->worst.scenarios ? COPPICE_OK : COPPICE_NO_CONVERGENCE;
}

static coppice_status take_steps(study *job)
{
    TRY(prepare_flow(job));
    TRY(asked.scenarios != NULL ? solve_scenarios(job) : solve_state(job));
    return ON_RANK_ZERO(job->run, conclude(job));
}

static coppice_status execute(command *run)
{
    study job = {run,
                 &asked,
                 {sizeof job.options, asked.tolerance, (int)asked.max_iterations,
                  asked.ignores_reactive_limits},
                 .info.size = sizeof job.info,
                 .results.size = sizeof job.results,
                 .worst = {.lowest.lowest_pu = NAN,
                           .highest.highest_pu = NAN,
                           .loss_kw = NAN,
                           .loading_percent = NAN}};
    coppice_status status = report_status(&run->report, take_steps(&job));
    coppice_loadflow_free(job.flow);
    coppice_network_free(job.given);
    free(job.is_open);
    free(job.limits);
    free(job.parents);
    free(job.levels);
    free(job.results.voltage_pu);
    free(job.results.loss_kw);
    free(job.results.summaries);
    free(job.results.generator_kvar);
    free(job.results.generator_at_limit);
    free(job.generators);
    free(job.results.bus_extremes);
    free(job.results.branch_extremes);
    free(job.worst.lowest_label);
    free(job.worst.highest_label);
    free(job.worst.first_failure);
    return status;
}

const subcommand loadflow_subcommand = {
    .name = "loadflow",
    .operands = "CASE",
    .most_operands = 1,
    .purpose = "find the voltages and losses of a radial network",
    .details =
        "Solve the balanced AC load flow of a MATPOWER case, of a table with the columns\n"
        "from,to,r_ohm,x_ohm,p_kw,q_kvar[,status,rating_a], or of the spec feeder:N.\n"
        "-o writes a row for each bus, or with --scenarios for each scenario.\n\n"
        "Scenarios have a header, perhaps a first column of labels, and any of: scale, for all\n"
        "loads; p_B and q_B, the kW and kvar at bus B; v_slack, in pu. A meter export has\n"
        "time,bus,kw[,kvar]. If any does not converge, the exit status is 1.\n" TWO_TABLES_HELP,
    .options = options,
    .reads_tables = true,
    .writes_names = true,
    .prepare = prepare,
    .execute = execute};
