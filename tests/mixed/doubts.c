/* What a float factor must leave to a double one. */
#include "tests/indefinite/models.h"
#include "tests/mixed/groups.h"

#include <math.h>
#include <stdlib.h>

/* With a load in the range, which refinement alone would not find fault with. */
static void expect_as_in_double(const entry_list *a, coppice_method method)
{
    double *b = load_in_range(a, 1);
    double *x = job_allocate(a->rows, sizeof *x);
    coppice_status statuses[2];
    for (int is_mixed = 0; is_mixed < 2; is_mixed++) {
        factored system = solver_in(shared_context(), a, &plain_style,
                                    is_mixed ? MIXED(.method = method) : OPTIONS(.method = method));
        statuses[is_mixed] = try_solve(&system, (solve_request){1, .factors_first = true}, b, x);
        EXPECT_PRECISION(&system, DOUBLE);
        free_factored(&system);
    }
    EXPECT_NEAR(statuses[1], statuses[0], 0);
    free(b);
    free(x);
}

static void singular_matrices_and_their_neighbours(void **state)
{
    (void)state;
    static const double shifts[] = {0, 1e-15, 1e-11, -1e-11, -1e-8};
    for (coppice_method method = COPPICE_METHOD_AUTO; method <= COPPICE_METHOD_LU; method++) {
        for (size_t s = 0; s < COUNT_OF(shifts); s++) {
            describe_case("method %d, a floating grid shifted by %g", method, shifts[s]);
            entry_list a = floating_grids(&(dice){s}, 18, 1);
            for (int i = 0; i < a.rows; i++) {
                *value_at(&a, i, i) *= 1 + shifts[s];
            }
            expect_as_in_double(&a, method);
            free_entries(&a);
        }
        describe_case("method %d, a float factor that is exact, with no small pivot", method);
        entry_list a = hidden_null_vectors(26, 1, false);
        expect_as_in_double(&a, method);
        free_entries(&a);
    }
}

static void values_beyond_the_range_of_float(void **state)
{
    (void)state;
    for (coppice_method method = COPPICE_METHOD_AUTO; method <= COPPICE_METHOD_LU; method++) {
        for (int decades = -50; decades <= 50; decades += 100) {
            describe_case("method %d, values of 1e%d", method, decades);
            entry_list a = generated_spd("poisson3d:6");
            for (entry *e = a.entries; e < a.entries + a.count; e++) {
                e->value *= pow(10, decades);
            }
            expect_as_in_double(&a, method);
            free_entries(&a);
        }
    }
}

/* The first body is solved at once. No norm shows the error in the second. */
static void a_tiny_load_gets_all_its_digits(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(3, {0, 0, 4}, {1, 1, 3}, {2, 1, 1}, {2, 2, 3});
    for (int is_short = 0; is_short < 2; is_short++) {
        factored system = solver_of(&a, MIXED(.max_refinements = is_short ? 1 : 0));
        double *x = solution_of(&system, (double[]){4, 4e-200, 4e-200}, 1, true);
        EXPECT_NEAR(x[0], 1, 1e-15);
        EXPECT_NEAR(x[1] * 1e200, 1, 2e-14);
        EXPECT_NEAR(x[2] * 1e200, 1, 2e-14);
        free(x);
        free_factored(&system);
    }
}

typedef enum request { INERTIA, PIVOTS, EXPORT, SOLVE_IN_GRAPH, FACTOR_IN_GRAPH, REQUESTS } request;

static void make_request(const factored *system, const entry_list *a, request what)
{
    double expected = poisson3d_log_determinant(7);
    if (what == INERTIA || what == PIVOTS) {
        EXPECT_NEAR(what == INERTIA ? expect_inertia(system, 0, 0)
                                    : pivots_of(system).log_determinant,
                    expected, 1e-10);
    } else if (what == EXPORT) {
        entry_list l = exported_factor(system);
        for (const entry *e = l.entries; e < l.entries + l.count; e++) {
            expected -= e->row == e->column ? 2 * log(e->value) : 0;
        }
        EXPECT_NEAR(expected, 0, 1e-10);
        free_entries(&l);
    } else {
        double *b = load_in_range(a, 1);
        double *x = job_allocate(a->rows, sizeof *x);
        EXPECT_OK(try_solve(
            system, (solve_request){1, .in_graph = true, .factors_first = what == FACTOR_IN_GRAPH},
            b, x));
        expect_accurate(a, b, x, 1);
        free(b);
        free(x);
    }
}

/* It is of the values that were factored, and later factors are double too. */
static void calls_that_need_a_double_factor_get_one(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson3d:7");
    entry_list other = copy_entries(&a);
    draw_spd_values(&(dice){1}, &other);
    for (int run = 0; run < 2 * REQUESTS; run++) {
        request what = (request)(run / 2);
        describe_case("request %d, method %d", what, 1 + run % 2);
        factored system = solver_of(&a, MIXED(.method = (coppice_method)(1 + run % 2)));
        EXPECT_PRECISION(&system, MIXED);
        EXPECT_OK(
            replace_values(system.matrix, what == FACTOR_IN_GRAPH ? &a : &other, &plain_style));
        make_request(&system, &a, what);
        EXPECT_PRECISION(&system, DOUBLE);
        EXPECT_OK(refactor(&system, &other));
        EXPECT_PRECISION(&system, DOUBLE);
        expect_solves_in_range(&system, &other, 2);
        EXPECT_NEAR(info_of(&system).analyses, 1, 0);
        free_factored(&system);
    }
    free_entries(&other);
    free_entries(&a);
}

static void a_solve_in_place_survives_the_change(void **state)
{
    (void)state;
    entry_list a = generated_spd("stokes3d:5");
    factored system = solver_of(&a, MIXED(.max_refinements = 1));
    EXPECT_PRECISION(&system, MIXED);
    double *b = load_in_range(&a, 40);
    double *x = solution_of(&system, b, 40, true);
    expect_accurate(&a, b, x, 40);
    EXPECT_PRECISION(&system, DOUBLE);
    free(b);
    free(x);
    free_factored(&system);
    free_entries(&a);
}

static void bad_input_is_no_fault_of_float(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(2, {0, 0, 3}, {1, 0, 1}, {1, 1, 3});
    factored system = solver_of(&a, MIXED());
    double x[2];
    EXPECT_STATUS(try_solve(&system, (solve_request){.sides = 1}, (double[]){1, NAN}, x),
                  COPPICE_NOT_FINITE);
    EXPECT_STATUS(refactor(&system, &SYMMETRIC(2, {0, 0, 3}, {1, 0, NAN}, {1, 1, 3})),
                  COPPICE_NOT_FINITE);
    EXPECT_OK(refactor(&system, &a));
    expect_solves_in_range(&system, &a, 1);
    EXPECT_PRECISION(&system, MIXED);
    coppice_solver *refused = NULL;
    EXPECT_STATUS(
        coppice_solver_analyse(system.matrix, OPTIONS(.precision = (coppice_precision)3), &refused),
        COPPICE_INVALID_ARGUMENT);
    free_factored(&system);
}

static void complex_values_keep_a_double_factor(void **state)
{
    (void)state;
    entry_list a = empty_complex(1, 1, GENERAL_VALUES);
    add_complex_entry(&a, 0, 0, __builtin_complex(1.0, 2.0));
    factored system = solver_of(&a, MIXED());
    expect_solves_in_range(&system, &a, 1);
    EXPECT_PRECISION(&system, DOUBLE);
    free_factored(&system);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(singular_matrices_and_their_neighbours),
                                          cmocka_unit_test(values_beyond_the_range_of_float),
                                          cmocka_unit_test(a_tiny_load_gets_all_its_digits),
                                          cmocka_unit_test(calls_that_need_a_double_factor_get_one),
                                          cmocka_unit_test(a_solve_in_place_survives_the_change),
                                          cmocka_unit_test(bad_input_is_no_fault_of_float),
                                          cmocka_unit_test(complex_values_keep_a_double_factor)};

const test_group doubts_group = {"doubts", tests, COUNT_OF(tests), NULL};
