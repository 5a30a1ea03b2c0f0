/* Drawn networks and scenarios. */
#ifndef TESTS_LOADFLOW_NETWORKS_H
#define TESTS_LOADFLOW_NETWORKS_H

#include "tests/support/draw.h"
#include "tests/support/harness.h"

extern const test_group cases_group, generators_group, interface_group, random_group,
    scenario_files_group;

/* Zeroed memory, on the host or copied to the GPU, that lasts until forget_arrays. */
void *new_array(int64_t count, size_t size);
void *on_device(const void *array, int64_t count, size_t size);
void forget_arrays(void);

/* Its buses are shuffled and its branches point either way. Unless `plain` it has some of all that
 * a network can have: slacks, islands, loops, taps, shifts, shunts, switches and voltage buses. */
coppice_network draw_network(dice *random, int buses, bool plain);

/* For a network that is not plain: turn up to `count` load buses into voltage buses, with set
 * points within `spread` of 1 pu. Each gets generators with limits, and so do some other buses.
 * Only with a spread under 0.005 may a limit be infinite. */
void add_generators(dice *random, coppice_network *net, int count, double spread);

/* Of every kind; with `failing`, every seventh is too heavy for the network. */
coppice_scenarios draw_scenarios(dice *random, const coppice_network *network, int count,
                                 bool failing);

/* With room for everything. */
coppice_flows new_results(const coppice_network *network, int64_t count);

#endif
