/* Which method each kind of values gets, and what it tells of them. */
#include "tests/complex/groups.h"
#include "tests/support/phases.h"
#include "tests/unsymmetric/models.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

typedef enum variant { DEFINITE, INDEFINITE, COMPLEX_SYMMETRIC, GENERAL, VARIANTS } variant;

enum { ORDER = 60, NEGATIVE_ROW = 41 };

/* All have one pattern and a dominant diagonal, so INDEFINITE has one negative eigenvalue. */
static entry_list draw_variant(dice *random, variant which)
{
    static const complex_kind kinds[VARIANTS] = {HERMITIAN_VALUES, HERMITIAN_VALUES,
                                                 SYMMETRIC_VALUES, GENERAL_VALUES};
    entry_list a = draw_spd(&(dice){1}, GRID, ORDER);
    draw_spd_values(random, &a);
    *value_at(&a, NEGATIVE_ROW, NEGATIVE_ROW) *= which == INDEFINITE ? -1 : 1;
    give_phases(random, &a, kinds[which], FREE_PHASES);
    return a;
}

static input_style general_style(dice *random)
{
    input_style style = draw_style(random);
    style.storage = COPPICE_GENERAL;
    return style;
}

static void expect_answers(const factored *system, const entry_list *a, variant which)
{
    expect_dense_answers(system, a);
    if (which <= INDEFINITE && info_of(system).method != COPPICE_METHOD_LU) {
        expect_inertia(system, which == INDEFINITE, 0);
    } else {
        EXPECT_NEAR(inertia_of(system).positive, -1, 0);
        EXPECT_NEAR(inertia_of(system).negative, -1, 0);
    }
}

static coppice_status expected_status(variant which, coppice_method method)
{
    if (method == COPPICE_METHOD_CHOLESKY && which != DEFINITE) {
        return which == INDEFINITE ? COPPICE_NOT_POSITIVE_DEFINITE : COPPICE_NOT_SYMMETRIC;
    }
    return method == COPPICE_METHOD_LDLT && which == GENERAL ? COPPICE_NOT_SYMMETRIC : COPPICE_OK;
}

static void try_method(const entry_list *a, input_style style, variant which, coppice_method method)
{
    static const coppice_method chosen[VARIANTS] = {COPPICE_METHOD_CHOLESKY, COPPICE_METHOD_LDLT,
                                                    COPPICE_METHOD_LDLT, COPPICE_METHOD_LU};
    describe_case("variant %d, method %d; %s", which, method, style_text(&style));
    factored system = {shared_context(), style, create_matrix(shared_context(), a, &style), NULL};
    coppice_status status =
        coppice_solver_analyse(system.matrix, OPTIONS(.method = method), &system.cholesky);
    status = status == COPPICE_OK ? coppice_solver_factor(system.cholesky, system.matrix) : status;
    EXPECT_STATUS(status, expected_status(which, method));
    if (status == COPPICE_OK) {
        EXPECT_METHOD(&system, method == COPPICE_METHOD_AUTO ? chosen[which] : method);
        expect_answers(&system, a, which);
    } else if (status == COPPICE_NOT_POSITIVE_DEFINITE) {
        EXPECT_NEAR(info_of(&system).failed_column, NEGATIVE_ROW + style.index_base, 0);
    }
    free_factored(&system);
}

static void each_method_takes_its_kinds_in_any_storage(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    for (variant which = DEFINITE; which < VARIANTS; which++) {
        entry_list a = draw_variant(&random, which);
        for (coppice_method method = COPPICE_METHOD_AUTO; method <= COPPICE_METHOD_LU; method++) {
            try_method(&a, general_style(&random), which, method);
            if (which != GENERAL) {
                input_style style = draw_style(&random);
                style.storage = (coppice_storage)(COPPICE_LOWER + (which + method) % 3);
                try_method(&a, style, which, method);
            }
        }
        free_entries(&a);
    }
}

/* A graph cannot analyse again, so it may fail once when the kind changes. */
static void factor_in_a_graph(const factored *system, const entry_list *a, bool has_changed)
{
    double *b = load_in_range(a, 1);
    double *x = job_allocate(a->rows, sizeof *x);
    solve_request how = {1, .in_graph = true, .factors_first = true};
    coppice_status status = try_solve(system, how, b, x);
    EXPECT_OK(status == COPPICE_NOT_SYMMETRIC && has_changed ? try_solve(system, how, b, x)
                                                             : status);
    expect_accurate(a, b, x, 1);
    free(x);
    free(b);
}

static void the_kind_may_change_between_factorisations(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw += 2) {
        dice random = {(uint64_t)test_run()->first_seed + draw};
        input_style style = general_style(&random);
        variant which = (variant)draw_below(&random, VARIANTS);
        entry_list a = draw_variant(&random, which);
        factored system =
            solver_in(shared_context(), &a, &style, OPTIONS(.tile_size = 8, .subtree_bytes = 4096));
        bool was_general = which == GENERAL;
        for (int step = 0; step < 4; step++) {
            variant before = which;
            which = (variant)draw_below(&random, step < 2 ? GENERAL : VARIANTS);
            bool in_graph = draw_one_in(&random, 3);
            describe_case("seed %d, step %d: variant %d after %d%s", test_run()->first_seed + draw,
                          step, which, before, in_graph ? ", in a graph" : "");
            free_entries(&a);
            a = draw_variant(&random, which);
            EXPECT_OK(replace_values(system.matrix, &a, &style));
            if (in_graph) {
                factor_in_a_graph(&system, &a, which != before);
            } else {
                EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
            }
            was_general = was_general || which == GENERAL;
            EXPECT(was_general || info_of(&system).method != COPPICE_METHOD_LU, "it took LU");
            expect_answers(&system, &a, which);
        }
        free_factored(&system);
        free_entries(&a);
    }
}

static void fixed_rows_leave_the_method_to_the_rest(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    for (variant which = DEFINITE; which < GENERAL; which++) {
        describe_case("variant %d", which);
        entry_list whole = draw_variant(&random, which);
        entry_list a = general_form(&whole);
        for (entry *e = a.entries; e < a.entries + a.count; e++) {
            e->value = e->row / 2 % 7 == 0 ? 3 * (e->row == e->column) : e->value;
        }
        factored system = solver_of(&a, NULL);
        EXPECT_METHOD(&system, which == DEFINITE ? COPPICE_METHOD_CHOLESKY : COPPICE_METHOD_LDLT);
        expect_dense_answers(&system, &a);
        free_factored(&system);
        free_entries(&a);
        free_entries(&whole);
    }
}

/* A free chain that only its damping holds, with triangles that agree just to rounding. */
static void weak_damping_is_not_taken_for_rounding(void **state)
{
    (void)state;
    enum { LINKS = 30 };
    entry_list a = empty_complex(LINKS, LINKS, GENERAL_VALUES);
    for (int i = 0; i < LINKS; i++) {
        add_complex_entry(&a, i, i, (i == 0 || i == LINKS - 1 ? 1 : 2) + 1e-9 * I);
        if (i > 0) {
            add_complex_entry(&a, i, i - 1, -1);
            add_complex_entry(&a, i - 1, i, -1 - 0x1p-52);
        }
    }
    factored system = solver_of(&a, NULL);
    coppice_inertia found = inertia_of(&system);
    EXPECT_METHOD(&system, COPPICE_METHOD_LDLT);
    EXPECT_NEAR(found.zero, 0, 0);
    EXPECT_NEAR(found.determinant_argument, M_PI / 2, 1e-5);
    free_factored(&system);
    free_entries(&a);
}

/* The exported L has L L^H = P A P^T, as a product with a drawn vector shows. */
static void cholesky_exports_its_factor(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list a = draw_spd(&random, GRID, 300);
    give_phases(&random, &a, HERMITIAN_VALUES, FREE_PHASES);
    double *x = draw_values(&random, a.rows);
    double *expected = product_of(&a, x, 1);
    for (int has_tiles = 0; has_tiles < 2; has_tiles++) {
        input_style style = draw_style(&random);
        describe_case("%s", style_text(&style));
        factored system =
            factored_in(shared_context(), &a, &style, has_tiles ? OPTIONS(SMALL_PIECES) : NULL);
        int *order = permutation_of(&system);
        entry_list factor = exported_factor(&system);
        entry_list adjoint = adjoint_of(&factor);
        double *ordered = job_allocate(a.rows, sizeof *ordered);
        for (int k = 0; k < a.rows; k++) {
            ordered[k] = x[2 * order[k / 2] + k % 2];
        }
        double *halfway = product_of(&adjoint, ordered, 1);
        double *found = product_of(&factor, halfway, 1);
        for (int k = 0; k < a.rows; k++) {
            EXPECT_NEAR(found[k], expected[2 * order[k / 2] + k % 2], 1e-12);
        }
        EXPECT_NEAR(pivots_of(&system).log_determinant, expect_inertia(&system, 0, 0), 1e-9);
        free(found);
        free(halfway);
        free(ordered);
        free(order);
        free_entries(&adjoint);
        free_entries(&factor);
        free_factored(&system);
    }
    free(expected);
    free(x);
    free_entries(&a);
}

/* Complex symmetric pivots that have no real counterpart: [2i 1; 1 0] has just one eigenvector, and
 * the null vector v of [1 i; i -1] has v^T v = 0. */
static void isotropic_vectors_do_no_harm(void **state)
{
    (void)state;
    static const double complex lower[][3] = {
        {2 * I, 1, 0}, {0, I, 0}, {1e-3 * I, 1, 1e-3 * I}, {1e-3, 2 + I, -1e-3 * I}, {1, I, -1}};
    for (size_t k = 0; k < COUNT_OF(lower); k++) {
        describe_case("matrix %zu", k);
        entry_list a = empty_complex(2, 2, SYMMETRIC_VALUES);
        for (int e = 0; e < 3; e++) {
            add_complex_entry(&a, e > 0, e > 1, lower[k][e]);
        }
        factored system = solver_of(&a, NULL);
        EXPECT_METHOD(&system, COPPICE_METHOD_LDLT);
        if (k + 1 < COUNT_OF(lower)) {
            expect_dense_answers(&system, &a);
        } else {
            expect_solves_both_ways(&system, &a, 2);
            expect_determinant(&system, 0, 1);
            free(null_space_of(&system, &a, 1));
        }
        free_factored(&system);
        free_entries(&a);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(each_method_takes_its_kinds_in_any_storage),
    cmocka_unit_test(the_kind_may_change_between_factorisations),
    cmocka_unit_test(fixed_rows_leave_the_method_to_the_rest),
    cmocka_unit_test(weak_damping_is_not_taken_for_rounding),
    cmocka_unit_test(cholesky_exports_its_factor),
    cmocka_unit_test(isotropic_vectors_do_no_harm),
};

const test_group methods_group = {"methods", tests, COUNT_OF(tests), NULL};
