/* A coppice_network's arrays, with the defaults of those that are NULL. The solver, its checker
 * and the readers read a network through these, so they agree on what an absent array means.
 * Buses, branches and generators count from 0, and nothing here checks an index. */
#ifndef ALGORITHMS_CALLER_NETWORK_H
#define ALGORITHMS_CALLER_NETWORK_H

#include <coppice/loadflow.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#define DEFAULT_TOLERANCE_PU 1e-8
#define DEFAULT_LOWEST_PU 0.9
#define DEFAULT_HIGHEST_PU 1.1

static inline double value_or(const double *values, int64_t index, double otherwise)
{
    return values != NULL ? values[index] : otherwise;
}

static inline int kind_of_bus(const coppice_network *network, int64_t bus)
{
    return network->kind != NULL ? network->kind[bus]
           : bus == 0            ? COPPICE_SLACK_BUS
                                 : COPPICE_LOAD_BUS;
}

static inline bool is_closed(const coppice_network *network, int64_t branch)
{
    return network->is_open == NULL || !network->is_open[branch];
}

static inline bool is_running(const coppice_network *network, int64_t generator)
{
    return network->generator_is_off == NULL || !network->generator_is_off[generator];
}

/* The limit that holds: 0 for a generator that is off, and `none` for that of a slack. */
static inline double kvar_limit(const coppice_network *network, int64_t generator,
                                const double *stated, double none)
{
    bool is_slack = kind_of_bus(network, network->generator_bus[generator]) == COPPICE_SLACK_BUS;
    return !is_running(network, generator) ? 0
           : is_slack                      ? none
                                           : value_or(stated, generator, none);
}

static inline double lowest_kvar_of(const coppice_network *network, int64_t generator)
{
    return kvar_limit(network, generator, network->generator_lowest_kvar, -INFINITY);
}

static inline double highest_kvar_of(const coppice_network *network, int64_t generator)
{
    return kvar_limit(network, generator, network->generator_highest_kvar, INFINITY);
}

/* For messages. */
typedef struct bus_label {
    char text[64];
} bus_label;

static inline bus_label label_of_bus(const coppice_network *network, int64_t bus)
{
    bus_label label;
    if (network->name != NULL && network->name[bus] != NULL) {
        snprintf(label.text, sizeof label.text, "%s", network->name[bus]);
    } else {
        snprintf(label.text, sizeof label.text, "%lld", (long long)bus + 1);
    }
    return label;
}

#endif
