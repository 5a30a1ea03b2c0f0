/* Matrices with very many columns. They need one owner with one part of them, and 3 GB. */
#include "tests/spmv/groups.h"

#include <stdlib.h>

/* Column c of x is 1, but (c + 2) (e + 2) where entry e has its column. */
static void expect_sparse_product(coppice_matrix *matrix, const entry_list *a, int sides)
{
    coppice_vector *x = create_vector(shared_context(), a->columns, sides, NULL);
    coppice_vector *y = create_vector(shared_context(), a->rows, sides, NULL);
    double *element = job_allocate(sides, sizeof *element);
    double *expected = job_allocate((size_t)a->rows * sides, sizeof *expected);
    EXPECT_OK(coppice_vector_fill(x, 1));
    for (int e = 0; e < a->count; e++) {
        for (int c = 0; c < sides; c++) {
            element[c] = (c + 2) * (e + 2);
            expected[c * a->rows + a->entries[e].row] += a->entries[e].value * element[c];
        }
        EXPECT_OK(
            coppice_vector_set(x, &(coppice_dense){sizeof(coppice_dense), a->entries[e].column, 1,
                                                   sides, .values = element}));
    }
    EXPECT_OK(coppice_multiply(1, matrix, x, 0, y));
    double *found = vector_values(y);
    assert_memory_equal(found, expected, (size_t)a->rows * sides * sizeof *found);
    free(found);
    free(expected);
    free(element);
    coppice_vector_free(x);
    coppice_vector_free(y);
}

/* No column is used twice. */
static entry_list spread_over(int columns)
{
    enum { ROWS = 40, PER_ROW = 3 };
    entry_list a = {.rows = ROWS, .columns = columns};
    for (int e = 0; e < ROWS * PER_ROW; e++) {
        int64_t place = e % PER_ROW * ROWS + e / PER_ROW;
        add_entry(&a, e / PER_ROW, (int)(place * (columns - 1) / (ROWS * PER_ROW - 1)), e + 1);
    }
    return a;
}

static const handover tallest = {64, 1, false, true, {sizeof(coppice_matrix_options), 0, 32}};

static void strips_give_up_bits_to_the_columns(void **state)
{
    (void)state;
    const int widths[] = {1 << 28, INT32_MAX - 1};
    for (size_t w = 0; w < COUNT_OF(widths); w++) {
        entry_list a = spread_over(widths[w]);
        coppice_matrix *matrix = hand_over(&a, &tallest);
        assert_int_equal(info_of(matrix).strip_height, 16);
        expect_rows(matrix, &a, &tallest);
        if (w == 0) {
            expect_sparse_product(matrix, &a, 1);
        }
        coppice_matrix_free(matrix);
        free_entries(&a);
    }
}

static void a_long_x_has_narrower_slabs_than_y(void **state)
{
    (void)state;
    entry_list a = spread_over((1 << 22) + 1);
    coppice_matrix *matrix = hand_over(&a, &tallest);
    expect_sparse_product(matrix, &a, 18);
    coppice_matrix_free(matrix);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(strips_give_up_bits_to_the_columns),
                                          cmocka_unit_test(a_long_x_has_narrower_slabs_than_y)};

const test_group wide_group = {"wide", tests, COUNT_OF(tests), NULL};
