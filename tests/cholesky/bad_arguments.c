/* Wrong calls. Where a call is collective only the last rank errs, and all must hear of it. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"

#include <stdlib.h>

#define TWO_BY_TWO SYMMETRIC(2, {0, 0, 4}, {1, 0, 2}, {1, 1, 3})

static const int32_t sound_rows[] = {1, 2, 2};
static const int32_t sound_columns[] = {1, 1, 2};
static const double sound_values[] = {4, 2, 3};

/* The sum of any number of these is positive definite. */
static const coppice_sparse sound = {.size = sizeof sound,
                                     .storage = COPPICE_LOWER,
                                     .rows = 2,
                                     .columns = 2,
                                     .entries = 3,
                                     .row_index = sound_rows,
                                     .column_index = sound_columns,
                                     .values = sound_values,
                                     .index_base = 1};

static bool errs(void)
{
    return job_rank() == job_ranks() - 1;
}

static coppice_status creation_from(const coppice_sparse *spoiled)
{
    coppice_matrix *matrix = NULL;
    coppice_status status =
        coppice_matrix_create(shared_context(), errs() ? spoiled : &sound, &matrix);
    EXPECT((status == COPPICE_OK) == (matrix != NULL), "the status and the matrix disagree");
    coppice_matrix_free(matrix);
    return status;
}

/* Makes `spoiled` a copy of `base` with one field changed, and points to it. */
#define WITH(base, field, value) (spoiled = (base), spoiled.field = (value), &spoiled)

static void indices_out_of_range(void **state)
{
    (void)state;
    coppice_sparse spoiled;
    EXPECT_OK(creation_from(&sound));
    EXPECT_REFUSED(creation_from(WITH(sound, row_index, ((int32_t[]){1, 2, 3}))));
    EXPECT_REFUSED(creation_from(WITH(sound, column_index, ((int32_t[]){0, 1, 2}))));
    EXPECT_REFUSED(creation_from(WITH(sound, column_index, ((int32_t[]){INT32_MIN, 1, 2}))));

    coppice_sparse wide = sound;
    wide.index_bits = 64;
    wide.row_index = (int64_t[]){1, 2, 2};
    wide.column_index = (int64_t[]){1, 1, 2};
    EXPECT_OK(creation_from(&wide));
    /* In range once it is cut to 32 bits. */
    EXPECT_REFUSED(creation_from(WITH(wide, row_index, ((int64_t[]){1, 2, (1LL << 32) + 2}))));
    expect_context_works();
}

static void entry_in_the_wrong_triangle(void **state)
{
    (void)state;
    coppice_sparse spoiled;
    EXPECT_REFUSED(creation_from(WITH(sound, row_index, ((int32_t[]){1, 2, 1}))));
    coppice_matrix *matrix = NULL;
    EXPECT_REFUSED(
        coppice_matrix_create(shared_context(), WITH(sound, storage, COPPICE_UPPER), &matrix));
}

static void offsets_out_of_order(void **state)
{
    (void)state;
    coppice_sparse spoiled;
    coppice_sparse by_rows = sound;
    by_rows.format = COPPICE_CSR;
    by_rows.row_index = (int32_t[]){1, 2, 4};
    EXPECT_OK(creation_from(&by_rows));
    EXPECT_REFUSED(creation_from(WITH(by_rows, row_index, ((int32_t[]){0, 1, 3}))));
    EXPECT_REFUSED(creation_from(WITH(by_rows, row_index, ((int32_t[]){1, 9, 4}))));
    EXPECT_REFUSED(creation_from(WITH(by_rows, row_index, ((int32_t[]){1, 2, 5}))));
    EXPECT_REFUSED(creation_from(WITH(by_rows, row_index, ((int32_t[]){1, 2, 3}))));
    EXPECT_REFUSED(creation_from(WITH(by_rows, first, -1)));
    EXPECT_REFUSED(creation_from(WITH(by_rows, first, 3)));
    EXPECT_REFUSED(creation_from(WITH(by_rows, count, 3)));
    EXPECT_REFUSED(creation_from(WITH(by_rows, count, -1)));
    expect_context_works();
}

static void wrong_fields_of_a_matrix(void **state)
{
    (void)state;
    coppice_sparse spoiled;
    EXPECT_REFUSED(creation_from(WITH(sound, size, 0)));
    EXPECT_REFUSED(creation_from(WITH(sound, format, (coppice_format)3)));
    EXPECT_REFUSED(creation_from(WITH(sound, storage, (coppice_storage)4)));
    EXPECT_REFUSED(creation_from(WITH(sound, memory, (coppice_memory)2)));
    EXPECT_REFUSED(creation_from(WITH(sound, memory, COPPICE_DEVICE)));
    EXPECT_REFUSED(creation_from(WITH(sound, rows, -1)));
    EXPECT_REFUSED(creation_from(WITH(sound, columns, 3)));
    EXPECT_REFUSED(creation_from(WITH(sound, entries, -1)));
    EXPECT_REFUSED(creation_from(WITH(sound, index_bits, 16)));
    EXPECT_REFUSED(creation_from(WITH(sound, index_base, 2)));
    EXPECT_REFUSED(creation_from(WITH(sound, row_index, NULL)));
    EXPECT_REFUSED(creation_from(WITH(sound, column_index, NULL)));

    coppice_sparse huge = sound;
    huge.rows = huge.columns = 1LL << 31;
    coppice_matrix *matrix = NULL;
    assert_int_not_equal(coppice_matrix_create(shared_context(), &huge, &matrix), COPPICE_OK);
    expect_context_works();
}

static void ranks_agree_on_the_kind_of_matrix(void **state)
{
    (void)state;
    coppice_sparse larger = sound;
    larger.rows = larger.columns = 3;
    coppice_sparse general = sound;
    general.storage = COPPICE_GENERAL;
    coppice_sparse from_zero = sound;
    from_zero.index_base = 0;
    from_zero.entries = 1;
    const coppice_sparse *others[] = {&larger, &general, &from_zero};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        EXPECT_STATUS(creation_from(others[i]),
                      job_ranks() > 1 ? COPPICE_INVALID_ARGUMENT : COPPICE_OK);
    }
}

static void wrong_options(void **state)
{
    (void)state;
    matrix_input input = make_input(&TWO_BY_TWO, &plain_style);
    EXPECT_REFUSED(first_failure(&input, &(coppice_cholesky_options){0}));
    EXPECT_REFUSED(first_failure(&input, OPTIONS(.ordering = (coppice_ordering)99)));
    EXPECT_REFUSED(first_failure(&input, OPTIONS(.ordering = COPPICE_ORDERING_GIVEN)));
    EXPECT_REFUSED(
        first_failure(&input, OPTIONS(.ordering = COPPICE_ORDERING_GIVEN,
                                      .permutation = (int32_t[]){1, 2}, .permutation_bits = 8)));
    EXPECT_REFUSED(first_failure(&input, OPTIONS(.max_refinements = -2)));
    EXPECT_REFUSED(first_failure(&input, OPTIONS(.tile_size = -8)));
    EXPECT_REFUSED(first_failure(&input, OPTIONS(.subtree_bytes = -4096)));
    EXPECT_REFUSED(first_failure(&input, OPTIONS(.expected_factorisations = -1)));
    EXPECT_OK(first_failure(&input, NULL));
    free_input(&input);
}

static void wrong_replacement_values(void **state)
{
    (void)state;
    coppice_sparse spoiled;
    coppice_matrix *matrix = NULL;
    EXPECT_OK(coppice_matrix_create(shared_context(), &sound, &matrix));
    EXPECT_REFUSED(coppice_matrix_set_values(matrix, errs() ? WITH(sound, entries, 2) : &sound));
    EXPECT_REFUSED(coppice_matrix_set_values(matrix, errs() ? WITH(sound, values, NULL) : &sound));
    EXPECT_REFUSED(coppice_matrix_set_values(matrix, errs() ? NULL : &sound));
    EXPECT_OK(coppice_matrix_set_values(matrix, &sound));
    coppice_matrix_free(matrix);
}

static void wrong_rows_of_a_vector(void **state)
{
    (void)state;
    coppice_vector *vector = NULL;
    EXPECT_REFUSED(coppice_vector_create(shared_context(), -1, 1, &vector));
    EXPECT_REFUSED(coppice_vector_create(shared_context(), 1, -1, &vector));
    double values[] = {1, 2, 3, 4, 5, 6};
    vector = create_vector(shared_context(), 3, 2, values);

    coppice_dense whole = {.size = sizeof whole, .rows = 3, .columns = 2, .values = (double[9]){0}};
    coppice_dense spoiled;
    coppice_dense wrong[7];
    wrong[0] = *WITH(whole, size, 0);
    wrong[1] = *WITH(whole, first_row, 1);
    wrong[2] = *WITH(whole, first_row, -1);
    wrong[3] = *WITH(whole, rows, -1);
    wrong[4] = *WITH(whole, columns, 3);
    wrong[5] = *WITH(whole, stride, 2);
    wrong[6] = *WITH(whole, values, NULL);
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        describe_case("wrong[%zu]", i);
        EXPECT_REFUSED(coppice_vector_set(vector, errs() ? &wrong[i] : NULL));
        EXPECT_REFUSED(coppice_vector_get(vector, errs() ? &wrong[i] : &whole));
    }
    double *kept = vector_values(vector);
    assert_memory_equal(kept, values, sizeof values);
    free(kept);
    coppice_vector_free(vector);
}

static void vectors_of_the_wrong_shape(void **state)
{
    (void)state;
    factored system = factored_plainly(&TWO_BY_TWO, NULL);
    coppice_vector *fitting = create_vector(system.context, 2, 1, NULL);
    coppice_vector *others[] = {create_vector(system.context, 3, 1, NULL),
                                create_vector(system.context, 2, 2, NULL)};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        EXPECT_REFUSED(coppice_cholesky_solve(system.cholesky, fitting, others[i]));
        EXPECT_REFUSED(coppice_cholesky_solve(system.cholesky, others[i], fitting));
        EXPECT_REFUSED(coppice_multiply(1, system.matrix, fitting, 0, others[i]));
        EXPECT_REFUSED(coppice_multiply(1, system.matrix, others[i], 0, fitting));
        coppice_vector_free(others[i]);
    }
    EXPECT_REFUSED(coppice_multiply(1, system.matrix, fitting, 0, fitting));
    expect_solves(&system, &TWO_BY_TWO, 1, REFINED_ERROR);
    coppice_vector_free(fitting);
    free_factored(&system);
}

static void results_before_the_factorisation(void **state)
{
    (void)state;
    factored system = analysed_plainly(&TWO_BY_TWO, NULL);
    coppice_vector *b = create_vector(system.context, 2, 1, NULL);
    coppice_pivots pivots = {.size = sizeof pivots};
    coppice_sparse *factor = NULL;
    EXPECT_STATUS(coppice_cholesky_solve(system.cholesky, b, b), COPPICE_NOT_FACTORED);
    EXPECT_STATUS(coppice_cholesky_get_pivots(system.cholesky, &pivots), COPPICE_NOT_FACTORED);
    EXPECT_STATUS(coppice_cholesky_export(system.cholesky, &factor), COPPICE_NOT_FACTORED);
    coppice_vector_free(b);
    free_factored(&system);
}

/* Without a handle there are no other ranks to tell, so here every rank errs. */
static void null_handles(void **state)
{
    (void)state;
    factored system = factored_plainly(&TWO_BY_TWO, NULL);
    coppice_vector *b = create_vector(system.context, 2, 1, NULL);
    EXPECT_REFUSED(coppice_matrix_create(NULL, &sound, &(coppice_matrix *){NULL}));
    EXPECT_REFUSED(coppice_matrix_create(system.context, NULL, &(coppice_matrix *){NULL}));
    EXPECT_REFUSED(coppice_matrix_set_values(NULL, &sound));
    EXPECT_REFUSED(coppice_vector_create(NULL, 2, 1, &(coppice_vector *){NULL}));
    EXPECT_REFUSED(coppice_vector_set(NULL, NULL));
    EXPECT_REFUSED(coppice_vector_get(NULL, NULL));
    EXPECT_REFUSED(coppice_vector_fill(NULL, 1));
    EXPECT_REFUSED(coppice_multiply(1, NULL, b, 0, b));
    EXPECT_REFUSED(coppice_multiply(1, system.matrix, NULL, 0, b));
    EXPECT_REFUSED(coppice_multiply(1, system.matrix, b, 0, NULL));
    EXPECT_REFUSED(coppice_cholesky_analyse(NULL, NULL, &(coppice_cholesky *){NULL}));
    EXPECT_REFUSED(coppice_cholesky_factor(NULL, system.matrix));
    EXPECT_REFUSED(coppice_cholesky_solve(NULL, b, b));
    EXPECT_REFUSED(coppice_cholesky_get_info(
        NULL, &(coppice_cholesky_info){.size = sizeof(coppice_cholesky_info)}));
    EXPECT_REFUSED(
        coppice_cholesky_get_pivots(NULL, &(coppice_pivots){.size = sizeof(coppice_pivots)}));
    EXPECT_REFUSED(coppice_cholesky_get_permutation(NULL, (int64_t[2]){0}));
    EXPECT_REFUSED(coppice_cholesky_export(NULL, &(coppice_sparse *){NULL}));
    coppice_cholesky_free(NULL);
    coppice_matrix_free(NULL);
    coppice_vector_free(NULL);
    coppice_sparse_free(NULL);
    coppice_vector_free(b);
    free_factored(&system);
}

#define UNLESS_ERRING(pointer) (errs() ? NULL : (pointer))

static void other_null_arguments(void **state)
{
    (void)state;
    factored system = factored_plainly(&TWO_BY_TWO, NULL);
    coppice_context *context = system.context;
    coppice_cholesky *cholesky = system.cholesky;
    coppice_vector *b = create_vector(context, 2, 1, NULL);
    coppice_pivots pivots = {.size = sizeof pivots};
    EXPECT_REFUSED(
        coppice_matrix_create(context, &sound, UNLESS_ERRING(&(coppice_matrix *){NULL})));
    EXPECT_REFUSED(coppice_vector_create(context, 2, 1, UNLESS_ERRING(&(coppice_vector *){NULL})));
    EXPECT_REFUSED(
        coppice_cholesky_analyse(system.matrix, NULL, UNLESS_ERRING(&(coppice_cholesky *){NULL})));
    EXPECT_REFUSED(coppice_cholesky_solve(cholesky, UNLESS_ERRING(b), b));
    EXPECT_REFUSED(coppice_cholesky_solve(cholesky, b, UNLESS_ERRING(b)));
    EXPECT_REFUSED(coppice_cholesky_get_pivots(cholesky, UNLESS_ERRING(&pivots)));
    EXPECT_REFUSED(coppice_cholesky_export(cholesky, UNLESS_ERRING(&(coppice_sparse *){NULL})));
    EXPECT_REFUSED(coppice_cholesky_factor(cholesky, UNLESS_ERRING(system.matrix)));
    EXPECT_REFUSED(coppice_cholesky_get_info(cholesky, NULL));
    EXPECT_REFUSED(coppice_cholesky_get_info(cholesky, &(coppice_cholesky_info){0}));
    EXPECT_REFUSED(coppice_cholesky_get_permutation(cholesky, NULL));
    EXPECT_OK(coppice_cholesky_factor(cholesky, system.matrix));
    expect_solves(&system, &TWO_BY_TWO, 1, REFINED_ERROR);
    coppice_vector_free(b);
    free_factored(&system);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(indices_out_of_range),
    cmocka_unit_test(entry_in_the_wrong_triangle),
    cmocka_unit_test(offsets_out_of_order),
    cmocka_unit_test(wrong_fields_of_a_matrix),
    cmocka_unit_test(ranks_agree_on_the_kind_of_matrix),
    cmocka_unit_test(wrong_options),
    cmocka_unit_test(wrong_replacement_values),
    cmocka_unit_test(wrong_rows_of_a_vector),
    cmocka_unit_test(vectors_of_the_wrong_shape),
    cmocka_unit_test(results_before_the_factorisation),
    cmocka_unit_test(null_handles),
    cmocka_unit_test(other_null_arguments),
};

const test_group bad_arguments_group = {"bad_arguments", tests, COUNT_OF(tests), NULL};
