/* What each method and option takes, and what it refuses. */
#include "tests/indefinite/groups.h"
#include "tests/indefinite/models.h"
#include "tests/indefinite/solved.h"

#include <math.h>
#include <stdlib.h>

static void auto_takes_cholesky_where_it_works(void **state)
{
    (void)state;
    entry_list definite = generated_spd("poisson3d:9");
    for (coppice_method method = COPPICE_METHOD_AUTO; method <= COPPICE_METHOD_LDLT; method++) {
        factored system = solver_of(&definite, OPTIONS(.method = method));
        EXPECT_NEAR(expect_inertia(&system, 0, 0), poisson3d_log_determinant(9), 1e-9);
        EXPECT_NEAR(info_of(&system).method, method ? method : COPPICE_METHOD_CHOLESKY, 0);
        free_factored(&system);
    }
    entry_list shifted = generated_spd("shifted3d:12");
    coppice_inertia known = shifted3d_inertia(12);
    factored system = solver_of(&shifted, NULL);
    EXPECT_NEAR(expect_inertia(&system, known.negative, 0), known.log_determinant, 1e-9);
    EXPECT_NEAR(pivots_of(&system).log_determinant, known.log_determinant, 1e-9);
    EXPECT_NEAR(info_of(&system).method, COPPICE_METHOD_LDLT, 0);
    EXPECT_NEAR(info_of(&system).failed_column, -1, 0);
    free_factored(&system);
    free_entries(&shifted);
    free_entries(&definite);
}

/* By either name. `column` counts from 1. */
static void expect_cholesky_refuses(const entry_list *a, int column)
{
    const coppice_solver_options *options =
        OPTIONS(.ordering = COPPICE_ORDERING_NATURAL, .method = COPPICE_METHOD_CHOLESKY);
    factored systems[] = {
        solver_in(shared_context(), a, &plain_style, options),
        analysed_plainly(a, OPTIONS(.ordering = options->ordering, .method = COPPICE_METHOD_LDLT))};
    for (factored *system = systems; system < systems + 2; system++) {
        describe_case("column %d of %d", column, a->rows);
        EXPECT_STATUS(coppice_solver_factor(system->cholesky, system->matrix),
                      COPPICE_NOT_POSITIVE_DEFINITE);
        EXPECT_NAMED(column);
        EXPECT_NEAR(info_of(system).failed_column, column, 0);
        coppice_inertia inertia = {.size = sizeof inertia};
        EXPECT_REFUSED(coppice_solver_get_inertia(system->cholesky, &inertia));
        free_factored(system);
    }
}

/* Tasks still read the turns of a tile with a bad pivot, and other ranks those of any later tile.
 */
static void a_failure_leaves_no_turn_undefined(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list a = empty_symmetric(400);
    for (int i = 0; i < a.rows; i++) {
        for (int j = 0; j < i; j++) {
            add_entry(&a, i, j, draw_between(&random, -1, 1));
        }
    }
    for (int tile = 30; tile < 200; tile += 40) {
        describe_case("tiles of %d", tile);
        factored system = solver_in(
            shared_context(), &a, &plain_style,
            OPTIONS(.method = COPPICE_METHOD_CHOLESKY, .tile_size = tile, .subtree_bytes = 1));
        EXPECT_STATUS(coppice_solver_factor(system.cholesky, system.matrix),
                      COPPICE_NOT_POSITIVE_DEFINITE);
        free_factored(&system);
    }
    free_entries(&a);
}

static void cholesky_refuses_a_negative_eigenvalue(void **state)
{
    (void)state;
    expect_cholesky_refuses(&SYMMETRIC(2, {1, 0, 1}), 1);
    expect_cholesky_refuses(&SYMMETRIC(2, {0, 0, 1}, {1, 0, 2}, {1, 1, 1}), 2);
    expect_cholesky_refuses(&SYMMETRIC(3, {0, 0, 1}, {1, 0, 1}, {1, 1, 2}, {2, 1, 1}, {2, 2, -1}),
                            3);
    /* Its second pivot is 0, as if it were semidefinite. */
    expect_cholesky_refuses(&SYMMETRIC(3, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {2, 1, 1e-3}, {2, 2, 1}),
                            2);
    entry_list barely = floating_grids(NULL, 8, 1);
    for (int i = 0; i < barely.rows; i++) {
        barely.entries[i].value -= 1e-10;
    }
    expect_cholesky_refuses(&barely, barely.rows);
    free_entries(&barely);
}

/* The order stays as it is asked for, even though that meets weak pivots first. */
static void a_quasi_definite_matrix_needs_no_pairs(void **state)
{
    (void)state;
    entry_list a = saddle_point(&(dice){1}, 300, 1, 1e-8);
    factored paired = solver_of(&a, NATURAL_ORDER);
    factored unpaired = analysed_plainly(&a, NATURAL_ORDER);
    factored system =
        solver_of(&a, OPTIONS(.ordering = COPPICE_ORDERING_NATURAL, .is_quasi_definite = 1));
    expect_solves_in_range(&system, &a, 1);
    EXPECT_NEAR(info_of(&system).perturbed_pivots, 0, 0);
    int *order = permutation_of(&system);
    int *of_cholesky = permutation_of(&unpaired);
    assert_memory_equal(order, of_cholesky, a.rows * sizeof *order);
    EXPECT_NEAR(expect_inertia(&system, 300, 0), expect_inertia(&paired, 300, 0), 1e-6);
    free(order);
    free(of_cholesky);
    free_factored(&system);
    free_factored(&unpaired);
    free_factored(&paired);
    free_entries(&a);
}

/* Few zero pivots are corrected, and many bring a new analysis. */
static void a_false_claim_to_be_quasi_definite_does_no_harm(void **state)
{
    (void)state;
    for (int constraints = 40; constraints <= 400; constraints *= 10) {
        describe_case("%d constraints", constraints);
        entry_list a = saddle_point(&(dice){1}, constraints, 1, 0);
        factored honest = solver_of(&a, NULL);
        factored system =
            solver_of(&a, OPTIONS(.ordering = COPPICE_ORDERING_NATURAL, .is_quasi_definite = 1));
        expect_solves_in_range(&system, &a, 2);
        EXPECT_NEAR(expect_inertia(&system, constraints, 0),
                    expect_inertia(&honest, constraints, 0), 1e-8);
        coppice_solver_info info = info_of(&system);
        assert_true(constraints < 100 ? info.perturbed_pivots > 0 : info.analyses == 2);
        free_factored(&system);
        free_factored(&honest);
        free_entries(&a);
    }
}

/* A graph has only plain refinement. Another factor would show in the pivots or the analyses. */
static void gmres_serves_where_refinement_stalls(void **state)
{
    (void)state;
    entry_list a = soft_saddle_point(100, 1e-11);
    double *b = load_in_range(&a, 2);
    double *x = job_allocate(2 * (size_t)a.rows, sizeof *x);
    const coppice_solver_options *options =
        OPTIONS(.ordering = COPPICE_ORDERING_NATURAL, .is_quasi_definite = 1);
    for (int i = 100; i < a.rows; i++) {
        b[i] += 1;
    }
    factored system = solver_of(&a, options);
    EXPECT_OK(try_solve(&system, (solve_request){.sides = 2}, b, x));
    expect_accurate(&a, b, x, 2);
    coppice_solver_info info = info_of(&system);
    EXPECT(info.perturbed_pivots == 0 && info.analyses == 1 && info.refinements > 1,
           "%lld perturbed pivots, %lld analyses and %d refinements",
           (long long)info.perturbed_pivots, (long long)info.analyses, info.refinements);
    assert_int_not_equal(try_solve(&system, (solve_request){2, .in_graph = true}, b, x),
                         COPPICE_OK);
    free_factored(&system);
    free(x);
    free(b);
    free_entries(&a);
}

/* Its scaled form is well-conditioned, and b is far from what the scales suggest. */
static void a_badly_scaled_negative_matrix_solves(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(2, {0, 0, -2.3856628024960238e19}, {1, 0, 16.329826457205360},
                             {1, 1, -2.1537837211146937e-16});
    double b[] = {0, 1};
    factored system = solver_of(&a, NULL);
    double *x = solution_of(&system, b, 1, false);
    expect_accurate(&a, b, x, 1);
    expect_inertia(&system, 2, 0);
    free(x);
    free_factored(&system);
}

static void only_a_definite_matrix_has_a_factor_to_export(void **state)
{
    (void)state;
    entry_list refused[] = {saddle_point(&(dice){1}, 20, 1, 0), floating_grids(NULL, 5, 1)};
    for (entry_list *a = refused; a < refused + COUNT_OF(refused); a++) {
        factored system = solver_of(a, OPTIONS(.method = COPPICE_METHOD_LDLT));
        coppice_sparse *factor = NULL;
        EXPECT_STATUS(coppice_cholesky_export(system.cholesky, &factor),
                      COPPICE_NOT_POSITIVE_DEFINITE);
        assert_null(factor);
        expect_solves_in_range(&system, a, 1);
        free_factored(&system);
        free_entries(a);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(auto_takes_cholesky_where_it_works),
    cmocka_unit_test(cholesky_refuses_a_negative_eigenvalue),
    cmocka_unit_test(a_failure_leaves_no_turn_undefined),
    cmocka_unit_test(a_quasi_definite_matrix_needs_no_pairs),
    cmocka_unit_test(a_false_claim_to_be_quasi_definite_does_no_harm),
    cmocka_unit_test(gmres_serves_where_refinement_stalls),
    cmocka_unit_test(a_badly_scaled_negative_matrix_solves),
    cmocka_unit_test(only_a_definite_matrix_has_a_factor_to_export),
};

const test_group methods_group = {"methods", tests, COUNT_OF(tests), NULL};
