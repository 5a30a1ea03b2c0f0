#include "tests/loadflow/networks.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {&cases_group, &generators_group, &interface_group,
                                               &random_group, &scenario_files_group};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
