/* Factors that are larger than the GPU's budget. Run under STARPU_LIMIT_CUDA_MEM=100. */
#include "tests/complex/groups.h"
#include "tests/indefinite/solved.h"
#include "tests/support/phases.h"

static void factors_beyond_the_budget_are_right(void **state)
{
    (void)state;
    entry_list real = generated_spd("poisson3d:42");
    for (complex_kind kind = HERMITIAN_VALUES; kind <= GENERAL_VALUES; kind++) {
        describe_case("kind %d", kind);
        entry_list a = with_phases(&(dice){1}, &real, kind, FREE_PHASES);
        factored system = solver_of(&a, OPTIONS(.max_refinements = COPPICE_NONE));
        expect_solves(&system, &a, 2, UNREFINED_ERROR);
        int64_t budget = job_total_info(system.context).gpu_memory;
        assert_in_range(budget, 1, info_of(&system).factor_bytes / 2);
        free_factored(&system);
        free_entries(&a);
    }
    free_entries(&real);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(factors_beyond_the_budget_are_right)};

const test_group eviction_group = {"eviction", tests, COUNT_OF(tests), why_no_small_budget};
