/* A factor that the host cannot hold is refused, where StarPU would abort. Run on cores. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"

#include <sys/resource.h>

/* With its hub first an arrow fills in completely. */
static void expect_arrow_refused(int n, bool is_limited, rlim_t room)
{
    entry_list a = arrow_spd(n, 0);
    factored system = analysed_plainly(&a, NATURAL_ORDER);

    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
    struct rlimit tight = {mapped_bytes() + room, usual.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_AS, is_limited ? &tight : &usual), 0);
    coppice_status status = coppice_cholesky_factor(system.cholesky, system.matrix);
    assert_int_equal(setrlimit(RLIMIT_AS, &usual), 0);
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
    expect_arrow_refused(100000, true, (rlim_t)2 << 30);
}

static void one_rank_short_of_memory_fails_all(void **state)
{
    (void)state;
    expect_arrow_refused(20000, job_rank() == job_ranks() - 1, (rlim_t)128 << 20);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(factor_of_40_gigabytes_is_refused),
    cmocka_unit_test(one_rank_short_of_memory_fails_all),
};

const test_group host_memory_group = {"host_memory", tests, COUNT_OF(tests), NULL};
