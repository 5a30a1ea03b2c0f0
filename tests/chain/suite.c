#include "tests/chain/chains.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {&cpu_against_cuda_group, &interface_group,
                                               &random_group, &texts_group};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
