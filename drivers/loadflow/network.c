/* The buses' names and limits, and the changes that the options make to a network. */
#include "drivers/loadflow/study.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* They are the library's, for a network that has none. */
static const double USUAL_LIMITS[2] = {0.9, 1.1};

enum { CLOSED, OPEN, SWITCHED = 2 };

const char *bus_name(const study *job, int64_t bus, bus_number *space)
{
    if (job->network.name != NULL) {
        return job->network.name[bus];
    }
    snprintf(space->text, sizeof space->text, "%" PRId64, bus + 1);
    return space->text;
}

double lowest_allowed(const study *job, int64_t bus)
{
    return job->network.lowest_pu != NULL ? job->network.lowest_pu[bus] : USUAL_LIMITS[0];
}

double highest_allowed(const study *job, int64_t bus)
{
    return job->network.highest_pu != NULL ? job->network.highest_pu[bus] : USUAL_LIMITS[1];
}

/* Names may have hyphens of their own, so the text is compared and not split. */
static bool spells(const study *job, const char *text, size_t length, int64_t first, int64_t second)
{
    bus_number space;
    const char *name = bus_name(job, first, &space);
    size_t before = strlen(name);
    if (before >= length || strncmp(text, name, before) != 0 || text[before] != '-') {
        return false;
    }
    name = bus_name(job, second, &space);
    return strlen(name) == length - before - 1 &&
           strncmp(text + before + 1, name, length - before - 1) == 0;
}

static coppice_status set_switch(study *job, const char *text, size_t length, uint8_t state)
{
    const coppice_network *net = &job->network;
    bool found = false;
    for (int64_t k = 0; k < net->branches; k++) {
        if (spells(job, text, length, net->from[k], net->to[k]) ||
            spells(job, text, length, net->to[k], net->from[k])) {
            if (job->is_open[k] == (SWITCHED | !state)) {
                return USAGE_ERROR(&job->run->report, "%.*s is under both --open and --close",
                                   (int)length, text);
            }
            job->is_open[k] = SWITCHED | state;
            found = true;
        }
    }
    return found ? COPPICE_OK
                 : USAGE_ERROR(
                       &job->run->report,
                       "--%s: the network has no branch \"%.*s\"; name its two buses, as in 7-8",
                       state == OPEN ? "open" : "close", (int)length, text);
}

static coppice_status set_switches(study *job, const char *list, uint8_t state)
{
    while (list != NULL && *(list += strspn(list, ", ")) != '\0') {
        size_t length = strcspn(list, ",");
        size_t trimmed = length;
        while (list[trimmed - 1] == ' ') {
            trimmed--;
        }
        TRY(set_switch(job, list, trimmed, state));
        list += length;
    }
    return COPPICE_OK;
}

static coppice_status set_limits(study *job, const char *text)
{
    int64_t buses = job->network.buses;
    char *end = NULL;
    double lowest = strtod(text, &end);
    double highest = *end == ',' ? strtod(end + 1, &end) : 0;
    if (*end != '\0' || !(lowest >= 0 && lowest < highest && highest < 10)) {
        return USAGE_ERROR(&job->run->report,
                           "--limits takes two voltages in pu, such as 0.95,1.05");
    }
    job->limits = calloc(2 * (size_t)buses, sizeof *job->limits);
    for (int64_t bus = 0; bus < buses && job->limits != NULL; bus++) {
        job->limits[bus] = lowest;
        job->limits[buses + bus] = highest;
    }
    job->network.lowest_pu = job->limits;
    job->network.highest_pu = job->limits != NULL ? job->limits + buses : NULL;
    return job->limits != NULL ? COPPICE_OK : MEMORY_ERROR(&job->run->report);
}

coppice_status adjust_network(study *job)
{
    job->network = *job->given;
    size_t branches = (size_t)job->network.branches;
    job->is_open = calloc(branches + 1, 1);
    if (job->is_open == NULL) {
        return MEMORY_ERROR(&job->run->report);
    }
    if (job->network.is_open != NULL) {
        memcpy(job->is_open, job->network.is_open, branches);
    }
    TRY(set_switches(job, job->asked->open, OPEN));
    TRY(set_switches(job, job->asked->close, CLOSED));
    for (size_t k = 0; k < branches; k++) {
        job->is_open[k] &= OPEN;
    }
    job->network.is_open = job->is_open;
    return job->asked->limits != NULL ? set_limits(job, job->asked->limits) : COPPICE_OK;
}
