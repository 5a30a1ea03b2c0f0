#include "tests/spmv/groups.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {&products_group, &conversion_group, &public_group,
                                               &wide_group, &summers_group};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
