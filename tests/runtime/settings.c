/* Options and variables are honoured, or refused by name. Run without a GPU. */
#include "runtime/machine/borrowed.h"
#include "runtime/machine/owners.h"
#include "tests/runtime/environment.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <starpu.h>
#include <string.h>

static void expect_layout(const coppice_context_options *options, const char *policy, int workers)
{
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(options, &context));
    coppice_rank_info total = job_total_info(context);
    assert_string_equal(total.scheduler, policy);
    assert_int_equal(total.cpu_workers, workers * job_ranks());
    assert_int_equal(starpu_cpu_worker_get_count(), workers + borrowed_worker_count());
    expect_steps_run(context);
    coppice_context_free(context);
}

static void variables_come_before_options(void **state)
{
    (void)state;
    coppice_context_options options = {
        .size = sizeof options, .scheduler = "prio", .cpu_workers = 3};
    set_variable("STARPU_NCPU", "5");
    set_variable("STARPU_SCHED", "Eager");
    expect_layout(&options, "eager", 5);

    describe_case("an empty variable is not set");
    set_variable("STARPU_NCPU", "");
    set_variable("STARPU_SCHED", "");
    expect_layout(&options, "prio", 3);

    describe_case("the default policy");
    set_variable("STARPU_NCPU", "1");
    expect_layout(NULL, "lws", 1);
}

/* A launcher may pass a variable to only some hosts. */
static void ranks_that_differ_in_placement_agree_on_the_shares(void **state)
{
    (void)state;
    set_variable("STARPU_NCPU", job_rank() == 0 ? "1" : "3");
    set_variable("COPPICE_PLACE", job_rank() == 0 ? "any" : "auto");
    coppice_context *context = new_context();
    double share = owner_at(context, 0)->share;
    assert_true(job_max(share) == -job_max(-share));
    expect_tiled_solve(context);
    coppice_context_free(context);
}

/* Only the last rank has the value, and all hear of it. */
static void expect_error(const char *name, const char *value, coppice_status expected)
{
    describe_case("%s=\"%s\"", name, value);
    if (job_rank() == job_ranks() - 1) {
        set_variable(name, value);
    }
    coppice_context *context = NULL;
    EXPECT_STATUS(job_create_context(NULL, &context), expected);
    EXPECT(strstr(coppice_last_message(), name) != NULL, "\"%s\" does not name the variable",
           coppice_last_message());
    assert_null(context);
    assert_false(starpu_is_initialized());
    reset_variables(NULL);
}

static void misspelt_policy_lists_the_choices(void **state)
{
    (void)state;
    expect_error("STARPU_SCHED", "eagre", COPPICE_INVALID_ARGUMENT);
    const char *const parts[] = {"\"eagre\"", " eager,", " lws,", " prio,", " dmda,", " dmdas,"};
    for (size_t p = 0; p < COUNT_OF(parts); p++) {
        EXPECT(strstr(coppice_last_message(), parts[p]) != NULL, "\"%s\" lacks %s",
               coppice_last_message(), parts[p]);
    }
}

static void garbage_is_an_error(void **state)
{
    (void)state;
    const char *const names[] = {
        "STARPU_NCPU",           "STARPU_NCPUS",      "STARPU_NCUDA",  "STARPU_NWORKER_PER_CUDA",
        "STARPU_LIMIT_CUDA_MEM", "COPPICE_SHARE_GPU", "COPPICE_PLACE", "STARPU_SCHED",
        "COPPICE_TASKS_ONLY"};
    const char *const values[] = {"many", "-2", "1.5", "1 ", " ", "99999999999999999999", "%s%n"};
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        for (size_t v = 0; v < COUNT_OF(values); v++) {
            expect_error(names[n], values[v], COPPICE_INVALID_ARGUMENT);
        }
    }
    expect_error("STARPU_NCPU", "100000", COPPICE_INVALID_ARGUMENT);
    expect_error("STARPU_NWORKER_PER_CUDA", "0", COPPICE_INVALID_ARGUMENT);
    expect_error("STARPU_LIMIT_CUDA_MEM", "0", COPPICE_INVALID_ARGUMENT);
}

/* It is found only as that rank starts StarPU, when the others have started theirs. */
static void rank_that_cannot_start_stops_the_others(void **state)
{
    (void)state;
    expect_error("STARPU_NCPU", "0", COPPICE_INVALID_ARGUMENT);
    set_variable("STARPU_NCPU", "2");
    expect_layout(NULL, "lws", 2);
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    set_variable("STARPU_NCPU", NULL);
    enum { SIZE = sizeof(coppice_context_options) };
    const coppice_context_options cases[] = {
        {.size = 0},
        {.size = SIZE, .scheduler = "eagre"},
        {.size = SIZE, .cpu_workers = COPPICE_NONE},
        {.size = SIZE, .cpu_workers = 100000},
        {.size = SIZE, .gpus = -2},
        {.size = SIZE, .gpu_memory = -1},
    };
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        describe_case("options %zu", c);
        coppice_context *context = NULL;
        EXPECT_REFUSED(job_create_context(&cases[c], &context));
    }
}

static const struct CMUnitTest tests[] = {
    TEST_WITH_VARIABLES(variables_come_before_options),
    TEST_WITH_VARIABLES(ranks_that_differ_in_placement_agree_on_the_shares),
    TEST_WITH_VARIABLES(misspelt_policy_lists_the_choices),
    TEST_WITH_VARIABLES(garbage_is_an_error),
    TEST_WITH_VARIABLES(rank_that_cannot_start_stops_the_others),
    TEST_WITH_VARIABLES(bad_options_are_refused),
};

const test_group settings_group = {"settings", tests, COUNT_OF(tests), NULL};
