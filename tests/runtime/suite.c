/* One program for all groups, because the library's objects take long to link. */
#include "tests/runtime/groups.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {
        &extents_group,    &gpu_division_group,   &tasks_group,
        &transfers_group,  &collectives_group,    &failures_group,
        &contexts_group,   &joining_group,        &guest_group,
        &settings_group,   &policies_group,       &trace_group,
        &loops_group,      &first_run_group,      &fork_group,
        &neighbours_group, &control_groups_group, &shares_group,
        &leads_group,      &calling_thread_group,
#ifdef HAVE_MPI
        &serialized_group, &plain_init_group,     &joining_mpi_group,
#endif
#ifdef HAVE_CUDA
        &gpu_group,        &rates_group,
#endif
    };
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
