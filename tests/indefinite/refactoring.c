/* New values under one analysis, and values that need another. */
#include "tests/indefinite/groups.h"
#include "tests/indefinite/models.h"
#include "tests/indefinite/scaling.h"
#include "tests/indefinite/solved.h"
#include "tests/indefinite/spectrum.h"

#include <math.h>
#include <stdlib.h>

/* More weak pivots than the library corrects before it analyses again. */
enum { MANY = 400 };

static void interior_point_steps_keep_the_analysis(void **state)
{
    (void)state;
    for (int is_regularised = 0; is_regularised < 2; is_regularised++) {
        factored system = {0};
        for (int step = 0; step <= 12; step += 3) {
            describe_case("a gap of 1e-%d%s", step, is_regularised ? ", regularised" : "");
            entry_list a = saddle_point(&(dice){(uint64_t)test_run()->first_seed}, MANY,
                                        pow(10, -step), is_regularised * 1e-8);
            if (step == 0) {
                system = solver_of(&a, NULL);
            }
            EXPECT_OK(refactor(&system, &a));
            expect_solves_in_range(&system, &a, 1);
            expect_inertia(&system, MANY, 0);
            EXPECT_NEAR(info_of(&system).analyses, 1, 0);
            free_entries(&a);
        }
        free_factored(&system);
    }
}

/* The scales at the analysis are a poor start, and a residual is small in the scales that come of
 * it. */
static void other_units_spoil_no_solution_in_a_graph(void **state)
{
    (void)state;
    enum { CONSTRAINTS = 20, ROWS = 3 * CONSTRAINTS };
    for (int draw = 0; draw < 8; draw++) {
        describe_case("draw %d", draw);
        dice random = {(uint64_t)test_run()->first_seed + draw};
        entry_list a = saddle_point(&random, CONSTRAINTS, 1, 0);
        factored system = solver_in(shared_context(), &a, &plain_style, NULL);
        scaling units = draw_scaling(&random, &a, 16);
        apply_scaling(&a, units);
        EXPECT_OK(replace_values(system.matrix, &a, &system.style));
        double x[ROWS];
        for (int i = 0; i < ROWS; i++) {
            x[i] = 1 / units.columns[i];
        }
        double *b = product_of(&a, x, 1);
        solve_request how = {1, .in_graph = true, .factors_first = true};
        if (try_solve(&system, how, b, x) != COPPICE_OK) {
            how.factors_first = draw % 2 == 0;
            EXPECT_OK(try_solve(&system, how, b, x));
        }
        for (int i = 0; i < ROWS; i++) {
            EXPECT_NEAR(x[i] * units.columns[i], 1, 1e-6);
        }
        free(b);
        free_scaling(&units);
        free_factored(&system);
        free_entries(&a);
    }
}

/* One pattern is in turn definite, indefinite, singular, negative definite and definite again. */
static void nothing_is_left_of_the_factor_before(void **state)
{
    (void)state;
    static const double shifts[] = {-1, 1.1, 0, 4, 9, 0, -1, -2};
    factored system = {0};
    for (size_t k = 0; k < COUNT_OF(shifts); k++) {
        describe_case("shift %zu, of %g", k, shifts[k]);
        entry_list a = floating_grids(NULL, 10, 1);
        for (int i = 0; i < a.rows; i++) {
            a.entries[i].value -= shifts[k];
        }
        if (k == 0) {
            system = solver_of(&a, OPTIONS(SMALL_PIECES));
        }
        EXPECT_OK(refactor(&system, &a));
        spectrum truth = spectrum_of(&a, NULL);
        expect_solves_in_range(&system, &a, 2);
        double log_determinant = expect_inertia(&system, truth.negative, truth.zero);
        if (truth.zero == 0) {
            EXPECT_NEAR(log_determinant, truth.log_determinant, 1e-9);
        }
        free_spectrum(&truth);
        free_entries(&a);
    }
    EXPECT_NEAR(info_of(&system).method, COPPICE_METHOD_CHOLESKY, 0);
    free_factored(&system);
}

typedef enum first_sight { NO_VALUES, OTHER_VALUES, WIDER_PATTERN, SIGHTS } first_sight;

/* What happens between a factorisation in a graph and the solve that finds it wanting. */
typedef enum meanwhile { NO_GRAPH, KEPT, FREED, GIVEN_NEW_VALUES, MEANWHILES } meanwhile;

/* The constraints go first, by a permutation in base 1 that does not outlast the call. */
static factored analysed_blindly(const entry_list *seen, bool has_values)
{
    int64_t *order = job_allocate(seen->rows, sizeof *order);
    for (int k = 0; k < seen->rows; k++) {
        order[k] = k < MANY ? MANY - k : k + 1;
    }
    factored system = {.context = shared_context(), .style = plain_style};
    matrix_input input = make_input(seen, &plain_style);
    input.sparse.values = has_values ? input.sparse.values : NULL;
    EXPECT_OK(create_from_input(system.context, &input, &system.matrix));
    EXPECT_OK(coppice_solver_analyse(
        system.matrix,
        OPTIONS(.ordering = COPPICE_ORDERING_GIVEN, .permutation = order, .permutation_bits = 64),
        &system.cholesky));
    free_input(&input);
    for (int k = 0; k < seen->rows; k++) {
        order[k] = -1;
    }
    free(order);
    return system;
}

static void factor_in_a_graph(factored *system, meanwhile then, const entry_list *other)
{
    EXPECT_OK(coppice_begin(system->context));
    EXPECT_OK(coppice_solver_factor(system->cholesky, system->matrix));
    EXPECT_OK(coppice_end(system->context));
    if (then == FREED) {
        coppice_matrix_free(system->matrix);
        system->matrix = NULL;
    } else if (then == GIVEN_NEW_VALUES) {
        EXPECT_OK(replace_values(system->matrix, other, &system->style));
    }
}

static void check_new_analysis(first_sight sight, meanwhile then)
{
    describe_case("first sight %d, meanwhile %d", sight, then);
    entry_list a = saddle_point(&(dice){1}, MANY, 1, 0);
    entry_list other = saddle_point(&(dice){2}, MANY, 1e3, 0);
    entry_list strong = saddle_point(&(dice){2}, MANY, 1, 100);
    /* Only the values of the weak diagonal then differ from the analysed pattern. */
    for (int i = 0; i < MANY && sight == OTHER_VALUES; i++) {
        add_entry(&a, i, i, 0);
        add_entry(&other, i, i, 0);
    }
    factored system = analysed_blindly(sight == NO_VALUES ? &a : &strong, sight != NO_VALUES);
    if (sight == NO_VALUES) {
        EXPECT_OK(replace_values(system.matrix, &a, &system.style));
    } else {
        coppice_matrix_free(system.matrix);
        system.matrix = create_matrix(system.context, &a, &system.style);
    }
    if (then == NO_GRAPH) {
        EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    } else {
        factor_in_a_graph(&system, then, &other);
    }
    expect_solves_in_range(&system, &a, 2);
    factored fresh = solver_of(&a, NULL);
    EXPECT_NEAR(expect_inertia(&system, MANY, 0), expect_inertia(&fresh, MANY, 0), 1e-8);
    EXPECT_NEAR(info_of(&system).analyses, 2, 0);

    /* The new plan serves from now on, for the whole of the pattern. */
    const entry_list *next = sight == NO_VALUES ? &other : &strong;
    coppice_matrix_free(system.matrix);
    system.matrix = create_matrix(system.context, next, &system.style);
    EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
    expect_solves_in_range(&system, next, 1);
    free(permutation_of(&system));
    EXPECT_NEAR(info_of(&system).analyses, 2, 0);
    free_factored(&fresh);
    free_factored(&system);
    free_entries(&strong);
    free_entries(&other);
    free_entries(&a);
}

static void values_that_the_plan_does_not_suit_get_a_new_one(void **state)
{
    (void)state;
    /* The two counts have no common factor, so enough draws take every pair. */
    for (int draw = 0; draw < test_run()->draws && draw < SIGHTS * MEANWHILES; draw++) {
        int seed = test_run()->first_seed + draw;
        check_new_analysis((first_sight)(seed % SIGHTS), (meanwhile)(seed % MEANWHILES));
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(interior_point_steps_keep_the_analysis),
    cmocka_unit_test(other_units_spoil_no_solution_in_a_graph),
    cmocka_unit_test(nothing_is_left_of_the_factor_before),
    cmocka_unit_test(values_that_the_plan_does_not_suit_get_a_new_one),
};

const test_group refactoring_group = {"refactoring", tests, COUNT_OF(tests), NULL};
