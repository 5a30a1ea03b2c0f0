/* Ties so stiff that rounding loses the other terms in their rows. */
#include "tests/cholesky/structures.h"
#include "tests/indefinite/groups.h"
#include "tests/indefinite/solved.h"

#include <math.h>
#include <stdlib.h>

static void expect_tied_grid(double stiffness, bool is_held, coppice_method method, bool in_graph)
{
    describe_case("a tie of %g, held %d, method %d, in a graph %d", stiffness, is_held, method,
                  in_graph);
    double b[TIED_ROWS];
    double due[TIED_ROWS];
    double x[TIED_ROWS];
    entry_list a = tied_grid(stiffness, is_held, b, due);
    factored system = solver_in(shared_context(), &a, &plain_style, OPTIONS(.method = method));
    /* A second attempt in a task graph takes another way. */
    for (int attempt = 0; attempt <= in_graph; attempt++) {
        coppice_status status = try_solve(
            &system, (solve_request){1, .in_graph = in_graph, .factors_first = true}, b, x);
        bool is_sound = is_held || stiffness < 1e13;
        bool has_lost_pivot = status == COPPICE_NOT_POSITIVE_DEFINITE && in_graph && !is_sound;
        EXPECT_STATUS(has_lost_pivot ? COPPICE_SINGULAR : status,
                      is_sound ? COPPICE_OK : COPPICE_SINGULAR);
        for (int i = 0; i < TIED_ROWS && is_sound; i++) {
            EXPECT_NEAR(x[i], due[i], is_held ? 1e-13 : 1e-14 * stiffness);
        }
    }
    free_factored(&system);
    free_entries(&a);
}

static void a_very_stiff_tie_is_refused_unless_it_is_held(void **state)
{
    (void)state;
    static const double stiffnesses[] = {1e7, 1e15, 1e16, 1e30};
    static const coppice_method methods[] = {COPPICE_METHOD_AUTO, COPPICE_METHOD_CHOLESKY,
                                             COPPICE_METHOD_LU};
    for (size_t s = 0; s < COUNT_OF(stiffnesses); s++) {
        for (int k = 0; k < 4 * (int)COUNT_OF(methods); k++) {
            expect_tied_grid(stiffnesses[s], k % 2 == 1, methods[k / 4], k / 2 % 2 == 1);
        }
    }
}

/* A free spring beside the grid gives a null pivot, which is not the tie's. */
static void a_held_tie_leaves_a_singular_system_solvable(void **state)
{
    (void)state;
    double b[TIED_ROWS + 2] = {[TIED_ROWS] = 1, -1};
    double due[TIED_ROWS];
    double x[TIED_ROWS + 2];
    entry_list a = tied_grid(1e20, true, b, due);
    a.rows = a.columns = TIED_ROWS + 2;
    add_entry(&a, TIED_ROWS, TIED_ROWS, 2);
    add_entry(&a, TIED_ROWS + 1, TIED_ROWS, -2);
    add_entry(&a, TIED_ROWS + 1, TIED_ROWS + 1, 2);
    for (int in_graph = 0; in_graph < 2; in_graph++) {
        factored system = solver_in(shared_context(), &a, &plain_style, NULL);
        solve_request how = {1, .in_graph = in_graph, .factors_first = true};
        EXPECT_OK(try_solve(&system, how, b, x));
        EXPECT_NEAR(x[TIED_ROWS] - x[TIED_ROWS + 1], 0.5, 1e-14);
        EXPECT_NEAR(x[0], due[0], 1e-13);
        free_factored(&system);
    }
    free_entries(&a);
}

static void a_weak_link_leaves_a_free_body_solvable(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(3, {0, 0, 1}, {1, 0, -1}, {1, 1, 1}, {2, 1, -1e-20}, {2, 2, 1e-20});
    factored system = solver_of(&a, NULL);
    double x[3];
    EXPECT_OK(try_solve(&system, (solve_request){.sides = 1}, (double[]){2, -2, 1e-20}, x));
    EXPECT_NEAR(x[0] - x[1], 2, 1e-14);
    EXPECT_NEAR(x[2] - x[1], 1, 1e-14);
    free_factored(&system);
}

static void no_kind_of_tie_spoils_a_success(void **state)
{
    (void)state;
    static const coppice_method methods[] = {COPPICE_METHOD_AUTO, COPPICE_METHOD_LDLT,
                                             COPPICE_METHOD_LU};
    for (int draw = 0; draw < 10 * test_run()->draws; draw++) {
        dice random = {(uint64_t)test_run()->first_seed + draw};
        double stiffness = pow(10, draw_between(&random, 8, draw % 2 == 0 ? 18 : 30));
        describe_case("draw %d, a stiffness of %g", draw, stiffness);
        double b[TIED_ROWS];
        double due[TIED_ROWS];
        double x[TIED_ROWS];
        entry_list a = draw_tied_grid(&random, stiffness, b, due);
        factored system =
            solver_in(shared_context(), &a, &plain_style, OPTIONS(.method = methods[draw % 3]));
        int manner = draw_below(&random, 8);
        solve_request how = {1, .in_place = manner & 1, .in_graph = manner & 2,
                             .factors_first = true, .is_transposed = manner & 4};
        coppice_status status = try_solve(&system, how, b, x);
        if (status == COPPICE_OK) {
            EXPECT_NEAR(error_of_tied_grid(x, due), 0, 0.03);
        } else if (!how.in_graph) {
            EXPECT_STATUS(status, stiffness < 1e12 ? COPPICE_OK : COPPICE_SINGULAR);
        }
        free_factored(&system);
        free_entries(&a);
    }
}

/* The analysis has seen no tie, so the first task graph cannot wait to test it. */
static void a_tie_that_comes_later_is_tested_at_the_second_attempt(void **state)
{
    (void)state;
    double b[TIED_ROWS];
    double due[TIED_ROWS];
    double x[TIED_ROWS];
    for (int is_harmless = 0; is_harmless < 2; is_harmless++) {
        entry_list mild = tied_grid(1, false, b, due);
        entry_list a = tied_grid(is_harmless ? 2e12 : 1e15, false, b, due);
        factored system = solver_in(shared_context(), &mild, &plain_style,
                                    OPTIONS(.method = COPPICE_METHOD_CHOLESKY));
        EXPECT_OK(replace_values(system.matrix, &a, &system.style));
        solve_request how = {1, .in_graph = true, .factors_first = true};
        EXPECT_STATUS(try_solve(&system, how, b, x), COPPICE_SINGULAR);
        EXPECT_STATUS(try_solve(&system, how, b, x), is_harmless ? COPPICE_OK : COPPICE_SINGULAR);
        EXPECT(!is_harmless || error_of_tied_grid(x, due) < 0.01, "x is wrong");
        free_factored(&system);
        free_entries(&mild);
        free_entries(&a);
    }
}

/* The scaled matrix has a least eigenvalue of 3e-14, but less if only its rows are scaled. */
static void a_tie_in_a_long_rod_gives_lu_no_null_pivot(void **state)
{
    (void)state;
    enum { ROWS = 255, TIE = ROWS / 2 };
    entry_list a = empty_symmetric(ROWS);
    double stiffness = 0x1p37;
    for (int i = 0; i < ROWS; i++) {
        add_entry(&a, i, i, i == TIE || i == TIE - 1 ? stiffness + 1 : 2);
        if (i > 0) {
            add_entry(&a, i, i - 1, i == TIE ? -stiffness : -1);
        }
    }
    factored system = solver_of(&a, OPTIONS(.method = COPPICE_METHOD_LU));
    expect_determinant(&system, 1, 0);
    free_factored(&system);
    free_entries(&a);
}

/* Each has a null vector of its own, which is not a shift. */
static void a_stiff_free_body_leaves_a_soft_one_solvable(void **state)
{
    (void)state;
    entry_list a =
        SYMMETRIC(4, {0, 0, 1e20}, {1, 0, 2e20}, {1, 1, 4e20}, {2, 2, 1}, {3, 2, 3}, {3, 3, 9});
    factored system = solver_of(&a, NULL);
    double x[4];
    EXPECT_OK(try_solve(&system, (solve_request){.sides = 1}, (double[]){1e20, 2e20, 2, 6}, x));
    EXPECT_NEAR(x[0] + 2 * x[1], 1, 1e-14);
    EXPECT_NEAR(x[2] + 3 * x[3], 2, 1e-14);
    free_factored(&system);
}

typedef enum bystander { PENALTIES, LARGE_SOLUTION, STIFFER_FREE_SPRING, BYSTANDERS } bystander;

static void no_other_part_hides_a_loose_tie(void **state)
{
    (void)state;
    enum { ROWS = 6 * TIED_ROWS };
    for (int k = 0; k < 2 * BYSTANDERS; k++) {
        bystander kind = (bystander)(k / 2);
        describe_case("kind %d, by LU %d", kind, k % 2);
        double b[ROWS] = {0};
        double due[TIED_ROWS];
        double x[ROWS];
        entry_list a = tied_grid(1e20, false, b, due);
        a.rows = a.columns = ROWS;
        for (int i = TIED_ROWS; i < ROWS; i++) {
            add_entry(&a, i, i, kind == LARGE_SOLUTION ? 1 : 1e30);
            b[i] = kind == LARGE_SOLUTION ? 1e30 : 0;
        }
        if (kind == STIFFER_FREE_SPRING) {
            add_entry(&a, ROWS - 1, ROWS - 2, -1e30);
        }
        factored system = solver_of(&a, OPTIONS(.method = k % 2 ? COPPICE_METHOD_LU : 0));
        EXPECT_STATUS(try_solve(&system, (solve_request){.sides = 1}, b, x), COPPICE_SINGULAR);
        free_factored(&system);
        free_entries(&a);
    }
}

/* No row is soft. The spring should follow the first unknown, but its rows have lost that. */
static void a_part_that_hangs_by_a_lost_entry_is_refused(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(3, {0, 0, 1}, {1, 0, -1e-20}, {1, 1, 1}, {2, 1, -1}, {2, 2, 1});
    factored system = solver_of(&a, NULL);
    double x[3];
    EXPECT_STATUS(try_solve(&system, (solve_request){.sides = 1}, (double[]){1, 0, 0}, x),
                  COPPICE_SINGULAR);
    free_factored(&system);
}

/* The rotation of a free body moves its soft parts unequally, yet strains none. */
static void a_free_body_may_have_soft_parts(void **state)
{
    (void)state;
    for (int draw = 0; draw < 4; draw++) {
        describe_case("draw %d", draw);
        entry_list a = draw_structure(&(dice){draw}, TRUSS, 60, 1);
        /* One more point hangs on two diagonal bars, from the first point and from the last. */
        int point = a.rows;
        a.rows = a.columns += 2;
        for (int d = 0; d < 2; d++) {
            add_entry(&a, point + d, point + d, 2e-20);
            for (int e = 0; e < 2; e++) {
                add_entry(&a, point + d, e, -1e-20);
                add_entry(&a, point + d, point - 2 + e, d == e ? -1e-20 : 1e-20);
            }
        }
        factored system = solver_of(&a, NULL);
        expect_solves_in_range(&system, &a, 1);
        free_factored(&system);
        free_entries(&a);
    }
}

/* A portal of three bars, which can sway. Its direction cosines have left 6e-17 of a zero. */
static void what_is_left_of_a_zero_holds_nothing(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(4, {0, 0, 1}, {1, 0, 6e-17}, {1, 1, 1}, {2, 0, -1}, {2, 2, 1},
                             {3, 2, 6e-17}, {3, 3, 1});
    factored system = solver_of(&a, NULL);
    expect_solves_in_range(&system, &a, 1);
    free_factored(&system);
}

/* A stiff truss on inclined rollers, whose rows are far smaller than the others. */
static void a_multiplier_is_no_soft_part(void **state)
{
    (void)state;
    for (int draw = 0; draw < 8; draw++) {
        describe_case("draw %d", draw);
        entry_list a = draw_structure(&(dice){draw}, TRUSS, 200, 10);
        scale_entries(&a, pow(10, 11 + draw % 4));
        for (int first = 0, end = a.rows; first < end; first += 8, a.rows = ++a.columns) {
            add_entry(&a, a.rows, first, 0.6);
            add_entry(&a, a.rows, first + 1, 0.8);
        }
        factored system = solver_of(&a, NULL);
        double *moves = draw_values(&(dice){draw}, (size_t)a.rows);
        double *b = product_of(&a, moves, 1);
        double *x = solution_of(&system, b, 1, false);
        expect_backward_error(&a, b, x, 1, REFINED_ERROR);
        free(moves);
        free(b);
        free(x);
        free_factored(&system);
        free_entries(&a);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(a_very_stiff_tie_is_refused_unless_it_is_held),
    cmocka_unit_test(a_held_tie_leaves_a_singular_system_solvable),
    cmocka_unit_test(a_weak_link_leaves_a_free_body_solvable),
    cmocka_unit_test(no_kind_of_tie_spoils_a_success),
    cmocka_unit_test(a_tie_that_comes_later_is_tested_at_the_second_attempt),
    cmocka_unit_test(a_tie_in_a_long_rod_gives_lu_no_null_pivot),
    cmocka_unit_test(a_stiff_free_body_leaves_a_soft_one_solvable),
    cmocka_unit_test(no_other_part_hides_a_loose_tie),
    cmocka_unit_test(a_part_that_hangs_by_a_lost_entry_is_refused),
    cmocka_unit_test(a_free_body_may_have_soft_parts),
    cmocka_unit_test(what_is_left_of_a_zero_holds_nothing),
    cmocka_unit_test(a_multiplier_is_no_soft_part),
};

const test_group loose_ties_group = {"loose_ties", tests, COUNT_OF(tests), NULL};
