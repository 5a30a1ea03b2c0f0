/* A block crosses to another rank when it must, and only then. */
#include "runtime/context.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

enum { WORDS = 10000, BYTES = 8 * WORDS };

/* A source on rank 0 that holds 5, and a reader on the last rank that holds 0. */
typedef struct pair {
    store blocks;
    coppice_block *source;
    coppice_block *reader;
    int64_t sent_before;
} pair;

static int64_t total_sent(void)
{
    return job_total_info(shared_context()).bytes_sent;
}

static pair new_pair(void)
{
    pair two = {.blocks.context = shared_context(), .sent_before = total_sent()};
    two.source = block_of_words(&two.blocks, 0, WORDS, 5);
    two.reader = block_of_words(&two.blocks, job_ranks() - 1, WORDS, 0);
    return two;
}

static void read_source(const pair *two, uint64_t expected)
{
    SUBMIT_STEP(shared_context(), two->reader, two->source, .replaces = true);
    expect_words(shared_context(), two->reader, expected);
}

static void expect_crossings(const pair *two, int64_t count)
{
    assert_int_equal(total_sent() - two->sent_before, count * BYTES);
}

static void value_passes_back_and_forth(void **state)
{
    (void)state;
    enum { ROUNDS = 20 };
    pair two = new_pair();
    uint64_t source = 5;
    uint64_t reader = 0;
    for (int round = 0; round < ROUNDS; round++) {
        SUBMIT_STEP(shared_context(), two.reader, two.source, .addend = 1);
        reader = after_step(reader, source, 1);
        SUBMIT_STEP(shared_context(), two.source, two.reader, .addend = 2);
        source = after_step(source, reader, 2);
    }
    expect_words(shared_context(), two.source, source);
    expect_words(shared_context(), two.reader, reader);
    expect_crossings(&two, (int64_t)2 * ROUNDS);
    release_blocks(&two.blocks);
}

static void copy_is_reused_until_a_write(void **state)
{
    (void)state;
    pair two = new_pair();
    read_source(&two, 5);
    EXPECT_OK(finish_call(shared_context(), COPPICE_OK));
    read_source(&two, 5);
    expect_crossings(&two, 1);

    SUBMIT_STEP(shared_context(), two.source, .addend = 1);
    expect_crossings(&two, 1);
    read_source(&two, 16);
    read_source(&two, 16);
    expect_crossings(&two, 2);
    release_blocks(&two.blocks);
}

static void dropped_copy_is_sent_again(void **state)
{
    (void)state;
    pair two = new_pair();
    read_source(&two, 5);
    block_drop_copies(two.source);
    block_drop_copies(two.source);
    expect_words(shared_context(), two.source, 5);
    read_source(&two, 5);
    expect_crossings(&two, 2);
    release_blocks(&two.blocks);
}

static void discard_waits_for_readers_and_allows_new_content(void **state)
{
    (void)state;
    pair two = new_pair();
    SUBMIT_STEP(shared_context(), two.reader, two.source, .delay_us = 10000);
    block_discard(two.source);
    SUBMIT_STEP(shared_context(), two.source, .replaces = true, .addend = 8);
    expect_words(shared_context(), two.reader, 5);
    read_source(&two, 8);
    expect_crossings(&two, 2);
    release_blocks(&two.blocks);
}

static void each_reading_rank_is_sent_one_copy(void **state)
{
    (void)state;
    pair two = new_pair();
    int64_t own_before = shared_context()->bytes_sent;
    for (int turn = 0; turn < 2 * job_ranks(); turn++) {
        coppice_block *reader = block_of_words(&two.blocks, turn % job_ranks(), WORDS, 1);
        SUBMIT_STEP(shared_context(), reader, .source = two.source);
        expect_words(shared_context(), reader, 8);
    }
    expect_crossings(&two, job_ranks() - 1);
    assert_int_equal(shared_context()->bytes_sent > own_before, job_rank() == 0);
    release_blocks(&two.blocks);
}

static void ranks_without_a_part_need_not_submit(void **state)
{
    (void)state;
    pair two = new_pair();
    if (job_rank() == 0 || job_rank() == job_ranks() - 1) {
        read_source(&two, 5);
    }
    expect_crossings(&two, 1);
    release_blocks(&two.blocks);
    expect_steps_run(shared_context());
}

static void block_of_every_rank_never_crosses(void **state)
{
    (void)state;
    store blocks = {.context = shared_context()};
    int64_t before = total_sent();
    uint64_t own = 10 + (uint64_t)job_rank();
    coppice_block *everywhere = block_create_filled(&blocks, EVERY_RANK, &own, sizeof own);
    for (int rank = 0; rank < job_ranks(); rank++) {
        coppice_block *reader = block_of_words(&blocks, rank, 1, 0);
        SUBMIT_STEP(blocks.context, reader, .source = everywhere);
        expect_words(blocks.context, reader, 10 + (uint64_t)rank);
    }
    assert_int_equal(total_sent(), before);
    release_blocks(&blocks);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(value_passes_back_and_forth),
    cmocka_unit_test(copy_is_reused_until_a_write),
    cmocka_unit_test(dropped_copy_is_sent_again),
    cmocka_unit_test(discard_waits_for_readers_and_allows_new_content),
    cmocka_unit_test(each_reading_rank_is_sent_one_copy),
    cmocka_unit_test(ranks_without_a_part_need_not_submit),
    cmocka_unit_test(block_of_every_rank_never_crosses),
};

const test_group transfers_group = {"transfers", tests, COUNT_OF(tests), two_ranks_or_more};
