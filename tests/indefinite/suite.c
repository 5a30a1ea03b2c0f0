/* One program for all groups, so that those of one run share a context. */
#include "tests/indefinite/groups.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {
        &random_group,      &wild_group,         &singular_group,         &real_matrices_group,
        &real_pieces_group, &refactoring_group,  &methods_group,          &bad_arguments_group,
        &overlap_group,     &reproducible_group, &cpu_against_cuda_group, &eviction_group,
        &wide_scales_group, &loose_ties_group,
    };
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
