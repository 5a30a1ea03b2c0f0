/* Singular systems whose null space is known. */
#include "tests/cholesky/structures.h"
#include "tests/indefinite/groups.h"
#include "tests/indefinite/models.h"
#include "tests/indefinite/solved.h"
#include "tests/indefinite/spectrum.h"

#include <math.h>
#include <stdlib.h>

static const solve_request ONE_SIDE = {.sides = 1};

static void expect_first_unit_load_is_refused(const factored *system, int n)
{
    double *b = job_allocate(n, sizeof *b);
    b[0] = 1;
    EXPECT_STATUS(try_solve(system, ONE_SIDE, b, b), COPPICE_SINGULAR);
    free(b);
}

/* Whether Cholesky meets a positive last pivot here is luck. Few draws skip some sides. */
static void grids_with_no_fixed_node_always_solve(void **state)
{
    (void)state;
    int stride = (24 + test_run()->draws - 1) / test_run()->draws;
    for (int side = 3 + test_run()->first_seed % stride; side <= 40; side += stride) {
        entry_list a = floating_grids(NULL, side, 1);
        for (int is_automatic = 0; is_automatic < 2; is_automatic++) {
            describe_case("%d x %d by %s", side, side, is_automatic ? "auto" : "coppice_cholesky");
            factored system = is_automatic ? solver_of(&a, NULL) : factored_plainly(&a, NULL);
            expect_solves_in_range(&system, &a, 1);
            expect_inertia(&system, 0, 1);
            double *constant = null_space_of(&system, &a, 1);
            EXPECT_NEAR(fabs(constant[a.rows / 2]) * side, 1, 1e-11);
            expect_first_unit_load_is_refused(&system, a.rows);
            expect_solves_in_range(&system, &a, 2);
            free(constant);
            free_factored(&system);
        }
        free_entries(&a);
    }
}

static void a_free_body_has_six_rigid_motions(void **state)
{
    (void)state;
    enum { SIDE = 5, N = 3 * SIDE * SIDE * SIDE };
    double places[N];
    entry_list a = free_body(SIDE, places);
    for (coppice_method method = COPPICE_METHOD_AUTO; method <= COPPICE_METHOD_LDLT; method++) {
        describe_case("method %d", method);
        factored system =
            solver_of(&a, OPTIONS(.method = method, .tile_size = 37, .subtree_bytes = 65536));
        expect_inertia(&system, 0, 6);
        expect_solves_in_range(&system, &a, 3);
        expect_first_unit_load_is_refused(&system, N);
        double *basis = null_space_of(&system, &a, 6);
        for (int axis = 0; axis < 3; axis++) {
            double shift[N] = {0};
            double turn[N] = {0};
            for (int first = 0; first < N; first += 3) {
                shift[first + axis] = 1;
                turn[first + axis] = -places[first + (axis + 1) % 3];
                turn[first + (axis + 1) % 3] = places[first + axis];
            }
            remove_parts(N, shift, basis, 6);
            remove_parts(N, turn, basis, 6);
            EXPECT_NEAR(sqrt(dot(N, shift, shift) + dot(N, turn, turn)), 0, 1e-10);
        }
        free(basis);
        free_factored(&system);
    }
    free_entries(&a);
}

static void check_many_null_pivots(entry_list a, int nullity, bool lists_them)
{
    factored system = solver_of(&a, NULL);
    expect_solves_in_range(&system, &a, 1);
    expect_inertia(&system, 0, nullity);
    assert_true(info_of(&system).perturbed_pivots >= nullity);
    expect_first_unit_load_is_refused(&system, a.rows);
    free(lists_them ? null_space_of(&system, &a, nullity) : NULL);
    free_factored(&system);
    free_entries(&a);
}

static void curl_curl_has_thousands_of_null_pivots(void **state)
{
    (void)state;
    check_many_null_pivots(curl_curl(6), 6 * 6 * 6 - 1, true);
    check_many_null_pivots(curl_curl(13), 13 * 13 * 13 - 1, false);
}

static void thousands_of_parts_float(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    check_many_null_pivots(floating_grids(&random, 2, 130), 130, true);
    check_many_null_pivots(floating_grids(&random, 3, 3000), 3000, false);
}

/* With many, the inertia may be refused, but not wrong. */
static void null_vectors_that_no_pivot_shows_are_found(void **state)
{
    (void)state;
    static const int counts[] = {1, 3, 14};
    for (size_t k = 0; k < 2 * COUNT_OF(counts) && k < (size_t)test_run()->draws; k++) {
        int count = counts[k / 2];
        bool has_signs = k % 2 == 1;
        describe_case("%d of them, %s", count, has_signs ? "indefinite" : "semidefinite");
        entry_list a = hidden_null_vectors(36, count, has_signs);
        factored system = solver_of(&a, NATURAL_ORDER);
        coppice_inertia inertia = {.size = sizeof inertia};
        if (count < 10 ||
            coppice_solver_get_inertia(system.cholesky, &inertia) != COPPICE_NO_CONVERGENCE) {
            expect_first_unit_load_is_refused(&system, a.rows);
            expect_inertia(&system, has_signs ? 12 * count : 0, count);
            free(null_space_of(&system, &a, count));
            expect_solves_in_range(&system, &a, 1);
        }
        free_factored(&system);
        free_entries(&a);
    }
}

static void projection_gives_the_shortest_solution(void **state)
{
    (void)state;
    entry_list a = curl_curl(5);
    spectrum truth = spectrum_of(&a, NULL);
    double *b = draw_values(&(dice){1}, a.rows);
    double *x = job_allocate(a.rows, sizeof *x);
    double *expected = least_squares_solution(&truth, b);
    factored system = solver_in(shared_context(), &a, &plain_style, OPTIONS(.projects = 1));
    for (int in_graph = 1; in_graph >= 0; in_graph--) {
        solve_request how = {1, .in_graph = in_graph, .factors_first = true};
        EXPECT_OK(try_solve(&system, how, b, x));
        for (int i = 0; i < a.rows; i++) {
            EXPECT_NEAR(x[i], expected[i], 1e-12);
        }
    }
    free_factored(&system);
    free(expected);
    free(x);
    free(b);
    free_spectrum(&truth);
    free_entries(&a);
}

/* The shift is exactly an eigenvalue: the lowest of a grid, and the middle one of a chain. */
static void inverse_iteration_finds_the_eigenvector(void **state)
{
    (void)state;
    entry_list shifted[] = {floating_grids(NULL, 9, 1), empty_symmetric(81)};
    for (int i = 1; i < 81; i++) {
        add_entry(&shifted[1], i, i - 1, -1);
    }
    for (int k = 0; k < 4; k++) {
        const entry_list *a = &shifted[k / 2];
        solve_request how = {1, .in_place = true, .in_graph = k % 2 == 1, .factors_first = true};
        describe_case("matrix %d%s", k / 2, how.in_graph ? ", in a graph" : "");
        factored system =
            solver_in(shared_context(), a, &plain_style, OPTIONS(.allows_singular = 1));
        double *x = draw_values(&(dice){1}, a->rows);
        double zeros[81] = {0};
        for (int step = 0; step < 3; step++, how.factors_first = false) {
            EXPECT_OK(try_solve(&system, how, x, x));
        }
        assert_true(dot(a->rows, x, x) > 0);
        EXPECT_NEAR(backward_error_of(a, zeros, x, 1), 0, NULL_ERROR);
        free(x);
        free_factored(&system);
    }
    free_entries(&shifted[0]);
    free_entries(&shifted[1]);
}

/* The first mode of the longer beams is within the tolerance of zero. A load near the clamp hardly
 * excites it, so an x without it would have a small residual, and its tip on the wrong side. */
static void a_soft_mode_is_not_left_out_of_x(void **state)
{
    (void)state;
    for (int k = 0; k < 8; k++) {
        int elements = (int[]){1500, 2000, 4000, 10000}[k / 2];
        coppice_method method = k % 2 == 0 ? COPPICE_METHOD_AUTO : COPPICE_METHOD_LDLT;
        describe_case("%d elements, method %d", elements, method);
        entry_list a = cantilever(elements, 1, 1e6);
        factored system = solver_of(&a, OPTIONS(.method = method));
        assert_int_equal(inertia_of(&system).negative, 0);
        double *b = job_allocate(2L * a.rows, sizeof *b);
        double *x = b + a.rows;
        b[a.rows / 10 - 2] = 6e6;
        coppice_status status = try_solve(&system, (solve_request){.sides = 1}, b, x);
        /* The longest is conditioned beyond 1e16, so the correction of a pivot has no digit. */
        if (status != COPPICE_SINGULAR || elements < 10000 || method != COPPICE_METHOD_LDLT) {
            EXPECT_OK(status);
            EXPECT_NEAR(x[a.rows - 2] / (0.1 * 0.1 * (3 - 0.1)), 1, 0.05);
        }
        free(b);
        free_factored(&system);
        free_entries(&a);
    }
}

/* Thousands of the grid's parts have that eigenvalue, and leave a zero pivot each. */
static void a_whole_shift_of_a_grid_is_solved(void **state)
{
    (void)state;
    enum { SIDE = 140, SHIFT = 4 };
    entry_list a = floating_grids(NULL, SIDE, 1);
    int negative = 0;
    for (int i = 0; i < a.rows; i++) {
        a.entries[i].value -= SHIFT;
        /* Mode (p, q) has the eigenvalue 4 - 2 cos(p pi / SIDE) - 2 cos(q pi / SIDE). */
        negative += i / SIDE + i % SIDE < SIDE;
    }
    factored system = solver_of(&a, NULL);
    expect_inertia(&system, negative, SIDE - 1);
    assert_true(info_of(&system).analyses > 2);
    double *b = load_in_range(&a, 1);
    double *x = job_allocate(a.rows, sizeof *x);
    EXPECT_OK(try_solve(&system, (solve_request){.sides = 1}, b, x));
    expect_backward_error(&a, b, x, 1, 1e-12);
    free(b);
    free(x);
    free_factored(&system);
    free_entries(&a);
}

static void one_spring_has_the_whole_tolerance(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(2, {0, 0, 1}, {1, 0, -1}, {1, 1, 1});
    factored system = solver_of(&a, NULL);
    for (int digits = 4; digits <= 16; digits++) {
        describe_case("b is off by 1e-%d", digits);
        double b[] = {1, -1 + pow(10, -digits)};
        double x[] = {0, 0};
        EXPECT_STATUS(try_solve(&system, ONE_SIDE, b, x),
                      digits < 8 ? COPPICE_SINGULAR : COPPICE_OK);
        EXPECT_NEAR(x[0] - x[1], digits >= 8, 1e-8);
    }
    free_factored(&system);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(one_spring_has_the_whole_tolerance),
    cmocka_unit_test(grids_with_no_fixed_node_always_solve),
    cmocka_unit_test(a_free_body_has_six_rigid_motions),
    cmocka_unit_test(curl_curl_has_thousands_of_null_pivots),
    cmocka_unit_test(thousands_of_parts_float),
    cmocka_unit_test(null_vectors_that_no_pivot_shows_are_found),
    cmocka_unit_test(projection_gives_the_shortest_solution),
    cmocka_unit_test(inverse_iteration_finds_the_eigenvector),
    cmocka_unit_test(a_soft_mode_is_not_left_out_of_x),
    cmocka_unit_test(a_whole_shift_of_a_grid_is_solved),
};

const test_group singular_group = {"singular", tests, COUNT_OF(tests), NULL};
