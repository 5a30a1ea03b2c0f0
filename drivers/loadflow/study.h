/* This room has the parts of `coppice loadflow`, whose steps are in ../loadflow.c. They share
 * one run's state. Rank 0 alone has the network and the results. Scenarios pass through
 * `results` a batch at a time, so whatever is reported of all of them is gathered as they go. */
#ifndef DRIVERS_LOADFLOW_STUDY_H
#define DRIVERS_LOADFLOW_STUDY_H

#include "drivers/operands.h"

typedef struct study_options {
    const char *scenarios, *open, *close, *slack, *limits;
    const char *buses, *branches, *generators, *voltages, *plot; /* outputs */
    double step_minutes, kv, tolerance;
    int64_t max_iterations;
    bool ignores_reactive_limits;
} study_options;

/* Of the scenarios that converged. */
typedef struct worst_cases {
    int64_t scenarios;
    int64_t converged;
    int32_t iterations;
    coppice_flow_summary lowest; /* the one with the lowest voltage */
    coppice_flow_summary highest;
    double loss_kw;
    double loading_percent;
    double loss_sum_kw;
    char *lowest_label;
    char *highest_label;
    char *first_failure;
} worst_cases;

/* Over the scenarios that converged; NaN before the first. */
typedef struct generator_record {
    double least_kvar;
    double most_kvar;
    int64_t times_at_lowest;
    int64_t times_at_highest;
} generator_record;

static inline int64_t times_at_limit(const generator_record *seen)
{
    return seen->times_at_lowest + seen->times_at_highest;
}

typedef struct study {
    command *run;
    const study_options *asked;
    coppice_loadflow_options options;
    coppice_network *given;
    coppice_network network; /* with the switches and limits that were asked for */
    uint8_t *is_open;
    double *limits;
    coppice_loadflow *flow;
    coppice_loadflow_info info;
    int32_t *parents;
    int32_t *levels;
    coppice_flows results; /* of the state, or of the present batch; the extremes of all */
    worst_cases worst;
    generator_record *generators;
} study;

typedef struct bus_number {
    char text[24];
} bus_number;

/* `space` holds the name of a bus that has only a number. */
const char *bus_name(const study *job, int64_t bus, bus_number *space);
double lowest_allowed(const study *job, int64_t bus);
double highest_allowed(const study *job, int64_t bus);

/* Apply --open, --close and --limits. */
coppice_status adjust_network(study *job);

/* Collective. Solve all scenarios in batches, and write -o and --voltages as they come. */
coppice_status solve_scenarios(study *job);

/* Add a row of the present results to `worst` and `generators`. */
coppice_status note_scenario(study *job, int64_t scenario, const char *label);

/* For their records, and their results in a batch of that many. */
coppice_status make_room_for_generators(study *job, size_t scenarios);

/* Add a row of the present results to their records. */
void note_generators(study *job, int64_t scenario);

/* As the table and JSON give it. */
const char *state_of_generator(const study *job, int64_t g);

/* Rows of --voltages and of -o. */
coppice_status put_voltages(const study *job, coppice_table *table, const char *label,
                            const double *voltages);
coppice_status put_summary(const study *job, coppice_table *table, const char *label,
                           const coppice_flow_summary *summary);

coppice_status write_buses(study *job, const char *path);
coppice_status write_branches(study *job, const char *path);
coppice_status write_generators(study *job, const char *path);
coppice_status write_profile(study *job, const char *path);

void report_network(const study *job);
void report_results(const study *job);

#endif
