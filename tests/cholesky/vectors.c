/* Vectors, products with them, and the checker of solutions. */
#include "tests/cholesky/factored.h"
#include "tests/cholesky/groups.h"
#include "tests/support/phases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PADDING = 3 };

static void expect_vector(coppice_vector *vector, const double *expected, double tolerance)
{
    int64_t rows = scalar_width(coppice_vector_scalar(vector)) * coppice_vector_rows(vector);
    double *actual = vector_values(vector);
    for (int64_t k = 0; k < rows * coppice_vector_columns(vector); k++) {
        EXPECT(fabs(actual[k] - expected[k]) <= tolerance, "(%lld, %lld) is %.17g, not %.17g",
               (long long)(k % rows), (long long)(k / rows), actual[k], expected[k]);
    }
    free(actual);
}

static void starts_as_zeros_and_is_filled(void **state)
{
    (void)state;
    static const double sevens[2][12] = {{7, 7, 7, 7, 7, 7}, {7, 0, 7, 0, 7, 0, 7, 0, 7, 0, 7, 0}};
    for (int width = 1; width <= 2; width++) {
        coppice_vector *vector = vector_of_width(shared_context(), width, 3, 2, NULL);
        assert_int_equal(coppice_vector_rows(vector), 3);
        assert_int_equal(coppice_vector_columns(vector), 2);
        assert_int_equal(scalar_width(coppice_vector_scalar(vector)), width);
        expect_vector(vector, (double[12]){0}, 0);
        coppice_dense middle = {sizeof middle,
                                1,
                                1,
                                2,
                                .values = (double[]){1, 2, 3, 4},
                                .scalar = coppice_vector_scalar(vector)};
        EXPECT_OK(coppice_vector_set(vector, &middle));
        EXPECT_OK(coppice_vector_fill(vector, 7));
        expect_vector(vector, sevens[width - 1], 0);
        coppice_vector_free(vector);
    }
}

/* Any range of its rows, holding drawn values and padded between its columns. */
static coppice_dense draw_range(dice *random, const coppice_vector *vector)
{
    int rows = (int)coppice_vector_rows(vector);
    coppice_dense range = {.size = sizeof range,
                           .columns = coppice_vector_columns(vector),
                           .scalar = coppice_vector_scalar(vector)};
    range.first_row = draw_below(random, rows + 1);
    range.rows = draw_below(random, rows - (int)range.first_row + 1);
    range.stride = range.rows + PADDING;
    range.values = draw_values(random, scalar_width(range.scalar) * range.stride * range.columns);
    return range;
}

static void copy_into_whole(double *whole, int rows, const coppice_dense *range)
{
    int width = scalar_width(range->scalar);
    for (int64_t j = 0; j < range->columns; j++) {
        memcpy(whole + width * (j * rows + range->first_row),
               range->values + width * j * range->stride, width * range->rows * sizeof *whole);
    }
}

/* The ranges overlap, where the highest rank wins, and leave gaps, which keep their values. */
static void set_drawn_ranges(dice *random, coppice_vector *vector, double *whole)
{
    int rows = (int)coppice_vector_rows(vector);
    coppice_dense own = {0};
    for (int rank = 0; rank < job_ranks(); rank++) {
        if (draw_one_in(random, 4)) {
            continue;
        }
        coppice_dense range = draw_range(random, vector);
        copy_into_whole(whole, rows, &range);
        if (rank == job_rank()) {
            own = range;
        } else {
            free(range.values);
        }
    }
    EXPECT_OK(coppice_vector_set(vector, own.values != NULL ? &own : NULL));
    free(own.values);
}

static void get_drawn_range(dice own_dice, coppice_vector *vector, const double *whole)
{
    int rows = (int)coppice_vector_rows(vector);
    int width = scalar_width(coppice_vector_scalar(vector));
    dice same_dice = own_dice;
    coppice_dense range = draw_range(&own_dice, vector);
    coppice_dense before = draw_range(&same_dice, vector);
    EXPECT_OK(coppice_vector_get(vector, &range));
    for (int64_t j = 0; j < range.columns; j++) {
        const double *column = whole + width * (j * rows + range.first_row);
        for (int64_t i = 0; i < width * range.stride; i++) {
            int64_t k = width * j * range.stride + i;
            EXPECT_NEAR(range.values[k], i < width * range.rows ? column[i] : before.values[k], 0);
        }
    }
    free(range.values);
    free(before.values);
}

static void any_rank_sets_and_gets_any_rows(void **state)
{
    (void)state;
    static const int row_counts[] = {0, 1, 5, 1000, 150000};
    dice random = {(uint64_t)test_run()->first_seed};
    for (size_t i = 0; i < 2 * COUNT_OF(row_counts); i++) {
        int rows = row_counts[i / 2];
        int width = 1 + (int)(i % 2);
        int columns = 1 + draw_below(&random, 3);
        describe_case("%d rows, %d columns, width %d", rows, columns, width);
        double *whole = job_allocate((size_t)rows * columns, width * sizeof *whole);
        coppice_vector *vector = vector_of_width(shared_context(), width, rows, columns, NULL);
        for (int turn = 0; turn < 3; turn++) {
            set_drawn_ranges(&random, vector, whole);
            get_drawn_range((dice){draw_bits(&random) + job_rank()}, vector, whole);
        }
        expect_vector(vector, whole, 0);
        coppice_vector_free(vector);
        free(whole);
    }
}

/* Rows that are empty, short or, now and then, full. */
static entry_list draw_rectangle(dice *random, int rows, int columns)
{
    entry_list a = {.rows = rows, .columns = columns};
    for (int i = 0; i < rows; i++) {
        int gap = draw_one_in(random, 100) ? 1 : columns / 2 + 1;
        bool is_empty = draw_one_in(random, 5);
        for (int j = draw_below(random, gap); j < columns && !is_empty;
             j += 1 + draw_below(random, gap)) {
            add_entry(&a, i, j, draw_between(random, -1, 1));
        }
    }
    return a;
}

/* y starts as NaN where beta is 0, which must then not read it. */
static void expect_product(dice *random, coppice_matrix *matrix, const entry_list *a, int sides,
                           double alpha, double beta)
{
    size_t count = (size_t)a->rows * sides;
    double *x = draw_values(random, (size_t)a->columns * sides);
    double *y = draw_values(random, count);
    double *expected = product_of(a, x, sides);
    for (size_t k = 0; k < count; k++) {
        expected[k] = alpha * expected[k] + beta * y[k];
        y[k] = beta == 0 ? NAN : y[k];
    }
    int width = value_width(a);
    coppice_vector *in = vector_of_width(shared_context(), width, a->columns / width, sides, x);
    coppice_vector *out = vector_of_width(shared_context(), width, a->rows / width, sides, y);
    EXPECT_OK(coppice_multiply(alpha, matrix, in, beta, out));
    expect_vector(out, expected, 1e-10);
    coppice_vector_free(in);
    coppice_vector_free(out);
    free(x);
    free(y);
    free(expected);
}

/* On that pattern. */
static entry_list with_new_values(dice *random, const entry_list *pattern, complex_kind kind)
{
    entry_list a = copy_entries(pattern);
    for (int k = 0; k < a.count; k++) {
        a.entries[k].value = draw_between(random, -1, 1);
    }
    if (kind != NOT_COMPLEX) {
        give_phases(random, &a, kind, FREE_PHASES);
    }
    return a;
}

static void drawn_products(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        int seed = test_run()->first_seed + draw;
        dice random = {seed};
        int rows = draw_below(&random, 4 << draw_below(&random, 11));
        int columns = draw_below(&random, 4 << draw_below(&random, 11));
        entry_list pattern = seed % 2 == 0
                                 ? draw_spd(&random, (shape)draw_below(&random, DENSE), rows)
                                 : draw_rectangle(&random, rows, columns);
        complex_kind kind = seed % 4 < 2    ? NOT_COMPLEX
                            : seed % 2 == 1 ? GENERAL_VALUES
                            : seed % 8 == 2 ? HERMITIAN_VALUES
                                            : SYMMETRIC_VALUES;
        entry_list a = with_new_values(&random, &pattern, kind);
        input_style style = draw_style(&random);
        describe_case("seed %d: %d x %d, kind %d; %s", seed, pattern.rows, pattern.columns, kind,
                      style_text(&style));
        coppice_matrix *matrix = create_matrix(shared_context(), &a, &style);
        EXPECT_NEAR(coppice_matrix_rows(matrix), pattern.rows, 0);
        EXPECT_NEAR(coppice_matrix_columns(matrix), pattern.columns, 0);
        EXPECT_NEAR(coppice_matrix_entries(matrix),
                    pattern.symmetric ? 2 * pattern.count - rows : pattern.count, 0);
        expect_product(&random, matrix, &a, 1, 1, 0);
        free_entries(&a);
        a = with_new_values(&random, &pattern, kind);
        EXPECT_OK(replace_values(matrix, &a, &style));
        expect_product(&random, matrix, &a, 1 + draw_below(&random, 9), -0.5, 2);
        coppice_matrix_free(matrix);
        free_entries(&a);
        free_entries(&pattern);
    }
}

static void matrix_without_entries_gives_zeros(void **state)
{
    (void)state;
    coppice_sparse nothing = {.size = sizeof nothing, .rows = 2, .columns = 3};
    coppice_matrix *matrix = NULL;
    EXPECT_OK(coppice_matrix_create(shared_context(), &nothing, &matrix));
    expect_product(&(dice){1}, matrix, &(entry_list){.rows = 2, .columns = 3}, 1, 1, 0);
    coppice_matrix_free(matrix);
}

static void checker_measures_the_backward_error(void **state)
{
    (void)state;
    dice random = {(uint64_t)test_run()->first_seed};
    entry_list a = draw_spd(&random, GRID, 50);
    double *x = draw_values(&random, 100);
    coppice_dense left = {.size = sizeof left, .rows = 50, .columns = 2, .values = x};
    coppice_dense right = left;
    right.values = product_of(&a, x, 2);
    x[70] += 1e-3;
    double expected = backward_error_of(&a, right.values, x, 2);
    job_split(job_rank()); /* the checker takes whole arrays */
    for (int draw = 0; draw < 24; draw++) {
        input_style style = draw_style(&random);
        style.repeats = false;
        describe_case("%s", style_text(&style));
        matrix_input input = make_input(&a, &style);
        double error = 0;
        EXPECT_OK(coppice_check_solution(&input.sparse, &right, &left, 2 * expected, &error));
        EXPECT_NEAR(error, expected, 1e-6 * expected);
        EXPECT_STATUS(coppice_check_solution(&input.sparse, &right, &left, expected / 2, &error),
                      COPPICE_CHECK_FAILED);
        double kept = x[draw];
        x[draw] = NAN;
        EXPECT_STATUS(coppice_check_solution(&input.sparse, &right, &left, 1, &error),
                      COPPICE_CHECK_FAILED);
        x[draw] = kept;
        free_input(&input);
    }
    job_rejoin();
    free(x);
    free(right.values);
    free_entries(&a);
}

/* On a GPU, the NaN with all bits set also marks a value that is still awaited. */
static void a_side_that_is_not_finite_spoils_no_other(void **state)
{
    (void)state;
    enum { N = 200 };
    double spoilers[] = {0, INFINITY, -INFINITY};
    memset(spoilers, 0xff, sizeof *spoilers);
    dice random = {1};
    entry_list a = draw_spd(&random, DENSE, N);
    for (int k = 0; k < 2 * (int)COUNT_OF(spoilers); k++) {
        describe_case("case %d", k);
        factored system = factored_plainly(&a, k % 2 ? OPTIONS(SMALL_PIECES) : NULL);
        double *b = draw_values(&random, 2L * N);
        b[0] = spoilers[k / 2];
        coppice_vector *vector = create_vector(system.context, N, 2, b);
        EXPECT_STATUS(coppice_cholesky_solve(system.cholesky, vector, vector), COPPICE_NOT_FINITE);
        double *x = vector_values(vector);
        coppice_vector_free(vector);
        EXPECT(!isfinite(x[0]), "the solution is finite");
        expect_backward_error(&a, b + N, x + N, 1, UNREFINED_ERROR);
        free(x);
        free(b);
        free_factored(&system);
    }
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(a_side_that_is_not_finite_spoils_no_other),
    cmocka_unit_test(starts_as_zeros_and_is_filled),
    cmocka_unit_test(any_rank_sets_and_gets_any_rows),
    cmocka_unit_test(drawn_products),
    cmocka_unit_test(matrix_without_entries_gives_zeros),
    cmocka_unit_test(checker_measures_the_backward_error),
};

const test_group vectors_group = {"vectors", tests, COUNT_OF(tests), NULL};
