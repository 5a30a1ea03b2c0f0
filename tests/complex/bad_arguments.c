/* Mistakes that complex values make possible. Messages count complex rows. */
#include "tests/complex/groups.h"
#include "tests/support/phases.h"
#include "tests/unsymmetric/models.h"

#include <coppice/task.h>

#include <math.h>
#include <stdlib.h>

#define EXPECT_INVALID(call) EXPECT_STATUS(call, COPPICE_INVALID_ARGUMENT)

enum { ORDER = 12 };

static entry_list small_matrix(complex_kind kind, int n)
{
    entry_list a = draw_spd(&(dice){1}, DENSE, n);
    if (kind != NOT_COMPLEX) {
        give_phases(&(dice){2}, &a, kind, FREE_PHASES);
    }
    return a;
}

static void expect_vector_refused(const factored *system, coppice_vector *other)
{
    coppice_vector *own = vector_for(system, 1, NULL);
    EXPECT_INVALID(coppice_multiply(1, system->matrix, other, 0, own));
    EXPECT_INVALID(coppice_multiply(1, system->matrix, own, 0, other));
    EXPECT_INVALID(coppice_solver_solve(system->cholesky, other, own));
    EXPECT_INVALID(coppice_solver_solve(system->cholesky, own, other));
    EXPECT_INVALID(coppice_solver_solve_transposed(system->cholesky, other, other));
    EXPECT_INVALID(coppice_solver_solve_adjoint(system->cholesky, other, other));
    coppice_vector_free(own);
}

static void expect_arrays_refused(const factored *system, const entry_list *a,
                                  coppice_scalar scalar)
{
    double *values = job_allocate(8 * (size_t)ORDER * ORDER, sizeof *values);
    coppice_vector *own = vector_for(system, 1, NULL);
    coppice_dense dense = {sizeof dense, .rows = ORDER, .values = values, .scalar = scalar};
    EXPECT_INVALID(coppice_vector_set(own, &dense));
    EXPECT_INVALID(coppice_vector_get(own, &dense));
    coppice_csr rows = {sizeof rows, .values = values, .scalar = scalar};
    EXPECT_INVALID(coppice_matrix_get_csr(system->matrix, &rows));
    matrix_input input = make_input(a, &system->style);
    input.sparse.values = values;
    input.sparse.scalar = scalar;
    EXPECT_INVALID(coppice_matrix_set_values(system->matrix, &input.sparse));
    free_input(&input);
    coppice_vector_free(own);
    free(values);
}

/* Also where the other has as many doubles. */
static void types_must_agree(void **state)
{
    (void)state;
    for (int width = 1; width <= 2; width++) {
        describe_case("a matrix of width %d", width);
        entry_list a = small_matrix(width == 1 ? NOT_COMPLEX : HERMITIAN_VALUES, ORDER);
        factored system = solver_of(&a, NULL);
        for (int k = 0; k < 2; k++) {
            int rows = k == 0 ? ORDER : ORDER * width / (3 - width);
            coppice_vector *vector = vector_of_width(system.context, 3 - width, rows, 1, NULL);
            expect_vector_refused(&system, vector);
            coppice_vector_free(vector);
            entry_list b = small_matrix(width == 1 ? HERMITIAN_VALUES : NOT_COMPLEX, rows);
            coppice_matrix *other = create_matrix(system.context, &b, &plain_style);
            EXPECT_INVALID(coppice_solver_factor(system.cholesky, other));
            EXPECT_OK(coppice_solver_factor(system.cholesky, system.matrix));
            coppice_matrix_free(other);
            free_entries(&b);
        }
        expect_arrays_refused(&system, &a, width == 1 ? COPPICE_COMPLEX : COPPICE_REAL);
        expect_arrays_refused(&system, &a, (coppice_scalar)2);
        expect_dense_answers(&system, &a);
        free_factored(&system);
        free_entries(&a);
    }
}

static void bad_descriptions_are_refused(void **state)
{
    (void)state;
    coppice_context *context = shared_context();
    int32_t inside = 2;
    int32_t outside = 3;
    coppice_sparse good = {sizeof good,
                           .storage = COPPICE_LOWER,
                           .rows = 3,
                           .columns = 3,
                           .entries = 1,
                           .row_index = &inside,
                           .column_index = &inside,
                           .values = (double[]){1, 0},
                           .scalar = COPPICE_COMPLEX};
    coppice_sparse bad[] = {good, good, good, good};
    bad[0].scalar = (coppice_scalar)2;
    bad[1].row_index = &outside;
    bad[2].scalar = job_rank() == 0 ? COPPICE_REAL : COPPICE_COMPLEX;
    bad[3].is_hermitian = job_rank() == 0;
    coppice_matrix *matrix = NULL;
    for (size_t k = 0; k < (job_ranks() > 1 ? COUNT_OF(bad) : 2); k++) {
        describe_case("description %zu", k);
        EXPECT_REFUSED(coppice_matrix_create(context, &bad[k], &matrix));
    }
    coppice_sparse huge = good;
    huge.rows = huge.columns = 1 << 30;
    EXPECT_STATUS(coppice_matrix_create(context, &huge, &matrix), COPPICE_LIMIT_EXCEEDED);
    describe_case("calls that take only real values");
    coppice_graph *graph = NULL;
    EXPECT_REFUSED(coppice_graph_create(context, &good, &graph));
    EXPECT_OK(coppice_matrix_create(context, &good, &matrix));
    const coppice_part *parts = NULL;
    EXPECT_REFUSED(coppice_matrix_get_parts(matrix, &parts, &(int){0}));
    coppice_matrix_free(matrix);
}

static void rows_beyond_a_vector_are_refused(void **state)
{
    (void)state;
    coppice_vector *vector = vector_of_width(shared_context(), 2, 3, 2, NULL);
    double values[16] = {0};
    coppice_dense rows = {sizeof rows, 1, 3, 2, .values = values, .scalar = COPPICE_COMPLEX};
    EXPECT_REFUSED(coppice_vector_set(vector, &rows));
    EXPECT_REFUSED(coppice_vector_get(vector, &rows));
    rows.first_row = 0;
    rows.stride = 2;
    EXPECT_REFUSED(coppice_vector_set(vector, &rows));
    coppice_vector_free(vector);
    EXPECT_REFUSED(coppice_vector_create_complex(shared_context(), -1, 1, &vector));
}

static void imaginary_parts_that_are_not_finite_are_refused(void **state)
{
    (void)state;
    for (complex_kind kind = HERMITIAN_VALUES; kind <= GENERAL_VALUES; kind++) {
        describe_case("kind %d", kind);
        entry_list a = small_matrix(kind, ORDER);
        factored system = solver_of(&a, NULL);
        double b[2 * ORDER] = {[7] = NAN};
        EXPECT_STATUS(try_solve(&system, (solve_request){.sides = 1}, b, b), COPPICE_NOT_FINITE);
        double *imaginary = value_at(&a, 2 * 9 + 1, 2 * 6);
        double kept = *imaginary;
        *imaginary = INFINITY;
        EXPECT_STATUS(refactor(&system, &a), COPPICE_NOT_FINITE);
        EXPECT_NAMED(9 + 1);
        EXPECT_NAMED(6 + 1);
        *imaginary = kept;
        EXPECT_OK(refactor(&system, &a));
        expect_dense_answers(&system, &a);
        free_factored(&system);
        free_entries(&a);
    }
}

static void cholesky_refuses_an_imaginary_diagonal(void **state)
{
    (void)state;
    entry_list a = small_matrix(HERMITIAN_VALUES, ORDER);
    *value_at(&a, 2 * 5 + 1, 2 * 5) = 1;
    matrix_input input = make_input(&a, &plain_style);
    EXPECT_REFUSED(first_failure(&input, NULL));
    EXPECT_NAMED(5 + 1);
    free_input(&input);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(types_must_agree),
    cmocka_unit_test(bad_descriptions_are_refused),
    cmocka_unit_test(rows_beyond_a_vector_are_refused),
    cmocka_unit_test(imaginary_parts_that_are_not_finite_are_refused),
    cmocka_unit_test(cholesky_refuses_an_imaginary_diagonal),
};

const test_group bad_arguments_group = {"bad_arguments", tests, COUNT_OF(tests), NULL};
