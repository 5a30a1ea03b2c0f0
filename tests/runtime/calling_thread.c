/* Small work stays on the calling thread, and its blocks pass to StarPU and back unchanged. */
#include "runtime/tasks/calling_thread.h"
#include "algorithms/vector/vector.h"
#include "runtime/context.h"
#include "tests/runtime/environment.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"
#include "tests/support/draw.h"

#include <coppice/io.h>
#include <pthread.h>
#include <time.h>

static const coppice_cost DEAR = {.bytes = 1e9};

static coppice_context *context_with(const char *tasks_only, bool traces)
{
    set_variable("COPPICE_TASKS_ONLY", tasks_only);
    coppice_context *context = NULL;
    EXPECT_OK(coppice_context_create(
        &(coppice_context_options){.size = sizeof(coppice_context_options), .trace = traces},
        &context));
    return context;
}

static void compare_threads(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    *(uint64_t *)data[0] = pthread_equal(pthread_self(), *(const pthread_t *)arguments) != 0;
}

static void submit_comparison(coppice_context *context, coppice_block *answer, coppice_cost cost)
{
    static const coppice_codelet codelet = {.name = "compare threads", .cpu = compare_threads};
    pthread_t caller = pthread_self();
    EXPECT_OK(submit_task(context, &(coppice_task){&codelet,
                                                   {{answer, COPPICE_WRITE}},
                                                   COPPICE_ARGUMENTS(caller),
                                                   .cost = cost}));
}

static bool runs_here(store *blocks, coppice_cost cost)
{
    coppice_block *answer = block_create(blocks, 0, 8);
    submit_comparison(blocks->context, answer, cost);
    uint64_t is_here = 0;
    read_block(answer, &is_here, sizeof is_here);
    return is_here;
}

static void only_cheap_tasks_of_a_context_at_rest_run_here(void **state)
{
    (void)state;
    store blocks = {.context = context_with(NULL, false)};
    assert_true(runs_here(&blocks, (coppice_cost){0}));
    assert_false(blocks.context->is_awake);
    assert_false(runs_here(&blocks, DEAR));
    assert_false(runs_here(&blocks, (coppice_cost){0}));
    EXPECT_OK(finish_call(blocks.context, COPPICE_OK));
    assert_true(runs_here(&blocks, (coppice_cost){0}));
    release_blocks(&blocks);
    coppice_context_free(blocks.context);
}

static void an_announced_step_runs_here_unless_workers_are_quicker(void **state)
{
    (void)state;
    const coppice_cost middling = {.bytes = 2e7};
    store blocks = {.context = context_with(NULL, false)};
    for (int pieces = 0; pieces <= 2; pieces++) {
        describe_case("%d pieces", pieces);
        if (pieces > 0) {
            expect_work(blocks.context, middling, pieces);
        }
        assert_int_equal(runs_here(&blocks, middling), pieces == 1);
        EXPECT_OK(finish_call(blocks.context, COPPICE_OK));
    }
    release_blocks(&blocks);
    coppice_context_free(blocks.context);
}

static void the_variable_and_a_trace_keep_to_tasks(void **state)
{
    (void)state;
    for (int traces = 0; traces < 2; traces++) {
        store blocks = {.context = context_with(traces ? NULL : "1", traces)};
        assert_false(runs_here(&blocks, (coppice_cost){0}));
        release_blocks(&blocks);
        coppice_context_free(blocks.context);
    }
}

static void *ask_whether_it_runs_here(void *blocks)
{
    return runs_here(blocks, (coppice_cost){0}) ? blocks : NULL;
}

static void a_thread_with_a_small_stack_keeps_to_tasks(void **state)
{
    (void)state;
    store blocks = {.context = context_with(NULL, false)};
    for (int is_large = 0; is_large < 2; is_large++) {
        pthread_attr_t attributes;
        pthread_t thread;
        void *ran_there = NULL;
        pthread_attr_init(&attributes);
        /* The libraries' thread-local data lies in the stack too, and CUDA's is large. */
        pthread_attr_setstacksize(&attributes, is_large ? 2 << 20 : 512 << 10);
        assert_int_equal(pthread_create(&thread, &attributes, ask_whether_it_runs_here, &blocks),
                         0);
        pthread_join(thread, &ran_there);
        pthread_attr_destroy(&attributes);
        assert_int_equal(ran_there != NULL, is_large);
        EXPECT_OK(finish_call(blocks.context, COPPICE_OK));
    }
    release_blocks(&blocks);
    coppice_context_free(blocks.context);
}

static void a_task_waits_for_a_plain_block_that_is_open(void **state)
{
    (void)state;
    store blocks = {.context = context_with(NULL, false)};
    coppice_block *data = block_of_words(&blocks, 0, 1, 1);
    assert_true(block_is_plain(data));
    uint64_t *word = block_open(data, COPPICE_READ_WRITE);
    SUBMIT_STEP(blocks.context, data, .replaces = true, .addend = 3);
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    *word = 2;
    block_close(data);
    expect_words(blocks.context, data, 3);
    release_blocks(&blocks);
    coppice_context_free(blocks.context);
}

static void a_programs_task_gets_a_worker(void **state)
{
    (void)state;
    coppice_context *context = context_with(NULL, false);
    coppice_block *answer = NULL;
    EXPECT_OK(coppice_block_create(context, 0, 8, &answer));
    submit_comparison(context, answer, (coppice_cost){0});
    uint64_t is_here = 1;
    EXPECT_OK(coppice_block_get(answer, &is_here, sizeof is_here));
    assert_false(is_here);
    coppice_block_free(answer);
    coppice_context_free(context);
}

enum { BLOCKS = 5, MOVES = 150 };

/* One of the things that a call does with blocks, and the same on a word for each. */
static void make_move(dice *random, store *blocks, coppice_block **all, uint64_t *words)
{
    coppice_context *context = blocks->context;
    int to = (int)draw_below(random, BLOCKS);
    int from = (to + 1 + (int)draw_below(random, BLOCKS - 1)) % BLOCKS;
    uint64_t addend = (uint64_t)draw_below(random, 1000);
    int64_t move = draw_below(random, 10);
    if (move == 0) {
        submit_comparison(context, all[BLOCKS + 1], DEAR);
    } else if (move <= 2) {
        EXPECT_OK(finish_call(context, COPPICE_OK));
    } else if (move == 3) {
        expect_words(context, all[to], words[to]);
    } else if (move == 4) {
        block_discard(all[to]);
        SUBMIT_STEP(context, all[to], .replaces = true, .addend = addend);
        words[to] = addend;
    } else if (move == 5) {
        block_fill(all[to], NULL, 0);
        words[to] = 0;
    } else {
        expect_work(context, (coppice_cost){.bytes = 1e6}, 1);
        SUBMIT_STEP(context, all[to], all[from], move == 6 ? all[BLOCKS] : NULL, .addend = addend,
                    .delay_us = move == 7 ? 50 : 0);
        words[to] = after_step(words[to], words[from], addend);
    }
}

/* The larger blocks are too large to be plain. */
static void blocks_keep_their_content_between_thread_and_workers(void **state)
{
    (void)state;
    store blocks = {.context = context_with(NULL, false)};
    for (uint64_t seed = 1; seed <= 12; seed++) {
        describe_case("seed %d", (int)seed);
        dice random = {seed};
        int64_t size = seed % 4 == 0 ? 70000 : 1 + draw_below(&random, 100);
        coppice_block *all[BLOCKS + 2];
        uint64_t words[BLOCKS];
        for (int b = 0; b < BLOCKS; b++) {
            all[b] = block_of_words(&blocks, 0, size, words[b] = (uint64_t)b);
        }
        all[BLOCKS] = block_create(&blocks, 0, 8 * size);
        all[BLOCKS + 1] = block_create(&blocks, 0, 8);
        for (int m = 0; m < MOVES; m++) {
            make_move(&random, &blocks, all, words);
        }
        for (int b = 0; b < BLOCKS; b++) {
            expect_words(blocks.context, all[b], words[b]);
        }
        release_blocks(&blocks);
    }
    coppice_context_free(blocks.context);
}

static coppice_status keep_position(void *kept, int64_t position)
{
    *(int64_t *)kept = position;
    return FAIL(COPPICE_SINGULAR, "it failed");
}

static void the_earliest_failure_wins_wherever_it_ran(void **state)
{
    (void)state;
    store blocks = {.context = context_with(NULL, false)};
    for (int64_t on_worker = 3; on_worker <= 7; on_worker += 4) {
        coppice_block *first = block_of_words(&blocks, 0, 1, 1);
        coppice_block *skipped = block_of_words(&blocks, 0, 1, 2);
        int64_t position = -1;
        open_stage(blocks.context, keep_position, &position);
        SUBMIT_STEP(blocks.context, first, .order.position = 5, .end = FAILS);
        SUBMIT_STEP(blocks.context, skipped, .order.position = 6);
        submit_comparison(blocks.context, block_create(&blocks, 0, 8), DEAR);
        SUBMIT_STEP(blocks.context, first, .order.position = on_worker, .end = FAILS);
        EXPECT_STATUS(finish_call(blocks.context, COPPICE_OK), COPPICE_SINGULAR);
        assert_int_equal(position, on_worker < 5 ? on_worker : 5);
        expect_words(blocks.context, skipped, 2);
        EXPECT_OK(finish_call(blocks.context, COPPICE_OK));
    }
    release_blocks(&blocks);
    coppice_context_free(blocks.context);
}

/* In a graph the workers, once woken, stay so until its end. */
static void a_small_system_wakes_no_worker(void **state)
{
    (void)state;
    coppice_context *context = context_with(NULL, false);
    const coppice_sparse entries = {sizeof entries,
                                    COPPICE_CSR,
                                    .rows = 2,
                                    .columns = 2,
                                    .entries = 4,
                                    .row_index = (int[]){0, 2, 4},
                                    .column_index = (int[]){0, 1, 0, 1},
                                    .values = (double[]){4, 1, 1, 3}};
    double values[2] = {6, 7};
    const coppice_dense rows = {sizeof rows, .rows = 2, .values = values};
    coppice_matrix *a = NULL;
    coppice_solver *solver = NULL;
    coppice_vector *b = NULL;
    coppice_vector *x = NULL;
    EXPECT_OK(coppice_matrix_create(context, &entries, &a));
    EXPECT_OK(coppice_solver_analyse(a, NULL, &solver));
    EXPECT_OK(coppice_vector_create(context, 2, 1, &b));
    EXPECT_OK(coppice_vector_create(context, 2, 1, &x));
    EXPECT_OK(coppice_begin(context));
    EXPECT_OK(coppice_matrix_set_values(a, &entries));
    EXPECT_OK(coppice_solver_factor(solver, a));
    EXPECT_OK(coppice_vector_set(b, &rows));
    EXPECT_OK(coppice_solver_solve(solver, b, x));
    EXPECT_OK(coppice_multiply(2, a, x, -1, b));
    EXPECT_OK(coppice_vector_get(x, &rows));
    assert_false(context->is_awake);
    EXPECT_OK(coppice_end(context));
    EXPECT_NEAR(values[0], 1, 1e-15);
    EXPECT_NEAR(values[1], 2, 1e-15);
    coppice_vector_free(x);
    coppice_vector_free(b);
    coppice_solver_free(solver);
    coppice_matrix_free(a);
    coppice_context_free(context);
}

/* It is one task, and too dear to stay here unannounced. A worker's x would not be plain. */
static void the_solve_of_one_subtree_runs_here(void **state)
{
    (void)state;
    set_variable("STARPU_NCPU", "1");
    coppice_context *context = context_with(NULL, false);
    coppice_sparse *entries = NULL;
    coppice_matrix *a = NULL;
    coppice_solver *solver = NULL;
    coppice_vector *b = NULL;
    coppice_vector *x = NULL;
    EXPECT_OK(coppice_generate_matrix("poisson2d:70", 0, 1, &entries));
    EXPECT_OK(coppice_matrix_create(context, entries, &a));
    EXPECT_OK(coppice_solver_analyse(a, NULL, &solver));
    EXPECT_OK(coppice_solver_factor(solver, a));
    EXPECT_OK(coppice_vector_create(context, entries->rows, 1, &b));
    EXPECT_OK(coppice_vector_create(context, entries->rows, 1, &x));
    EXPECT_OK(coppice_vector_fill(b, 1));
    EXPECT_OK(coppice_solver_solve(solver, b, x));
    assert_true(block_is_plain(slab_of(x, 0).blocks[0]));
    coppice_vector_free(x);
    coppice_vector_free(b);
    coppice_solver_free(solver);
    coppice_matrix_free(a);
    coppice_sparse_free(entries);
    coppice_context_free(context);
}

static const struct CMUnitTest tests[] = {
    TEST_WITH_VARIABLES(only_cheap_tasks_of_a_context_at_rest_run_here),
    TEST_WITH_VARIABLES(an_announced_step_runs_here_unless_workers_are_quicker),
    TEST_WITH_VARIABLES(the_variable_and_a_trace_keep_to_tasks),
    TEST_WITH_VARIABLES(a_thread_with_a_small_stack_keeps_to_tasks),
    TEST_WITH_VARIABLES(a_task_waits_for_a_plain_block_that_is_open),
    TEST_WITH_VARIABLES(a_programs_task_gets_a_worker),
    TEST_WITH_VARIABLES(blocks_keep_their_content_between_thread_and_workers),
    TEST_WITH_VARIABLES(the_earliest_failure_wins_wherever_it_ran),
    TEST_WITH_VARIABLES(a_small_system_wakes_no_worker),
    TEST_WITH_VARIABLES(the_solve_of_one_subtree_runs_here),
};

const test_group calling_thread_group = {"calling_thread", tests, COUNT_OF(tests), NULL};
