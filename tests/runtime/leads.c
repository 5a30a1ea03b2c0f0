/* Run on four ranks of two hosts, with two cores for each rank. Ranks 0 and 1 lead. */
#include "runtime/ranks/leads.h"
#include "runtime/machine/owners.h"
#include "runtime/tasks/loop.h"
#include "tests/runtime/environment.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <starpu.h>
#include <time.h>
#include <unistd.h>

enum { HOSTS = 2, LENT_CORES = 2, LONG_STEP_US = 500000 };

typedef struct meeting {
    int members;
    atomic_int arrived;
} meeting;

/* It ends only if all members run at once. */
static coppice_status meet(void *object, portion part)
{
    (void)part;
    meeting *all = object;
    for (all->arrived++; all->arrived < all->members;) {
        usleep(100);
    }
    return COPPICE_OK;
}

static coppice_status meet_on_all_cores(void *context)
{
    static const host_loop meeting_up = HOST_LOOP("meet", meet);
    meeting all = {.members = loop_members(context)};
    assert_int_equal(all.members, cpu_worker_count() + LENT_CORES);
    assert_int_equal(acting_ranks(context), HOSTS);
    assert_int_equal(acting_rank(context), job_rank());
    assert_int_equal(sum_of_all(context, 1), HOSTS);
    return run_loop(context, &meeting_up, &all, all.members, 1);
}

static void lead_borrows_the_cores_under_every_policy(void **state)
{
    (void)state;
    for (int p = 0; coppice_policy(p, NULL) != NULL; p++) {
        describe_case("%s", coppice_policy(p, NULL));
        set_variable("STARPU_SCHED", coppice_policy(p, NULL));
        coppice_context *context = new_context();
        assert_int_equal(lead_of(context, job_rank()), job_rank() % HOSTS);
        EXPECT_OK(finish_call(context, among_leads(context, meet_on_all_cores, context)));
        assert_int_equal(loop_members(context), cpu_worker_count());
        assert_int_equal(acting_ranks(context), job_ranks());
        expect_tiled_solve(context);
        coppice_context_free(context);
    }
}

static double processor_microseconds(void)
{
    return 1e6 * (double)clock() / CLOCKS_PER_SEC;
}

static coppice_status fail_late_on_one(void *unused)
{
    (void)unused;
    usleep(LONG_STEP_US);
    return job_rank() == 1 ? FAIL(COPPICE_LIMIT_EXCEEDED, "lead 1 gives up") : COPPICE_OK;
}

static void others_sleep_and_then_hear_the_outcome(void **state)
{
    (void)state;
    coppice_context *context = new_context();
    double before = processor_microseconds();
    EXPECT_STATUS(among_leads(context, fail_late_on_one, NULL), COPPICE_LIMIT_EXCEEDED);
    double spent = processor_microseconds() - before;
    EXPECT_NAMED(1);
    EXPECT(spent < LONG_STEP_US / 4.0, "waiting took %.0f us of a core", spent);
    coppice_context_free(context);
}

static void without_workers_to_borrow_each_rank_leads(void **state)
{
    (void)state;
    set_variable("STARPU_WORKERS_NOBIND", "1");
    coppice_context *context = new_context();
    assert_true(is_lead(context));
    assert_int_equal(starpu_cpu_worker_get_count(), cpu_worker_count());
    expect_tiled_solve(context);
    coppice_context_free(context);
}

static const struct CMUnitTest tests[] = {
    TEST_WITH_VARIABLES(lead_borrows_the_cores_under_every_policy),
    cmocka_unit_test(others_sleep_and_then_hear_the_outcome),
    TEST_WITH_VARIABLES(without_workers_to_borrow_each_rank_leads),
};

const test_group leads_group = {"leads", tests, COUNT_OF(tests), NULL};
