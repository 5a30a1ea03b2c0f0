/* The trace has every task of every rank, in an order that could have happened. */
#include "runtime/tasks/trace.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <stdlib.h>
#include <string.h>

enum { WORDS = 6, DELAY_US = 500 };

/* Rank r runs a chain of this many tasks, after the one that fills its block. */
static int chain_length(int rank)
{
    return 3 + 2 * rank;
}

static void expect_chain(const trace_event *events, int rank)
{
    double free_from = 0;
    for (int e = 0; e <= chain_length(rank); e++) {
        describe_case("event %d of rank %d", e, rank);
        assert_int_equal(events[e].rank, rank);
        assert_memory_equal(events[e].worker, "CPU ", 4);
        assert_string_equal(events[e].name, e == 0 ? "sure step" : "step");
        EXPECT_NEAR(events[e].flops, 4 * WORDS, 0);
        /* Clocks only bound a sleep from below. */
        assert_true(events[e].duration >= (e == 0 ? 0 : DELAY_US));
        assert_true(events[e].start >= free_from - 1e-3);
        free_from = events[e].start + events[e].duration;
    }
}

static void first_rank_gets_every_task(void **state)
{
    (void)state;
    coppice_context_options options = {.size = sizeof options, .trace = 1};
    store blocks = {0};
    EXPECT_OK(job_create_context(&options, &blocks.context));
    for (int rank = 0; rank < job_ranks(); rank++) {
        coppice_block *data = block_of_words(&blocks, rank, WORDS, 0);
        for (int s = 0; s < chain_length(rank); s++) {
            SUBMIT_STEP(blocks.context, data, .delay_us = DELAY_US);
        }
    }
    /* Collecting waits for the tasks, and does not use the trace up. */
    for (int round = 0; round < 2; round++) {
        trace_event *events = NULL;
        int64_t count = -1;
        EXPECT_OK(trace_collect(blocks.context, &events, &count));
        coppice_rank_info total = job_total_info(blocks.context);
        assert_int_equal(count, job_rank() == 0 ? total.cpu_tasks : 0);
        assert_int_equal(total.bytes_sent, 0);
        for (int rank = 0, first = 0; first < count; first += chain_length(rank++) + 1) {
            expect_chain(events + first, rank);
        }
        free(events);
    }
    EXPECT_STATUS(coppice_write_trace(blocks.context, "/dev/null/trace.json"),
                  COPPICE_WRITE_FAILED);
    release_blocks(&blocks);
    coppice_context_free(blocks.context);
}

static void trace_needs_the_option_on_every_rank(void **state)
{
    (void)state;
    coppice_context_options options = {.size = sizeof options,
                                       .trace = job_rank() < job_ranks() - 1};
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(&options, &context));
    EXPECT_REFUSED(coppice_write_trace(context, "-"));
    assert_non_null(strstr(coppice_last_message(), "trace option"));
    coppice_context_free(context);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(first_rank_gets_every_task),
    cmocka_unit_test(trace_needs_the_option_on_every_rank),
};

const test_group trace_group = {"trace", tests, COUNT_OF(tests), NULL};
