/* Contexts come and go in any order, and share one StarPU. */
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <starpu.h>

static void context_is_made_and_freed_repeatedly(void **state)
{
    (void)state;
    for (int round = 0; round < 5; round++) {
        coppice_context *context = new_context();
        assert_int_equal(job_total_info(context).cpu_tasks, 0);
        /* One that never woke its workers must stop them too. */
        if (round % 2 == 0) {
            expect_steps_run(context);
        }
        coppice_context_free(context);
        assert_false(starpu_is_initialized());
    }
}

static void either_of_two_contexts_may_go_first(void **state)
{
    (void)state;
    for (int first = 0; first < 2; first++) {
        coppice_context *contexts[2];
        for (int c = 0; c < 2; c++) {
            contexts[c] = new_context();
            expect_steps_run(contexts[c]);
        }
        expect_steps_run(contexts[0]);
        coppice_context_free(contexts[first]);
        expect_steps_run(contexts[1 - first]);
        coppice_context_free(contexts[1 - first]);
        assert_false(starpu_is_initialized());
    }
}

static void contexts_of_the_job_come_and_go_beside_a_lone_one(void **state)
{
    (void)state;
    coppice_context *lone = NULL;
    EXPECT_OK(coppice_context_create(NULL, &lone));
    assert_int_equal(coppice_context_ranks(lone), 1);
    for (int round = 0; round < 3; round++) {
        coppice_context *together = new_context();
        assert_int_equal(coppice_context_ranks(together), job_ranks());
        expect_steps_run(together);
        expect_steps_run(lone);
        coppice_context_free(together);
    }
    expect_steps_run(lone);
    coppice_context_free(lone);
}

static void fault_stays_in_its_context(void **state)
{
    (void)state;
    store blocks = {.context = new_context()};
    coppice_context *other = new_context();
    EXPECT_OK(coppice_begin(blocks.context));
    coppice_block *data = block_of_words(&blocks, 0, 1, 0);
    SUBMIT_STEP(blocks.context, data, .addend = 1, .end = FAULTS);
    expect_words(blocks.context, data, 1);
    expect_steps_run(other);
    coppice_context_free(other);
    SUBMIT_STEP(blocks.context, data, .addend = 1, .never_skipped = true);
    EXPECT_STATUS(coppice_end(blocks.context), COPPICE_RUNTIME_FAULT);
    expect_words(blocks.context, data, 4);
    release_blocks(&blocks);
    coppice_context_free(blocks.context);
}

static void refusal_on_one_rank_leaves_nothing_running(void **state)
{
    (void)state;
    coppice_context_options bad = {.size = sizeof bad, .cpu_workers = -5};
    bool is_last = job_rank() == job_ranks() - 1;
    coppice_context *context = NULL;
    EXPECT_REFUSED(job_create_context(is_last ? &bad : NULL, &context));
    assert_null(context);
    EXPECT_REFUSED(job_create_context(NULL, is_last ? NULL : &context));
    assert_null(context);
    assert_false(starpu_is_initialized());
    context = new_context();
    expect_steps_run(context);
    coppice_context_free(context);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(context_is_made_and_freed_repeatedly),
    cmocka_unit_test(either_of_two_contexts_may_go_first),
    cmocka_unit_test(contexts_of_the_job_come_and_go_beside_a_lone_one),
    cmocka_unit_test(fault_stays_in_its_context),
    cmocka_unit_test(refusal_on_one_rank_leaves_nothing_running),
};

const test_group contexts_group = {"contexts", tests, COUNT_OF(tests), NULL};
