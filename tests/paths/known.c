/* Small graphs on which other tools have gone wrong, by every method. */
#include "tests/paths/answers.h"

#include <math.h>

/* From the first vertex. Vertices count from 1 in the predecessors. */
static void expect_row(entry_list arcs, double cutoff, const double *distances,
                       const int32_t *predecessors)
{
    coppice_graph *graph = create_graph(shared_context(), &arcs, &plain_style);
    coppice_paths *paths = NULL;
    EXPECT_OK(coppice_paths_create(graph, &paths));
    for (int method = COPPICE_PATHS_AUTO; method <= COPPICE_PATHS_FLOYD_WARSHALL; method++) {
        describe_case("method %d", method);
        coppice_paths_query query = {sizeof query, .has_cutoff = cutoff < INFINITY,
                                     .cutoff = cutoff,
                                     .predecessors = method != COPPICE_PATHS_FLOYD_WARSHALL,
                                     .method = (coppice_paths_method)method};
        path_answers found = library_answers(paths, arcs.rows, query, TO_ALL_RANKS);
        for (int v = 0; v < arcs.rows; v++) {
            EXPECT(found.distances[v] == distances[v], "vertex %d is at %g", v, found.distances[v]);
            EXPECT(!query.predecessors || found.predecessors[v] == predecessors[v],
                   "vertex %d follows %d", v, found.predecessors[v]);
        }
        free_answers(&found);
    }
    coppice_paths_free(paths);
    coppice_graph_free(graph);
}

static void zero_and_tiny_weights_are_weights(void **state)
{
    (void)state;
    expect_row(SYMMETRIC(3, {1, 0, 0}, {2, 1, 2}, {2, 0, 3}), INFINITY, (double[]){0, 0, 2},
               (int32_t[]){-1, 1, 2});
    expect_row(SYMMETRIC(3, {1, 0, 1e-9}, {2, 1, 1e-9}, {2, 0, 1}), INFINITY,
               (double[]){0, 1e-9, 2e-9}, (int32_t[]){-1, 1, 2});
    expect_row(ARCS(3, {0, 1, 5e-324}, {1, 2, -0.0}), INFINITY, (double[]){0, 5e-324, 5e-324},
               (int32_t[]){-1, 1, 2});
}

static void a_negative_arc_shortens_a_path(void **state)
{
    (void)state;
    expect_row(ARCS(3, {0, 1, 2}, {0, 2, 3}, {2, 1, -2}), INFINITY, (double[]){0, 1, 3},
               (int32_t[]){-1, 3, 1});
    expect_row(ARCS(3, {0, 1, 2}, {0, 2, 3}, {2, 1, -2}), 1, (double[]){0, 1, INFINITY},
               (int32_t[]){-1, 3, 1});
}

static void a_huge_arc_elsewhere_costs_no_accuracy(void **state)
{
    (void)state;
    static const double sizes[] = {1e15, 1e300};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        double huge = sizes[s];
        entry_list unreached = ARCS(4, {3, 2, -huge}, {0, 1, 0.001}, {1, 2, 0.002}, {0, 2, 0.0035});
        expect_row(unreached, INFINITY, (double[]){0, 0.001, 0.003, INFINITY},
                   (int32_t[]){-1, 1, 2, -1});
        expect_row(unreached, 0.002, (double[]){0, 0.001, INFINITY, INFINITY},
                   (int32_t[]){-1, 1, 2, -1});
        expect_row(
            ARCS(4, {0, 3, -huge}, {3, 2, 2 * huge}, {0, 1, 0.001}, {1, 2, 0.002}, {0, 2, 0.0035}),
            INFINITY, (double[]){0, 0.001, 0.003, -huge}, (int32_t[]){-1, 1, 2, 1});
        /* A cycle of zero, whose way out is too large to keep the distance so far. */
        expect_row(ARCS(3, {0, 1, 1e-300}, {1, 2, -huge}, {2, 1, huge}), INFINITY,
                   (double[]){0, 1e-300, nextafter(-huge, 0)}, (int32_t[]){-1, 1, 2});
    }
    expect_row(ARCS(4, {3, 2, -1e18}, {0, 1, 1}, {1, 2, 2}, {0, 2, 4}), INFINITY,
               (double[]){0, 1, 3, INFINITY}, (int32_t[]){-1, 1, 2, -1});
}

static void expect_cycle(entry_list arcs, int length, const int32_t *vertices)
{
    coppice_graph *graph = create_graph(shared_context(), &arcs, &plain_style);
    coppice_paths *paths = NULL;
    EXPECT_STATUS(coppice_paths_create(graph, &paths), COPPICE_NEGATIVE_CYCLE);
    assert_int_equal(coppice_paths_cycle_length(paths), length);
    coppice_integers cycle = {sizeof cycle, .count = length, .values = (int32_t[4]){0}};
    EXPECT_OK(coppice_paths_get_cycle(paths, &cycle));
    assert_memory_equal(cycle.values, vertices, length * sizeof *vertices);
    EXPECT_STATUS(coppice_paths_find(paths, NULL, NULL, NULL), COPPICE_NEGATIVE_CYCLE);
    coppice_paths_free(paths);
    coppice_graph_free(graph);
}

static void a_negative_cycle_is_named(void **state)
{
    (void)state;
    expect_cycle(ARCS(3, {0, 1, 2}, {0, 2, 3}, {2, 1, -2}, {1, 2, 1}), 2, (int32_t[]){2, 3});
    expect_cycle(ARCS(2, {0, 1, -1e9}, {1, 1, -1e-30}), 1, (int32_t[]){2});
    expect_cycle(SYMMETRIC(3, {1, 0, 1}, {2, 1, -1}), 2, (int32_t[]){2, 3});
}

static void no_arc_hides_a_cycle(void **state)
{
    (void)state;
    expect_cycle(ARCS(3, {2, 0, -1e15}, {0, 1, 0.01}, {1, 0, -0.02}), 2, (int32_t[]){1, 2});
    expect_cycle(ARCS(3, {2, 0, -1e300}, {0, 1, 1e-300}, {1, 0, -2e-300}), 2, (int32_t[]){1, 2});
    expect_cycle(ARCS(3, {0, 1, 1e300}, {1, 2, -5e-324}, {2, 0, -1e300}), 3, (int32_t[]){1, 2, 3});
}

static void distances_pass_32_bits(void **state)
{
    (void)state;
    expect_row(ARCS(6, {0, 1, 2e9}, {1, 2, 2e9}, {2, 3, 2e9}, {4, 5, 1}), INFINITY,
               (double[]){0, 2e9, 4e9, 6e9, INFINITY, INFINITY}, (int32_t[]){-1, 1, 2, 3, -1, -1});
    expect_row(ARCS(4, {0, 1, 2e9}, {1, 2, 2e9}, {2, 3, 2e9}), 2e9,
               (double[]){0, 2e9, INFINITY, INFINITY}, (int32_t[]){-1, 1, -1, -1});
}

static void parallel_arcs_and_loops_are_not_summed(void **state)
{
    (void)state;
    expect_row(ARCS(2, {0, 1, 9}, {0, 1, 4}, {0, 0, 5}), INFINITY, (double[]){0, 4},
               (int32_t[]){-1, 1});
}

static void routes_leave_a_zero_cycle(void **state)
{
    (void)state;
    expect_row(ARCS(3, {0, 1, 1}, {1, 2, 0}, {2, 1, 0}), INFINITY, (double[]){0, 1, 1},
               (int32_t[]){-1, 1, 2});
    expect_row(ARCS(4, {0, 3, 1}, {3, 1, 0}, {1, 2, 0}, {2, 1, 0}, {1, 0, -1}), INFINITY,
               (double[]){0, 1, 1, 1}, (int32_t[]){-1, 4, 2, 1});
}

static void a_distance_at_the_cutoff_counts(void **state)
{
    (void)state;
    expect_row(ARCS(3, {0, 1, 0.5}, {1, 2, 0.25}), 0.5, (double[]){0, 0.5, INFINITY},
               (int32_t[]){-1, 1, -1});
    expect_row(ARCS(3, {0, 1, 0}, {1, 2, 1}), 0, (double[]){0, 0, INFINITY},
               (int32_t[]){-1, 1, -1});
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(zero_and_tiny_weights_are_weights),
    cmocka_unit_test(a_negative_arc_shortens_a_path),
    cmocka_unit_test(a_negative_cycle_is_named),
    cmocka_unit_test(a_huge_arc_elsewhere_costs_no_accuracy),
    cmocka_unit_test(no_arc_hides_a_cycle),
    cmocka_unit_test(distances_pass_32_bits),
    cmocka_unit_test(parallel_arcs_and_loops_are_not_summed),
    cmocka_unit_test(routes_leave_a_zero_cycle),
    cmocka_unit_test(a_distance_at_the_cutoff_counts),
};

const test_group known_group = {"known", tests, COUNT_OF(tests), NULL};
