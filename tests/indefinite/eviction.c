/* A factor that is larger than the GPU's budget. Run under STARPU_LIMIT_CUDA_MEM=100. */
#include "tests/indefinite/groups.h"
#include "tests/indefinite/models.h"
#include "tests/indefinite/solved.h"

#include <stdlib.h>

static void factor_beyond_the_budget_is_right(void **state)
{
    (void)state;
    entry_list a = generated_spd("shifted3d:48");
    coppice_inertia known = shifted3d_inertia(48);
    factored system = solver_of(&a, NULL);
    expect_solves_in_range(&system, &a, 1);
    EXPECT_NEAR(expect_inertia(&system, known.negative, 0), known.log_determinant, 1e-5);

    describe_case("the mesh with no fixed node, over a factor that lies mostly on the host");
    double *degrees = job_allocate(a.rows, sizeof *degrees);
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        degrees[e->row] += e->row != e->column;
        degrees[e->column] += e->row != e->column;
    }
    for (entry *e = a.entries; e < a.entries + a.count; e++) {
        e->value = e->row == e->column ? degrees[e->row] : -1;
    }
    EXPECT_OK(refactor(&system, &a));
    expect_solves_in_range(&system, &a, 3);
    expect_inertia(&system, 0, 1);
    free(null_space_of(&system, &a, 1));
    int64_t budget = job_total_info(system.context).gpu_memory;
    assert_in_range(budget, 1, info_of(&system).factor_bytes / 2);
    free(degrees);
    free_factored(&system);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(factor_beyond_the_budget_is_right)};

const test_group eviction_group = {"eviction", tests, COUNT_OF(tests), why_no_small_budget};
