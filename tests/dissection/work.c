/* What the choice of an ordering takes, in counted steps. */
#include "algorithms/dissection/dissection.h"
#include "algorithms/symbolic/hubs.h"
#include "algorithms/symbolic/ordering.h"
#include "runtime/call.h"
#include "tests/cholesky/factored.h"
#include "tests/dissection/graphs.h"
#include "tests/dissection/groups.h"
#include "tests/dissection/patterns.h"

#include <math.h>

/* Steps are those of minimum degree, for each arc. */
static void expect_dissections(entry_list a, int count, double most_steps)
{
    arena memory = {0};
    lists graph = graph_from(a, &memory);
    ordered_graph best = {0};
    ordering_work work = {0};
    EXPECT_OK(
        finish_call(shared_context(), choose_ordering(graph, (ordering_request){0}, &best, &work)));
    assert_int_equal(work.dissections, count);
    double steps = (double)work.degree_steps / (double)graph.starts[graph.count];
    EXPECT(steps <= most_steps, "minimum degree took %g steps an arc", steps);
    arena_release(&best.memory);
    arena_release(&memory);
}

static void a_hopeless_trial_ends_early(void **state)
{
    (void)state;
    expect_dissections(
        draw_constrained_grid(&(dice){1}, 60000, 1, (constraints){60, 2200, SCATTERED_TIES}), 1, 8);
}

static void a_large_mesh_gets_no_second_ordering(void **state)
{
    (void)state;
    expect_dissections(generated_spd("solid3d:20"), 1, 0);
    expect_dissections(generated_spd("poisson2d:100"), 1, 0);
    expect_dissections(
        draw_constrained_grid(&(dice){1}, 150, 150, (constraints){500, 100, SCATTERED_TIES}), 1, 0);
}

static void a_small_mesh_gets_no_dissection(void **state)
{
    (void)state;
    expect_dissections(generated_spd("poisson2d:32"), 0, 150);
}

static void the_hubs_are_the_constraints(void **state)
{
    (void)state;
    enum { SIDE = 100, COUNT = 200 };
    for (int form = 0; form <= TIE_FORMS; form++) {
        describe_case("form %d", form);
        arena memory = {0};
        entry_list a = form < TIE_FORMS ? draw_constrained_grid(&(dice){1}, SIDE, SIDE,
                                                                (constraints){COUNT, 80, form})
                                        : draw_pattern(&(dice){1}, ROUGH_SOLID, SIDE * SIDE);
        hub_set hubs;
        EXPECT_OK(finish_call(shared_context(), find_hubs(graph_from(a, &memory), &memory, &hubs)));
        assert_int_equal(hubs.count, form < TIE_FORMS ? COUNT : 0);
        for (int k = 0; k < hubs.count; k++) {
            assert_true(is_hub(&hubs, SIDE * SIDE + k));
        }
        arena_release(&memory);
    }
}

/* Of an order, which is checked to be one. */
static double flops_of(lists graph, const int32_t *order, arena *memory)
{
    bool *is_named = NEW(memory, bool, graph.count);
    for (int32_t k = 0; k < graph.count; k++) {
        assert_false(is_named[order[k]]);
        is_named[order[k]] = true;
    }
    elimination columns;
    EXPECT_OK(finish_call(shared_context(), eliminate(graph, order, memory, &columns)));
    return columns.flops;
}

static void minimum_degree_matches_amd_or_keeps_to_its_budget(void **state)
{
    (void)state;
    for (int kind = 0; kind < PATTERN_KINDS; kind++) {
        describe_case("pattern %d", kind);
        arena memory = {0};
        lists graph =
            graph_from(draw_pattern(&(dice){1}, kind, kind == WITH_HUBS ? 30000 : 3000), &memory);
        row_graph rows = {graph.count, graph.starts, graph.items, NULL};
        int32_t *order = NEW(&memory, int32_t, graph.count);
        EXPECT_OK(order_by_amd(graph, order));
        double amd = flops_of(graph, order, &memory);
        step_budget ample = {.allowed = INFINITY};
        EXPECT_OK(order_rows_by_degree(graph.context, rows, &ample, order));
        double ratio = flops_of(graph, order, &memory) / amd;
        EXPECT(!ample.is_spent && ratio < 1.15, "%.2f times AMD's flops", ratio);

        step_budget twice = {.allowed = 2 * (double)ample.taken};
        EXPECT_OK(order_rows_by_degree(graph.context, rows, &twice, order));
        assert_false(twice.is_spent);

        step_budget scant = {.allowed = (double)ample.taken / 2};
        EXPECT_OK(order_rows_by_degree(graph.context, rows, &scant, order));
        assert_true(scant.is_spent && scant.taken < ample.taken / 3 * 2);
        (void)flops_of(graph, order, &memory);
        arena_release(&memory);
    }
}

static void many_factorisations_get_a_better_order(void **state)
{
    (void)state;
    enum { DRAWS = 4 };
    double ratio = 0;
    for (uint64_t seed = 1; seed <= DRAWS; seed++) {
        entry_list a = draw_pattern(&(dice){seed}, ROUGH_SOLID, 20000);
        ratio += flops_for(&a, COPPICE_ORDERING_DISSECTION, 100000) /
                 flops_under(&a, COPPICE_ORDERING_DISSECTION) / DRAWS;
        free_entries(&a);
    }
    EXPECT(ratio < 0.99, "%.3f times the flops", ratio);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(many_factorisations_get_a_better_order),
    cmocka_unit_test(a_hopeless_trial_ends_early),
    cmocka_unit_test(a_large_mesh_gets_no_second_ordering),
    cmocka_unit_test(a_small_mesh_gets_no_dissection),
    cmocka_unit_test(the_hubs_are_the_constraints),
    cmocka_unit_test(minimum_degree_matches_amd_or_keeps_to_its_budget)};

const test_group work_group = {"work", tests, COUNT_OF(tests), NULL};
