/* Products in every layout, against a plain loop over the entries. */
#include "tests/spmv/groups.h"

#include <math.h>
#include <stdlib.h>

/* An infinite element of x may spoil only the rows that have its column. */
static void expect_products(dice *random, coppice_matrix *matrix, const entry_list *a)
{
    int sides = draw_one_in(random, 3) ? 3 : 1;
    double beta = draw_one_in(random, 2) ? 0 : 0.5;
    double *x = draw_values(random, (size_t)a->columns * sides);
    double *y = draw_values(random, (size_t)a->rows * sides);
    x[draw_one_in(random, 2) ? 0 : draw_below(random, a->columns)] = INFINITY;
    for (int i = 0; i < a->rows * sides && beta == 0; i++) {
        y[i] = NAN;
    }
    coppice_vector *from = create_vector(shared_context(), a->columns, sides, x);
    coppice_vector *to = create_vector(shared_context(), a->rows, sides, y);
    EXPECT_OK(coppice_begin(shared_context()));
    EXPECT_OK(coppice_multiply(-2, matrix, from, beta, to));
    EXPECT_OK(coppice_multiply(3, matrix, from, 2, to));
    EXPECT_OK(coppice_end(shared_context()));
    double *found = vector_values(to);
    double *product = product_of(a, x, sides);
    for (int i = 0; i < a->rows * sides; i++) {
        double expected = (beta == 0 ? 0 : y[i]) - product[i];
        EXPECT(isfinite(expected) ? fabs(found[i] - expected) < 1e-11 : !isfinite(found[i]),
               "element %d is %.17g, not %.17g", i, found[i], expected);
    }
    coppice_vector_free(from);
    coppice_vector_free(to);
    free(found);
    free(product);
    free(x);
    free(y);
}

static int draw_order(dice *random)
{
    /* From 32,768 on, the cores of a rank have several parts. */
    static const int limits[] = {3, 70, 500, 4000, 150000};
    return 1 + draw_below(random, limits[draw_below(random, COUNT_OF(limits))]);
}

static void drawn_matrices_multiply_and_come_back(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        int seed = test_run()->first_seed + draw;
        dice random = {(uint64_t)seed};
        int rows = draw_order(&random);
        int columns = draw_one_in(&random, 2) ? rows : draw_order(&random);
        entry_list a = draw_rows(&random, (texture)(seed % TEXTURES), rows, columns);
        handover how = draw_handover(&random);
        describe_case("seed %d: %d x %d, kernel %d, height %d", seed, rows, columns,
                      how.options.kernel, how.options.strip_height);
        coppice_matrix *matrix = hand_over(&a, &how);
        expect_products(&random, matrix, &a);
        /* Entries that are assembled are sums, which lose the sign of a zero. */
        double odd_value = how.is_canonical && job_ranks() == 1 ? -0.0 : 5e-324;
        for (int e = 0; e < a.count; e++) {
            a.entries[e].value = e % 9 == 0 ? odd_value : a.entries[e].value * 0.7;
        }
        replace_with(matrix, &a, &how);
        expect_products(&random, matrix, &a);
        handover back = draw_handover(&random);
        expect_rows(matrix, &a, &back);
        coppice_matrix_free(matrix);
        free_entries(&a);
    }
}

/* Each height with the kernels in turn; on a GPU, with both. */
static void try_every_height(dice *random, const entry_list *a, int sample)
{
    for (int layout = 0; layout < (test_run()->needs_gpu ? 12 : 6); layout++) {
        coppice_matrix_options options = {sizeof options, 1 + (layout + layout / 6 + sample) % 2,
                                          1 << layout % 6};
        describe_case("sample %d, layout %d", sample, layout);
        coppice_matrix *matrix = hand_over(a, &(handover){32, 0, false, true, options});
        coppice_matrix_info info = info_of(matrix);
        EXPECT(info.rows == 0 ||
                   (info.kernel == options.kernel && info.strip_height == options.strip_height),
               "the options were not followed");
        expect_products(random, matrix, a);
        coppice_matrix_free(matrix);
    }
}

static void both_kernels_work_at_every_height(void **state)
{
    (void)state;
    dice random = {1};
    for (int kind = 0; kind < TEXTURES; kind++) {
        entry_list a = draw_rows(&random, (texture)kind, 701, 90000);
        try_every_height(&random, &a, kind);
        free_entries(&a);
    }
}

/* Rows whose length is a multiple of 4 have kernels of their own, which avoid bank conflicts. */
static void bands_work_at_every_height(void **state)
{
    (void)state;
    enum { ROWS = 701 };
    dice random = {3};
    for (int length = 7; length <= 8; length++) {
        entry_list a = {.rows = ROWS, .columns = ROWS + length};
        for (int e = 0; e < ROWS * length; e++) {
            add_entry(&a, e / length, e / length + e % length, draw_between(&random, -1, 1));
        }
        try_every_height(&random, &a, length);
        free_entries(&a);
    }
}

/* On a lone GPU those columns become a halo in shared memory. */
static void a_few_columns_with_most_entries(void **state)
{
    (void)state;
    enum { ORDER = 200000, POPULAR = 1000 };
    if (!test_run()->needs_gpu) {
        print_message("it needs a GPU\n");
        skip();
    }
    dice random = {2};
    entry_list a = {.rows = ORDER, .columns = ORDER};
    for (int i = 0; i < ORDER; i++) {
        int count = i % 5000 == 0 ? 9000 : draw_below(&random, 44);
        for (int k = 0; k < count; k++) {
            int column = k * (ORDER / count) + draw_below(&random, ORDER / count);
            int popular = column - column % POPULAR;
            bool is_free = popular >= k * (ORDER / count);
            add_entry(&a, i, is_free && draw_one_in(&random, 2) ? popular : column,
                      draw_between(&random, -1, 1));
        }
    }
    handover how = {32, 0, true, true, {.size = sizeof how.options}};
    coppice_matrix *matrix = hand_over(&a, &how);
    expect_products(&random, matrix, &a);
    expect_rows(matrix, &a, &how);
    coppice_matrix_free(matrix);
    free_entries(&a);
}

static void only_the_halo_travels(void **state)
{
    (void)state;
    enum { ORDER = 6000, REACH = 100 };
    entry_list a = {.rows = ORDER, .columns = ORDER};
    for (int i = 0; i < ORDER; i++) {
        for (int j = i < REACH ? i : i - REACH; j <= i + REACH && j < ORDER; j += REACH) {
            add_entry(&a, i, j, 1);
        }
    }
    coppice_matrix *matrix =
        hand_over(&a, &(handover){32, .options = {.size = sizeof(coppice_matrix_options)}});
    coppice_vector *x = create_vector(shared_context(), ORDER, 1, NULL);
    coppice_vector *y = create_vector(shared_context(), ORDER, 1, NULL);
    double holders = info_of(matrix).rows > 0;
    job_sum(&holders, 1);
    int64_t before = job_total_info(shared_context()).bytes_sent;
    EXPECT_OK(coppice_multiply(1, matrix, x, 0, y));
    assert_int_equal(job_total_info(shared_context()).bytes_sent - before,
                     ((int)holders - 1) * sizeof(double) * 2 * REACH);
    coppice_vector_free(x);
    coppice_vector_free(y);
    coppice_matrix_free(matrix);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(drawn_matrices_multiply_and_come_back),
                                          cmocka_unit_test(both_kernels_work_at_every_height),
                                          cmocka_unit_test(bands_work_at_every_height),
                                          cmocka_unit_test(a_few_columns_with_most_entries),
                                          cmocka_unit_test(only_the_halo_travels)};

const test_group products_group = {"products", tests, COUNT_OF(tests), NULL};
