/* The checkers fail on wrong answers, and the calls refuse wrong arguments. */
#include "tests/support/device.h"
#include "tests/traversal/answers.h"

#define INTEGERS(...)                                                                              \
    (&(coppice_integers){sizeof(coppice_integers), .values = (int32_t[]){__VA_ARGS__},             \
                         .count = sizeof((int32_t[]){__VA_ARGS__}) / sizeof(int32_t)})

#define EXPECT_WRONG(call) EXPECT_STATUS(call, COPPICE_CHECK_FAILED)

/* 1 > 2 > 3 > 4 and 5 > 4; the last arc, if it is taken, is 3 > 2. */
static coppice_sparse sample(bool has_cycle)
{
    static const int32_t tails[] = {1, 2, 3, 5, 3};
    static const int32_t heads[] = {2, 3, 4, 4, 2};
    return (coppice_sparse){sizeof(coppice_sparse),   .rows = 5,          .columns = 5,
                            .entries = 4 + has_cycle, .row_index = tails, .column_index = heads,
                            .index_base = 1};
}

static void wrong_components_fail_the_check(void **state)
{
    (void)state;
    coppice_sparse arcs = sample(true);
    coppice_components_options weak = {sizeof weak, 1};
    coppice_components_info info = {sizeof info, 4, 2};
    EXPECT_OK(coppice_check_components(&arcs, NULL, INTEGERS(1, 2, 2, 4, 5), &info));
    EXPECT_OK(coppice_check_components(&arcs, &weak, INTEGERS(1, 1, 1, 1, 1), NULL));
    EXPECT_WRONG(coppice_check_components(&arcs, NULL, INTEGERS(1, 2, 3, 4, 5), NULL));
    EXPECT_WRONG(coppice_check_components(&arcs, NULL, INTEGERS(1, 2, 2, 2, 5), NULL));
    EXPECT_WRONG(coppice_check_components(&arcs, NULL, INTEGERS(1, 3, 3, 4, 5), NULL));
    EXPECT_WRONG(coppice_check_components(&arcs, &weak, INTEGERS(1, 1, 1, 1, 5), NULL));
    info.largest = 1;
    EXPECT_WRONG(coppice_check_components(&arcs, NULL, INTEGERS(1, 2, 2, 4, 5), &info));
    EXPECT_REFUSED(coppice_check_components(&arcs, NULL, INTEGERS(1, 2, 2, 4), NULL));
}

static void wrong_sorts_fail_the_check(void **state)
{
    (void)state;
    coppice_sparse arcs = sample(false);
    coppice_sparse cyclic = sample(true);
    coppice_toposort_options condense = {sizeof condense, 1};
    const coppice_integers *order = INTEGERS(1, 5, 2, 3, 4);
    const coppice_integers *levels = INTEGERS(0, 1, 2, 3, 0);
    EXPECT_OK(coppice_check_toposort(&arcs, NULL, order, levels));
    EXPECT_OK(coppice_check_toposort(&cyclic, &condense, order, INTEGERS(0, 1, 1, 2, 0)));
    EXPECT_WRONG(coppice_check_toposort(&cyclic, NULL, order, levels));
    EXPECT_WRONG(coppice_check_toposort(&cyclic, &condense, order, levels));
    EXPECT_WRONG(coppice_check_toposort(&arcs, NULL, order, INTEGERS(0, 1, 2, 4, 0)));
    EXPECT_WRONG(coppice_check_toposort(&arcs, NULL, order, INTEGERS(0, 1, 2, 3, -1)));
    EXPECT_WRONG(coppice_check_toposort(&arcs, NULL, INTEGERS(5, 1, 2, 3, 4), levels));
    EXPECT_WRONG(coppice_check_toposort(&arcs, NULL, INTEGERS(1, 1, 2, 3, 4), levels));
    EXPECT_WRONG(coppice_check_toposort(&arcs, NULL, INTEGERS(1, 5, 2, 3, 9), levels));

    EXPECT_OK(coppice_check_cycle(&cyclic, INTEGERS(2, 3)));
    EXPECT_WRONG(coppice_check_cycle(&arcs, INTEGERS(2, 3)));
    EXPECT_WRONG(coppice_check_cycle(&cyclic, INTEGERS(1, 2, 3)));
    EXPECT_WRONG(coppice_check_cycle(&cyclic, INTEGERS(3, 2)));
    EXPECT_WRONG(coppice_check_cycle(&cyclic, INTEGERS(2, 3, 2, 3)));
    EXPECT_WRONG(coppice_check_cycle(&cyclic, INTEGERS(2, 0)));
    EXPECT_WRONG(coppice_check_cycle(&cyclic, INTEGERS(2)));
}

static coppice_graph *sample_graph(void)
{
    coppice_sparse arcs = sample(true);
    coppice_graph *graph = NULL;
    EXPECT_OK(coppice_graph_create(shared_context(), job_rank() == 0 ? &arcs : NULL, &graph));
    return graph;
}

static void wrong_arguments_are_refused(void **state)
{
    (void)state;
    coppice_graph *graph = sample_graph();
    coppice_components *found = NULL;
    coppice_toposort *sort = NULL;
    bool errs = job_rank() == job_ranks() - 1;
    EXPECT_REFUSED(coppice_components_find(NULL, NULL, &found));
    EXPECT_REFUSED(coppice_components_find(graph, NULL, errs ? NULL : &found));
    EXPECT_REFUSED(
        coppice_toposort_find(graph, errs ? &(coppice_toposort_options){0} : NULL, &sort));
    finish_serially(errs ? "sometimes" : "auto");
    EXPECT_REFUSED(coppice_toposort_find(graph, NULL, &sort));
    finish_serially("auto");
    EXPECT(found == NULL && sort == NULL, "a refused call has a result");

    EXPECT_OK(coppice_components_find(graph, NULL, &found));
    EXPECT_REFUSED(coppice_components_get_sizes(found, errs ? INTEGERS(0, 0, 0, 0, 0) : NULL));
    EXPECT_REFUSED(coppice_components_get_graph(found, NULL, NULL));
    EXPECT_STATUS(coppice_toposort_find(graph, NULL, &sort), COPPICE_CYCLE);
    EXPECT_NAMED(2);
    EXPECT_REFUSED(coppice_toposort_get_cycle(sort, INTEGERS(0, 0, 0)));
    coppice_toposort_free(sort);
    coppice_components_free(found);
    coppice_graph_free(graph);
}

static void a_range_of_labels_reaches_either_memory(void **state)
{
    (void)state;
    coppice_graph *graph = sample_graph();
    coppice_components *found = NULL;
    int64_t labels[3] = {0};
    coppice_integers range = {sizeof range, .first = 2, .count = 2, .values = labels, .bits = 64};
    if (test_run()->needs_gpu) {
        range.memory = COPPICE_DEVICE;
        range.values = device_copy_of(labels, sizeof labels);
    }
    EXPECT_OK(coppice_components_find(graph, NULL, &found));
    EXPECT_OK(coppice_components_get_labels(found, &range));
    if (test_run()->needs_gpu) {
        device_read(labels, range.values, sizeof labels);
        device_free(range.values);
    }
    EXPECT(labels[0] == 2 && labels[1] == 4 && labels[2] == 0, "wrong labels");
    coppice_components_free(found);
    coppice_graph_free(graph);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(wrong_components_fail_the_check),
    cmocka_unit_test(wrong_sorts_fail_the_check),
    cmocka_unit_test(wrong_arguments_are_refused),
    cmocka_unit_test(a_range_of_labels_reaches_either_memory),
};

const test_group interface_group = {"interface", tests, COUNT_OF(tests), NULL};
