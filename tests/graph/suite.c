/* One program for all groups, so that those of one run share a context. */
#include "tests/graph/groups.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {&building_group,      &refusals_group,
                                               &delivery_group,      &generators_group,
                                               &distributions_group, &small_budget_group};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
