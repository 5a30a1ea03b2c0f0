/* Conjugate gradients and GMRES, on any number of ranks. */
#include "tests/cg/runs.h"

int main(int argc, char **argv)
{
    static const test_group *const groups[] = {
        &cg_group,    &cg_systems_group,    &cg_functions_group,    &cg_complex_group,
        &gmres_group, &gmres_systems_group, &gmres_functions_group, &gmres_complex_group};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
