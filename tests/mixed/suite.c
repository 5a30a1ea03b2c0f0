/* One program for all groups, so that those of one run share a context. */
#include "tests/mixed/groups.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {&random_group, &serving_group, &large_group,
                                               &budget_group, &doubts_group};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
