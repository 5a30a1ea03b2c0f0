/* Tasks behave as if they ran in the order of their submission, on any number of ranks. */
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"
#include "tests/support/draw.h"

#include <starpu.h>
#include <string.h>
#include <unistd.h>

/* Long enough for an idle worker to overtake, were it allowed to. */
enum { SLOW_US = 20000 };

static void reader_waits_for_a_slow_writer(void **state)
{
    (void)state;
    store blocks = {.context = shared_context()};
    coppice_block *written = block_of_words(&blocks, 0, 1, 1);
    coppice_block *reader = block_of_words(&blocks, job_ranks() - 1, 1, 0);
    SUBMIT_STEP(blocks.context, written, .addend = 4, .delay_us = SLOW_US);
    SUBMIT_STEP(blocks.context, reader, written, .order.priority = 100);
    expect_words(blocks.context, reader, 7);
    release_blocks(&blocks);
}

static void writer_waits_for_a_slow_reader(void **state)
{
    (void)state;
    store blocks = {.context = shared_context()};
    coppice_block *read = block_of_words(&blocks, 0, 1, 5);
    coppice_block *reader = block_of_words(&blocks, job_ranks() - 1, 1, 0);
    SUBMIT_STEP(blocks.context, reader, read, .delay_us = SLOW_US);
    SUBMIT_STEP(blocks.context, read, .replaces = true, .addend = 9, .order.priority = 100);
    expect_words(blocks.context, reader, 5);
    expect_words(blocks.context, read, 9);
    release_blocks(&blocks);
}

static void each_worker_has_its_own_scratch(void **state)
{
    (void)state;
    store blocks = {.context = shared_context()};
    coppice_block *scratch = block_create(&blocks, EVERY_RANK, 800);
    coppice_block *targets[12];
    for (size_t t = 0; t < COUNT_OF(targets); t++) {
        int rank = (int)t % job_ranks();
        targets[t] = block_of_words(&blocks, rank, 100, 0);
        SUBMIT_STEP(blocks.context, targets[t], block_of_words(&blocks, rank, 100, t), scratch,
                    .delay_us = 3000);
    }
    for (size_t t = 0; t < COUNT_OF(targets); t++) {
        expect_words(blocks.context, targets[t], t);
    }
    release_blocks(&blocks);
}

typedef struct member {
    int number;
    int size;
    bool passes_on;
} member;

/* The first half of the block has a word per member, and so has the second. */
static void member_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const member *me = arguments;
    uint64_t *words = data[0];
    usleep(me->number == 0 ? SLOW_US : 0);
    if (me->passes_on) {
        usleep(me->number == 1 ? SLOW_US : 0);
        words[me->size + me->number] = words[(me->number + 1) % me->size];
    } else {
        words[me->number] += 1;
    }
}

static void teams_wait_for_each_other_and_for_other_uses(void **state)
{
    (void)state;
    enum { MEMBERS = 4 };
    static const coppice_codelet member_codelet = {.name = "member", .cpu = member_cpu};
    store blocks = {.context = shared_context()};
    coppice_block *shared = block_of_words(&blocks, 0, (int64_t)2 * MEMBERS, 1);
    coppice_block *reader = block_of_words(&blocks, job_ranks() - 1, (int64_t)2 * MEMBERS, 0);
    SUBMIT_STEP(blocks.context, shared, .addend = 4, .delay_us = SLOW_US);
    for (int m = 0; m < 2 * MEMBERS; m++) {
        if (m == MEMBERS) {
            block_fence(shared);
        }
        member one = {m % MEMBERS, MEMBERS, m >= MEMBERS};
        submit_task(blocks.context, &(coppice_task){&member_codelet,
                                                    {{shared, COPPICE_CONCURRENT}},
                                                    COPPICE_ARGUMENTS(one)});
    }
    SUBMIT_STEP(blocks.context, reader, shared, .order.priority = 100);
    expect_words(blocks.context, reader, 8);
    release_blocks(&blocks);
}

static void run_drawn_graph(dice *random)
{
    enum { BLOCKS = 7, STEPS = 60 };
    store blocks = {.context = shared_context()};
    /* Large messages take another path through MPI, and their copies other memory. */
    int64_t words = draw_one_in(random, 3) ? 20000 : 3;
    coppice_block *data[BLOCKS];
    uint64_t model[BLOCKS];
    for (int b = 0; b < BLOCKS; b++) {
        model[b] = draw_bits(random);
        data[b] = block_of_words(&blocks, draw_below(random, job_ranks()), words, model[b]);
    }
    for (int s = 0; s < STEPS; s++) {
        int to = draw_below(random, BLOCKS);
        int from = (to + 1 + draw_below(random, BLOCKS - 1)) % BLOCKS;
        step work = {data[to], data[from], .addend = (uint64_t)s};
        work.replaces = draw_one_in(random, 4);
        work.delay_us = draw_one_in(random, 8) ? 300 : 0;
        work.order.priority = draw_below(random, 200) - 100;
        submit_one_step(blocks.context, &work);
        model[to] = after_step(work.replaces ? 0 : model[to], model[from], work.addend);
        if (draw_one_in(random, 6)) {
            block_drop_copies(data[from]);
        }
    }
    for (int b = 0; b < BLOCKS; b++) {
        expect_words(blocks.context, data[b], model[b]);
    }
    release_blocks(&blocks);
}

static void drawn_graphs_match_a_serial_run(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        int seed = test_run()->first_seed + draw;
        describe_case("seed %d", seed);
        run_drawn_graph(&(dice){(uint64_t)seed});
    }
}

static void filled_block_is_padded_with_zeros(void **state)
{
    (void)state;
    store blocks = {.context = shared_context()};
    coppice_block *text = block_create_filled(&blocks, EVERY_RANK, "eleven bytes and more", 11);
    assert_int_equal(coppice_block_bytes(text), 16);
    char content[16];
    memcpy(content, block_open(text, COPPICE_READ), sizeof content);
    block_close(text);
    assert_memory_equal(content, "eleven byte\0\0\0\0", sizeof content);
    release_blocks(&blocks);
}

static void block_over_the_limit_is_refused(void **state)
{
    (void)state;
    store blocks = {.context = shared_context()};
    assert_non_null(block_create(&blocks, 0, BLOCK_LIMIT));
    EXPECT_OK(store_status(&blocks));
    assert_null(block_create(&blocks, 0, BLOCK_LIMIT + 1));
    EXPECT_STATUS(store_status(&blocks), COPPICE_LIMIT_EXCEEDED);
    EXPECT_NAMED(BLOCK_LIMIT + 1);
    release_blocks(&blocks);
}

/* As a matrix does that outlives its solver. */
static void chunk_goes_back_with_the_small_block_that_held_it(void **state)
{
    (void)state;
    enum { LARGE_WORDS = 8 << 20, SMALL_WORDS = 7 << 17 };
    store large = {.context = shared_context()};
    store small = {.context = shared_context()};
    block_of_words(&large, 0, LARGE_WORDS, 1);
    EXPECT_OK(settle(large.context));
    store_recycle(&large);
    size_t with_chunk = starpu_memory_get_used(STARPU_MAIN_RAM);
    block_of_words(&large, 0, LARGE_WORDS / 2, 2);
    block_of_words(&small, 0, SMALL_WORDS, 3);
    release_blocks(&large);
    assert_true(job_rank() > 0 || starpu_memory_get_used(STARPU_MAIN_RAM) >= 8UL * LARGE_WORDS);
    release_blocks(&small);
    assert_true(job_rank() > 0 ||
                starpu_memory_get_used(STARPU_MAIN_RAM) + 8UL * LARGE_WORDS <= with_chunk);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(reader_waits_for_a_slow_writer),
    cmocka_unit_test(writer_waits_for_a_slow_reader),
    cmocka_unit_test(each_worker_has_its_own_scratch),
    cmocka_unit_test(teams_wait_for_each_other_and_for_other_uses),
    cmocka_unit_test(drawn_graphs_match_a_serial_run),
    cmocka_unit_test(filled_block_is_padded_with_zeros),
    cmocka_unit_test(block_over_the_limit_is_refused),
    cmocka_unit_test(chunk_goes_back_with_the_small_block_that_held_it),
};

const test_group tasks_group = {"tasks", tests, COUNT_OF(tests), NULL};
