/* Systems at the ends of the range of doubles, nearly symmetric ones, and those with only a part of
 * the analysed pattern; and wrong answers that the checker must fail. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"

#include <math.h>
#include <stdlib.h>

static void solutions_out_of_range_are_refused(void **state)
{
    (void)state;
    const struct {
        double a, b;
        coppice_status status;
    } cases[] = {{1e300, 1e-300, COPPICE_NOT_FINITE},
                 {1e-300, 1e300, COPPICE_NOT_FINITE},
                 {1, NAN, COPPICE_NOT_FINITE},
                 {1, -INFINITY, COPPICE_NOT_FINITE},
                 {1e300, 1e300, COPPICE_OK},
                 {1e-300, 1e-300, COPPICE_OK},
                 {3, 1e-318, COPPICE_OK},
                 {1e300, 0, COPPICE_OK}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        for (solve_manner manner = 0; manner < SOLVE_MANNERS; manner++) {
            describe_case("%g x = %g, manner %d", cases[c].a, cases[c].b, manner);
            entry_list a = SYMMETRIC(1, {0, 0, cases[c].a});
            EXPECT_STATUS(solve_in_manner(&a, (double[]){0, cases[c].b}, 2, manner, NULL),
                          cases[c].status);
        }
    }
}

/* The upper triangle is off by up to `noise`, relatively. */
static entry_list uneven_grid(double noise, double penalty)
{
    dice random = {7};
    entry_list lower = generated_spd("poisson2d:12");
    entry_list a = general_form(&lower);
    free_entries(&lower);
    for (entry *at = a.entries; at < a.entries + a.count; at++) {
        at->value *= at->row < at->column ? 1 + draw_between(&random, -noise, noise) : 1;
    }
    *value_at(&a, 0, 0) += penalty;
    return a;
}

static void nearly_symmetric_matrices_are_solved_whole(void **state)
{
    (void)state;
    for (int k = 0; k < 4 * SOLVE_MANNERS; k++) {
        solve_manner manner = k / 4;
        entry_list a = uneven_grid(k % 2 ? 1.2e-7 : 1e-8, k % 4 < 2 ? 0 : 1e30);
        describe_case("case %d, manner %d", k % 4, manner);
        double *exact = draw_values(&(dice){1}, a.rows);
        double *b = product_of(&a, exact, 1);
        double *x = job_allocate(a.rows, sizeof *x);
        bool refines = manner != UNREFINED && manner != UNREFINED_IN_A_GRAPH;
        EXPECT_STATUS(solve_in_manner(&a, b, 1, manner, x),
                      refines ? COPPICE_OK : COPPICE_NO_CONVERGENCE);
        for (int i = 0; i < a.rows && refines; i++) {
            EXPECT_NEAR(x[i], exact[i], 1e-11);
        }
        free(exact);
        free(b);
        free(x);
        free_entries(&a);
    }
}

/* The triangles differ by more than the least eigenvalue, so each step makes things worse. */
static void refinement_that_diverges_is_no_success(void **state)
{
    (void)state;
    entry_list a = {.rows = 2, .columns = 2};
    add_entry(&a, 0, 0, 1);
    add_entry(&a, 0, 1, -1 + 5e-6);
    add_entry(&a, 1, 0, -1);
    add_entry(&a, 1, 1, 1 + 1e-6);
    for (solve_manner manner = 0; manner < SOLVE_MANNERS; manner++) {
        describe_case("manner %d", manner);
        EXPECT_STATUS(solve_in_manner(&a, (double[]){1, 1}, 1, manner, NULL),
                      COPPICE_NO_CONVERGENCE);
    }
    free_entries(&a);
}

/* Keeps the diagonal, which dominates what is left. */
static entry_list draw_part(dice *random, const entry_list *whole, int odds)
{
    entry_list part = empty_symmetric(whole->rows);
    for (const entry *at = whole->entries; at < whole->entries + whole->count; at++) {
        if (at->row == at->column || !draw_one_in(random, odds)) {
            add_entry(&part, at->row, at->column, at->value);
        }
    }
    return part;
}

/* For the factor of a diagonal matrix. The pivots are compared with the values that it was made
 * from, so those must outlast the attempt to fit another matrix. */
static void expect_unit_pivots_after_a_refusal(const factored *system, const entry_list *whole)
{
    entry_list outside = copy_entries(whole);
    add_entry(&outside, whole->rows - 1, 0, 0.01);
    coppice_matrix *matrix = create_matrix(system->context, &outside, &system->style);
    EXPECT_STATUS(coppice_cholesky_factor(system->cholesky, matrix), COPPICE_PATTERN_CHANGED);
    EXPECT_NEAR(pivots_of(system).min_ratio, 1, 1e-15);
    coppice_matrix_free(matrix);
    free_entries(&outside);
}

static void a_part_of_the_pattern_is_factored(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    /* The second has several bands. */
    const char *specs[] = {"poisson3d:6", "poisson2d:190"};
    for (size_t s = 0; s < COUNT_OF(specs); s++) {
        entry_list whole = generated_spd(specs[s]);
        draw_spd_values(&random, &whole);
        input_style style = draw_style(&random);
        factored system =
            analysed_in(shared_context(), &whole, &style, s == 0 ? OPTIONS(SMALL_PIECES) : NULL);
        /* Then only the diagonal is left, and at last everything again. */
        for (const int *odds = (const int[]){5, 1, INT32_MAX, 0}; *odds > 0; odds++) {
            describe_case("%s without one entry in %d; %s", specs[s], *odds, style_text(&style));
            entry_list part = draw_part(&random, &whole, *odds);
            coppice_matrix_free(system.matrix);
            system.matrix = create_matrix(system.context, &part, &style);
            EXPECT_OK(coppice_begin(system.context));
            EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.matrix));
            EXPECT_OK(coppice_end(system.context));
            expect_solves(&system, &part, 2, REFINED_ERROR);
            draw_spd_values(&random, &part);
            EXPECT_OK(refactor(&system, &part));
            expect_solves(&system, &part, 1, REFINED_ERROR);
            assert_int_equal(info_of(&system).refinements, 0);
            if (*odds == 1) {
                expect_unit_pivots_after_a_refusal(&system, &whole);
            }
            free_entries(&part);
        }
        free_factored(&system);
        free_entries(&whole);
    }
}

static coppice_status checked(const entry_list *a, double *b, double *x, double tolerance)
{
    job_split(job_rank()); /* the checker takes whole arrays */
    matrix_input input = make_input(a, &plain_style);
    job_rejoin();
    coppice_dense right = {.size = sizeof right, .rows = a->rows, .columns = 1, .values = b};
    coppice_dense left = right;
    left.values = x;
    coppice_status status = coppice_check_solution(&input.sparse, &right, &left, tolerance, NULL);
    free_input(&input);
    return status;
}

static void checker_sees_past_a_penalty(void **state)
{
    (void)state;
    entry_list a = SYMMETRIC(3, {0, 0, 1e30}, {1, 0, -1}, {1, 1, 2}, {2, 1, -1}, {2, 2, 1e30});
    double b[] = {2e31, 0, 1e32};
    EXPECT_OK(checked(&a, b, (double[]){20, 60, 100}, 1e-12));
    EXPECT_STATUS(checked(&a, b, (double[]){20, 0, 100}, 1e-9), COPPICE_CHECK_FAILED);
}

static void checker_estimates_the_forward_error(void **state)
{
    (void)state;
    double b[] = {1, 1};
    entry_list a = SYMMETRIC(2, {0, 0, 2}, {1, 0, -2}, {1, 1, 2});
    EXPECT_STATUS(checked(&a, b, (double[]){4.5e15, 4.5e15}, 1e-12), COPPICE_CHECK_FAILED);
    EXPECT_OK(checked(&a, (double[]){2, -2}, (double[]){8, 7}, 1e-12));

    describe_case("ill-conditioned, with a right answer and with half of it");
    *value_at(&a, 1, 1) += 0x1p-44;
    EXPECT_OK(checked(&a, b, (double[]){0x1p45 + 0.5, 0x1p45}, 1e-12));
    EXPECT_STATUS(checked(&a, b, (double[]){0x1p44, 0x1p44}, 1e-12), COPPICE_CHECK_FAILED);

    describe_case("the exact answer, for an entry's last bit");
    *value_at(&a, 1, 1) = 2 + 0x1p-51;
    EXPECT_STATUS(checked(&a, b, (double[]){0x1p52, 0x1p52}, 1e-12), COPPICE_CHECK_FAILED);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(solutions_out_of_range_are_refused),
    cmocka_unit_test(nearly_symmetric_matrices_are_solved_whole),
    cmocka_unit_test(refinement_that_diverges_is_no_success),
    cmocka_unit_test(a_part_of_the_pattern_is_factored),
    cmocka_unit_test(checker_sees_past_a_penalty),
    cmocka_unit_test(checker_estimates_the_forward_error),
};

const test_group unusual_systems_group = {"unusual_systems", tests, COUNT_OF(tests), NULL};
