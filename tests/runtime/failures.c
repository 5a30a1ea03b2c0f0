/* Of the tasks that fail, all ranks hear of the earliest in the algorithm's order. */
#include "runtime/tasks/failures.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"
#include "tests/support/draw.h"

enum { NOT_TOLD = -2, SLOW_US = 20000 };

/* `told` keeps what the runtime said of the stage. */
static coppice_status note_outcome(void *told, int64_t position)
{
    *(int64_t *)told = position;
    return position == STAGE_SKIPPED
               ? COPPICE_NOT_FACTORED
               : FAIL(COPPICE_NOT_POSITIVE_DEFINITE, "failed at %lld", (long long)position);
}

static void open_noted_stage(int64_t *told)
{
    *told = NOT_TOLD;
    open_stage(shared_context(), note_outcome, told);
}

static coppice_block *submit_failure(store *blocks, int rank, int64_t position, int delay_us)
{
    coppice_block *data = block_of_words(blocks, rank, 1, 0);
    SUBMIT_STEP(blocks->context, data, .addend = 1, .delay_us = delay_us,
                .order.position = position, .end = FAILS);
    return data;
}

static void expect_failure_at(coppice_status status, int64_t position)
{
    EXPECT_STATUS(status, COPPICE_NOT_POSITIVE_DEFINITE);
    EXPECT_NAMED(position);
}

static void earliest_failure_wins_whenever_it_runs(void **state)
{
    (void)state;
    enum { FAILURES = 6 };
    for (int draw = 0; draw < test_run()->draws; draw++) {
        dice random = {(uint64_t)(test_run()->first_seed + draw)};
        describe_case("seed %d", test_run()->first_seed + draw);
        store blocks = {.context = shared_context()};
        int64_t told;
        open_noted_stage(&told);
        /* Positions may be 0, and may need more than 32 bits. */
        int64_t earliest = draw == 0 ? 0 : (int64_t)(draw_bits(&random) >> 20U);
        int turn = draw_below(&random, FAILURES);
        for (int f = 0; f < FAILURES; f++) {
            int later_by = (f + turn) % FAILURES;
            submit_failure(&blocks, draw_below(&random, job_ranks()), earliest + later_by,
                           later_by == 0 ? 3000 : 0);
        }
        expect_failure_at(finish_call(blocks.context, COPPICE_OK), earliest);
        assert_int_equal(told, earliest);
        release_blocks(&blocks);
    }
    expect_steps_run(shared_context());
}

static void only_later_tasks_are_skipped(void **state)
{
    (void)state;
    store blocks = {.context = shared_context()};
    int64_t told;
    open_noted_stage(&told);
    coppice_block *failed = submit_failure(&blocks, 0, 5, 0);
    coppice_block *earlier = block_of_words(&blocks, 0, 1, 10);
    coppice_block *later = block_of_words(&blocks, 0, 1, 10);
    coppice_block *sure = block_of_words(&blocks, 0, 1, 10);
    SUBMIT_STEP(blocks.context, earlier, failed, .order.position = 4);
    SUBMIT_STEP(blocks.context, later, failed, .order.position = 6);
    SUBMIT_STEP(blocks.context, sure, failed, .order.position = 6, .never_skipped = true);
    expect_failure_at(finish_call(blocks.context, COPPICE_OK), 5);
    expect_words(blocks.context, earlier, 31);
    expect_words(blocks.context, later, 10);
    expect_words(blocks.context, sure, 31);
    release_blocks(&blocks);
}

static void output_of_a_skipped_task_still_crosses(void **state)
{
    (void)state;
    store blocks = {.context = shared_context()};
    int64_t told;
    open_noted_stage(&told);
    coppice_block *skipped = block_of_words(&blocks, 0, 1, 10);
    coppice_block *reader = block_of_words(&blocks, job_ranks() - 1, 1, 0);
    SUBMIT_STEP(blocks.context, skipped, submit_failure(&blocks, 0, 1, 0), .order.position = 2);
    SUBMIT_STEP(blocks.context, reader, skipped, .order.position = 3, .never_skipped = true);
    expect_failure_at(finish_call(blocks.context, COPPICE_OK), 1);
    expect_words(blocks.context, reader, 10);
    release_blocks(&blocks);
}

static void earlier_stage_wins_over_a_lower_position(void **state)
{
    (void)state;
    store blocks = {.context = shared_context()};
    int64_t told[3];
    EXPECT_OK(coppice_begin(blocks.context));
    open_noted_stage(&told[0]);
    open_noted_stage(&told[1]);
    submit_failure(&blocks, job_ranks() - 1, 900, SLOW_US);
    EXPECT_OK(finish_call(blocks.context, COPPICE_OK));
    open_noted_stage(&told[2]);
    submit_failure(&blocks, 0, 1, 0);
    expect_failure_at(coppice_end(blocks.context), 900);
    assert_int_equal(told[0], NOT_TOLD);
    assert_int_equal(told[1], 900);
    assert_int_equal(told[2], STAGE_SKIPPED);
    release_blocks(&blocks);
}

/* Stage `first_failed` and the last one fail, each at its own number. */
static void run_long_graph(int first_failed)
{
    enum { STAGES = 2 * MAX_STAGES + 10 };
    describe_case("stage %d of %d fails", first_failed, STAGES);
    store blocks = {.context = shared_context()};
    int64_t told[STAGES];
    EXPECT_OK(coppice_begin(blocks.context));
    for (int s = 0; s < STAGES; s++) {
        open_noted_stage(&told[s]);
        if (s == first_failed || s == STAGES - 1) {
            submit_failure(&blocks, s % job_ranks(), s, 0);
        }
    }
    expect_failure_at(coppice_end(blocks.context), first_failed);
    for (int s = 0; s <= first_failed; s++) {
        assert_int_equal(told[s], s < first_failed ? NOT_TOLD : s);
    }
    release_blocks(&blocks);
}

static void graph_may_have_more_stages_than_are_kept(void **state)
{
    (void)state;
    run_long_graph(3);
    run_long_graph(MAX_STAGES - 1);
    run_long_graph(MAX_STAGES);
    run_long_graph(2 * MAX_STAGES + 1);
    EXPECT_OK(coppice_begin(shared_context()));
    EXPECT_OK(coppice_end(shared_context()));
}

static void fault_comes_before_every_failure(void **state)
{
    (void)state;
    store blocks = {.context = shared_context()};
    int64_t told[2];
    open_noted_stage(&told[0]);
    submit_failure(&blocks, 0, 0, 0);
    open_noted_stage(&told[1]);
    SUBMIT_STEP(blocks.context, block_of_words(&blocks, job_ranks() - 1, 1, 0), .end = FAULTS,
                .never_skipped = true);
    EXPECT_STATUS(finish_call(blocks.context, COPPICE_OK), COPPICE_RUNTIME_FAULT);
    assert_string_equal(coppice_last_message(), FAULT_MESSAGE);
    assert_int_equal(told[0], STAGE_SKIPPED);
    assert_int_equal(told[1], STAGE_SKIPPED);
    release_blocks(&blocks);
    expect_steps_run(shared_context());
}

static void graphs_do_not_nest(void **state)
{
    (void)state;
    EXPECT_REFUSED(coppice_end(shared_context()));
    EXPECT_OK(coppice_begin(shared_context()));
    EXPECT_REFUSED(coppice_begin(shared_context()));
    EXPECT_OK(coppice_end(shared_context()));
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(earliest_failure_wins_whenever_it_runs),
    cmocka_unit_test(only_later_tasks_are_skipped),
    cmocka_unit_test(output_of_a_skipped_task_still_crosses),
    cmocka_unit_test(earlier_stage_wins_over_a_lower_position),
    cmocka_unit_test(graph_may_have_more_stages_than_are_kept),
    cmocka_unit_test(fault_comes_before_every_failure),
    cmocka_unit_test(graphs_do_not_nest),
};

const test_group failures_group = {"failures", tests, COUNT_OF(tests), NULL};
