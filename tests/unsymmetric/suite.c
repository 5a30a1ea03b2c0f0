/* One program for all groups, so that those of one run share a context. */
#include "tests/unsymmetric/groups.h"

const char data_folder[] = "unsymmetric";

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {
        &random_group,        &wild_group,       &real_matrices_group, &real_pieces_group,
        &real_singular_group, &methods_group,    &refactoring_group,   &singular_group,
        &bad_arguments_group, &overlap_group,    &reproducible_group,  &cpu_against_cuda_group,
        &eviction_group,      &fixed_rows_group,
    };
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
