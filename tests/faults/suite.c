#include "tests/faults/countdown.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {
        &runtime_group, &solvers_group, &indefinite_group,  &graphs_group,    &others_group,
        &large_group,   &files_group,   &graph_files_group, &starvation_group};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
