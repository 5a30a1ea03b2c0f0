/* What a study found, for a person and as JSON. */
#include "drivers/loadflow/study.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 8 };

static coppice_status keep_label(study *job, char **kept, const char *label)
{
    free(*kept);
    *kept = strdup(label);
    return *kept != NULL ? COPPICE_OK : MEMORY_ERROR(&job->run->report);
}

coppice_status note_scenario(study *job, int64_t scenario, const char *label)
{
    const coppice_flow_summary *summary = &job->results.summaries[scenario];
    worst_cases *worst = &job->worst;
    worst->scenarios++;
    if (summary->status != COPPICE_OK) {
        return worst->first_failure == NULL ? keep_label(job, &worst->first_failure, label)
                                            : COPPICE_OK;
    }
    note_generators(job, scenario);
    bool is_first = worst->converged++ == 0;
    if (is_first || summary->lowest_pu < worst->lowest.lowest_pu) {
        worst->lowest = *summary;
        TRY(keep_label(job, &worst->lowest_label, label));
    }
    if (is_first || summary->highest_pu > worst->highest.highest_pu) {
        worst->highest = *summary;
        TRY(keep_label(job, &worst->highest_label, label));
    }
    worst->iterations =
        summary->iterations > worst->iterations ? summary->iterations : worst->iterations;
    worst->loss_kw = fmax(worst->loss_kw, summary->loss_kw);
    worst->loading_percent = fmax(worst->loading_percent, summary->loading_percent);
    worst->loss_sum_kw += summary->loss_kw;
    return COPPICE_OK;
}

/* A name that is a plain whole number is a number in JSON too. */
static json_t *json_bus(const study *job, int64_t bus)
{
    bus_number space;
    const char *name = bus_name(job, bus, &space);
    size_t digits = strspn(name, "0123456789");
    bool is_number =
        name[digits] == '\0' && digits >= 1 && digits <= 15 && (*name != '0' || digits == 1);
    return is_number ? json_integer(strtoll(name, NULL, 10)) : json_text(name);
}

typedef struct name_list {
    char text[MOST_NAMED * 40];
    int64_t count;
} name_list;

static void add_name(name_list *list, const char *name)
{
    size_t used = strlen(list->text);
    if (list->count <= MOST_NAMED) {
        snprintf(list->text + used, sizeof list->text - used, "%s%.32s",
                 list->count > 0 ? ", " : "", list->count < MOST_NAMED ? name : "...");
    }
    for (char *c = list->text + used; *c != '\0'; c++) {
        *c = (char)((unsigned char)*c < ' ' ? '?' : *c);
    }
    list->count++;
}

static name_list named(const char *name)
{
    name_list one = {0};
    add_name(&one, name);
    return one;
}

static name_list report_buses(const study *job, const char *key,
                              bool (*belongs)(const study *job, int64_t bus))
{
    name_list list = {0};
    json_t *all = json_array();
    for (int64_t bus = 0; bus < job->network.buses; bus++) {
        if (belongs(job, bus)) {
            add_name(&list, bus_name(job, bus, &(bus_number){{0}}));
            job->run->report.incomplete |=
                job->run->json && json_array_append_new(all, json_bus(job, bus)) != 0;
        }
    }
    report_json(&job->run->report, key, all);
    return list;
}

static bool is_unsupplied(const study *job, int64_t bus)
{
    return job->levels[bus] < 0;
}

static bool was_outside(const study *job, int64_t bus)
{
    return job->results.bus_extremes[bus].outside > 0;
}

void report_network(const study *job)
{
    report *out = &job->run->report;
    const coppice_loadflow_info *info = &job->info;
    report_integer(out, "buses", info->buses);
    report_integer(out, "branches", info->branches);
    report_integer(out, "levels", info->levels);
    report_integer(out, "loops", info->loops);
    report_line(out,
                "network   %" PRId64 " bus%s in %" PRId64 " level%s, %" PRId64 " branch%s, %" PRId64
                " closed loop%s",
                info->buses, plural(info->buses, "es"), info->levels, plural(info->levels, "s"),
                info->branches, plural(info->branches, "es"), info->loops,
                plural(info->loops, "s"));
    name_list cut_off = report_buses(job, "unsupplied", is_unsupplied);
    if (cut_off.count > 0) {
        char warning[sizeof cut_off.text + 64];
        snprintf(warning, sizeof warning, "%" PRId64 " bus%s unsupplied: %s", cut_off.count,
                 cut_off.count == 1 ? " is" : "es are", cut_off.text);
        report_warning(warning, out);
    }
}

static void report_limits(const study *job)
{
    report *out = &job->run->report;
    name_list outside = report_buses(job, "outside_limits", was_outside);
    int64_t overloaded = 0;
    for (int64_t k = 0; k < job->network.branches; k++) {
        overloaded += job->results.branch_extremes[k].outside > 0;
    }
    report_integer(out, "overloaded_branches", overloaded);
    if (outside.count > 0) {
        report_line(out, "limits    %" PRId64 " bus%s outside: %s", outside.count,
                    plural(outside.count, "es"), outside.text);
    } else if (job->worst.converged > 0) {
        report_line(out, "limits    all supplied buses are within theirs");
    }
    if (!isnan(job->worst.loading_percent)) {
        report_line(out, "loading   up to %.1f%%; %" PRId64 " branch%s overloaded",
                    job->worst.loading_percent, overloaded, plural(overloaded, "es"));
    }
}

static json_t *json_generator(const study *job, int64_t g)
{
    const generator_record *seen = &job->generators[g];
    json_t *bus = json_bus(job, job->network.generator_bus[g]);
    const char *state = state_of_generator(job, g);
    return job->asked->scenarios == NULL
               ? json_pack("{so so ss}", "bus", bus, "kvar", json_finite(seen->most_kvar), "status",
                           state)
               : json_pack("{so so so sI ss}", "bus", bus, "min_kvar",
                           json_finite(seen->least_kvar), "max_kvar", json_finite(seen->most_kvar),
                           "scenarios_at_limit", (json_int_t)times_at_limit(seen), "status", state);
}

static void describe_generator(const study *job, int64_t g)
{
    report *out = &job->run->report;
    const generator_record *seen = &job->generators[g];
    name_list bus = named(bus_name(job, job->network.generator_bus[g], &(bus_number){{0}}));
    if (job->asked->scenarios == NULL) {
        report_line(out, "          generator %" PRId64 " at bus %s: %.3f kvar%s", g + 1, bus.text,
                    seen->most_kvar,
                    seen->times_at_highest > 0  ? ", its maximum"
                    : seen->times_at_lowest > 0 ? ", its minimum"
                                                : "");
    } else {
        report_line(out,
                    "          generator %" PRId64
                    " at bus %s: %.3f to %.3f kvar, at a limit in %" PRId64 " scenario%s",
                    g + 1, bus.text, seen->least_kvar, seen->most_kvar, times_at_limit(seen),
                    plural(times_at_limit(seen), "s"));
    }
}

/* The supply says all of a slack's generators. Of many others, a person sees a few at a limit. */
static void report_generators(const study *job)
{
    report *out = &job->run->report;
    int64_t count = job->network.generators;
    int64_t limited = 0;
    bool is_news = false;
    json_t *all = json_array();
    for (int64_t g = 0; g < count; g++) {
        limited += times_at_limit(&job->generators[g]) > 0;
        is_news |= job->levels[job->network.generator_bus[g]] > 0 && job->worst.converged > 0;
        out->incomplete |=
            job->run->json && json_array_append_new(all, json_generator(job, g)) != 0;
    }
    report_json(out, "generators", all);
    report_integer(out, "generators_at_limit", limited);
    if (is_news) {
        report_line(out, "reactive  %" PRId64 " of %" PRId64 " generator%s at a limit%s", limited,
                    count, plural(count, "s"),
                    job->asked->ignores_reactive_limits ? "; the limits are ignored" : "");
    }
    for (int64_t g = 0, shown = 0; g < count && shown < MOST_NAMED && is_news; g++) {
        if (count <= MOST_NAMED || times_at_limit(&job->generators[g]) > 0) {
            describe_generator(job, g);
            shown++;
        }
    }
}

static void report_scenarios(const study *job)
{
    report *out = &job->run->report;
    const worst_cases *worst = &job->worst;
    report_integer(out, "scenarios", worst->scenarios);
    report_integer(out, "converged", worst->converged);
    report_line(out, "solved    %" PRId64 " of %" PRId64 " scenario%s, in %.3g s", worst->converged,
                worst->scenarios, plural(worst->scenarios, "s"), reported_time(out, "solve"));
    if (job->asked->step_minutes > 0) {
        double hours = job->asked->step_minutes / 60;
        report_number(out, "energy_loss_kwh", worst->loss_sum_kw * hours);
        report_line(out, "energy    %.3f kWh lost in %.10g hours", worst->loss_sum_kw * hours,
                    (double)worst->converged * hours);
    }
    if (worst->first_failure != NULL) {
        report_message(out,
                       "%" PRId64 " of %" PRId64 " scenarios did not converge; the first is \"%s\"",
                       worst->scenarios - worst->converged, worst->scenarios,
                       named(worst->first_failure).text);
    }
}

typedef struct voltage_keys {
    const char *word, *pu, *bus, *label;
} voltage_keys;

static const voltage_keys LOWEST = {"lowest", "min_voltage_pu", "min_voltage_bus",
                                    "min_voltage_label"};
static const voltage_keys HIGHEST = {"highest", "max_voltage_pu", "max_voltage_bus",
                                     "max_voltage_label"};

/* `label` is NULL if nothing converged. */
static void report_voltage(const study *job, const voltage_keys *keys, double pu, int64_t bus,
                           const char *label)
{
    report *out = &job->run->report;
    bool is_single = job->asked->scenarios == NULL;
    report_number(out, keys->pu, pu);
    report_json(out, keys->bus, label != NULL ? json_bus(job, bus) : json_null());
    if (!is_single) {
        report_json(out, keys->label, label != NULL ? json_text(label) : json_null());
    }
    if (label != NULL) {
        report_line(out, "%-10s%.6f pu at bus %s%s%s", keys->word, pu,
                    named(bus_name(job, bus, &(bus_number){{0}})).text,
                    is_single ? "" : ", scenario ", named(label).text);
    }
}

void report_results(const study *job)
{
    report *out = &job->run->report;
    const worst_cases *worst = &job->worst;
    bool is_single = job->asked->scenarios == NULL;
    report_integer(out, "iterations", worst->iterations);
    report_number(out, "loss_kw", worst->loss_kw);
    report_number(out, "max_loading_percent", worst->loading_percent);
    if (is_single) {
        report_number(out, "supply_kw", worst->lowest.supply_kw);
        report_number(out, "supply_kvar", worst->lowest.supply_kvar);
        report_line(out, "solved    in %d iteration%s, %.3g s", worst->iterations,
                    plural(worst->iterations, "s"), reported_time(out, "solve"));
        report_line(out, "supply    %.3f kW, %.3f kvar", worst->lowest.supply_kw,
                    worst->lowest.supply_kvar);
    } else {
        report_scenarios(job);
    }
    if (worst->converged > 0) {
        report_line(out, "loss      %s%.3f kW", is_single ? "" : "up to ", worst->loss_kw);
    }
    report_voltage(job, &LOWEST, worst->lowest.lowest_pu, worst->lowest.lowest_bus,
                   worst->lowest_label);
    report_voltage(job, &HIGHEST, worst->highest.highest_pu, worst->highest.highest_bus,
                   worst->highest_label);
    report_limits(job);
    report_generators(job);
    if (job->run->check && worst->converged > 0) {
        report_line(out, "check     passed: the power balances at every bus");
    }
}
