/* A context takes the host's StarPU as it is, and leaves it running. */
#include "tests/runtime/groups.h"
#include "tests/runtime/host.h"
#include "tests/runtime/steps.h"

#include <starpu.h>

static void hosts_workers_and_policy_are_kept(void **state)
{
    (void)state;
    start_host_starpu();
    coppice_context_options options = {
        .size = sizeof options, .scheduler = "dmda", .cpu_workers = 1};
    for (int round = 0; round < 2; round++) {
        coppice_context *context = NULL;
        EXPECT_OK(job_create_context(&options, &context));
        coppice_rank_info total = job_total_info(context);
        assert_string_equal(total.scheduler, HOST_POLICY);
        assert_int_equal(total.cpu_workers, HOST_WORKERS * job_ranks());
        expect_steps_run(context);

        describe_case("between calls");
        hold_host_task();
        assert_true(release_host_task());
        coppice_context_free(context);

        describe_case("after the context");
        assert_true(starpu_is_initialized());
        assert_int_equal(starpu_memory_get_used(STARPU_MAIN_RAM), 0);
        hold_host_task();
        assert_true(release_host_task());
    }
    starpu_shutdown();
    assert_false(starpu_is_initialized());
}

static void calls_do_not_wait_for_the_hosts_task(void **state)
{
    (void)state;
    start_host_starpu();
    hold_host_task();
    coppice_context *context = new_context();
    expect_steps_run(context);
    EXPECT(release_host_task(), "a call waited for the host's task");
    coppice_context_free(context);
    starpu_shutdown();
}

static void freeing_does_not_wait_for_the_hosts_task(void **state)
{
    (void)state;
    if (job_ranks() > 1) {
        print_message("StarPU-MPI cannot stop without waiting for every task\n");
        skip();
    }
    start_host_starpu();
    coppice_context *context = new_context();
    expect_steps_run(context);
    hold_host_task();
    coppice_context_free(context);
    EXPECT(release_host_task(), "coppice_context_free waited for the host's task");
    starpu_shutdown();
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(hosts_workers_and_policy_are_kept),
    cmocka_unit_test(calls_do_not_wait_for_the_hosts_task),
    cmocka_unit_test(freeing_does_not_wait_for_the_hosts_task),
};

const test_group joining_group = {"joining", tests, COUNT_OF(tests), NULL};
