/* Choices, refusals, callbacks that stop a query, and checkers that fail. */
#include "tests/paths/answers.h"

#include <float.h>
#include <math.h>

typedef struct prepared {
    coppice_graph *graph;
    coppice_paths *paths;
} prepared;

static prepared prepare(entry_list arcs)
{
    prepared made = {.graph = create_graph(shared_context(), &arcs, &plain_style)};
    EXPECT_OK(coppice_paths_create(made.graph, &made.paths));
    return made;
}

static void release(prepared made)
{
    coppice_paths_free(made.paths);
    coppice_graph_free(made.graph);
}

static void the_method_follows_the_graph_and_the_sources(void **state)
{
    (void)state;
    entry_list dense = generated_graph("random:7:40", 1);
    entry_list sparse = generated_graph("random:9:4", 1);
    coppice_paths_query all = {.size = sizeof all};
    coppice_paths_query one = {sizeof one, (int64_t[]){5}, .source_count = 1};
    assert_int_equal(expect_right_answers(&dense, &plain_style, &all, TO_RECEIVER),
                     COPPICE_PATHS_FLOYD_WARSHALL);
    assert_int_equal(expect_right_answers(&dense, &plain_style, &one, TO_SHARES),
                     COPPICE_PATHS_SINGLE);
    assert_int_equal(expect_right_answers(&sparse, &plain_style, &all, TO_SHARES),
                     COPPICE_PATHS_GROUPS);
    free_entries(&dense);
    free_entries(&sparse);
}

/* With a GPU there are enough waves for the cores to help. */
static void rows_of_many_waves_come_in_order(void **state)
{
    (void)state;
    entry_list arcs = generated_graph("random:10:2", 1);
    coppice_paths_query query = {sizeof query, .method = COPPICE_PATHS_GROUPS, .work_bytes = 1};
    int64_t before = job_total_info(shared_context()).cpu_tasks;
    expect_right_answers(&arcs, &plain_style, &query, TO_RECEIVER);
    EXPECT(job_total_info(shared_context()).cpu_tasks > before, "no core had a task");
    free_entries(&arcs);
}

static void empty_lists_and_graphs_have_no_pairs(void **state)
{
    (void)state;
    coppice_paths_query query = {.size = sizeof query};
    expect_right_answers(&(entry_list){0}, &plain_style, &query, TO_RECEIVER);
    query.targets = (int64_t[]){1};
    expect_right_answers(&ARCS(2, {0, 1, 1}), &plain_style, &query, TO_RECEIVER);
    query.sources = query.targets;
    expect_right_answers(&ARCS(2, {0, 1, 1}), &plain_style, &query, TO_SHARES);
}

static void bad_queries_are_refused(void **state)
{
    (void)state;
    prepared made = prepare(ARCS(3, {0, 1, 1}, {1, 2, 1}));
    const size_t size = sizeof(coppice_paths_query);
    const coppice_paths_query bad[] = {
        {size, (int64_t[]){0}, .source_count = 1},
        {size, (int64_t[]){1}, .source_count = -1},
        {size, .source_count = 2},
        {size, .targets = (int64_t[]){1, 4}, .target_count = 2},
        {size, .has_cutoff = 1, .cutoff = NAN},
        {size, .method = (coppice_paths_method)9},
        {size, .predecessors = 1, .method = COPPICE_PATHS_FLOYD_WARSHALL},
        {size, .work_bytes = -1},
        {0}};
    for (size_t k = 0; k < COUNT_OF(bad); k++) {
        describe_case("query %zu", k);
        EXPECT_REFUSED(coppice_paths_find(made.paths, &bad[k], NULL, NULL));
        EXPECT_REFUSED(coppice_paths_write(made.paths, &bad[k], "/dev/null", NULL, NULL));
    }
    coppice_paths_query too_long = {size, (int64_t[]){1}, .source_count = 250000001};
    EXPECT_STATUS(coppice_paths_find(made.paths, &too_long, NULL, NULL), COPPICE_LIMIT_EXCEEDED);
    coppice_path_rows rows = {sizeof rows, 1, 3, .distances = (double[9]){0}};
    EXPECT_REFUSED(
        coppice_paths_find(made.paths, NULL, job_rank() == job_ranks() - 1 ? &rows : NULL, NULL));
    rows.first = 0;
    EXPECT_REFUSED(coppice_paths_find(made.paths, &(coppice_paths_query){size, .predecessors = 1},
                                      &rows, NULL));
    EXPECT_STATUS(coppice_paths_write(made.paths, NULL, "/dev/full", NULL, NULL),
                  COPPICE_WRITE_FAILED);
    EXPECT_REFUSED(coppice_paths_find(NULL, NULL, NULL, NULL));
    EXPECT_OK(coppice_paths_find(made.paths, NULL, &rows, NULL));
    EXPECT(rows.distances[2] == 2, "a query after the refusals gave %g", rows.distances[2]);
    release(made);
}

static void distances_that_could_overflow_are_refused(void **state)
{
    (void)state;
    prepared made = prepare(ARCS(3, {0, 1, DBL_MAX}, {1, 2, DBL_MAX}));
    EXPECT_STATUS(coppice_paths_find(made.paths, NULL, NULL, NULL), COPPICE_UNSUPPORTED);
    coppice_paths_query near = {sizeof near, .has_cutoff = 1, .cutoff = 1e9};
    EXPECT_OK(coppice_paths_find(made.paths, &near, NULL, NULL));
    release(made);
}

static void a_matrix_that_cannot_fit_is_refused_with_its_size(void **state)
{
    (void)state;
    prepared made = prepare(ARCS(3000000, {0, 1, 7}));
    coppice_path_rows *matrix = NULL;
    EXPECT_STATUS(coppice_path_rows_create(made.paths, NULL, &matrix), COPPICE_OUT_OF_MEMORY);
    EXPECT_NAMED(3000000);
    coppice_paths_query few = {sizeof few, (int64_t[]){1}, 1, (int64_t[]){2, 3}, .target_count = 2};
    EXPECT_OK(coppice_path_rows_create(made.paths, &few, &matrix));
    EXPECT_OK(coppice_paths_find(made.paths, &few, matrix, NULL));
    assert_memory_equal(matrix->distances, ((double[]){7, INFINITY}), 2 * sizeof(double));
    coppice_path_rows_free(matrix);
    release(made);
}

/* One strip fits a GPU, so only their sum can be the cause. */
static void floyd_warshall_refuses_a_matrix_that_cannot_fit(void **state)
{
    (void)state;
    prepared made = prepare(ARCS(800000, {0, 1, 7}));
    coppice_paths_query query = {sizeof query, .method = COPPICE_PATHS_FLOYD_WARSHALL};
    EXPECT_STATUS(coppice_paths_find(made.paths, &query, NULL, NULL), COPPICE_OUT_OF_MEMORY);
    release(made);
}

static coppice_status refuse_third_block(const coppice_path_rows *rows, void *data)
{
    (void)rows;
    return ++*(int *)data < 3 ? COPPICE_OK : COPPICE_WRITE_FAILED;
}

static coppice_status stop_half_way(double fraction_done, double seconds_left, void *data)
{
    (void)seconds_left;
    (void)data;
    return fraction_done < 0.5 ? COPPICE_OK : COPPICE_LIMIT_EXCEEDED;
}

static void a_callback_ends_the_query_on_every_rank(void **state)
{
    (void)state;
    prepared made = prepare(ARCS(500, {0, 1, 1}));
    int calls = 0;
    coppice_paths_query query = {sizeof query, .method = COPPICE_PATHS_GROUPS, .work_bytes = 1,
                                 .receiver = refuse_third_block, .data = &calls};
    EXPECT_STATUS(coppice_paths_find(made.paths, &query, NULL, NULL), COPPICE_WRITE_FAILED);
    assert_int_equal(calls, job_rank() == 0 ? 3 : 0);
    query.receiver = NULL;
    query.progress = stop_half_way;
    EXPECT_STATUS(coppice_paths_find(made.paths, &query, NULL, NULL), COPPICE_LIMIT_EXCEEDED);
    coppice_paths_summary summary = {.size = sizeof summary};
    EXPECT_OK(coppice_paths_find(made.paths, NULL, NULL, &summary));
    assert_int_equal(summary.pairs, 1);
    release(made);
}

static void the_checkers_notice_wrong_answers(void **state)
{
    (void)state;
    /* Vertex 0 leads to a cycle of weight zero, and 3 has a negative loop that it cannot reach. */
    coppice_sparse arcs = {sizeof arcs,
                           .rows = 4,
                           .columns = 4,
                           .entries = 5,
                           .row_index = (int32_t[]){0, 1, 2, 0, 3},
                           .column_index = (int32_t[]){1, 2, 1, 2, 3},
                           .values = (double[]){1, 0, 0, 5, -1}};
    coppice_paths_query query = {sizeof query, (int64_t[]){0}, 1, .predecessors = 1};
    static const struct row {
        double distances[4];
        int32_t predecessors[4];
    } tried[] = {
        {{0, 1, 1, INFINITY}, {-1, 0, 1, -1}},   {{0, 1, 5, INFINITY}, {-1, 0, 1, -1}},
        {{0, 1, 1, 9}, {-1, 0, 1, -1}},          {{0, 1, INFINITY, INFINITY}, {-1, 0, 1, -1}},
        {{0, 1, NAN, INFINITY}, {-1, 0, 1, -1}}, {{0, 1, 1, INFINITY}, {-1, 2, 1, -1}},
        {{0, 1, 1, INFINITY}, {-1, 0, 0, -1}},   {{0, 1, 1, INFINITY}, {-1, 0, -1, -1}},
        {{0, 1, 1, INFINITY}, {-1, 0, 1, 77}}};
    for (size_t k = 0; k < COUNT_OF(tried); k++) {
        describe_case("answer %zu", k);
        struct row copy = tried[k];
        coppice_path_rows rows = {sizeof rows,           0, 1, copy.distances, copy.predecessors,
                                  .memory = COPPICE_HOST};
        EXPECT_STATUS(coppice_check_paths(&arcs, &query, &rows),
                      k == 0 ? COPPICE_OK : COPPICE_CHECK_FAILED);
    }
    coppice_integers cycle = {sizeof cycle, .count = 2, .values = (int32_t[]){1, 2}};
    EXPECT_STATUS(coppice_check_negative_cycle(&arcs, &cycle), COPPICE_CHECK_FAILED);
    cycle = (coppice_integers){sizeof cycle, .count = 1, .values = (int32_t[]){3}};
    EXPECT_OK(coppice_check_negative_cycle(&arcs, &cycle));
}

static coppice_status check_first_row(const coppice_sparse *arcs, double *distances,
                                      int32_t *predecessors)
{
    coppice_paths_query query = {sizeof query, (int64_t[]){0}, 1,
                                 .predecessors = predecessors != NULL};
    coppice_path_rows rows = {sizeof rows, 0, 1, distances, predecessors, .memory = COPPICE_HOST};
    return coppice_check_paths(arcs, &query, &rows);
}

static void a_huge_arc_does_not_blind_the_checkers(void **state)
{
    (void)state;
    coppice_sparse arcs = {sizeof arcs,
                           .rows = 4,
                           .columns = 4,
                           .entries = 4,
                           .row_index = (int32_t[]){3, 0, 1, 0},
                           .column_index = (int32_t[]){2, 1, 2, 2},
                           .values = (double[]){-1e15, 0.001, 0.002, 0.0035}};
    double right[] = {0, 0.001, 0.003, INFINITY};
    EXPECT_OK(check_first_row(&arcs, right, (int32_t[]){-1, 0, 1, -1}));
    EXPECT_STATUS(check_first_row(&arcs, right, (int32_t[]){-1, 0, 0, -1}), COPPICE_CHECK_FAILED);
    EXPECT_STATUS(check_first_row(&arcs, (double[]){0, 0.001, 0, INFINITY}, NULL),
                  COPPICE_CHECK_FAILED);

    arcs.entries = 3;
    arcs.column_index = (int32_t[]){0, 1, 0};
    arcs.values = (double[]){-1e15, 0.01, -0.02};
    EXPECT_STATUS(check_first_row(&arcs, (double[]){0, 0.01, INFINITY, INFINITY}, NULL),
                  COPPICE_CHECK_FAILED);

    coppice_integers cycle = {sizeof cycle, .count = 4, .values = (int32_t[]){0, 1, 2, 3}};
    arcs.entries = 4;
    arcs.row_index = (int32_t[]){0, 1, 2, 3};
    arcs.column_index = (int32_t[]){1, 2, 3, 0};
    arcs.values = (double[]){1e300, 2, -1e300, -1};
    EXPECT_STATUS(coppice_check_negative_cycle(&arcs, &cycle), COPPICE_CHECK_FAILED);
    arcs.values = (double[]){1e300, -2, -1e300, 1};
    EXPECT_OK(coppice_check_negative_cycle(&arcs, &cycle));
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(the_method_follows_the_graph_and_the_sources),
    cmocka_unit_test(rows_of_many_waves_come_in_order),
    cmocka_unit_test(empty_lists_and_graphs_have_no_pairs),
    cmocka_unit_test(bad_queries_are_refused),
    cmocka_unit_test(distances_that_could_overflow_are_refused),
    cmocka_unit_test(a_matrix_that_cannot_fit_is_refused_with_its_size),
    cmocka_unit_test(floyd_warshall_refuses_a_matrix_that_cannot_fit),
    cmocka_unit_test(a_callback_ends_the_query_on_every_rank),
    cmocka_unit_test(the_checkers_notice_wrong_answers),
    cmocka_unit_test(a_huge_arc_does_not_blind_the_checkers),
};

const test_group interface_group = {"interface", tests, COUNT_OF(tests), NULL};
