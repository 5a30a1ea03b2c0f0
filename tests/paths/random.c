/* Drawn graphs, weights and queries, by every method, in parts and waves of drawn sizes. */
#include "tests/paths/answers.h"
#include "tests/support/parts.h"

#include <math.h>
#include <stdlib.h>

typedef enum weight_kind {
    ONES,
    FEW_SMALL, /* zeros and ties */
    BYTES,
    LARGE, /* sums pass 32 bits */
    REAL,
    FAR_APART,
    NEGATIVE,
    NEGATIVE_REAL,
    NEGATIVE_FAR_APART, /* with cycles of zero between huge arcs */
    WEIGHT_KINDS
} weight_kind;

static double draw_length(dice *random, weight_kind kind)
{
    switch (kind) {
    case ONES:
        return 1;
    case FEW_SMALL:
    case NEGATIVE:
        return draw_below(random, 3);
    case BYTES:
        return draw_below(random, 256);
    case LARGE:
        return draw_below(random, 2000000000);
    case FAR_APART:
        return pow(10, draw_between(random, -20, 2));
    case NEGATIVE_FAR_APART:
        return draw_one_in(random, 3) ? 0 : pow(10, draw_between(random, -6, 1));
    default:
        return draw_between(random, 0.001, 10);
    }
}

/* Differences of heights make arcs negative, and leave every cycle's weight as it was. */
static void draw_weights(dice *random, weight_kind kind, entry_list *arcs)
{
    int *heights = draw_permutation(random, arcs->rows);
    for (entry *arc = arcs->entries; arc < arcs->entries + arcs->count; arc++) {
        arc->value = draw_length(random, kind);
        if ((kind == NEGATIVE || kind == NEGATIVE_REAL) && !arcs->symmetric) {
            arc->value += heights[arc->row] % 50 - heights[arc->column] % 50;
        }
    }
    free(heights);
    if (kind == NEGATIVE_FAR_APART && !arcs->symmetric) {
        add_far_heights(random, arcs);
    }
}

static int64_t *draw_vertices(dice *random, int vertices, int base, int64_t count)
{
    int64_t *list = job_allocate(count + 1, sizeof *list);
    for (int64_t k = 0; k < count; k++) {
        list[k] = base + draw_below(random, vertices);
    }
    return list;
}

static void try_query(const entry_list *arcs, int seed, dice *random, coppice_paths_method method,
                      int most_sources)
{
    input_style style = draw_style(random);
    coppice_paths_query query = {sizeof query, .method = method};
    bool is_floyd = method == COPPICE_PATHS_FLOYD_WARSHALL;
    if (!is_floyd && (arcs->rows > most_sources || draw_one_in(random, 2))) {
        query.source_count = 1 + draw_below(random, most_sources);
        query.sources = draw_vertices(random, arcs->rows, style.index_base, query.source_count);
    }
    if (draw_one_in(random, 3)) {
        query.target_count = 1 + draw_below(random, 600);
        query.targets = draw_vertices(random, arcs->rows, style.index_base, query.target_count);
    }
    query.predecessors = !is_floyd && draw_one_in(random, 2);
    query.has_cutoff = arcs->count > 0 && draw_one_in(random, 3);
    query.cutoff = query.has_cutoff ? M_PI * fabs(arcs->entries[0].value) : 0;
    query.work_bytes = draw_one_in(random, 2) ? 1 + draw_below(random, 2000 * arcs->rows) : 0;
    int part_arcs = draw_one_in(random, 2) ? 0 : 1 + arcs->count / (1 + draw_below(random, 4));
    delivery way = (delivery)draw_below(random, DELIVERIES);
    describe_case("seed %d: %d vertices, %d arcs, parts of %d, method %d, delivery %d, %s", seed,
                  arcs->rows, arcs->count, part_arcs, method, way, style_text(&style));
    limit_parts(part_arcs);
    expect_right_answers(arcs, &style, &query, way);
    if (method == COPPICE_PATHS_SINGLE && query.sources != NULL) {
        describe_case("seed %d in rounds: parts of %d, %s", seed, part_arcs, style_text(&style));
        query.source_count = 1 + query.source_count % 2 * (query.source_count > 1);
        search_in_rounds(true);
        expect_right_answers(arcs, &style, &query, way);
        search_in_rounds(false);
    }
    limit_parts(0);
    free((void *)query.sources);
    free((void *)query.targets);
}

static void drawn_graphs_get_right_answers(void **state)
{
    (void)state;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + test_run()->draws;
         seed++) {
        dice random = {(uint64_t)seed};
        entry_list arcs =
            draw_graph(&random, (graph_shape)(seed % GRAPH_SHAPES), 1 + draw_below(&random, 300));
        draw_weights(&random, (weight_kind)(seed % WEIGHT_KINDS), &arcs);
        for (int method = COPPICE_PATHS_SINGLE; method <= COPPICE_PATHS_FLOYD_WARSHALL; method++) {
            try_query(&arcs, seed, &random, (coppice_paths_method)method,
                      method == COPPICE_PATHS_SINGLE ? 12 : 300);
        }
        free_entries(&arcs);
    }
}

static void far_negative_weights_get_right_answers(void **state)
{
    (void)state;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + 3; seed++) {
        dice random = {(uint64_t)seed};
        entry_list arcs = draw_graph(&random, seed % 2 ? UNIFORM_ARCS : SMALL_RINGS, 150);
        draw_weights(&random, NEGATIVE_FAR_APART, &arcs);
        for (int method = COPPICE_PATHS_SINGLE; method <= COPPICE_PATHS_FLOYD_WARSHALL; method++) {
            try_query(&arcs, seed, &random, (coppice_paths_method)method,
                      method == COPPICE_PATHS_SINGLE ? 12 : 150);
        }
        free_entries(&arcs);
    }
}

/* Large enough for hubs, full queues and many thread blocks. */
static void generated_graphs_get_right_answers(void **state)
{
    (void)state;
    static const char *const specs[] = {"rmat:14:8", "random:14:3", "ssca2:10", "grid:50"};
    int seed = test_run()->first_seed + job_ranks();
    dice random = {(uint64_t)seed};
    for (size_t s = 0; s < COUNT_OF(specs); s++) {
        entry_list arcs = generated_graph(specs[s], (uint64_t)seed);
        for (int k = arcs.count - 1; k >= 0 && s % 3 == 0; k--) {
            add_entry(&arcs, arcs.entries[k].column, arcs.entries[k].row, 1);
        }
        draw_weights(&random, (weight_kind)draw_below(&random, WEIGHT_KINDS), &arcs);
        try_query(&arcs, seed, &random, COPPICE_PATHS_SINGLE, 4);
        try_query(&arcs, seed, &random, COPPICE_PATHS_GROUPS, 40);
        free_entries(&arcs);
    }
}

/* The graph is large enough for rounds, and its long path too deep for them on several owners. */
static void a_deep_search_leaves_its_rounds(void **state)
{
    (void)state;
    enum { DEPTH = 3000, IDLE_ARCS = 1 << 20 };
    dice random = {(uint64_t)test_run()->first_seed};
    int *names = draw_permutation(&random, DEPTH);
    entry_list arcs = {.rows = DEPTH, .columns = DEPTH};
    for (int k = 1; k < DEPTH; k++) {
        add_entry(&arcs, names[k - 1], names[k], k % 7);
    }
    arcs.rows = arcs.columns = DEPTH + 64;
    for (int k = 0; k < IDLE_ARCS; k++) {
        add_entry(&arcs, DEPTH + k % 64, DEPTH, 1);
    }
    limit_parts(DEPTH / 4);
    coppice_graph *graph = create_graph(shared_context(), &arcs, &plain_style);
    limit_parts(0);
    coppice_paths *paths = NULL;
    EXPECT_OK(coppice_paths_create(graph, &paths));
    coppice_paths_query query = {sizeof query, (int64_t[]){names[0] + 1}, 1, .predecessors = true};
    path_answers found = library_answers(paths, arcs.rows, query, TO_RECEIVER);
    for (int k = 1; k < DEPTH; k++) {
        EXPECT(found.distances[names[k]] == found.distances[names[k - 1]] + k % 7 &&
                   found.predecessors[names[k]] == names[k - 1] + 1,
               "step %d of the path is wrong", k);
    }
    assert_int_equal(found.summary.pairs, DEPTH - 1);
    free_answers(&found);
    coppice_paths_free(paths);
    coppice_graph_free(graph);
    free_entries(&arcs);
    free(names);
}

/* One arc is lowered until it closes a negative cycle, if it lies on any. */
static void negative_cycles_are_found(void **state)
{
    (void)state;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + test_run()->draws;
         seed++) {
        describe_case("seed %d", seed);
        dice random = {(uint64_t)seed};
        entry_list arcs = draw_graph(&random, seed % 2 ? UNIFORM_ARCS : SMALL_RINGS, 200);
        add_entry(&arcs, 0, 1, 1);
        draw_weights(&random, seed % 3 ? NEGATIVE : NEGATIVE_REAL, &arcs);
        entry *lowered = &arcs.entries[draw_below(&random, arcs.count)];
        coppice_paths_query back = {sizeof back, (int64_t[]){lowered->column}, 1,
                                    (int64_t[]){lowered->row}, .target_count = 1};
        path_answers due = expected_answers(&arcs, &back, 0);
        bool has_cycle = due.distances[0] < INFINITY;
        lowered->value = has_cycle ? -due.distances[0] - 0.5 : -1e4;

        coppice_graph *graph = create_graph(shared_context(), &arcs, &plain_style);
        coppice_paths *paths = NULL;
        EXPECT_STATUS(coppice_paths_create(graph, &paths),
                      has_cycle ? COPPICE_NEGATIVE_CYCLE : COPPICE_OK);
        coppice_integers cycle = {sizeof cycle, .count = coppice_paths_cycle_length(paths),
                                  .values = (int32_t[200]){0}};
        EXPECT_OK(coppice_paths_get_cycle(paths, &cycle));
        coppice_sparse *listed = NULL;
        EXPECT_OK(coppice_graph_get_arcs(graph, &listed));
        EXPECT_OK(listed != NULL && has_cycle ? coppice_check_negative_cycle(listed, &cycle)
                                              : COPPICE_OK);
        coppice_sparse_free(listed);
        coppice_paths_free(paths);
        coppice_graph_free(graph);
        free_answers(&due);
        free_entries(&arcs);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(drawn_graphs_get_right_answers),
    cmocka_unit_test(far_negative_weights_get_right_answers),
    cmocka_unit_test(negative_cycles_are_found),
};

const test_group random_group = {"random", tests, COUNT_OF(tests), NULL};

static const struct CMUnitTest large_tests[] = {
    cmocka_unit_test(generated_graphs_get_right_answers),
    cmocka_unit_test(a_deep_search_leaves_its_rounds),
};

const test_group large_group = {"large", large_tests, COUNT_OF(large_tests), NULL};
