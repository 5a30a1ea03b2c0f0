/* Balanced AC load flow on radial networks, for one state or many scenarios. Buses, branches
 * and generators count from 0. Powers are three-phase totals; a complex number is two doubles, the
 * real first. */
#ifndef COPPICE_LOADFLOW_H
#define COPPICE_LOADFLOW_H

#include <coppice/arrays.h>
#include <coppice/context.h>

typedef enum coppice_bus_kind {
    COPPICE_LOAD_BUS = 0,
    COPPICE_VOLTAGE_BUS = 1, /* its kvar hold its voltage, within its generators' limits */
    COPPICE_SLACK_BUS = 2
} coppice_bus_kind;

/* Host arrays. Those that name a default may be NULL. */
typedef struct coppice_network {
    size_t size;
    int64_t buses; /* 10 million at most, as are the branches and the generators */
    int64_t branches;
    double base_mva;

    const int32_t *kind;           /* coppice_bus_kind; bus 0 is the slack, the rest are loads */
    const char *const *name;       /* its number from 1; for messages and files */
    const double *load_kw;         /* 0; constant power, and negative for generation */
    const double *load_kvar;       /* 0 */
    const double *generation_kw;   /* 0; unlike a load, no scenario changes it */
    const double *generation_kvar; /* 0 */
    const double *shunt_kw;        /* 0; drawn at 1 pu */
    const double *shunt_kvar;      /* 0; drawn at 1 pu, so negative for a capacitor */
    const double *voltage_pu;      /* 1; of a slack or voltage bus */
    const double *angle_degrees;   /* 0; of a slack bus */
    const double *base_kv;         /* 0, which leaves currents in amperes unknown; line to line */
    const double *lowest_pu;       /* 0.9 */
    const double *highest_pu;      /* 1.1 */

    /* A branch is an ideal transformer at `from`, then a line with half its charging at each end.
     */
    const int32_t *from;
    const int32_t *to;
    const double *r_pu;
    const double *x_pu;
    const double *charging_pu;   /* 0 */
    const double *tap;           /* 1, as is 0 */
    const double *shift_degrees; /* 0; by which `to` lags */
    const double *rating_kva;    /* 0, for none. It limits the current, as at 1 pu */
    const uint8_t *is_open;      /* 0 */

    /* Generators limit reactive power; their kW are in `generation_kw`. Those of a voltage bus give
     * what holds its voltage, besides `generation_kvar`, and without any it has no limit. Those of
     * a slack have no limits. Each starts from the kvar nearest to 0 that it can give, and takes of
     * the bus's remainder in proportion to the room that it has left. */
    int64_t generators;
    const int32_t *generator_bus;
    const double *generator_lowest_kvar;  /* -infinity */
    const double *generator_highest_kvar; /* infinity */
    const double *generator_part_kvar;    /* 0; on a load bus, its part of `generation_kvar` */
    const uint8_t *generator_is_off;      /* 0; it gives no kvar */
} coppice_network;

typedef struct coppice_loadflow coppice_loadflow;

typedef struct coppice_loadflow_options {
    size_t size;
    double tolerance_pu; /* of a voltage's last change and its estimated error; 0 means 1e-8 */
    int most_iterations; /* 0 means 100 */
    int64_t ignores_reactive_limits; /* an int would lie in the padding of a shorter struct */
} coppice_loadflow_options;

/* Collective; waits. Rank 0's arguments hold for all ranks, and are not needed afterwards. Over 256
 * closed loops or voltage buses are COPPICE_LIMIT_EXCEEDED. `options` may be NULL. */
COPPICE_API coppice_status coppice_loadflow_create(coppice_context *context,
                                                   const coppice_network *network,
                                                   const coppice_loadflow_options *options,
                                                   coppice_loadflow **flow);

/* Collective; waits. NULL is allowed. */
COPPICE_API void coppice_loadflow_free(coppice_loadflow *flow);

/* The same on every rank. */
typedef struct coppice_loadflow_info {
    size_t size;
    int64_t buses;
    int64_t branches;
    int64_t unsupplied; /* buses that no slack reaches */
    int64_t levels;
    int64_t loops; /* a path between two slacks is one */
    int64_t voltage_buses;
    int64_t scenarios; /* of the latest solve */
    int64_t converged;
    int64_t generators;
} coppice_loadflow_info;

COPPICE_API coppice_status coppice_loadflow_get_info(const coppice_loadflow *flow,
                                                     coppice_loadflow_info *info);

/* Collective. Rank 0 gets, for each bus, the one that feeds it and the branches to its slack; -1
 * where there is none. Either may be NULL. */
COPPICE_API coppice_status coppice_loadflow_get_tree(coppice_loadflow *flow, int32_t *parents,
                                                     int32_t *levels);

/* Loads that replace the network's: a row of `columns` values for each scenario. */
typedef struct coppice_load_table {
    const double *values; /* NULL replaces none */
    const int32_t *buses; /* of the columns, on the host; NULL for all buses in order */
    int64_t columns;
} coppice_load_table;

/* Arrays have a row for each scenario, and may be NULL. */
typedef struct coppice_scenarios {
    size_t size;
    int64_t count;
    coppice_load_table kw;
    coppice_load_table kvar; /* where only the kW are replaced, the power factor holds */
    const double *scale;     /* of each load that is neither replaced nor negative */
    const double *slack_pu;  /* the voltage of every slack */
    const double *start;     /* complex voltages by bus to start from; they may be the results' */
    coppice_memory memory;
    void *stream; /* device arrays are read after the work queued on this cudaStream_t */
} coppice_scenarios;

/* Over the supplied buses; of equal voltages the first bus is named. Without convergence the
 * doubles are NaN and the buses -1. */
typedef struct coppice_flow_summary {
    int32_t status; /* COPPICE_OK or COPPICE_NO_CONVERGENCE */
    int32_t iterations;
    int32_t lowest_bus;
    int32_t highest_bus;
    int32_t buses_outside; /* their limits, by over 1e-6 pu */
    int32_t branches_overloaded;
    double lowest_pu;
    double highest_pu;
    double loss_kw;
    double loading_percent; /* the highest; NaN if no branch in use has a rating */
    double supply_kw;       /* from the slacks */
    double supply_kvar;
} coppice_flow_summary;

/* Over the scenarios that converged; NaN before the first. */
typedef struct coppice_extremes {
    double lowest;
    double highest;
    int64_t outside; /* the scenarios beyond its limits or its rating */
} coppice_extremes;

/* Where the results go; any may be NULL. A scenario that does not converge gets NaN, and what is
 * open or unsupplied 0. A branch's current is that of its busier end, in pu. */
typedef struct coppice_flows {
    size_t size;
    double *voltage_pu; /* a row for each scenario: complex, by bus */
    double *current_pu; /* by branch */
    double *loss_kw;    /* by branch */
    coppice_memory memory;
    void *stream; /* device arrays are written after the work queued on this cudaStream_t */

    /* These are on the host. */
    coppice_flow_summary *summaries;   /* by scenario */
    coppice_extremes *bus_extremes;    /* of the voltage */
    coppice_extremes *branch_extremes; /* of the current */
    int adds_to_extremes;              /* they hold those of earlier calls */

    /* These are in `memory`, with a row for each scenario, by generator. */
    double *generator_kvar;
    int32_t *generator_at_limit; /* 1 if its highest kvar holds it back, -1 if its lowest, or 0 */
} coppice_flows;

/* Collective; waits. Rank 0's arguments hold for all ranks, and it gets the results. NULL scenarios
 * are one, the network as it is. After COPPICE_NO_CONVERGENCE of some, all results are there. */
COPPICE_API coppice_status coppice_loadflow_solve(coppice_loadflow *flow,
                                                  const coppice_scenarios *scenarios,
                                                  const coppice_flows *results);

/* The independent serial checker: COPPICE_CHECK_FAILED unless, in each scenario that converged, the
 * voltages balance the power at every bus within the generators' limits, and give the summary's
 * loss. A bus may be below its set point only at its highest kvar, and above it only at its lowest.
 * It needs `voltage_pu` and `summaries`, and all arrays on the host. It checks the generators'
 * results too, if they are there. */
COPPICE_API coppice_status coppice_check_loadflow(const coppice_network *network,
                                                  const coppice_loadflow_options *options,
                                                  const coppice_scenarios *scenarios,
                                                  const coppice_flows *results);

#endif
