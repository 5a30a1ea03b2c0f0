/* Graphs and their algorithms. Every rank takes the whole of each result to the checker. */
#include "tests/faults/countdown.h"

#include "tests/support/graphs.h"
#include "tests/support/parts.h"

#include <stdlib.h>

enum { VERTICES = 128 };

#define ROOM_FOR(elements)                                                                         \
    (coppice_integers)                                                                             \
    {                                                                                              \
        sizeof(coppice_integers), .count = (elements), .values = (int32_t[VERTICES])               \
        {                                                                                          \
            0                                                                                      \
        }                                                                                          \
    }

typedef struct subject {
    const char *spec;
    coppice_sparse *arcs; /* all, on every rank */
} subject;

static const coppice_sparse *share_of(const subject *given)
{
    return job_rank() == job_ranks() - 1 ? given->arcs : NULL;
}

static coppice_graph *graph_of(const subject *given)
{
    coppice_graph *graph = NULL;
    EXPECT_OK(coppice_graph_create(shared_context(), share_of(given), &graph));
    return graph;
}

static void building_steps(const void *input)
{
    const subject *given = input;
    coppice_graph *graphs[2];
    STEP(coppice_graph_create(shared_context(), share_of(given), &graphs[0]));
    STEP(coppice_graph_generate(shared_context(), given->spec, NULL, &graphs[1]));
    for (int g = 0; g < 2; g++) {
        coppice_sparse *arcs = NULL;
        STEP(coppice_graph_get_arcs(graphs[g], &arcs));
        if (job_rank() == 0) {
            size_t bytes = given->arcs->entries * sizeof(int32_t);
            assert_int_equal(arcs->entries, given->arcs->entries);
            assert_memory_equal(arcs->row_index, given->arcs->row_index, bytes);
            assert_memory_equal(arcs->column_index, given->arcs->column_index, bytes);
        }
        coppice_sparse_free(arcs);
        coppice_graph_free(graphs[g]);
    }
}

static void component_steps(const void *input)
{
    const subject *given = input;
    coppice_graph *graph = graph_of(given);
    for (int weak = 0; weak < 2; weak++) {
        coppice_components_options options = {sizeof options, weak};
        coppice_components_info info = {.size = sizeof info};
        coppice_components *found = NULL;
        coppice_graph *condensed = NULL;
        coppice_integers labels = ROOM_FOR(VERTICES);
        STEP(coppice_components_find(graph, &options, &found));
        EXPECT_OK(coppice_components_get_info(found, &info));
        STEP(coppice_components_get_labels(found, &labels));
        SERIAL_STEP(coppice_check_components(given->arcs, &options, &labels, &info));
        if (!weak) {
            STEP(coppice_components_get_sizes(found, &ROOM_FOR(info.count)));
            STEP(coppice_components_get_graph(found, &labels, &condensed));
            assert_int_equal(coppice_graph_vertices(condensed), info.count);
        }
        coppice_graph_free(condensed);
        coppice_components_free(found);
    }
    coppice_graph_free(graph);
}

static void sorting_steps(const void *input)
{
    const subject *given = input;
    coppice_graph *graph = graph_of(given);
    coppice_toposort *sort = NULL;
    coppice_toposort_info info = {.size = sizeof info};
    STEP_GIVING(coppice_toposort_find(graph, NULL, &sort), COPPICE_CYCLE);
    EXPECT_OK(coppice_toposort_get_info(sort, &info));
    coppice_integers cycle = ROOM_FOR(info.cycle_length);
    STEP(coppice_toposort_get_cycle(sort, &cycle));
    SERIAL_STEP(coppice_check_cycle(given->arcs, &cycle));
    coppice_toposort_free(sort);

    coppice_toposort_options options = {sizeof options, .condense = 1};
    coppice_integers order = ROOM_FOR(VERTICES);
    coppice_integers levels = ROOM_FOR(VERTICES);
    STEP(coppice_toposort_find(graph, &options, &sort));
    STEP(coppice_toposort_get_order(sort, &order));
    STEP(coppice_toposort_get_levels(sort, &levels));
    SERIAL_STEP(coppice_check_toposort(given->arcs, &options, &order, &levels));
    coppice_toposort_free(sort);
    coppice_graph_free(graph);
}

static void forest_steps(const void *input)
{
    const subject *given = input;
    coppice_graph *graph = graph_of(given);
    coppice_forest *forest = NULL;
    coppice_forest_info info = {.size = sizeof info};
    STEP(coppice_forest_find(graph, &forest));
    EXPECT_OK(coppice_forest_get_info(forest, &info));
    coppice_integers labels = ROOM_FOR(VERTICES);
    coppice_forest_edges edges = {sizeof edges, &ROOM_FOR(info.edges), &ROOM_FOR(info.edges),
                                  &ROOM_FOR(info.edges),
                                  &(coppice_dense){sizeof(coppice_dense), .rows = info.edges,
                                                   .values = (double[VERTICES]){0}}};
    STEP(coppice_forest_get_labels(forest, &labels));
    STEP(coppice_forest_get_edges(forest, &edges));
    SERIAL_STEP(coppice_check_forest(given->arcs, &edges, &labels, &info));
    coppice_forest_free(forest);
    coppice_graph_free(graph);
}

static void answer_query(const subject *given, coppice_paths *paths, coppice_paths_query query)
{
    coppice_path_rows *rows = NULL;
    SERIAL_STEP(rows != NULL ? COPPICE_OK : coppice_path_rows_create(paths, &query, &rows));
    STEP(coppice_paths_find(paths, &query, rows, NULL));
    rows->count = 2;
    SERIAL_STEP(coppice_check_paths(given->arcs, &query, rows));
    coppice_path_rows_free(rows);
}

static void path_steps(const void *input)
{
    const subject *given = input;
    coppice_graph *graph = graph_of(given);
    coppice_paths *paths = NULL;
    STEP(coppice_paths_create(graph, &paths));
    coppice_paths_query query = {sizeof query,     (int64_t[]){1, 5}, 2, (int64_t[]){2, 3, 70}, 3,
                                 .predecessors = 1};
    for (query.method = COPPICE_PATHS_SINGLE; query.method <= COPPICE_PATHS_GROUPS;
         query.method++) {
        answer_query(given, paths, query);
    }
    answer_query(given, paths,
                 (coppice_paths_query){sizeof query, .method = COPPICE_PATHS_FLOYD_WARSHALL});
    coppice_paths_free(paths);
    coppice_graph_free(graph);
}

static void negative_cycle_steps(const void *input)
{
    const subject *given = input;
    coppice_graph *graph = graph_of(given);
    coppice_paths *paths = NULL;
    STEP_GIVING(coppice_paths_create(graph, &paths), COPPICE_NEGATIVE_CYCLE);
    coppice_integers cycle = ROOM_FOR(coppice_paths_cycle_length(paths));
    STEP(coppice_paths_get_cycle(paths, &cycle));
    SERIAL_STEP(coppice_check_negative_cycle(given->arcs, &cycle));
    coppice_paths_free(paths);
    coppice_graph_free(graph);
}

/* In two parts with parallel searches, then in one with serial ones. */
static void try_graph(const char *name, void (*steps)(const void *), const char *spec, double sign)
{
    subject given = {.spec = spec};
    EXPECT_OK(coppice_generate_matrix(spec, 0, 1, &given.arcs));
    for (int64_t k = 0; k < given.arcs->entries; k++) {
        ((double *)given.arcs->values)[k] *= sign;
    }
    for (int is_serial = 0; is_serial < 2; is_serial++) {
        limit_parts(is_serial ? 0 : 1);
        setenv("COPPICE_SERIAL_REMAINDER", is_serial ? "always" : "never", 1);
        fail_each_allocation(name, steps, &given);
    }
    coppice_sparse_free(given.arcs);
}

static void building(void **state)
{
    (void)state;
    try_graph("building", building_steps, "rmat:7:3", 1);
}

static void components(void **state)
{
    (void)state;
    try_graph("components", component_steps, "rmat:7:3", 1);
}

static void sorting(void **state)
{
    (void)state;
    try_graph("sorting", sorting_steps, "rmat:7:3", 1);
}

static void forests(void **state)
{
    (void)state;
    try_graph("forest", forest_steps, "random:7:8", 1);
}

static void paths(void **state)
{
    (void)state;
    try_graph("paths", path_steps, "dag:7:3", -1);
    try_graph("negative cycle", negative_cycle_steps, "rmat:7:3", -1);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(building), cmocka_unit_test(components),
                                          cmocka_unit_test(sorting), cmocka_unit_test(forests),
                                          cmocka_unit_test(paths)};

const test_group graphs_group = {"graphs", tests, COUNT_OF(tests), NULL};
