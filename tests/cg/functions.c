/* The program's own preconditioner, under both methods. */
#include "tests/cg/runs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum mishap {
    NO_MISHAP,
    LAST_RANK_FAILS,
    TASK_FAILS,
    CALL_FAILS,
    GIVES_NAN,
    CHANGES_MATRIX
} mishap;

/* A system, and what its preconditioners are to do. */
typedef struct problem {
    entry_list a;
    coppice_matrix *matrix;
    double *b;
    coppice_vector *diagonal;
    coppice_solver *factor;
    double scale;
    mishap mishap; /* of the third call */
    int calls;
} problem;

static problem new_problem(const char *spec)
{
    entry_list grid = generated_spd(spec);
    draw_spd_values(&(dice){5}, &grid);
    problem made = {blown(&grid, uses_gmres() ? 0.1 : 0), .b = wavy_values(grid.rows), .scale = 1};
    made.matrix = create_matrix(shared_context(), &made.a, &plain_style);
    double *diagonal = job_allocate(grid.rows, sizeof *diagonal);
    for (int i = 0; i < grid.rows; i++) {
        diagonal[i] = *value_at(&grid, i, i);
    }
    made.diagonal = create_vector(shared_context(), grid.rows, 1, diagonal);
    free(diagonal);
    free_entries(&grid);
    return made;
}

static void free_problem(problem *of)
{
    coppice_solver_free(of->factor);
    coppice_vector_free(of->diagonal);
    coppice_matrix_free(of->matrix);
    free(of->b);
    free_entries(&of->a);
}

/* Returns the iterations. */
static int64_t expect_outcome(problem *of, coppice_preconditioner *function, bool in_graph,
                              coppice_status expected, const char *words)
{
    coppice_vector *x = create_vector(shared_context(), of->a.rows, 1, of->b);
    coppice_cg_result result = {.size = sizeof result};
    of->calls = 0;
    EXPECT_OK(in_graph ? coppice_begin(shared_context()) : COPPICE_OK);
    EXPECT_STATUS(iterate(of->matrix, x, x,
                          ITERATING(.precondition = function, .precondition_data = of), &result),
                  expected);
    EXPECT(strstr(coppice_last_message(), words) != NULL, "\"%s\" lacks \"%s\"",
           coppice_last_message(), words);
    if (in_graph) {
        EXPECT_STATUS(coppice_end(shared_context()), expected);
    }
    if (expected == COPPICE_OK) {
        double *values = vector_values(x);
        EXPECT_NEAR(worst_residual(&of->a, of->b, values, 1), 0, 1.01e-10);
        free(values);
    }
    coppice_vector_free(x);
    return result.iterations;
}

static int64_t expect_success(problem *of, coppice_preconditioner *function)
{
    return expect_outcome(of, function, false, COPPICE_OK, "");
}

typedef struct division {
    int64_t rows;
    double scale;
    bool fails;
} division;

static void divide(const coppice_worker *self, void *const *data, const void *arguments)
{
    const division *given = arguments;
    double *z = data[0];
    const double *r = data[1];
    const double *diagonal = data[2];
    for (int64_t i = 0; i < given->rows; i++) {
        z[i] += given->scale * (r[i] / diagonal[i]);
    }
    if (given->fails) {
        coppice_fail(self, "no luck");
    }
}

static coppice_status jacobi_by_tasks(void *data, coppice_vector *r, coppice_vector *z)
{
    static const coppice_codelet codelet = {.name = "divide", .cpu = divide};
    problem *of = data;
    mishap now = ++of->calls == 3 ? of->mishap : NO_MISHAP;
    const coppice_part *parts[3];
    int count = 0;
    EXPECT_OK(coppice_vector_get_parts(z, &parts[0], &count));
    EXPECT_OK(coppice_vector_get_parts(r, &parts[1], &count));
    EXPECT_OK(coppice_vector_get_parts(of->diagonal, &parts[2], &count));
    for (int p = 0; p < count; p++) {
        division given = {parts[0][p].rows, now == GIVES_NAN ? NAN : of->scale,
                          now == TASK_FAILS && p == count - 1};
        (void)coppice_submit(shared_context(),
                             &(coppice_task){&codelet,
                                             {{parts[0][p].block, COPPICE_READ_WRITE},
                                              {parts[1][p].block, COPPICE_READ},
                                              {parts[2][p].block, COPPICE_READ}},
                                             COPPICE_ARGUMENTS(given)});
    }
    return now == CALL_FAILS       ? coppice_multiply(1, of->matrix, z, 0, z)
           : now == CHANGES_MATRIX ? replace_values(of->matrix, &of->a, &plain_style)
           : now == LAST_RANK_FAILS && job_rank() == job_ranks() - 1 ? COPPICE_READ_FAILED
                                                                     : COPPICE_OK;
}

static void own_tasks_take_the_steps_of_jacobi(void **state)
{
    (void)state;
    problem given = new_problem("poisson2d:5");
    int64_t iterations = expect_success(&given, NULL);
    assert_int_equal(expect_success(&given, jacobi_by_tasks), iterations);
    assert_in_range(given.calls, iterations, iterations + 1);
    assert_int_equal(expect_outcome(&given, jacobi_by_tasks, true, COPPICE_OK, ""), iterations);
    for (int exponent = -900; exponent <= 900; exponent += 1800 * stride()) {
        given.scale = ldexp(1, exponent);
        assert_int_equal(expect_success(&given, jacobi_by_tasks), iterations);
    }
    free_problem(&given);
}

static void a_failure_ends_the_solve_on_every_rank(void **state)
{
    (void)state;
    static const struct {
        mishap mishap;
        coppice_status status;
        const char *words;
    } cases[] = {{LAST_RANK_FAILS, COPPICE_READ_FAILED, "preconditioner failed: read_failed"},
                 {TASK_FAILS, COPPICE_TASK_FAILED, "no luck"},
                 {CALL_FAILS, COPPICE_INVALID_ARGUMENT, "preconditioner failed: x and y"},
                 {GIVES_NAN, COPPICE_NOT_FINITE, "preconditioner gave NaN"},
                 {CHANGES_MATRIX, COPPICE_INVALID_ARGUMENT, "changed the matrix"}};
    problem given = new_problem("poisson2d:4");
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        describe_case("%s", cases[c].words);
        given.mishap = cases[c].mishap;
        expect_outcome(&given, jacobi_by_tasks, false, cases[c].status, cases[c].words);
        assert_int_equal(given.calls, 3);
    }
    given.mishap = TASK_FAILS;
    expect_outcome(&given, jacobi_by_tasks, true, COPPICE_TASK_FAILED, "no luck");
    given.mishap = NO_MISHAP;
    expect_success(&given, jacobi_by_tasks);
    given.scale = 0;
    expect_outcome(&given, jacobi_by_tasks, false,
                   uses_gmres() ? COPPICE_SINGULAR : COPPICE_NOT_POSITIVE_DEFINITE,
                   "preconditioner");
    given.scale = -1;
    expect_outcome(&given, jacobi_by_tasks, false,
                   uses_gmres() ? COPPICE_OK : COPPICE_NOT_POSITIVE_DEFINITE,
                   uses_gmres() ? "" : "the preconditioner is not positive definite");
    free_problem(&given);
}

static coppice_status solve_with_factor(void *data, coppice_vector *r, coppice_vector *z)
{
    const problem *of = data;
    return coppice_solver_solve(of->factor, r, z);
}

/* It is not linear. */
static coppice_status iterate_roughly(void *data, coppice_vector *r, coppice_vector *z)
{
    const problem *of = data;
    return coppice_gmres(of->matrix, r, z, ITERATING(.tolerance = 0.01), NULL);
}

static void a_function_may_call_the_solvers(void **state)
{
    (void)state;
    problem given = new_problem("poisson2d:5");
    entry_list grid = generated_spd("poisson2d:5");
    draw_spd_values(&(dice){5}, &grid);
    *value_at(&grid, 7, 7) += 1;
    factored nearby = factored_plainly(&grid, NULL);
    given.factor = nearby.cholesky;
    const coppice_gmres_options *same = ITERATING(.preconditioner = given.factor);
    assert_int_equal(expect_success(&given, solve_with_factor),
                     expect_convergence(&given.a, given.b, same));
    expect_failure(&given.a, given.b,
                   ITERATING(.preconditioner = given.factor, .precondition = solve_with_factor),
                   COPPICE_INVALID_ARGUMENT, "two preconditioners");
    if (job_ranks() > 1) {
        expect_failure(&given.a, given.b,
                       ITERATING(.precondition = job_rank() == 1 ? solve_with_factor : NULL),
                       COPPICE_INVALID_ARGUMENT, "only some ranks");
    }
    if (uses_gmres()) {
        assert_in_range(expect_success(&given, iterate_roughly), 2, 6);
    }
    coppice_matrix_free(nearby.matrix);
    free_entries(&grid);
    free_problem(&given);
}

/* The identity, and a skew part within pairs of rows, so that r . z stays positive. */
static coppice_status turn_pairs(void *data, coppice_vector *r, coppice_vector *z)
{
    const problem *of = data;
    double *values = vector_values(r);
    for (int i = 0; i + 1 < of->a.rows; i += 2) {
        double first = values[i];
        values[i] += 2 * values[i + 1];
        values[i + 1] -= 2 * first;
    }
    coppice_status status =
        coppice_vector_set(z, &(coppice_dense){sizeof(coppice_dense), .rows = of->a.rows,
                                               .columns = 1, .values = values});
    free(values);
    return status;
}

static void only_gmres_takes_an_unsymmetric_function(void **state)
{
    (void)state;
    problem given = {.a = generated_spd("poisson2d:4"), .b = wavy_values(16)};
    given.matrix = create_matrix(shared_context(), &given.a, &plain_style);
    int64_t iterations = uses_gmres()
                             ? expect_success(&given, turn_pairs)
                             : expect_outcome(&given, turn_pairs, false, COPPICE_NOT_SYMMETRIC,
                                              "the preconditioner is not symmetric");
    assert_in_range(iterations, 2, 10 * given.a.rows);
    free_problem(&given);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(own_tasks_take_the_steps_of_jacobi),
    cmocka_unit_test(a_failure_ends_the_solve_on_every_rank),
    cmocka_unit_test(a_function_may_call_the_solvers),
    cmocka_unit_test(only_gmres_takes_an_unsymmetric_function)};

const test_group cg_functions_group = {"cg_functions", tests, COUNT_OF(tests), use_cg};
const test_group gmres_functions_group = {"gmres_functions", tests, COUNT_OF(tests), use_gmres};
