/* Matrices, vectors, Cholesky and conjugate gradients. */
#include "tests/faults/countdown.h"

#include "tests/cholesky/factored.h"

#include <stdlib.h>

enum { SIDES = 2 };

typedef struct problem {
    entry_list a;
    const coppice_sparse *entries; /* this rank's */
    const coppice_cholesky_options *options;
    double *b;
} problem;

static coppice_dense whole(const problem *given, double *values)
{
    return (coppice_dense){sizeof(coppice_dense), .rows = given->a.rows, .columns = SIDES,
                           .values = values};
}

typedef struct operands {
    coppice_matrix *a;
    coppice_vector *b;
    coppice_vector *x;
} operands;

static operands make_operands(const problem *given)
{
    operands made = {0};
    EXPECT_OK(coppice_matrix_create(shared_context(), given->entries, &made.a));
    made.b = create_vector(shared_context(), given->a.rows, SIDES, given->b);
    made.x = create_vector(shared_context(), given->a.rows, SIDES, NULL);
    return made;
}

static void free_operands(operands made)
{
    coppice_vector_free(made.x);
    coppice_vector_free(made.b);
    coppice_matrix_free(made.a);
}

static void expect_solved(const problem *given, operands made, double tolerance)
{
    double *x = vector_values(made.x);
    expect_backward_error(&given->a, given->b, x, SIDES, tolerance);
    free(x);
}

static void read_rows(coppice_matrix *matrix)
{
    coppice_matrix_info info = {.size = sizeof info};
    EXPECT_OK(coppice_matrix_get_info(matrix, &info));
    int32_t *offsets = job_allocate(info.rows + 1, sizeof *offsets);
    coppice_csr rows = {sizeof rows, offsets, job_allocate(info.entries, sizeof(int32_t)),
                        .values = job_allocate(info.entries, sizeof(double))};
    STEP(coppice_matrix_get_csr(matrix, &rows));
    EXPECT_NEAR(offsets[info.rows], info.entries, 0);
    free(rows.offsets);
    free(rows.columns);
    free(rows.values);
}

static void product_steps(const void *input)
{
    const problem *given = input;
    operands made = {0};
    double *found = job_allocate((size_t)given->a.rows * SIDES, sizeof *found);
    coppice_dense b = whole(given, given->b);
    coppice_dense product = whole(given, found);
    const coppice_part *parts = NULL;
    STEP(coppice_matrix_create(shared_context(), given->entries, &made.a));
    STEP(coppice_vector_create(shared_context(), b.rows, SIDES, &made.b));
    STEP(coppice_vector_create(shared_context(), b.rows, SIDES, &made.x));
    STEP(coppice_matrix_set_values(made.a, given->entries));
    STEP(coppice_vector_set(made.b, &b));
    STEP(coppice_vector_fill(made.x, 1));
    STEP(coppice_multiply(1, made.a, made.b, 0, made.x));
    STEP(coppice_vector_get(made.x, &product));
    STEP(coppice_matrix_get_parts(made.a, &parts, &(int){0}));
    STEP(coppice_vector_get_parts(made.x, &parts, &(int){0}));
    read_rows(made.a);
    expect_backward_error(&given->a, found, given->b, SIDES, REFINED_ERROR);
    free_operands(made);
    free(found);
}

static coppice_status refactor_in_one_graph(const problem *given, operands made,
                                            coppice_cholesky *cholesky)
{
    EXPECT_OK(coppice_begin(shared_context()));
    coppice_status status = coppice_matrix_set_values(made.a, given->entries);
    status = status == COPPICE_OK ? coppice_cholesky_factor(cholesky, made.a) : status;
    status = status == COPPICE_OK ? coppice_cholesky_solve(cholesky, made.b, made.x) : status;
    coppice_status ended = coppice_end(shared_context());
    return status == COPPICE_OK ? ended : status;
}

static void analysis_steps(const void *input)
{
    const problem *given = input;
    operands made = make_operands(given);
    coppice_cholesky *cholesky = NULL;
    STEP(coppice_cholesky_analyse(made.a, given->options, &cholesky));
    EXPECT_OK(coppice_cholesky_factor(cholesky, made.a));
    EXPECT_OK(coppice_cholesky_solve(cholesky, made.b, made.x));
    expect_solved(given, made, REFINED_ERROR);
    coppice_cholesky_free(cholesky);
    free_operands(made);
}

/* It has only a part of the analysed pattern. */
static void factor_the_diagonal(const problem *given, coppice_cholesky *cholesky)
{
    entry_list identity = empty_symmetric(given->a.rows);
    for (int i = 0; i < identity.rows; i++) {
        add_entry(&identity, i, i, 1);
    }
    coppice_matrix *matrix = create_matrix(shared_context(), &identity, &plain_style);
    STEP(coppice_cholesky_factor(cholesky, matrix));
    coppice_matrix_free(matrix);
    free_entries(&identity);
}

static void factor_steps(const void *input)
{
    const problem *given = input;
    operands made = make_operands(given);
    coppice_cholesky *cholesky = NULL;
    coppice_sparse *factor = NULL;
    EXPECT_OK(coppice_cholesky_analyse(made.a, given->options, &cholesky));
    STEP(coppice_cholesky_factor(cholesky, made.a));
    STEP(coppice_cholesky_solve(cholesky, made.b, made.x));
    expect_solved(given, made, REFINED_ERROR);
    STEP(coppice_cholesky_get_pivots(cholesky, &(coppice_pivots){.size = sizeof(coppice_pivots)}));
    STEP(coppice_cholesky_export(cholesky, &factor));
    EXPECT_OK(coppice_vector_fill(made.x, 0));
    STEP(refactor_in_one_graph(given, made, cholesky));
    expect_solved(given, made, REFINED_ERROR);
    coppice_sparse_free(factor);
    factor_the_diagonal(given, cholesky);
    coppice_cholesky_free(cholesky);
    free_operands(made);
}

static void cg_steps(const void *input)
{
    const problem *given = input;
    operands made = make_operands(given);
    coppice_cg_options options = {sizeof options, .tolerance = 1e-6};
    if (given->options != NULL) {
        EXPECT_OK(coppice_cholesky_analyse(made.a, given->options, &options.preconditioner));
        EXPECT_OK(coppice_cholesky_factor(options.preconditioner, made.a));
    }
    STEP(coppice_cg(made.a, made.b, made.x, &options, NULL));
    expect_solved(given, made, 1e-5);
    coppice_cholesky_free(options.preconditioner);
    free_operands(made);
}

static void try_problem(const char *name, void (*steps)(const void *), const char *spec,
                        coppice_storage storage, const coppice_cholesky_options *options)
{
    problem given = {generated_spd(spec), .options = options};
    input_style style = {COPPICE_TRIPLETS, storage, SPREAD_OUT, .repeats = true};
    matrix_input input = make_input(&given.a, &style);
    given.entries = &input.sparse;
    given.b = draw_values(&(dice){1}, (size_t)given.a.rows * SIDES);
    fail_each_allocation(name, steps, &given);
    free(given.b);
    free_input(&input);
    free_entries(&given.a);
}

static void products(void **state)
{
    (void)state;
    try_problem("products", product_steps, "poisson2d:9", COPPICE_GENERAL, NULL);
    try_problem("products of a triangle", product_steps, "poisson2d:9", COPPICE_LOWER, NULL);
}

static void analyses(void **state)
{
    (void)state;
    try_problem("analysis", analysis_steps, "poisson3d:5", COPPICE_GENERAL, OPTIONS(SMALL_PIECES));
    try_problem("METIS", analysis_steps, "poisson2d:6", COPPICE_LOWER,
                OPTIONS(.ordering = COPPICE_ORDERING_METIS));
    try_problem("dissection", analysis_steps, "poisson2d:24", COPPICE_LOWER,
                OPTIONS(.ordering = COPPICE_ORDERING_DISSECTION));
}

static void factorisations(void **state)
{
    (void)state;
    try_problem("factor", factor_steps, "poisson3d:5", COPPICE_GENERAL, OPTIONS(SMALL_PIECES));
}

static void conjugate_gradients(void **state)
{
    (void)state;
    try_problem("cg", cg_steps, "poisson2d:4", COPPICE_LOWER, NULL);
    try_problem("cg with a factor", cg_steps, "poisson2d:4", COPPICE_LOWER, NATURAL_ORDER);
}

/* Teams share the host's loops, and the first separators are found in rounds. */
static void large_problems(void **state)
{
    (void)state;
    try_problem("large products", product_steps, "poisson2d:200", COPPICE_GENERAL, NULL);
    try_problem("large analysis", analysis_steps, "poisson2d:200", COPPICE_GENERAL, NULL);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(products), cmocka_unit_test(analyses),
                                          cmocka_unit_test(factorisations),
                                          cmocka_unit_test(conjugate_gradients)};

const test_group solvers_group = {"solvers", tests, COUNT_OF(tests), NULL};

static const struct CMUnitTest large_tests[] = {cmocka_unit_test(large_problems)};

const test_group large_group = {"large", large_tests, COUNT_OF(large_tests), NULL};
