/* One program for all groups, so that those of one run share a context. */
#include "tests/cholesky/groups.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {
        &known_faults_group,     &random_group,
        &refactoring_group,      &bad_matrices_group,
        &bad_arguments_group,    &vectors_group,
        &real_matrices_group,    &race_group,
        &host_memory_group,      &ranks_group,
        &reproducible_group,     &separate_parts_group,
        &singular_group,         &ill_conditioned_group,
        &unusual_systems_group,
#ifdef HAVE_CUDA
        &cpu_against_cuda_group, &device_arrays_group,
        &eviction_group,
#endif
    };
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
