/* Graphs that other tools get wrong, or on which level-by-level searches collapse. */
#include "tests/support/parts.h"
#include "tests/traversal/answers.h"

#include <stdlib.h>
#include <string.h>

static void expect_list(int_list actual, int count, const int *values)
{
    EXPECT(actual.count == count && memcmp(actual.values, values, count * sizeof *values) == 0,
           "a list of %d starts with %d, not one of %d with %d", actual.count, actual.values[0],
           count, values[0]);
}

#define EXPECT_LIST(actual, ...)                                                                   \
    expect_list(actual, sizeof((int[]){__VA_ARGS__}) / sizeof(int), (int[]){__VA_ARGS__})

static void loops_join_nothing(void **state)
{
    (void)state;
    entry_list arcs = ARCS(6, {0, 1, 1}, {1, 2, 1}, {2, 0, 1}, {3, 0, 1}, {2, 4, 1}, {0, 0, 1},
                           {1, 1, 1}, {2, 2, 1}, {3, 3, 1}, {4, 4, 1}, {5, 5, 1});
    answers all = library_answers(shared_context(), &arcs, &plain_style);
    EXPECT_LIST(all.of[STRONG_SIZES], 3, 1, 1, 1);
    EXPECT_LIST(all.of[WEAK_LABELS], 0, 0, 0, 0, 0, 5);
    EXPECT_LIST(all.of[CONDENSED_LEVELS], 1, 1, 1, 0, 2, 0);
    EXPECT_LIST(all.of[CYCLE], 0);
    free_answers(&all);
}

static void a_cycle_leaves_out_the_ways_in_and_out(void **state)
{
    (void)state;
    entry_list arcs = ARCS(4, {0, 1, 1}, {1, 2, 1}, {2, 1, 1}, {2, 3, 1});
    answers all = library_answers(shared_context(), &arcs, &plain_style);
    EXPECT_LIST(all.of[CYCLE], 1, 2);
    free_answers(&all);
}

static void empty_graphs_have_answers(void **state)
{
    (void)state;
    static const int sizes[] = {0, 1, 64, 65};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        expect_right_answers(&(entry_list){.rows = sizes[s], .columns = sizes[s]}, &plain_style);
    }
}

/* A round for each vertex would outlast the test's time limit. */
static void depth_costs_little(void **state)
{
    (void)state;
    enum { VERTICES = 200000 };
    dice random = {1};
    int *names = draw_permutation(&random, VERTICES);
    for (int is_ring = 0; is_ring < 2; is_ring++) {
        entry_list arcs = {.rows = VERTICES, .columns = VERTICES};
        for (int v = 0; v < VERTICES - !is_ring; v++) {
            add_entry(&arcs, names[v], names[(v + 1) % VERTICES], 1);
        }
        limit_parts(is_ring ? 0 : VERTICES / 2);
        answers all = library_answers(shared_context(), &arcs, &plain_style);
        EXPECT(all.of[STRONG_SIZES].count == (is_ring ? 1 : VERTICES), "wrong components");
        EXPECT(all.of[CYCLE].count == (is_ring ? VERTICES : 0), "wrong cycle");
        free_answers(&all);
        free_entries(&arcs);
    }
    free(names);
}

/* Each leaf has an arc from every hub. With `returns`, every other leaf has one back. */
static void try_hubs(int hubs, int leaves, bool returns)
{
    entry_list arcs = {.rows = hubs + leaves, .columns = hubs + leaves};
    for (int leaf = 0; leaf < leaves; leaf++) {
        for (int hub = leaves; hub < leaves + hubs; hub++) {
            add_entry(&arcs, leaf == 0 ? leaf : hub, leaf == 0 ? hub : leaf, 1);
        }
        if (returns && leaf % 2 == 1) {
            add_entry(&arcs, leaf, leaves + leaf % hubs, 1);
        }
    }
    finish_serially("never");
    expect_right_answers(&arcs, &plain_style);
    finish_serially("auto");
    free_entries(&arcs);
}

static void hubs_reach_all_their_neighbours(void **state)
{
    (void)state;
    try_hubs(1, 30000, true);
    try_hubs(6, 5000, true);
    /* On a GPU, more hubs at once than its list takes. */
    try_hubs(test_run()->needs_gpu ? 2800 : 6, 2100, false);
}

/* From a hub, the search forward ends in one sweep while the search backward has far to go. */
static void one_direction_outlasts_the_other(void **state)
{
    (void)state;
    enum { LEAVES = 3000, TAIL = 40, VERTICES = 1 + LEAVES + TAIL };
    dice random = {2};
    int *names = draw_permutation(&random, VERTICES);
    entry_list arcs = {.rows = VERTICES, .columns = VERTICES};
    for (int v = 1; v < VERTICES; v++) {
        add_entry(&arcs, names[v <= TAIL ? v : 0], names[v <= TAIL ? v - 1 : v], 1);
    }
    limit_parts(LEAVES / 8);
    finish_serially("never");
    expect_right_answers(&arcs, &plain_style);
    finish_serially("auto");
    limit_parts(0);
    free_entries(&arcs);
    free(names);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(loops_join_nothing),
    cmocka_unit_test(a_cycle_leaves_out_the_ways_in_and_out),
    cmocka_unit_test(empty_graphs_have_answers),
    cmocka_unit_test(depth_costs_little),
    cmocka_unit_test(hubs_reach_all_their_neighbours),
    cmocka_unit_test(one_direction_outlasts_the_other),
};

const test_group known_group = {"known", tests, COUNT_OF(tests), NULL};
