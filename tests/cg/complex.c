/* Complex systems whose number of steps is known. Their matrices are shuffled copies of one dense
 * block, each with its unknowns in other complex units. Jacobi undoes the units, so the copies
 * share their eigenvalues, and a complex method takes a step for each. A real one would take two.
 */
#include "tests/cg/runs.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 120 };

typedef struct dense_matrix {
    int n;
    double complex at[MOST_ROWS][MOST_ROWS];
} dense_matrix;

static double complex draw_complex(dice *random)
{
    double real = draw_between(random, -1, 1);
    return real + draw_between(random, -1, 1) * I;
}

/* Half of them are purely imaginary. */
static double complex draw_unit(dice *random)
{
    double size = draw_between(random, 1, 3);
    return size * (draw_one_in(random, 2) ? I : cexp(draw_between(random, 0, 7) * I));
}

/* For conjugate gradients it is Hermitian and positive definite. To free(). */
static dense_matrix *draw_copies(dice *random, int order, int copies)
{
    dense_matrix *a = job_allocate(1, sizeof *a);
    a->n = order * copies;
    int *places = draw_permutation(random, a->n);
    double complex units[MOST_ROWS];
    for (int i = 0; i < a->n; i++) {
        units[i] = draw_unit(random);
    }
    for (int i = 0; i < order; i++) {
        for (int j = 0; j < (uses_gmres() ? order : i + 1); j++) {
            double complex value = i == j ? 1 : draw_complex(random) / (uses_gmres() ? 1 : order);
            for (int first = 0; first < a->n; first += order) {
                int row = places[first + i];
                int column = places[first + j];
                a->at[row][column] = value * units[column];
                if (!uses_gmres()) {
                    double complex below = conj(units[row]) * a->at[row][column];
                    a->at[row][column] = i == j ? creal(below) : below;
                    a->at[column][row] = conj(a->at[row][column]);
                }
            }
        }
    }
    free(places);
    return a;
}

static coppice_matrix *multiple_of(const dense_matrix *a, double complex factor)
{
    static int32_t rows[MOST_ROWS * MOST_ROWS];
    static int32_t columns[MOST_ROWS * MOST_ROWS];
    static double complex values[MOST_ROWS * MOST_ROWS];
    int count = 0;
    for (int k = 0; k < a->n * a->n; k++) {
        rows[count] = k / a->n;
        columns[count] = k % a->n;
        values[count] = factor * a->at[k / a->n][k % a->n];
        count += values[count] != 0;
    }
    coppice_sparse triplets = {.size = sizeof triplets,
                               .rows = a->n,
                               .columns = a->n,
                               .entries = count,
                               .row_index = rows,
                               .column_index = columns,
                               .values = (double *)values,
                               .scalar = COPPICE_COMPLEX};
    coppice_matrix *matrix = NULL;
    EXPECT_OK(coppice_matrix_create(shared_context(), job_rank() == 0 ? &triplets : NULL, &matrix));
    return matrix;
}

#define COLUMN(n, array)                                                                           \
    (&(coppice_dense){.size = sizeof(coppice_dense),                                               \
                      .rows = (n),                                                                 \
                      .columns = 1,                                                                \
                      .values = (double *)(array),                                                 \
                      .scalar = COPPICE_COMPLEX})

/* Solves factor A x = b for a drawn x, and checks x after a success. */
static outcome solve_multiple(const dense_matrix *a, double complex factor,
                              const coppice_gmres_options *options)
{
    double complex due[MOST_ROWS];
    double complex x[MOST_ROWS] = {0};
    dice random = {1};
    for (int j = 0; j < a->n; j++) {
        due[j] = draw_complex(&random);
        for (int i = 0; i < a->n; i++) {
            x[i] += factor * a->at[i][j] * due[j];
        }
    }
    coppice_matrix *matrix = multiple_of(a, factor);
    coppice_vector *vector = NULL;
    EXPECT_OK(coppice_vector_create_complex(shared_context(), a->n, 1, &vector));
    EXPECT_OK(coppice_vector_set(vector, COLUMN(a->n, x)));
    outcome got = {.result = {.size = sizeof got.result}};
    got.status = iterate(matrix, vector, vector, options, &got.result);
    if (got.status == COPPICE_OK) {
        EXPECT_OK(coppice_vector_get(vector, COLUMN(a->n, x)));
        for (int i = 0; i < a->n; i++) {
            EXPECT_NEAR(cabs(x[i] - due[i]), 0, 1e-7);
        }
    }
    coppice_vector_free(vector);
    coppice_matrix_free(matrix);
    return got;
}

static int64_t steps_for(const dense_matrix *a, double complex factor,
                         const coppice_gmres_options *options)
{
    outcome got = solve_multiple(a, factor, options);
    EXPECT_OK(got.status);
    return got.result.iterations;
}

static void expect_refusal(outcome got, coppice_status expected, const char *words)
{
    EXPECT_STATUS(got.status, expected);
    EXPECT(strstr(coppice_last_message(), words) != NULL, "\"%s\" lacks \"%s\"",
           coppice_last_message(), words);
}

static void jacobi_takes_a_step_for_each_eigenvalue(void **state)
{
    (void)state;
    static const double scales[] = {1, 1e-250, 1e250};
    for (int draw = 0; draw < test_run()->draws; draw += stride()) {
        describe_case("draw %d", draw);
        int order = 1 + (draw + 3) % 6;
        dense_matrix *a =
            draw_copies(&(dice){(uint64_t)(test_run()->first_seed + draw)}, order, 19);
        assert_int_equal(steps_for(a, scales[draw % 3], NULL), order);
        free(a);
    }
}

static coppice_status divide_by_diagonal(void *matrix, coppice_vector *r, coppice_vector *z)
{
    const dense_matrix *a = matrix;
    double complex values[MOST_ROWS];
    EXPECT_OK(coppice_vector_get(r, COLUMN(a->n, values)));
    for (int i = 0; i < a->n; i++) {
        values[i] /= a->at[i][i];
    }
    return coppice_vector_set(z, COLUMN(a->n, values));
}

static void a_function_gets_complex_vectors(void **state)
{
    (void)state;
    dense_matrix *a = draw_copies(&(dice){2}, 3, 7);
    assert_int_equal(
        steps_for(a, 1, ITERATING(.precondition = divide_by_diagonal, .precondition_data = a)), 3);
    free(a);
}

static void the_factor_of_a_multiple_takes_one_step(void **state)
{
    (void)state;
    dense_matrix *a = draw_copies(&(dice){3}, 5, 4);
    factored help = {.matrix = multiple_of(a, 1)};
    EXPECT_OK(coppice_solver_analyse(help.matrix, NULL, &help.cholesky));
    EXPECT_OK(coppice_solver_factor(help.cholesky, help.matrix));
    double complex factor = uses_gmres() ? 1 + 2 * I : 3;
    assert_int_equal(steps_for(a, factor, ITERATING(.preconditioner = help.cholesky)), 1);
    free_factored(&help);
    free(a);
}

/* Neither the same order nor the same number of doubles makes up for the type. */
static void a_real_factor_is_refused(void **state)
{
    (void)state;
    dense_matrix *a = draw_copies(&(dice){4}, 1, 1);
    const entry_list real[] = {SYMMETRIC(1, {0, 0, 1}), SYMMETRIC(2, {0, 0, 1}, {1, 1, 1})};
    for (size_t k = 0; k < COUNT_OF(real); k++) {
        factored help = factored_plainly(&real[k], NULL);
        expect_refusal(solve_multiple(a, 1, ITERATING(.preconditioner = help.cholesky)),
                       COPPICE_INVALID_ARGUMENT, "scalar");
        free_factored(&help);
    }
    free(a);
}

static void what_is_not_hermitian_is_refused(void **state)
{
    (void)state;
    static const dense_matrix symmetric = {2, {{4, I}, {I, 4}}};
    static const dense_matrix damped = {2, {{4 + I, 1}, {1, 4}}};
    static const dense_matrix general = {2, {{4, I}, {1, 4}}};
    static const dense_matrix indefinite = {2, {{1, 3 * I}, {-3 * I, 1}}};
    expect_refusal(solve_multiple(&symmetric, 1, NULL), COPPICE_NOT_SYMMETRIC, "complex symmetric");
    expect_refusal(solve_multiple(&damped, 1, NULL), COPPICE_NOT_SYMMETRIC, "complex symmetric");
    expect_refusal(solve_multiple(&general, 1, NULL), COPPICE_NOT_SYMMETRIC, "need a Hermitian");
    expect_refusal(solve_multiple(&indefinite, 1, NULL), COPPICE_NOT_POSITIVE_DEFINITE, "definite");
}

static void a_basis_may_take_two_slabs(void **state)
{
    (void)state;
    enum { ORDER = 35 };
    dense_matrix *a = draw_copies(&(dice){5}, ORDER, 1);
    assert_int_equal(steps_for(a, 1, ITERATING(.restart = 2 * ORDER)), ORDER);
    free(a);
}

static void cycles_restart(void **state)
{
    (void)state;
    dense_matrix *a = draw_copies(&(dice){6}, 6, 2);
    for (int i = 0; i < a->n; i++) {
        a->at[i][i] *= 10;
    }
    assert_in_range(steps_for(a, 1, ITERATING(.restart = 3)), 7, 20);
    free(a);
}

static void a_negligible_diagonal_is_replaced(void **state)
{
    (void)state;
    static const dense_matrix missing = {2, {{2 * I, 1 + I}, {3, 0}}};
    static const dense_matrix tiny = {2, {{2 * I, 1 + I}, {3, 1e-30 * I}}};
    assert_int_equal(steps_for(&missing, 1, NULL), 2);
    assert_int_equal(steps_for(&tiny, 1, NULL), 2);
}

static const struct CMUnitTest cg_tests[] = {
    cmocka_unit_test(jacobi_takes_a_step_for_each_eigenvalue),
    cmocka_unit_test(a_function_gets_complex_vectors),
    cmocka_unit_test(the_factor_of_a_multiple_takes_one_step),
    cmocka_unit_test(a_real_factor_is_refused), cmocka_unit_test(what_is_not_hermitian_is_refused)};

static const struct CMUnitTest gmres_tests[] = {
    cmocka_unit_test(jacobi_takes_a_step_for_each_eigenvalue),
    cmocka_unit_test(a_function_gets_complex_vectors),
    cmocka_unit_test(the_factor_of_a_multiple_takes_one_step),
    cmocka_unit_test(a_basis_may_take_two_slabs),
    cmocka_unit_test(cycles_restart),
    cmocka_unit_test(a_negligible_diagonal_is_replaced)};

const test_group cg_complex_group = {"cg_complex", cg_tests, COUNT_OF(cg_tests), use_cg};
const test_group gmres_complex_group = {"gmres_complex", gmres_tests, COUNT_OF(gmres_tests),
                                        use_gmres};
