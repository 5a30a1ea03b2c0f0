/* Between coppice_begin and coppice_end, a solver waits for no task while no pivot is perturbed. */
#ifndef TESTS_INDEFINITE_ONE_GRAPH_H
#define TESTS_INDEFINITE_ONE_GRAPH_H

#include "tests/support/entries.h"

/* Collective. For a group that is prepared by why_ranks_wait. `negative` is the inertia's. */
void expect_steps_form_one_graph(const entry_list *a, int negative);

#endif
