/* A factor that is larger than the GPU's budget. Run under STARPU_LIMIT_CUDA_MEM=100. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"

static void factor_beyond_the_budget_is_right(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson3d:48");
    factored system = factored_plainly(&a, OPTIONS(.max_refinements = COPPICE_NONE));
    int64_t budget = job_total_info(system.context).gpu_memory;
    assert_in_range(budget, 1, info_of(&system).factor_bytes / 2);
    double log_determinant = poisson3d_log_determinant(48);
    EXPECT_NEAR(pivots_of(&system).log_determinant, log_determinant, 1e-12 * log_determinant);
    expect_solves(&system, &a, 1, UNREFINED_ERROR);

    describe_case("new values, over a factor that lies mostly on the host");
    draw_spd_values(&(dice){1}, &a);
    EXPECT_OK(refactor(&system, &a));
    expect_solves(&system, &a, 3, UNREFINED_ERROR);
    free_factored(&system);
    free_entries(&a);
}

/* StarPU would wait for ever for the room. The library may refuse, or choose smaller tiles. */
static void tile_beyond_the_budget_does_not_hang(void **state)
{
    (void)state;
    entry_list a = arrow_spd(4500, 0);
    matrix_input input = make_input(&a, &plain_style);
    coppice_status status =
        first_failure(&input, OPTIONS(.ordering = COPPICE_ORDERING_NATURAL, .tile_size = 4096));
    EXPECT_STATUS(status, status == COPPICE_OK ? COPPICE_OK : COPPICE_OUT_OF_MEMORY);
    free_input(&input);
    free_entries(&a);
    expect_context_works();
}

/* Two arrays of a word for each row must fit the GPU, to find the matrix's separate parts. */
static void rows_up_to_the_budget_are_solved(void **state)
{
    (void)state;
    int most = (int)(job_total_info(shared_context()).gpu_memory / 32) - 1;
    for (int n = most; n <= most + 1; n++) {
        describe_case("%d rows", n);
        entry_list a = empty_symmetric(n);
        for (int i = 0; i < n; i++) {
            add_entry(&a, i, i, 2);
            if (i % 8 > 0) {
                add_entry(&a, i, i - 1, -1);
            }
        }
        if (n == most) {
            factored system = factored_plainly(&a, NATURAL_ORDER);
            expect_solves(&system, &a, 1, REFINED_ERROR);
            free_factored(&system);
        } else {
            matrix_input input = make_input(&a, &plain_style);
            EXPECT_STATUS(first_failure(&input, NATURAL_ORDER), COPPICE_LIMIT_EXCEEDED);
            free_input(&input);
        }
        free_entries(&a);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(factor_beyond_the_budget_is_right),
    cmocka_unit_test(tile_beyond_the_budget_does_not_hang),
    cmocka_unit_test(rows_up_to_the_budget_are_solved),
};

const test_group eviction_group = {"eviction", tests, COUNT_OF(tests), why_no_small_budget};
