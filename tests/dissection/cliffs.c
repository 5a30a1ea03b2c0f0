/* Graphs on which one ordering alone needs several times the flops of another. */
#include "tests/dissection/groups.h"
#include "tests/dissection/patterns.h"

static void expect_flops_near(const entry_list *a, coppice_ordering ours, double reference)
{
    double ratio = flops_under(a, ours) / reference;
    EXPECT(ratio < 1.25, "ordering %d takes %.2f times the flops", ours, ratio);
}

/* AMD takes long on these, and needs more flops than METIS. */
static void expect_grid_near_metis(int width, int height, constraints added)
{
    entry_list a = draw_constrained_grid(&(dice){1}, width, height, added);
    double metis = flops_under(&a, COPPICE_ORDERING_METIS);
    expect_flops_near(&a, COPPICE_ORDERING_AUTO, metis);
    expect_flops_near(&a, COPPICE_ORDERING_DISSECTION, metis);
    free_entries(&a);
}

static void grid_with_scattered_constraints(void **state)
{
    (void)state;
    expect_grid_near_metis(300, 300, (constraints){300, 200, SCATTERED_TIES});
}

static void grid_with_long_constraints(void **state)
{
    (void)state;
    expect_grid_near_metis(240, 240, (constraints){160, 1000, SCATTERED_TIES});
}

static void path_with_long_constraints(void **state)
{
    (void)state;
    expect_grid_near_metis(30000, 1, (constraints){40, 1500, SCATTERED_TIES});
}

static void grid_with_constraints_too_short_for_hubs(void **state)
{
    (void)state;
    expect_grid_near_metis(300, 300, (constraints){1000, 12, SCATTERED_TIES});
}

static void grid_with_pairs_of_small_patches_tied(void **state)
{
    (void)state;
    expect_grid_near_metis(240, 240, (constraints){600, 20, TWO_PATCHES});
}

static void grid_with_lines_tied(void **state)
{
    (void)state;
    expect_grid_near_metis(300, 300, (constraints){50, 250, ALONG_A_LINE});
}

/* Last in the order, these would make a dense block that costs more than all of the grid. */
static void grid_with_many_patches_tied(void **state)
{
    (void)state;
    expect_grid_near_metis(200, 200, (constraints){1000, 100, ONE_PATCH});
}

/* Over the size up to which minimum degree is tried whatever the factor costs. */
enum { LARGE = 201000 };

static void expect_near_amd(entry_list a)
{
    expect_flops_near(&a, COPPICE_ORDERING_AUTO, flops_under(&a, COPPICE_ORDERING_AMD));
    free_entries(&a);
}

static void large_power_law_graph(void **state)
{
    (void)state;
    expect_near_amd(draw_pattern(&(dice){1}, WITH_HUBS, LARGE));
}

static void large_tree_with_loops(void **state)
{
    (void)state;
    expect_near_amd(draw_tree_with_loops(&(dice){1}, LARGE, LARGE / 20));
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(grid_with_scattered_constraints),
    cmocka_unit_test(grid_with_long_constraints),
    cmocka_unit_test(path_with_long_constraints),
    cmocka_unit_test(grid_with_constraints_too_short_for_hubs),
    cmocka_unit_test(grid_with_pairs_of_small_patches_tied),
    cmocka_unit_test(grid_with_lines_tied),
    cmocka_unit_test(grid_with_many_patches_tied),
    cmocka_unit_test(large_power_law_graph),
    cmocka_unit_test(large_tree_with_loops)};

const test_group cliffs_group = {"cliffs", tests, COUNT_OF(tests), NULL};
