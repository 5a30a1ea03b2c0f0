/* A factor that the host cannot hold is refused, where StarPU would abort. Run on cores. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"

/* With its hub first an arrow fills in completely. */
static void expect_arrow_refused(int n, bool is_limited, size_t room)
{
    entry_list a = arrow_spd(n, 0);
    factored system = analysed_plainly(&a, NATURAL_ORDER);

    if (is_limited) {
        limit_address_space(room);
    }
    coppice_status status = coppice_cholesky_factor(system.cholesky, system.matrix);
    lift_address_limit();
    EXPECT_STATUS(status, COPPICE_OUT_OF_MEMORY);

    coppice_vector *b = create_vector(system.context, n, 1, NULL);
    EXPECT_STATUS(coppice_cholesky_solve(system.cholesky, b, b), COPPICE_NOT_FACTORED);
    coppice_vector_free(b);
    free_factored(&system);
    free_entries(&a);
    expect_context_works();
}

static void factor_of_40_gigabytes_is_refused(void **state)
{
    (void)state;
    expect_arrow_refused(100000, true, (size_t)2 << 30);
}

static void one_rank_short_of_memory_fails_all(void **state)
{
    (void)state;
    expect_arrow_refused(20000, job_rank() == job_ranks() - 1, (size_t)128 << 20);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(factor_of_40_gigabytes_is_refused),
    cmocka_unit_test(one_rank_short_of_memory_fails_all),
};

const test_group host_memory_group = {"host_memory", tests, COUNT_OF(tests), NULL};
