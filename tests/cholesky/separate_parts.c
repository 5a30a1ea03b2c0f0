/* Each part of a matrix that nothing joins to the rest is judged alone, in every manner of solving.
 */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"
#include "tests/cholesky/structures.h"

#include <math.h>
#include <stdlib.h>

typedef struct chain_layout {
    int count;
    int sides;
    bool has_zeros;
} chain_layout;

typedef struct chains {
    entry_list a;
    double *b;
    int loose;
} chains;

/* Chains of four whose rows lie far apart. All but one are held, in turn firmly under a huge load,
 * and so weakly that they too have grown. */
static chains draw_chains(int seed, chain_layout of)
{
    dice random = {seed};
    int loose = draw_below(&random, of.count);
    entry_list a = empty_symmetric((of.has_zeros && seed % 2 == 0 ? 6 : 4) * of.count);
    double *b = job_allocate((size_t)of.sides * a.rows, sizeof *b);
    for (int i = 0; i < a.rows; i++) {
        int chain = i % of.count;
        double support = i >= of.count || chain == loose ? 0 : chain % 3 ? 1e-11 : 1;
        add_entry(&a, i, i, i < 4 * of.count ? support : 1);
        b[(of.sides - 1) * a.rows + i] = chain == loose ? 1 : 1e12;
    }
    for (int i = of.count; i < 4 * of.count; i++) {
        add_spring(&a, i, i - of.count, draw_between(&random, 1, 10));
    }
    for (int i = 1; i < of.count && of.has_zeros; i++) {
        add_spring(&a, i, i - 1, 0);
    }
    /* Bodies whose rows are all fixed give the pattern more components than the values have. */
    for (int i = 4 * of.count; i < a.rows; i += 2) {
        add_spring(&a, i + 1, i, 0);
    }
    return (chains){a, b, loose};
}

static void free_chains(chains *drawn)
{
    free(drawn->b);
    free_entries(&drawn->a);
}

/* Whether rounding leaves a loose chain a positive last pivot is luck, so this draws until it does.
 */
static void expect_loose_chain_found(int seed, chain_layout of, solve_manner manner)
{
    coppice_status status = COPPICE_NOT_POSITIVE_DEFINITE;
    for (int k = seed; status == COPPICE_NOT_POSITIVE_DEFINITE && k < seed + 60; k += 2) {
        describe_case("draw %d: %d chains, %d sides, manner %d", k, of.count, of.sides, manner);
        chains drawn = draw_chains(k, of);
        status = solve_in_manner(&drawn.a, drawn.b, of.sides, manner, NULL);
        drawn.a.entries[drawn.loose].value += 1;
        EXPECT_OK(solve_in_manner(&drawn.a, drawn.b, of.sides, manner, NULL));
        free_chains(&drawn);
    }
    EXPECT_STATUS(status, COPPICE_SINGULAR);
}

static void a_loose_component_is_found_among_many(void **state)
{
    (void)state;
    for (int k = 0; k < 4 * SOLVE_MANNERS; k++) {
        expect_loose_chain_found(101 * k, (chain_layout){2 + k * k / 2, 1 + k % 3, k % 4 < 2},
                                 k / 4);
    }
}

static void thousands_of_components_hide_none(void **state)
{
    (void)state;
    for (solve_manner manner = 0; manner < SOLVE_MANNERS; manner++) {
        expect_loose_chain_found(101 * manner, (chain_layout){1500, 8, manner % 2}, manner);
        expect_loose_chain_found(103 * manner, (chain_layout){300, 32, true}, manner);
    }
}

/* Adds sound pairs of rows under a huge load, which stored zeros join to `a`. Returns b. */
static double *beside_loaded_pairs(entry_list *a, int pairs)
{
    int first = a->rows;
    a->rows = a->columns = first + 2 * pairs;
    double *b = job_allocate(a->rows, sizeof *b);
    b[0] = 1;
    for (int i = first; i < a->rows; i += 2) {
        add_entry(a, i, i - 1, 0);
        add_entry(a, i, i, 2);
        add_entry(a, i + 1, i, -1);
        add_entry(a, i + 1, i + 1, 2);
        b[i] = 1e15;
    }
    return b;
}

/* Entries of six digits make it definite, with a solution that is small beside the other parts',
 * and a last pivot that is not very small. */
static void other_parts_hide_no_coarse_rounding(void **state)
{
    (void)state;
    for (int k = 0; k < 2 * SOLVE_MANNERS; k++) {
        int pairs = k % 2 == 0 ? 1 : 4200;
        solve_manner manner = k / 2;
        coppice_status status = COPPICE_NOT_POSITIVE_DEFINITE;
        for (int seed = 30 * k; status == COPPICE_NOT_POSITIVE_DEFINITE && seed < 30 * k + 30;
             seed++) {
            describe_case("draw %d, %d pairs, manner %d", seed, pairs, manner);
            entry_list a = draw_structure(&(dice){seed}, PLANE, 3000, 10);
            round_entries(&a, 6);
            double *b = beside_loaded_pairs(&a, pairs);
            status = solve_in_manner(&a, b, 1, manner, NULL);
            free(b);
            free_entries(&a);
        }
        bool in_graph = manner == IN_A_GRAPH || manner == UNREFINED_IN_A_GRAPH;
        EXPECT_STATUS(status, pairs > 1 && in_graph ? COPPICE_LIMIT_EXCEEDED : COPPICE_SINGULAR);
    }
}

/* The residual has both triangles, so the first pair feels the second's load. */
static void an_entry_in_one_triangle_joins_two_parts(void **state)
{
    (void)state;
    entry_list a = {.rows = 4, .columns = 4};
    for (int i = 0; i < 4; i++) {
        add_entry(&a, i, i, 2);
        add_entry(&a, i, i ^ 1, -1);
    }
    add_entry(&a, 1, 2, 1e-17);
    add_entry(&a, 2, 1, 0);
    for (solve_manner manner = 0; manner < SOLVE_MANNERS; manner++) {
        describe_case("manner %d", manner);
        EXPECT_OK(solve_in_manner(&a, (double[]){1e-40, 0, 1, 1}, 1, manner, NULL));
    }
    free_entries(&a);
}

/* The residual of a small loose part has few possible values, so one step can cancel its x. */
static void refinement_does_not_cover_up_a_loose_part(void **state)
{
    (void)state;
    int factored_by_luck = 0;
    for (int k = 0; k < 400; k++) {
        describe_case("draw %d", k);
        dice random = {k};
        entry_list a = draw_structure(&random, k % 2 ? CHAIN : STAR, 3 + k % 3, 4);
        double *b = beside_loaded_pairs(&a, 1);
        factored_by_luck += is_refused(&a, b, IN_A_GRAPH);
        free(b);
        free_entries(&a);
    }
    assert_true(factored_by_luck > 0);
}

/* Pairs of rows on a unit spring. Each pair has a support, and a spring of `link` to the next. */
static entry_list linked_pairs(int count, double support, double link)
{
    entry_list a = empty_symmetric(2 * count);
    for (int i = 0; i < a.rows; i++) {
        add_entry(&a, i, i, i % 2 == 0 ? support : 0);
    }
    for (int i = 1; i < a.rows; i++) {
        add_spring(&a, i, i - 1, i % 2 == 1 ? 1 : link);
    }
    return a;
}

/* As a pulse on the mass matrix of discontinuous elements. */
static void loads_may_die_away_from_part_to_part(void **state)
{
    (void)state;
    enum { PAIRS = 1100 };
    for (int k = 0; k < 3 * SOLVE_MANNERS; k++) {
        double unit = (double[]){1e-12, 0.3, 1e10}[k % 3];
        describe_case("unit %g, manner %d", unit, k / 3);
        entry_list a = linked_pairs(PAIRS, k % 2 == 0 ? 0.1 : 1e-5, 0);
        scale_entries(&a, unit);
        double b[2 * PAIRS];
        for (int i = 0; i < a.rows; i++) {
            b[i] = exp(-0.35 * i);
        }
        EXPECT_OK(solve_in_manner(&a, b, 1, k / 3, NULL));
        free_entries(&a);
    }
}

/* Takes `a`. The load is huge, but for one of 1 on the last pair. */
static coppice_status solve_new_values(const factored *system, entry_list a, bool in_graph)
{
    double *b = job_allocate(a.rows, sizeof *b);
    for (int i = 0; i < a.rows; i++) {
        b[i] = i >= a.rows - 2 ? 1 : i % 2 == 0 ? 1e40 : 1e-40;
    }
    coppice_vector *vector = create_vector(system->context, a.rows, 1, b);
    EXPECT_OK(replace_values(system->matrix, &a, &system->style));
    if (in_graph) {
        EXPECT_OK(coppice_begin(system->context));
    }
    coppice_status status = coppice_cholesky_factor(system->cholesky, system->matrix);
    if (status == COPPICE_OK) {
        status = coppice_cholesky_solve(system->cholesky, vector, vector);
    }
    if (in_graph) {
        EXPECT_OK(status);
        status = coppice_end(system->context);
    }
    coppice_vector_free(vector);
    free(b);
    free_entries(&a);
    return status;
}

/* The last pair is cut off, and held only by the last bit of an entry. */
static entry_list with_last_pair_loose(entry_list a)
{
    int last = a.rows - 1;
    *value_at(&a, last - 1, last - 2) = 0;
    *value_at(&a, last - 1, last - 1) = 1;
    *value_at(&a, last, last) = 1 + 0x1p-52;
    return a;
}

static void new_values_can_cut_a_part_loose(void **state)
{
    (void)state;
    enum { PAIRS = 20000 };
    entry_list a = linked_pairs(PAIRS, 1, 1);
    factored system = analysed_plainly(&a, NATURAL_ORDER);
    for (int k = 0; k < 4; k++) {
        describe_case("turn %d", k);
        EXPECT_OK(solve_new_values(&system, copy_entries(&a), k / 2));
        EXPECT_STATUS(solve_new_values(&system, with_last_pair_loose(copy_entries(&a)), k % 2),
                      COPPICE_SINGULAR);
        /* This failure skips the tasks that number the parts, on some ranks. */
        entry_list bad = copy_entries(&a);
        *value_at(&bad, a.rows - 1, a.rows - 1) = NAN;
        EXPECT_STATUS(solve_new_values(&system, bad, k % 2), COPPICE_NOT_FINITE);
    }
    free_factored(&system);
    free_entries(&a);
}

static void a_graph_judges_any_number_of_parts_or_says_so(void **state)
{
    (void)state;
    enum { MOST = 4096 };
    for (int count = MOST; count <= MOST + 1; count++) {
        describe_case("%d parts", count);
        entry_list firm = linked_pairs(count, 1, 0);
        factored system = analysed_plainly(&firm, NATURAL_ORDER);
        EXPECT_OK(solve_new_values(&system, copy_entries(&firm), true));
        EXPECT_STATUS(solve_new_values(&system, linked_pairs(count, 1e-8, 0), true),
                      count > MOST ? COPPICE_LIMIT_EXCEEDED : COPPICE_OK);
        EXPECT_STATUS(solve_new_values(&system, with_last_pair_loose(copy_entries(&firm)), true),
                      count > MOST ? COPPICE_LIMIT_EXCEEDED : COPPICE_SINGULAR);
        EXPECT_OK(solve_new_values(&system, linked_pairs(count, 1e-8, 0), false));
        EXPECT_STATUS(solve_new_values(&system, with_last_pair_loose(copy_entries(&firm)), false),
                      COPPICE_SINGULAR);
        EXPECT_OK(solve_new_values(&system, linked_pairs(count, 1e-8, 0), true));
        EXPECT_STATUS(solve_new_values(&system, with_last_pair_loose(firm), true),
                      COPPICE_SINGULAR);
        free_factored(&system);
    }
}

static void a_graph_has_room_for_some_new_parts(void **state)
{
    (void)state;
    for (int count = 65; count < 1000; count *= 8) {
        describe_case("%d parts", count);
        entry_list whole = linked_pairs(count, 1, 1);
        factored system = analysed_plainly(&whole, NATURAL_ORDER);
        EXPECT_OK(solve_new_values(&system, linked_pairs(count, 1, 0), true));
        EXPECT_STATUS(
            solve_new_values(&system, with_last_pair_loose(linked_pairs(count, 1, 0)), true),
            count > 65 ? COPPICE_LIMIT_EXCEEDED : COPPICE_SINGULAR);
        EXPECT_OK(solve_new_values(&system, linked_pairs(count, 1e-8, 0), false));
        EXPECT_OK(solve_new_values(&system, linked_pairs(count, 1e-8, 0), true));
        free_factored(&system);
        free_entries(&whole);
    }
}

/* With that many rows, a solve that waits can judge all the parts at once, and has no doubt. */
static void a_graph_solves_what_was_solved_outside_one(void **state)
{
    (void)state;
    entry_list a = linked_pairs(5000, 1e-6 / 7, 0);
    int first = a.rows;
    a.rows = a.columns = 300000;
    for (int i = first; i < a.rows; i++) {
        add_entry(&a, i, i, 1);
    }
    factored system = factored_plainly(&a, NATURAL_ORDER);
    coppice_vector *x = create_vector(system.context, a.rows, 1, NULL);
    EXPECT_OK(coppice_vector_fill(x, 1));
    EXPECT_OK(coppice_cholesky_solve(system.cholesky, x, x));
    EXPECT_OK(coppice_begin(system.context));
    EXPECT_OK(coppice_cholesky_solve(system.cholesky, x, x));
    EXPECT_OK(coppice_end(system.context));
    coppice_vector_free(x);
    free_factored(&system);
    free_entries(&a);
}

/* As after a code has fixed most of its unknowns. */
static void parts_that_only_the_pattern_has_take_no_room(void **state)
{
    (void)state;
    entry_list a = linked_pairs(2, 1e-8, 0);
    a.rows = a.columns = 10000;
    for (int i = 4; i < a.rows; i++) {
        add_entry(&a, i, i, 1);
        if (i % 2 == 1) {
            add_entry(&a, i, i - 1, 0);
        }
    }
    factored system = analysed_plainly(&a, NATURAL_ORDER);
    EXPECT_OK(solve_new_values(&system, a, true));
    free_factored(&system);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(a_loose_component_is_found_among_many),
    cmocka_unit_test(thousands_of_components_hide_none),
    cmocka_unit_test(other_parts_hide_no_coarse_rounding),
    cmocka_unit_test(an_entry_in_one_triangle_joins_two_parts),
    cmocka_unit_test(refinement_does_not_cover_up_a_loose_part),
    cmocka_unit_test(loads_may_die_away_from_part_to_part),
    cmocka_unit_test(new_values_can_cut_a_part_loose),
    cmocka_unit_test(a_graph_judges_any_number_of_parts_or_says_so),
    cmocka_unit_test(a_graph_has_room_for_some_new_parts),
    cmocka_unit_test(a_graph_solves_what_was_solved_outside_one),
    cmocka_unit_test(parts_that_only_the_pattern_has_take_no_room),
};

const test_group separate_parts_group = {"separate_parts", tests, COUNT_OF(tests), NULL};
