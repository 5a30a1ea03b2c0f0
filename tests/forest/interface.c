/* The checker fails on wrong forests, and the calls refuse wrong arguments. */
#include "tests/forest/answers.h"
#include "tests/support/device.h"

#include <math.h>

#define WORDS(...)                                                                                 \
    (&(coppice_integers){sizeof(coppice_integers), .values = (int32_t[]){__VA_ARGS__},             \
                         .count = COUNT_OF(((int32_t[]){__VA_ARGS__}))})
#define WEIGHTS(...)                                                                               \
    (&(coppice_dense){sizeof(coppice_dense), .values = (double[]){__VA_ARGS__},                    \
                      .rows = COUNT_OF(((double[]){__VA_ARGS__}))})
#define EDGES(...) (&(coppice_forest_edges){sizeof(coppice_forest_edges), __VA_ARGS__})

/* A triangle whose first and last entries tie, an edge, and a lone vertex. */
static coppice_sparse sample(void)
{
    static const int32_t tails[] = {1, 3, 3, 5};
    static const int32_t heads[] = {2, 2, 1, 4};
    static const double weights[] = {2, -1, 2, 0.5};
    return (coppice_sparse){sizeof(coppice_sparse), .rows = 6,          .columns = 6,
                            .entries = 4,           .row_index = tails, .column_index = heads,
                            .values = weights,      .index_base = 1};
}

static void wrong_forests_fail_the_check(void **state)
{
    (void)state;
    coppice_sparse arcs = sample();
    const coppice_forest_edges *right =
        EDGES(.entries = WORDS(1, 2, 4), WORDS(1, 3, 5), WORDS(2, 2, 4), WEIGHTS(2, -1, 0.5));
    EXPECT_OK(coppice_check_forest(&arcs, right, WORDS(1, 1, 1, 4, 4, 6),
                                   &(coppice_forest_info){sizeof(coppice_forest_info), 3, 3, 1.5}));
    const coppice_forest_edges *const wrong[] = {
        EDGES(.entries = WORDS(1, 3, 4)),
        EDGES(.entries = WORDS(2, 3, 4)),
        EDGES(.entries = WORDS(1, 2)),
        EDGES(.entries = WORDS(1, 2, 3, 4)),
        EDGES(.from = WORDS(1, 3, 5), .to = WORDS(2, 1, 4)),
        EDGES(.entries = WORDS(1, 2, 4), .weights = WEIGHTS(2, -1, 0.25))};
    for (size_t w = 0; w < COUNT_OF(wrong); w++) {
        describe_case("wrong edges %zu", w);
        EXPECT_STATUS(coppice_check_forest(&arcs, wrong[w], NULL, NULL), COPPICE_CHECK_FAILED);
    }
    enum { SIZE = sizeof(coppice_forest_info) };
    const coppice_forest_info false_infos[] = {
        {SIZE, 4, 3, 1.5}, {SIZE, 3, 2, 1.5}, {SIZE, 3, 3, 1.5 + 1e-14}, {SIZE, 3, 3, NAN}};
    for (size_t w = 0; w < COUNT_OF(false_infos); w++) {
        describe_case("wrong info %zu", w);
        EXPECT_STATUS(coppice_check_forest(&arcs, right, NULL, &false_infos[w]),
                      COPPICE_CHECK_FAILED);
    }
    EXPECT_STATUS(coppice_check_forest(&arcs, right, WORDS(1, 1, 1, 5, 5, 6), NULL),
                  COPPICE_CHECK_FAILED);
    EXPECT_REFUSED(coppice_check_forest(&arcs, EDGES(.from = WORDS(1, 3, 5)), NULL, NULL));
    arcs.values = (const double[]){2, -1, NAN, 0.5};
    EXPECT_STATUS(coppice_check_forest(&arcs, right, NULL, NULL), COPPICE_NOT_FINITE);
    EXPECT_NAMED(3);
}

static coppice_graph *graph;
static coppice_forest *forest;

static void find_sample_forest(void)
{
    coppice_sparse arcs = sample();
    EXPECT_OK(coppice_graph_create(shared_context(), job_rank() == 0 ? &arcs : NULL, &graph));
    EXPECT_OK(coppice_forest_find(graph, &forest));
}

static void free_sample_forest(void)
{
    coppice_forest_free(forest);
    coppice_graph_free(graph);
}

static void wrong_arguments_are_refused(void **state)
{
    (void)state;
    find_sample_forest();
    bool errs = job_rank() == job_ranks() - 1;
    coppice_forest *second = NULL;
    EXPECT_REFUSED(coppice_forest_find(NULL, &second));
    EXPECT_REFUSED(coppice_forest_find(graph, errs ? NULL : &second));
    EXPECT(second == NULL, "a refused call has a result");

    coppice_dense two_columns = {sizeof two_columns, .rows = 1, .columns = 2,
                                 .values = (double[2]){0}};
    const coppice_forest_edges *const wrong[] = {
        &(coppice_forest_edges){0}, EDGES(.entries = WORDS(0, 0, 0, 0)),
        EDGES(.to = WORDS(0, 0, 0, 0)), EDGES(.weights = WEIGHTS(0, 0, 0, 0)),
        EDGES(.weights = &two_columns)};
    for (size_t w = 0; w < COUNT_OF(wrong); w++) {
        describe_case("wrong arrays %zu", w);
        EXPECT_REFUSED(coppice_forest_get_edges(forest, errs ? wrong[w] : NULL));
    }
    EXPECT_REFUSED(coppice_forest_get_labels(forest, errs ? WORDS(0, 0, 0, 0, 0, 0, 0) : NULL));
    EXPECT_REFUSED(coppice_forest_get_edges(NULL, NULL));
    EXPECT_REFUSED(coppice_forest_get_labels(NULL, NULL));
    EXPECT_REFUSED(coppice_forest_get_info(forest, NULL));
    EXPECT_OK(coppice_forest_get_edges(forest, NULL));
    free_sample_forest();
}

static void a_range_of_edges_reaches_either_memory(void **state)
{
    (void)state;
    find_sample_forest();
    typedef struct arrays {
        int64_t entries[3];
        double weights[3];
    } arrays;
    arrays got = {{0}, {0}};
    bool on_gpu = test_run()->needs_gpu;
    arrays *given = on_gpu ? device_copy_of(&got, sizeof got) : &got;
    coppice_memory memory = on_gpu ? COPPICE_DEVICE : COPPICE_HOST;
    coppice_integers entries = {sizeof entries, 1, 2, given->entries, 64, memory, NULL};
    coppice_dense weights = {sizeof weights, 1, 2, .values = given->weights, .memory = memory};
    EXPECT_OK(coppice_forest_get_edges(forest, EDGES(.entries = &entries, .weights = &weights)));
    if (on_gpu) {
        device_read(&got, given, sizeof got);
        device_free(given);
    }
    EXPECT(got.entries[0] == 2 && got.entries[1] == 4 && got.entries[2] == 0, "wrong entries");
    EXPECT(got.weights[0] == -1 && got.weights[1] == 0.5 && got.weights[2] == 0, "wrong weights");
    free_sample_forest();
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(wrong_forests_fail_the_check),
                                          cmocka_unit_test(wrong_arguments_are_refused),
                                          cmocka_unit_test(a_range_of_edges_reaches_either_memory)};

const test_group interface_group = {"interface", tests, COUNT_OF(tests), NULL};
