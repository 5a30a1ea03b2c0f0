/* Streaming a file of scenarios: rank 0 reads a batch, all ranks solve it, and rank 0 writes it. */
#include "drivers/loadflow/spacing.h"
#include "drivers/loadflow/study.h"
#include "drivers/table_input.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_AT_ONCE = 1 << 16, MOST_RESULTS_AT_ONCE = 1 << 23 };

typedef struct stream {
    study *job;
    coppice_scenario_file *file;
    int64_t batch_size;
    coppice_table *summaries;
    coppice_table *voltages;
    bool is_over; /* for the other ranks too */
    label_spacing spacing;
} stream;

/* Collective. Only the last of the repeats counts towards the extremes. */
static coppice_status solve_batch(study *job, const coppice_scenarios *batch)
{
    report *out = &job->run->report;
    coppice_flows trial = job->results;
    trial.bus_extremes = trial.branch_extremes = NULL;
    double best = INFINITY;
    for (int64_t left = job->run->repeat; left > 0; left--) {
        report_progress(out, "solving");
        coppice_status status =
            coppice_loadflow_solve(job->flow, batch, left > 1 ? &trial : &job->results);
        best = fmin(best, report_elapsed(out));
        TRY(status != COPPICE_NO_CONVERGENCE ? status : COPPICE_OK);
    }
    report_add_time(out, "solve", best);
    job->results.adds_to_extremes = 1;
    return coppice_loadflow_get_info(job->flow, &job->info);
}

static coppice_status pass_on(const stream *flowing, const coppice_scenarios *batch,
                              const char *const *labels)
{
    study *job = flowing->job;
    report *out = &job->run->report;
    if (job->run->check) {
        report_progress(out, "checking");
        TRY(coppice_check_loadflow(&job->network, &job->options, batch, &job->results));
        report_add_time(out, "check", report_elapsed(out));
    }
    report_progress(out, "writing");
    for (int64_t s = 0; s < batch->count; s++) {
        const coppice_flow_summary *summary = &job->results.summaries[s];
        TRY(note_scenario(job, s, labels[s]));
        TRY(flowing->summaries != NULL ? put_summary(job, flowing->summaries, labels[s], summary)
                                       : COPPICE_OK);
        TRY(flowing->voltages != NULL
                ? put_voltages(job, flowing->voltages, labels[s],
                               job->results.voltage_pu + 2 * s * job->network.buses)
                : COPPICE_OK);
    }
    report_add_time(out, "write", report_elapsed(out));
    return COPPICE_OK;
}

/* The verdict waits for the end of the file, as any row may bear the step out. */
static coppice_status check_step(stream *flowing, int64_t count, const char *const *labels)
{
    const study_options *asked = flowing->job->asked;
    for (int64_t s = 0; s < count; s++) {
        note_label(&flowing->spacing, labels[s]);
    }
    double shown = count == 0 ? contradicting_step(&flowing->spacing, asked->step_minutes) : 0;
    return shown == 0 ? COPPICE_OK
                      : USAGE_ERROR(&flowing->job->run->report,
                                    "the times in %s are %.4g minute%s apart, not %g; give "
                                    "--step %.4g",
                                    input_name(asked->scenarios), shown, shown == 1 ? "" : "s",
                                    asked->step_minutes, shown);
}

/* Before each batch the ranks agree that rank 0 is well. An empty batch is the last. */
static coppice_status lead(stream *flowing)
{
    study *job = flowing->job;
    report *out = &job->run->report;
    while (!flowing->is_over) {
        coppice_scenarios batch = {.size = sizeof batch};
        const char *const *labels = NULL;
        report_progress(out, "reading");
        TRY(coppice_scenario_file_next(flowing->file, flowing->batch_size, &batch, &labels));
        TRY(job->asked->step_minutes > 0 ? check_step(flowing, batch.count, labels) : COPPICE_OK);
        report_add_time(out, "scenarios", report_elapsed(out));
        flowing->is_over = true;
        TRY(coppice_agree(job->run->context, COPPICE_OK));
        TRY(solve_batch(job, &batch));
        flowing->is_over = batch.count == 0;
        TRY(pass_on(flowing, &batch, labels));
    }
    return COPPICE_OK;
}

static coppice_status follow(study *job)
{
    do {
        TRY(coppice_agree(job->run->context, COPPICE_OK));
        TRY(solve_batch(job, NULL));
    } while (job->info.scenarios > 0);
    return COPPICE_OK;
}

static coppice_status lead_with_voltages(coppice_table *table, void *data)
{
    stream *flowing = data;
    flowing->voltages = table;
    return lead(flowing);
}

static coppice_status lead_with_summaries(coppice_table *table, void *data)
{
    stream *flowing = data;
    const char *path = flowing->job->asked->voltages;
    flowing->summaries = table;
    return path != NULL
               ? coppice_write_table_with(path, "label,bus,voltage_pu,angle_degrees", NULL,
                                          &flowing->job->run->csv, lead_with_voltages, flowing)
               : lead(flowing);
}

static coppice_status start_leading(stream *flowing)
{
    study *job = flowing->job;
    size_t buses = (size_t)job->network.buses;
    bool needs_voltages = job->run->check || job->asked->voltages != NULL;
    size_t row = (needs_voltages ? buses : 0) + (size_t)job->network.generators;
    size_t count =
        row > MOST_RESULTS_AT_ONCE / MOST_AT_ONCE ? 1 + MOST_RESULTS_AT_ONCE / row : MOST_AT_ONCE;
    TRY(make_room_for_generators(job, count));
    flowing->batch_size = (int64_t)count;
    job->results.summaries = calloc(count, sizeof *job->results.summaries);
    job->results.voltage_pu = needs_voltages ? calloc(2 * count * buses + 1, sizeof(double)) : NULL;
    if (job->results.summaries == NULL || (needs_voltages && job->results.voltage_pu == NULL)) {
        return MEMORY_ERROR(&job->run->report);
    }
    report_progress(&job->run->report, "reading");
    coppice_file_info info = {.size = sizeof info};
    TRY(finish_reading(job->run, SECOND_FILE,
                       coppice_scenario_file_open_with(job->asked->scenarios, &job->network,
                                                       options_for(SECOND_FILE), &flowing->file,
                                                       &info),
                       &info));
    report_time(&job->run->report, "scenarios");
    const char *path = job->run->output_path;
    return path == NULL
               ? lead_with_summaries(NULL, flowing)
               : coppice_write_table_with(path,
                                          "label,status,iterations,loss_kw,min_voltage_pu,min_"
                                          "voltage_bus,max_voltage_pu,max_loading_percent",
                                          NULL, &flowing->job->run->csv, lead_with_summaries,
                                          flowing);
}

coppice_status solve_scenarios(study *job)
{
    stream flowing = {.job = job};
    coppice_status status = report_status(
        &job->run->report, job->run->rank == 0 ? start_leading(&flowing) : follow(job));
    if (job->run->rank == 0 && !flowing.is_over) {
        (void)coppice_agree(job->run->context, status); /* the others wait for a batch */
    }
    coppice_scenario_file_close(flowing.file);
    report_main_phase(&job->run->report, "solve");
    return coppice_agree(job->run->context, status);
}
