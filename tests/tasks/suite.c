#include "tests/tasks/groups.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {&programs_group, &parts_group,   &errors_group,
                                               &lockstep_group, &overlap_group, &handles_group,
                                               &pictures_group};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
