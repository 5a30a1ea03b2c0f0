/* A factor that is larger than the GPU's budget. Run under STARPU_LIMIT_CUDA_MEM=100. */
#include "tests/unsymmetric/groups.h"
#include "tests/unsymmetric/models.h"

static void factor_beyond_the_budget_is_right(void **state)
{
    (void)state;
    entry_list a = generated_spd("convection3d:44");
    factored system = solver_of(&a, NULL);
    for (int step = 0; step < 2; step++) {
        expect_solves_both_ways(&system, &a, 1 + 2 * step);
        EXPECT_NEAR(expect_determinant(&system, 1, 0), convection3d_log_determinant(44), 1e-5);
        EXPECT_OK(step == 0 ? refactor(&system, &a) : COPPICE_OK);
    }
    int64_t budget = job_total_info(system.context).gpu_memory;
    assert_in_range(budget, 1, info_of(&system).factor_bytes / 2);
    free_factored(&system);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(factor_beyond_the_budget_is_right)};

const test_group eviction_group = {"eviction", tests, COUNT_OF(tests), why_no_small_budget};
