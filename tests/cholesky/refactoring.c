/* One analysis and many values: call by call, and as one graph between coppice_begin and _end. */
#include "tests/cholesky/groups.h"
#include "tests/cholesky/reference.h"

#include <math.h>
#include <stdlib.h>

enum { ROUNDS = 4, SIDES = 2 };

static entry_list drawn_grid(dice *random)
{
    entry_list a = generated_spd("poisson3d:6");
    draw_spd_values(random, &a);
    return a;
}

static void values_may_follow_the_analysis(void **state)
{
    (void)state;
    entry_list a = drawn_grid(&(dice){1});
    matrix_input pattern = make_input(&a, &plain_style);
    pattern.sparse.values = NULL;
    factored system = {.context = shared_context(), .style = plain_style};
    EXPECT_OK(create_from_input(system.context, &pattern, &system.matrix));
    EXPECT_OK(coppice_cholesky_analyse(system.matrix, NULL, &system.cholesky));
    EXPECT_REFUSED(coppice_cholesky_factor(system.cholesky, system.matrix));
    EXPECT_OK(refactor(&system, &a));
    expect_factor_of(&system, &a);
    free_factored(&system);
    free_input(&pattern);
    free_entries(&a);
}

static void solve_keeps_the_factored_values(void **state)
{
    (void)state;
    dice random = {2};
    entry_list old = drawn_grid(&random);
    entry_list fresh = drawn_grid(&random);
    factored system = factored_plainly(&old, OPTIONS(SMALL_PIECES));
    EXPECT_OK(replace_values(system.matrix, &fresh, &system.style));
    expect_solves(&system, &old, 1, REFINED_ERROR);
    assert_true(info_of(&system).backward_error <= REFINED_ERROR);

    describe_case("a second factor, and values that tasks may write");
    factored second = system;
    EXPECT_OK(coppice_cholesky_analyse(system.matrix, NULL, &second.cholesky));
    const coppice_part *parts = NULL;
    EXPECT_OK(coppice_matrix_get_parts(system.matrix, &parts, &(int){0}));
    EXPECT_OK(coppice_cholesky_factor(second.cholesky, system.matrix));
    EXPECT_OK(replace_values(system.matrix, &old, &system.style));
    expect_solves(&second, &fresh, 1, REFINED_ERROR);
    expect_solves(&system, &old, 1, REFINED_ERROR);
    coppice_cholesky_free(second.cholesky);
    EXPECT_OK(replace_values(system.matrix, &fresh, &system.style));

    describe_case("the matrix was freed before the solve");
    EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.matrix));
    coppice_matrix_free(system.matrix);
    system.matrix = NULL;
    expect_solves(&system, &fresh, 1, REFINED_ERROR);
    free_factored(&system);
    free_entries(&old);
    free_entries(&fresh);
}

static void own_permutation_gives_the_same_factor(void **state)
{
    (void)state;
    entry_list a = drawn_grid(&(dice){3});
    factored first = analysed_plainly(&a, OPTIONS(.ordering = COPPICE_ORDERING_AMD));
    int64_t *saved = job_allocate(a.rows, sizeof *saved);
    int64_t *returned = job_allocate(a.rows, sizeof *returned);
    EXPECT_OK(coppice_cholesky_get_permutation(first.cholesky, saved));
    /* Rank 0's options hold for all. */
    factored second =
        factored_plainly(&a, job_rank() == 0 ? OPTIONS(.ordering = COPPICE_ORDERING_GIVEN,
                                                       .permutation = saved, .permutation_bits = 64)
                                             : NULL);
    EXPECT_OK(coppice_cholesky_get_permutation(second.cholesky, returned));
    assert_memory_equal(returned, saved, a.rows * sizeof *saved);
    expect_factor_of(&second, &a);
    free(saved);
    free(returned);
    free_factored(&first);
    free_factored(&second);
    free_entries(&a);
}

/* A step of a simulation: new values, a factorisation, and a solve. */
typedef struct step {
    entry_list a;
    matrix_input input;
    double *b;
    double *x;
} step;

static void draw_steps(dice *random, step *steps)
{
    for (int r = 0; r < ROUNDS; r++) {
        steps[r].a = drawn_grid(random);
        steps[r].b = draw_values(random, (size_t)steps[r].a.rows * SIDES);
        steps[r].x = job_allocate((size_t)steps[r].a.rows * SIDES, sizeof(double));
    }
}

static void free_steps(step *steps)
{
    for (int r = 0; r < ROUNDS; r++) {
        free_entries(&steps[r].a);
        free(steps[r].b);
        free(steps[r].x);
    }
}

/* Whether all calls succeeded. One that waits may already report the failure of an earlier one. */
static bool submit_step(const factored *system, step *next, coppice_vector *vector,
                        coppice_access access)
{
    coppice_dense b = {.size = sizeof b,
                       .rows = next->a.rows,
                       .columns = SIDES,
                       .values = next->b,
                       .access = access};
    coppice_dense x = b;
    x.values = next->x;
    next->input.sparse.access = access;
    return (access == COPPICE_COPY
                ? replace_values(system->matrix, &next->a, &system->style)
                : coppice_matrix_set_values(system->matrix, &next->input.sparse)) == COPPICE_OK &&
           coppice_cholesky_factor(system->cholesky, system->matrix) == COPPICE_OK &&
           coppice_vector_set(vector, &b) == COPPICE_OK &&
           coppice_cholesky_solve(system->cholesky, vector, vector) == COPPICE_OK &&
           coppice_vector_get(vector, &x) == COPPICE_OK;
}

/* All steps share one matrix, factor and vector, so each must wait for the one before. */
static void run_as_one_graph(const factored *system, step *steps, coppice_access access,
                             coppice_status expected)
{
    for (int r = 0; r < ROUNDS; r++) {
        steps[r].input = make_input(&steps[r].a, &system->style);
    }
    EXPECT_OK(coppice_begin(system->context));
    coppice_vector *vector = create_vector(system->context, steps->a.rows, SIDES, NULL);
    bool submitted = true;
    for (int r = 0; r < ROUNDS && submitted; r++) {
        submitted = submit_step(system, &steps[r], vector, access);
    }
    EXPECT_STATUS(coppice_end(system->context), expected);
    EXPECT(submitted || expected != COPPICE_OK, "a call failed: %s", coppice_last_message());
    coppice_vector_free(vector);
    for (int r = 0; r < ROUNDS; r++) {
        if (expected == COPPICE_OK) {
            expect_backward_error(&steps[r].a, steps[r].b, steps[r].x, SIDES, REFINED_ERROR);
        }
        free_input(&steps[r].input);
    }
}

static void several_rounds_form_one_graph(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    for (coppice_access access = COPPICE_COPY; access <= COPPICE_BORROW; access++) {
        input_style style = draw_style(&random);
        describe_case("access %d; %s", access, style_text(&style));
        step steps[ROUNDS];
        draw_steps(&random, steps);
        factored system = analysed_in(shared_context(), &steps->a, &style, OPTIONS(SMALL_PIECES));
        run_as_one_graph(&system, steps, access, COPPICE_OK);
        assert_true(isnan(info_of(&system).backward_error));
        expect_factor_of(&system, &steps[ROUNDS - 1].a);
        free_factored(&system);
        free_steps(steps);
    }
}

static void earliest_failure_of_a_graph_is_reported(void **state)
{
    (void)state;
    dice random = {4};
    step steps[ROUNDS];
    draw_steps(&random, steps);
    factored system = analysed_plainly(&steps->a, OPTIONS(SMALL_PIECES));
    /* The earlier round fails at its very end, the later one at once. */
    int *permutation = permutation_of(&system);
    int root = permutation[steps->a.rows - 1];
    int leaf = permutation[0];
    *value_at(&steps[1].a, root, root) *= -1;
    *value_at(&steps[2].a, leaf, leaf) *= -1;
    run_as_one_graph(&system, steps, COPPICE_BORROW, COPPICE_NOT_POSITIVE_DEFINITE);
    EXPECT_NAMED(root + 1);

    describe_case("after the failure");
    *value_at(&steps[1].a, root, root) *= -1;
    *value_at(&steps[2].a, leaf, leaf) *= -1;
    run_as_one_graph(&system, steps, COPPICE_BORROW, COPPICE_OK);
    free(permutation);
    free_factored(&system);
    free_steps(steps);
}

static void graphs_do_not_nest(void **state)
{
    (void)state;
    coppice_context *context = shared_context();
    EXPECT_STATUS(coppice_end(context), COPPICE_INVALID_ARGUMENT);
    EXPECT_OK(coppice_begin(context));
    coppice_status nested = coppice_begin(context);
    EXPECT_OK(coppice_end(context));
    EXPECT_STATUS(nested, COPPICE_INVALID_ARGUMENT);
    expect_context_works();
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(values_may_follow_the_analysis),
    cmocka_unit_test(solve_keeps_the_factored_values),
    cmocka_unit_test(own_permutation_gives_the_same_factor),
    cmocka_unit_test(several_rounds_form_one_graph),
    cmocka_unit_test(earliest_failure_of_a_graph_is_reported),
    cmocka_unit_test(graphs_do_not_nest),
};

const test_group refactoring_group = {"refactoring", tests, COUNT_OF(tests), NULL};
