/* The results as CSV. */
#include "drivers/loadflow/study.h"

#include <math.h>

/* Digits far below the tolerance are left out, and what is unknown is an empty cell. A table keeps
 * its first failure, so only a row's last cell is tested. */
static coppice_status put_number(coppice_table *table, double value)
{
    return isnan(value) ? coppice_table_put_text(table, "")
                        : coppice_table_put_value(table, round(value * 1e9) / 1e9 + 0.0);
}

static coppice_status put_bus(const study *job, coppice_table *table, int64_t bus)
{
    bus_number space;
    return coppice_table_put_text(table, bus >= 0 ? bus_name(job, bus, &space) : "");
}

static coppice_status put_polar(coppice_table *table, const double *voltage)
{
    put_number(table, hypot(voltage[0], voltage[1]));
    return put_number(table, atan2(voltage[1], voltage[0]) * (180 / M_PI));
}

static coppice_status put_time_outside(const study *job, coppice_table *table, int64_t scenarios)
{
    coppice_table_put_integer(table, scenarios);
    return put_number(table, job->asked->step_minutes > 0
                                 ? (double)scenarios * job->asked->step_minutes / 60
                                 : NAN);
}

coppice_status put_voltages(const study *job, coppice_table *table, const char *label,
                            const double *voltages)
{
    for (int64_t bus = 0; bus < job->network.buses; bus++) {
        coppice_table_put_text(table, label);
        put_bus(job, table, bus);
        TRY(put_polar(table, voltages + 2 * bus));
    }
    return COPPICE_OK;
}

coppice_status put_summary(const study *job, coppice_table *table, const char *label,
                           const coppice_flow_summary *summary)
{
    coppice_table_put_text(table, label);
    coppice_table_put_text(table, coppice_status_name((coppice_status)summary->status));
    coppice_table_put_integer(table, summary->iterations);
    put_number(table, summary->loss_kw);
    put_number(table, summary->lowest_pu);
    put_bus(job, table, summary->lowest_bus);
    put_number(table, summary->highest_pu);
    return put_number(table, summary->loading_percent);
}

static coppice_status put_buses(coppice_table *table, void *data)
{
    const study *job = data;
    for (int64_t bus = 0; bus < job->network.buses; bus++) {
        coppice_extremes seen = job->results.bus_extremes[bus];
        bool is_low = seen.outside > 0 && seen.lowest < lowest_allowed(job, bus);
        bool is_high = seen.outside > 0 && seen.highest > highest_allowed(job, bus);
        put_bus(job, table, bus);
        if (job->asked->scenarios != NULL) {
            put_number(table, seen.lowest);
            put_number(table, seen.highest);
            put_time_outside(job, table, seen.outside);
        } else {
            put_polar(table, job->results.voltage_pu + 2 * bus);
        }
        TRY(coppice_table_put_text(table, job->levels[bus] < 0 ? "unsupplied"
                                          : is_low && is_high  ? "low_and_high"
                                          : is_low             ? "low"
                                          : is_high            ? "high"
                                          : isnan(seen.lowest) ? ""
                                                               : "ok"));
    }
    return COPPICE_OK;
}

coppice_status write_buses(study *job, const char *path)
{
    return coppice_write_table_with(
        path,
        job->asked->scenarios != NULL
            ? "bus,min_voltage_pu,max_voltage_pu,scenarios_outside,hours_outside,status"
            : "bus,voltage_pu,angle_degrees,status",
        NULL, &job->run->csv, put_buses, job);
}

static const char *state_of_branch(const study *job, int64_t k)
{
    const coppice_extremes *seen = &job->results.branch_extremes[k];
    return job->is_open[k]                         ? "open"
           : job->levels[job->network.from[k]] < 0 ? "unsupplied"
           : seen->outside > 0                     ? "overloaded"
           : isnan(seen->lowest)                   ? ""
                                                   : "ok";
}

static coppice_status put_branches(coppice_table *table, void *data)
{
    const study *job = data;
    const coppice_network *net = &job->network;
    double base_kva = 1000 * net->base_mva;
    for (int64_t k = 0; k < net->branches; k++) {
        coppice_extremes seen = job->results.branch_extremes[k];
        double kv = net->base_kv != NULL ? net->base_kv[net->from[k]] : 0;
        double amperes = kv > 0 ? base_kva / (sqrt(3) * kv) : NAN;
        double rating = net->rating_kva != NULL ? net->rating_kva[k] : 0;
        put_bus(job, table, net->from[k]);
        put_bus(job, table, net->to[k]);
        if (job->asked->scenarios != NULL) {
            put_number(table, seen.lowest * amperes);
        }
        put_number(table, seen.highest * amperes);
        put_number(table, rating > 0 ? 100 * seen.highest * base_kva / rating : NAN);
        if (job->asked->scenarios != NULL) {
            put_time_outside(job, table, seen.outside);
        } else {
            put_number(table, job->results.loss_kw[k]);
        }
        TRY(coppice_table_put_text(table, state_of_branch(job, k)));
    }
    return COPPICE_OK;
}

static coppice_status put_generators(coppice_table *table, void *data)
{
    const study *job = data;
    for (int64_t g = 0; g < job->network.generators; g++) {
        const generator_record *seen = &job->generators[g];
        coppice_table_put_integer(table, g + 1);
        put_bus(job, table, job->network.generator_bus[g]);
        put_number(table, seen->least_kvar);
        if (job->asked->scenarios != NULL) {
            put_number(table, seen->most_kvar);
            put_time_outside(job, table, times_at_limit(seen));
        }
        TRY(coppice_table_put_text(table, state_of_generator(job, g)));
    }
    return COPPICE_OK;
}

coppice_status write_generators(study *job, const char *path)
{
    return coppice_write_table_with(
        path,
        job->asked->scenarios != NULL
            ? "generator,bus,min_kvar,max_kvar,scenarios_at_limit,hours_at_limit,status"
            : "generator,bus,kvar,status",
        NULL, &job->run->csv, put_generators, job);
}

coppice_status write_branches(study *job, const char *path)
{
    return coppice_write_table_with(path,
                                    job->asked->scenarios != NULL
                                        ? "from,to,min_current_a,max_current_a,max_loading_percent,"
                                          "scenarios_overloaded,hours_overloaded,status"
                                        : "from,to,current_a,loading_percent,loss_kw,status",
                                    NULL, &job->run->csv, put_branches, job);
}
