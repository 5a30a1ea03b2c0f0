/* The generators draw what their specs promise. tests/formats/rmat.c covers rmat. */
#include "formats/generate/graph_specs.h"
#include "tests/graph/groups.h"

#include <math.h>
#include <stdlib.h>

/* To five standard deviations. */
static void expect_frequency(double count, double draws, double chance)
{
    EXPECT_NEAR(count, draws * chance, 5 * sqrt(draws * chance * (1 - chance)));
}

static void weights_are_uniform_and_loops_are_dropped(void **state)
{
    (void)state;
    static const char *const specs[] = {"random:14", "ssca2:12", "grid:200", "dag:14",
                                        "feeder:80000"};
    for (size_t s = 0; s < COUNT_OF(specs); s++) {
        entry_list arcs = generated_graph(specs[s], 2);
        entry_list others = generated_graph(specs[s], 3);
        int counts[256] = {0};
        int shared = 0;
        for (int k = 0; k < arcs.count; k++) {
            entry arc = arcs.entries[k];
            assert_int_not_equal(arc.row, arc.column);
            assert_true(arc.value >= 1 && arc.value <= 255 && arc.value == floor(arc.value));
            counts[(int)arc.value]++;
            shared += k < others.count && arc.row == others.entries[k].row;
        }
        for (int weight = 1; weight <= 255; weight++) {
            expect_frequency(counts[weight], arcs.count, 1.0 / 255);
        }
        EXPECT(shared < 0.6 * arcs.count, "%s hardly depends on its seed", specs[s]);
        free_entries(&arcs);
        free_entries(&others);
    }
}

static void random_takes_all_pairs_alike(void **state)
{
    (void)state;
    entry_list arcs = generated_graph("random:4:10000", 1);
    int counts[16][16] = {{0}};
    for (int k = 0; k < arcs.count; k++) {
        counts[arcs.entries[k].row][arcs.entries[k].column]++;
    }
    for (int pair = 0; pair < 256; pair++) {
        int from = pair / 16;
        int to = pair % 16;
        expect_frequency(counts[from][to], 160000, from != to ? 1.0 / 256 : 0);
    }
    free_entries(&arcs);
}

static void dag_turns_the_arcs_of_random(void **state)
{
    (void)state;
    entry_list turned = generated_graph("dag:12", 4);
    entry_list plain = generated_graph("random:12:8", 4);
    graph_recipe recipe;
    EXPECT_OK(read_graph_spec("dag:12", 4, &recipe));
    assert_int_equal(turned.count, plain.count);
    int rising = 0;
    for (int k = 0; k < plain.count; k++) {
        entry a = turned.entries[k];
        entry b = plain.entries[k];
        assert_true((a.row == b.row && a.column == b.column) ||
                    (a.row == b.column && a.column == b.row));
        assert_true(shuffled(&recipe, a.row) < shuffled(&recipe, a.column));
        rising += a.row < a.column;
    }
    /* The order is hidden: it is not that of the vertices. */
    EXPECT_NEAR((double)rising / plain.count, 0.5, 0.03);
    free_entries(&turned);
    free_entries(&plain);
}

static void grid_has_each_edge_once(void **state)
{
    (void)state;
    enum { SIDE = 100 };
    entry_list arcs = generated_graph("grid:100", 1);
    assert_int_equal(arcs.rows, SIDE * SIDE);
    assert_int_equal(arcs.count, 2 * SIDE * (SIDE - 1));
    bool *is_seen = job_allocate((size_t)2 * SIDE * SIDE, sizeof *is_seen);
    int rising = 0;
    for (const entry *arc = arcs.entries; arc < arcs.entries + arcs.count; arc++) {
        int down = abs(arc->row / SIDE - arc->column / SIDE);
        assert_int_equal(down + abs(arc->row % SIDE - arc->column % SIDE), 1);
        int edge = 2 * (arc->row < arc->column ? arc->row : arc->column) + down;
        assert_false(is_seen[edge]);
        is_seen[edge] = true;
        rising += arc->row < arc->column;
    }
    expect_frequency(rising, arcs.count, 0.5);
    free(is_seen);
    free_entries(&arcs);
}

static void feeder_hangs_each_bus_from_an_earlier_one(void **state)
{
    (void)state;
    entry_list arcs = generated_graph("feeder:50001", 1);
    assert_int_equal(arcs.count, 50000);
    int tenths[10] = {0};
    for (int k = 0; k < arcs.count; k++) {
        assert_int_equal(arcs.entries[k].column, k + 1);
        assert_in_range(arcs.entries[k].row, 0, k);
        tenths[10 * arcs.entries[k].row / (k + 1)]++;
    }
    for (int tenth = 0; tenth < 10; tenth++) {
        expect_frequency(tenths[tenth], arcs.count, 0.1);
    }
    free_entries(&arcs);
}

/* 2^(14/3) is 25.4. */
enum { SCALE = 14, VERTICES = 1 << SCALE, LARGEST = 25 };

/* By the vertices before the shuffle. */
typedef struct clique_census {
    int clique_of[VERTICES];
    int drawn_as[VERTICES];
    uint32_t within[VERTICES]; /* a bit for each head, modulo 32 */
    int links[SCALE];
} clique_census;

static void take_census(clique_census *census)
{
    graph_recipe recipe;
    EXPECT_OK(read_graph_spec("ssca2:14", 6, &recipe));
    arena memory = {0};
    const int32_t *starts = draw_cliques(&recipe, &memory);
    int sizes[LARGEST + 1] = {0};
    for (int c = 0; c < recipe.clique_count; c++) {
        assert_in_range(starts[c + 1] - starts[c], 1, LARGEST);
        sizes[starts[c + 1] - starts[c]]++;
        for (int v = starts[c]; v < starts[c + 1]; v++) {
            census->clique_of[v] = c;
            census->drawn_as[shuffled(&recipe, v)] = v;
        }
    }
    for (int size = 1; size <= LARGEST; size++) {
        expect_frequency(sizes[size], recipe.clique_count, 1.0 / LARGEST);
    }
    arena_release(&memory);

    entry_list arcs = generated_graph("ssca2:14", 6);
    EXPECT_NEAR(arcs.count, 0.9 * expected_arcs(&recipe), 0.1 * expected_arcs(&recipe));
    for (int k = 0; k < arcs.count; k++) {
        int from = census->drawn_as[arcs.entries[k].row];
        int to = census->drawn_as[arcs.entries[k].column];
        unsigned distance = (unsigned)(to - from + VERTICES) % VERTICES;
        if (census->clique_of[from] == census->clique_of[to]) {
            assert_false(census->within[from] >> to % 32 & 1);
            census->within[from] |= 1U << to % 32;
        } else {
            assert_int_equal(__builtin_popcount(distance), 1);
            census->links[__builtin_ctz(distance)]++;
        }
    }
    free_entries(&arcs);
}

static void ssca2_has_cliques_and_links(void **state)
{
    (void)state;
    clique_census *census = job_allocate(1, sizeof *census);
    take_census(census);
    int pairs[4] = {0};
    int chances[SCALE] = {0};
    for (int v = 0; v < VERTICES; v++) {
        for (int u = v + 1; u < VERTICES && census->clique_of[u] == census->clique_of[v]; u++) {
            pairs[2 * (census->within[v] >> u % 32 & 1) + (census->within[u] >> v % 32 & 1)]++;
        }
        for (int k = 0; k < SCALE; k++) {
            chances[k] += census->clique_of[(v + (1 << k)) % VERTICES] != census->clique_of[v];
        }
    }
    static const double shares[] = {0, 0.1, 0.1, 0.8};
    for (int kind = 0; kind < 4; kind++) {
        expect_frequency(pairs[kind], pairs[0] + pairs[1] + pairs[2] + pairs[3], shares[kind]);
    }
    for (int k = 0; k < SCALE; k++) {
        expect_frequency(census->links[k], chances[k], ldexp(1, -k - 1));
    }
    free(census);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(weights_are_uniform_and_loops_are_dropped),
    cmocka_unit_test(random_takes_all_pairs_alike),
    cmocka_unit_test(dag_turns_the_arcs_of_random),
    cmocka_unit_test(grid_has_each_edge_once),
    cmocka_unit_test(feeder_hangs_each_bus_from_an_earlier_one),
    cmocka_unit_test(ssca2_has_cliques_and_links),
};

const test_group distributions_group = {"distributions", tests, COUNT_OF(tests), NULL};
