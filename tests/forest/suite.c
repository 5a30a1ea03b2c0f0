/* Forests of known, drawn and generated graphs against Kruskal's. Each graph is tried with its
 * reverses and without, since only the first has a round of picks. */
#include "tests/forest/answers.h"
#include "tests/support/parts.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void expect_weight(entry_list arcs, double expected)
{
    for (int reverses = 0; reverses < 2; reverses++) {
        arcs.symmetric = reverses;
        double weight = expect_kruskals_forest(&arcs, reverses);
        EXPECT(weight == expected, "the forest weighs %.17g, not %.17g", weight, expected);
    }
}

static void zero_tiny_and_negative_weights_are_ordinary(void **state)
{
    (void)state;
    expect_weight(ARCS(3, {0, 1, 0}, {1, 2, 2}, {0, 2, 3}), 2);
    expect_weight(ARCS(3, {0, 2, 1}, {0, 1, 1e-9}, {1, 2, 1e-9}), 2e-9);
    expect_weight(ARCS(3, {0, 1, 2}, {0, 2, 3}, {2, 1, -2}, {1, 2, 1}), 0);
    expect_weight(ARCS(3, {0, 1, 0.0}, {1, 0, -0.0}, {1, 2, DBL_TRUE_MIN}, {0, 2, 1}),
                  DBL_TRUE_MIN);
    expect_weight(ARCS(3, {0, 1, INT32_MAX}, {1, 2, INT32_MIN}, {0, 2, INT32_MAX - 1}), -2);
}

static void loops_and_parallel_arcs_are_not_summed(void **state)
{
    (void)state;
    expect_weight(ARCS(3, {0, 0, 1}, {0, 1, 9}, {1, 0, 4}, {1, 1, 0}, {0, 1, 4}, {2, 2, 1}), 4);
}

static void of_equal_weights_the_earlier_wins(void **state)
{
    (void)state;
    entry_list complete = {.rows = 5, .columns = 5};
    for (int from = 4; from > 0; from--) {
        for (int to = 0; to < from; to++) {
            add_entry(&complete, from, to, 0.1);
        }
    }
    expect_weight(complete, 0.4);
    free_entries(&complete);
}

static void every_component_gets_a_tree(void **state)
{
    (void)state;
    expect_weight(ARCS(7, {0, 1, 1}, {1, 2, 1}, {2, 0, 1}, {4, 5, 1}, {5, 6, 1}, {6, 4, 1}), 4);
    static const int sizes[] = {0, 1, 65};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        expect_weight((entry_list){.rows = sizes[s], .columns = sizes[s]}, 0);
    }
}

static void the_weight_is_rounded_once(void **state)
{
    (void)state;
    expect_weight(ARCS(4, {0, 1, 2e9}, {1, 2, 2e9}, {2, 3, 2e9}), 6e9);
    expect_weight(ARCS(4, {0, 1, 1e300}, {1, 2, -0.1}, {2, 3, -1e300}), -0.1);
    expect_weight(ARCS(4, {0, 1, 1}, {1, 2, DBL_EPSILON / 2}, {2, 3, 1e-200}), 1 + DBL_EPSILON);
    expect_weight(ARCS(4, {0, 1, DBL_MAX}, {1, 2, DBL_MAX}, {2, 3, -DBL_MAX}), DBL_MAX);
    expect_weight(ARCS(3, {0, 1, -DBL_MAX}, {1, 2, -DBL_MAX}), -INFINITY);
}

typedef enum weighting {
    AS_GIVEN,
    ONES,
    FEW_VALUES,
    FRACTIONS,
    LAST_BITS,
    NESTED,
    WEIGHTINGS
} weighting;

static void reweigh(entry_list *arcs, weighting kind, dice *random)
{
    for (int k = 0; k < arcs->count; k++) {
        /* One outlier leaves the others alike in their leading bits. Nested weights make a stage
         * settle few heavier edges. */
        const double weights[] = {arcs->entries[k].value,
                                  1,
                                  draw_below(random, 3),
                                  draw_between(random, -1, 1),
                                  k == 0 ? -1e100 : 1 + draw_below(random, 50) * DBL_EPSILON,
                                  1000 * fmax(arcs->entries[k].row, arcs->entries[k].column)};
        arcs->entries[k].value = weights[kind];
    }
}

static void try_layouts(entry_list *arcs, const char *name, int seed, dice *random)
{
    for (int reverses = 0; reverses < 2; reverses++) {
        int parts = draw_one_in(random, 2) ? 0 : 1 + arcs->count / (1 + draw_below(random, 3));
        int batches = draw_one_in(random, 2) ? 0 : 16 + arcs->count / (1 + draw_below(random, 6));
        describe_case("%s, seed %d: %d vertices, %d arcs, reverses %d, parts of %d, batches of %d",
                      name, seed, arcs->rows, arcs->count, reverses, parts, batches);
        arcs->symmetric = reverses;
        limit_parts(parts);
        limit_batches(batches);
        expect_kruskals_forest(arcs, draw_below(random, 2));
    }
    limit_parts(0);
    limit_batches(0);
    free_entries(arcs);
}

static void drawn_graphs_get_kruskals_forest(void **state)
{
    (void)state;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + test_run()->draws;
         seed++) {
        dice random = {(uint64_t)seed};
        int vertices = 1 + draw_below(&random, draw_one_in(&random, 4) ? 200 : 5000);
        entry_list arcs = draw_graph(&random, (graph_shape)(seed % GRAPH_SHAPES), vertices);
        reweigh(&arcs, draw_one_in(&random, 2) ? AS_GIVEN : seed % WEIGHTINGS, &random);
        try_layouts(&arcs, "drawn", seed, &random);
    }
}

/* The sample misses the few edges that are left, or tells nothing about them. */
static void the_smallest_batches_make_progress(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list arcs = generated_graph("random:7:3", draw_bits(&random));
    limit_batches(16);
    for (int reverses = 0; reverses < 2; reverses++) {
        arcs.symmetric = reverses;
        expect_kruskals_forest(&arcs, 0);
    }
    limit_batches(0);
    free_entries(&arcs);
}

/* Enough for teams, hubs, several stages and a giant. */
static const char *const specs[] = {"rmat:13", "random:16:2", "ssca2:12", "grid:200", "dag:9:200"};

static entry_list weighted_graph(size_t s, int seed, dice *random)
{
    entry_list arcs = generated_graph(specs[s], (uint64_t)seed);
    reweigh(&arcs, (s + (size_t)seed - 1) % WEIGHTINGS, random);
    return arcs;
}

static void generated_graphs_get_kruskals_forest(void **state)
{
    (void)state;
    int seed = test_run()->first_seed + job_ranks() - 1;
    dice random = {(uint64_t)seed};
    for (size_t s = 0; s < COUNT_OF(specs); s++) {
        entry_list arcs = weighted_graph(s, seed, &random);
        try_layouts(&arcs, specs[s], seed, &random);
    }
}

/* Each vertex picks the next, so a walk from each to the end would outlast the time limit. */
static void a_long_slope_costs_little(void **state)
{
    (void)state;
    enum { VERTICES = 300000 };
    entry_list path = {.rows = VERTICES, .columns = VERTICES};
    for (int v = 1; v < VERTICES; v++) {
        add_entry(&path, v - 1, v, -v);
    }
    expect_weight(path, -0.5 * VERTICES * (VERTICES - 1));
    free_entries(&path);
}

static entry_list samples[COUNT_OF(specs)];
static forest_answer on_cores[COUNT_OF(specs)];

static void answer_on_cores(coppice_context *cores)
{
    for (size_t s = 0; s < COUNT_OF(specs); s++) {
        samples[s] = weighted_graph(s, 4, &(dice){s});
        samples[s].symmetric = s != 1;
        on_cores[s] = library_forest(cores, &samples[s], 0);
    }
}

static const char *grow_on_cores(void)
{
    return prepare_on_cores(answer_on_cores);
}

static void a_gpu_finds_the_same_bits(void **state)
{
    (void)state;
    for (size_t s = 0; s < COUNT_OF(specs); s++) {
        describe_case("%s", specs[s]);
        forest_answer on_gpu = library_forest(shared_context(), &samples[s], 0);
        expect_same_forest(&on_gpu, &on_cores[s], samples[s].rows);
        EXPECT(on_gpu.weight == on_cores[s].weight, "%a, not %a", on_gpu.weight,
               on_cores[s].weight);
        free_forest_answer(&on_gpu);
        free_forest_answer(&on_cores[s]);
        free_entries(&samples[s]);
    }
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest known[] = {
        cmocka_unit_test(zero_tiny_and_negative_weights_are_ordinary),
        cmocka_unit_test(loops_and_parallel_arcs_are_not_summed),
        cmocka_unit_test(of_equal_weights_the_earlier_wins),
        cmocka_unit_test(every_component_gets_a_tree),
        cmocka_unit_test(the_weight_is_rounded_once),
        cmocka_unit_test(the_smallest_batches_make_progress)};
    static const struct CMUnitTest drawn[] = {cmocka_unit_test(drawn_graphs_get_kruskals_forest)};
    static const struct CMUnitTest large[] = {
        cmocka_unit_test(generated_graphs_get_kruskals_forest),
        cmocka_unit_test(a_long_slope_costs_little)};
    static const struct CMUnitTest both[] = {cmocka_unit_test(a_gpu_finds_the_same_bits)};
    const test_group *const groups[] = {
        &(test_group){"cpu_against_cuda", both, COUNT_OF(both), grow_on_cores}, &interface_group,
        &(test_group){"known", known, COUNT_OF(known), NULL},
        &(test_group){"random", drawn, COUNT_OF(drawn), NULL},
        &(test_group){"large", large, COUNT_OF(large), NULL}};
    return run_groups(argc, argv, groups, COUNT_OF(groups));
}
