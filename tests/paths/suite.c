/* One program for all groups, so that those of one run share a context. */
#include "tests/paths/answers.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {&cpu_against_cuda_group, &interface_group,
                                               &known_group, &large_group, &random_group};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
