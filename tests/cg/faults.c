/* Both methods while their allocations fail, one at a time. */
#include "tests/cg/runs.h"
#include "tests/faults/countdown.h"

#include <stdlib.h>

static coppice_status solve_with_factor(void *factor, coppice_vector *r, coppice_vector *z)
{
    return coppice_solver_solve(factor, r, z);
}

static void steps(const void *has_function)
{
    entry_list grid = generated_spd("poisson2d:3");
    entry_list a = blown(&grid, uses_gmres() ? 0.1 : 0);
    factored nearby = factored_plainly(&grid, NULL);
    double *values = wavy_values(a.rows);
    coppice_matrix *matrix = create_matrix(shared_context(), &a, &plain_style);
    coppice_vector *b = create_vector(shared_context(), a.rows, 1, values);
    coppice_vector *x = create_vector(shared_context(), a.rows, 1, NULL);
    const coppice_gmres_options *options =
        ITERATING(.tolerance = 1e-3,
                  .precondition = *(const bool *)has_function ? solve_with_factor : NULL,
                  .precondition_data = nearby.cholesky, .restart = 3);
    STEP(iterate(matrix, b, x, options, NULL));
    double *solution = vector_values(x);
    EXPECT_NEAR(worst_residual(&a, values, solution, 1), 0, 1.01e-3);
    free(solution);
    coppice_vector_free(x);
    coppice_vector_free(b);
    coppice_matrix_free(matrix);
    free(values);
    free_factored(&nearby);
    free_entries(&a);
    free_entries(&grid);
}

static void allocations_fail(void **state)
{
    (void)state;
    use_gmres();
    fail_each_allocation("GMRES", steps, &(bool){false});
    fail_each_allocation("GMRES with a function", steps, &(bool){true});
    use_cg();
    fail_each_allocation("conjugate gradients with a function", steps, &(bool){true});
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest tests[] = {cmocka_unit_test(allocations_fail)};
    static const test_group group = {"faults", tests, COUNT_OF(tests), NULL};
    return run_groups(argc, argv, (const test_group *const[]){&group}, 1);
}
