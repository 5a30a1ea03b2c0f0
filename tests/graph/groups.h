#ifndef TESTS_GRAPH_GROUPS_H
#define TESTS_GRAPH_GROUPS_H

#include "tests/support/graphs.h"
#include "tests/support/harness.h"

extern const test_group building_group, refusals_group, delivery_group, generators_group,
    distributions_group, small_budget_group;

#endif
