/* Ranks that submit different tasks get an error that names the first difference. */
#include "tests/tasks/groups.h"

/* More tasks than the ranks hold before they compare. */
enum { LONG_GRAPH = 9000 };

typedef enum slip { NONE, SWAPS_TWO, SKIPS_ONE, ADDS_ONE, TAKES_ANOTHER_INPUT } slip;

typedef struct pair {
    coppice_block *near[2];
    coppice_block *far[2];
} pair;

/* Task t sends one of two blocks of different sizes to the last rank, or the result back. */
static void submit_numbered(const pair *blocks, int t, bool takes_another_input)
{
    coppice_block *const *targets = t / 2 % 2 == 0 ? blocks->far : blocks->near;
    coppice_block *const *sources = t / 2 % 2 == 0 ? blocks->near : blocks->far;
    (void)SUBMIT_MIX(shared_context(), targets[t % 2], sources[(t + takes_another_input) % 2],
                     .addend = t);
}

static coppice_status run_graph(const pair *blocks, int tasks, slip how, int at)
{
    EXPECT_OK(coppice_begin(shared_context()));
    for (int side = 0; side < 2; side++) {
        EXPECT_OK(SUBMIT_MIX(shared_context(), blocks->near[side], NULL, .addend = side));
        EXPECT_OK(SUBMIT_MIX(shared_context(), blocks->far[side], NULL, .addend = side));
    }
    for (int t = 0; t < tasks; t++) {
        if (how == SWAPS_TWO && (t == at || t == at + 1)) {
            submit_numbered(blocks, 2 * at + 1 - t, false);
        } else if (how != SKIPS_ONE || t != at) {
            submit_numbered(blocks, t, how == TAKES_ANOTHER_INPUT && t == at);
        }
        if (how == ADDS_ONE && t == at - 1) {
            submit_numbered(blocks, t, false);
        }
    }
    return coppice_end(shared_context());
}

static void first_difference_is_named(void **state)
{
    (void)state;
    pair blocks;
    for (int side = 0; side < 2; side++) {
        blocks.near[side] = new_block(shared_context(), 0, 1 + 100 * side);
        blocks.far[side] = new_block(shared_context(), last_owner(), 1 + 100 * side);
    }
    EXPECT_OK(run_graph(&blocks, 8, NONE, 0));
    double expected = first_double(blocks.near[0]);
    static const struct {
        int tasks;
        slip how;
        int at;
    } cases[] = {{2, SWAPS_TWO, 0},           {8, SWAPS_TWO, 3},
                 {8, TAKES_ANOTHER_INPUT, 5}, {1, SKIPS_ONE, 0},
                 {8, SKIPS_ONE, 2},           {8, ADDS_ONE, 8},
                 {LONG_GRAPH, SKIPS_ONE, 10}, {LONG_GRAPH, SWAPS_TWO, 4200},
                 {4092, SKIPS_ONE, 4091}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        int culprit = (int)c % job_ranks();
        describe_case("case %zu, on rank %d", c, culprit);
        EXPECT_STATUS(run_graph(&blocks, cases[c].tasks,
                                job_rank() == culprit ? cases[c].how : NONE, cases[c].at),
                      COPPICE_INVALID_ARGUMENT);
        EXPECT_MESSAGE("the ranks submit different tasks");
        EXPECT_MESSAGE("\"mix\"");
        EXPECT_NAMED(4 + cases[c].at + 1);
        EXPECT_OK(run_graph(&blocks, 8, NONE, 0));
        EXPECT_NEAR(first_double(blocks.near[0]), expected, 0);
    }
    for (int side = 0; side < 2; side++) {
        coppice_block_free(blocks.near[side]);
        coppice_block_free(blocks.far[side]);
    }
}

static void library_call_between_tasks_counts(void **state)
{
    (void)state;
    coppice_vector *vector = NULL;
    EXPECT_OK(coppice_vector_create(shared_context(), 10, 1, &vector));
    coppice_block *block = new_block(shared_context(), 0, 1);
    EXPECT_OK(coppice_begin(shared_context()));
    for (int turn = 0; turn < 2; turn++) {
        if (turn == (job_rank() == 0)) {
            (void)SUBMIT_MIX(shared_context(), block, NULL, .addend = 1);
        } else {
            EXPECT_OK(coppice_vector_fill(vector, 1));
        }
    }
    EXPECT_STATUS(coppice_end(shared_context()), COPPICE_INVALID_ARGUMENT);
    EXPECT_MESSAGE("rank 0 has no task");
    coppice_block_free(block);
    coppice_vector_free(vector);
}

static const char *why_one_rank(void)
{
    return job_ranks() > 1 ? NULL : "it needs two ranks";
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(first_difference_is_named),
                                          cmocka_unit_test(library_call_between_tasks_counts)};

const test_group lockstep_group = {"lockstep", tests, COUNT_OF(tests), why_one_rank};
