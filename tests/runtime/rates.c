/* Measured speeds, and what follows from them. Run with --gpu, on slices of 2 and 16
 * multiprocessors, and with the card to itself. */
#include "runtime/machine/owners.h"
#include "tests/runtime/environment.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <starpu.h>
#include <stdatomic.h>

enum { TASKS = 200 };

static void unequal_gpus_get_unequal_shares(void **state)
{
    (void)state;
    set_variable("STARPU_NCPU", "0");
    coppice_context *context = new_context();
    EXPECT_NEAR(owner_at(context, 1)->share_of_flops / owner_at(context, 0)->share_of_flops, 8, 2);
    assert_true(owner_at(context, 1)->share > 2 * owner_at(context, 0)->share);
    coppice_context_free(context);
}

static atomic_int on_other_gpu;

static void do_nothing(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)data, (void)arguments;
    on_other_gpu += self->stream != NULL && starpu_worker_get_devid(starpu_worker_get_id()) != 0;
    starpu_usleep(1000);
}

/* Of tasks of the weak GPU that claim much arithmetic. */
static int64_t tasks_taken_by_cores(coppice_context_options options, bool form_a_chain)
{
    static const coppice_codelet codelet = {"arithmetic", do_nothing, .cuda = do_nothing};
    coppice_context *context = NULL;
    options.size = sizeof options;
    EXPECT_OK(job_create_context(&options, &context));
    store blocks = {.context = context};
    coppice_block *data = NULL;
    for (int t = 0; t < TASKS; t++) {
        data = form_a_chain && data != NULL ? data : block_create(&blocks, 0, 8);
        EXPECT_OK(submit_task(
            context, &(coppice_task){&codelet, {{data, COPPICE_WRITE}}, .cost.flops = 1e9}));
    }
    release_blocks(&blocks);
    int64_t taken = job_total_info(context).cpu_tasks;
    coppice_context_free(context);
    assert_int_equal(on_other_gpu, 0);
    return taken;
}

static void cores_help_a_weak_gpu_but_stretch_no_chain(void **state)
{
    (void)state;
    set_variable("STARPU_NCPU", "32");
    const char *const policies[] = {"dmdas", "eager", "lws"};
    for (size_t p = 0; p < COUNT_OF(policies); p++) {
        describe_case("%s", policies[p]);
        coppice_context_options options = {.scheduler = policies[p]};
        assert_in_range(tasks_taken_by_cores(options, false), TASKS / 10, TASKS - 1);
        assert_int_equal(tasks_taken_by_cores(options, true), 0);
    }
    assert_int_equal(tasks_taken_by_cores((coppice_context_options){.reproducible = 1}, false), 0);
}

static const struct CMUnitTest tests[] = {
    TEST_WITH_VARIABLES(unequal_gpus_get_unequal_shares),
    TEST_WITH_VARIABLES(cores_help_a_weak_gpu_but_stretch_no_chain),
};

const test_group rates_group = {"rates", tests, COUNT_OF(tests), NULL};
