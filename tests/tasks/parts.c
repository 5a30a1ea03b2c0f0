/* Tasks on the blocks of vectors and matrices, between the library's calls. */
#include "tests/tasks/groups.h"
#include "tests/tasks/system.h"

/* Enough for several parts on a rank. */
enum { ROWS = 70001 };

static void expect_parts_hold_the_vector(int64_t rows, int64_t columns)
{
    describe_case("%lld x %lld", (long long)rows, (long long)columns);
    coppice_vector *x = NULL;
    const coppice_part *parts = NULL;
    int count = 0;
    EXPECT_OK(coppice_vector_create(shared_context(), rows, columns, &x));
    EXPECT_OK(coppice_vector_get_parts(x, &parts, &count));
    for (int p = 0; p < count; p++) {
        EXPECT_OK(SUBMIT_MIX(shared_context(), parts[p].block, NULL, .addend = p));
        coppice_block_free(parts[p].block); /* ignored */
    }
    double *values = values_of(x);
    int64_t covered = 0;
    for (const coppice_part *part = parts; part < parts + count; part++) {
        for (int64_t i = 0; i < part->rows * part->columns; i++, covered++) {
            int64_t column = part->first_column + i / part->rows;
            EXPECT_NEAR(values[column * rows + part->first_row + i % part->rows],
                        (double)((part - parts + i) % 1009), 0);
        }
    }
    assert_int_equal(covered, rows * columns);
    free(values);
    coppice_vector_free(x);
}

static void parts_hold_the_vector(void **state)
{
    (void)state;
    expect_parts_hold_the_vector(0, 1);
    expect_parts_hold_the_vector(2, 1);
    expect_parts_hold_the_vector(50, 37);
    expect_parts_hold_the_vector(ROWS, 2);
}

/* The library writes a part without telling the ranks that have read it. */
static void another_ranks_part_is_never_stale(void **state)
{
    (void)state;
    coppice_vector *x = NULL;
    const coppice_part *parts = NULL;
    int count = 0;
    double values[40];
    coppice_dense given = {sizeof given, .rows = COUNT_OF(values), .values = values};
    EXPECT_OK(coppice_vector_create(shared_context(), given.rows, 1, &x));
    EXPECT_OK(coppice_vector_get_parts(x, &parts, &count));
    coppice_block *reader = new_block(shared_context(), last_owner(), 1);
    EXPECT_OK(coppice_begin(shared_context()));
    for (int round = 1; round <= 3; round++) {
        values[0] = round;
        EXPECT_OK(coppice_vector_set(x, job_rank() == 0 ? &given : NULL));
        EXPECT_OK(SUBMIT_MIX(shared_context(), reader, parts[0].block, .keeps = round > 1));
    }
    EXPECT_OK(coppice_end(shared_context()));
    EXPECT_NEAR(first_double(reader), 5 * (9 * 1 + 3 * 2 + 3), 0);
    coppice_block_free(reader);
    coppice_vector_free(x);
}

static void parts_of_a_matrix_nest_in_a_vectors(void **state)
{
    (void)state;
    linear_system system = open_system(shared_context(), ROWS, COPPICE_LOWER);
    const coppice_part *bands = NULL;
    const coppice_part *part = NULL;
    int count = 0;
    EXPECT_OK(coppice_vector_get_parts(system.x, &part, &count));
    EXPECT_OK(coppice_matrix_get_parts(system.a, &bands, &count));
    int64_t row = 0;
    int64_t entry = 0;
    for (const coppice_part *band = bands; band < bands + count; band++) {
        part += row == part->first_row + part->rows;
        assert_int_equal(band->first_row, row);
        assert_int_equal(band->first_entry, entry);
        assert_int_equal(entry, row > 0 ? 3 * row - 1 : 0);
        assert_int_equal(coppice_block_owner(band->block), coppice_block_owner(part->block));
        row += band->rows;
        entry += band->entries;
        assert_true(row <= part->first_row + part->rows);
    }
    assert_int_equal(row, ROWS);
    assert_int_equal(entry, coppice_matrix_entries(system.a));
    close_system(&system);
}

static void tasks_give_a_matrix_its_values(void **state)
{
    (void)state;
    for (coppice_storage storage = COPPICE_GENERAL; storage <= COPPICE_LOWER; storage++) {
        describe_case("storage %d", storage);
        linear_system system = open_system(shared_context(), ROWS, storage);
        EXPECT_OK(coppice_vector_fill(system.x, 24));
        EXPECT_OK(coppice_begin(shared_context()));
        for (int row_sum = 2; row_sum <= 4; row_sum++) {
            submit_values(&system, -1, 2 + row_sum, -1);
            EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.a));
            EXPECT_OK(coppice_cholesky_solve(system.cholesky, system.x, system.x));
        }
        EXPECT_OK(coppice_end(shared_context()));
        double *x = values_of(system.x);
        for (int i = 100; i < ROWS - 100; i++) {
            EXPECT_NEAR(x[i], 1, 1e-14);
        }
        free(x);

        describe_case("storage %d: new values are inspected again", storage);
        submit_values(&system, -1, 4, -2);
        EXPECT_STATUS(coppice_cholesky_factor(system.cholesky, system.a), COPPICE_NOT_SYMMETRIC);
        submit_values(&system, -1, NAN, -1);
        EXPECT_STATUS(coppice_cholesky_factor(system.cholesky, system.a), COPPICE_NOT_FINITE);
        close_system(&system);
    }
}

static void team_of_the_program_follows_the_products(void **state)
{
    (void)state;
    linear_system system = open_system(shared_context(), ROWS, COPPICE_LOWER);
    coppice_vector *y = NULL;
    const coppice_part *parts = NULL;
    int count = 0;
    EXPECT_OK(coppice_vector_create(shared_context(), ROWS, 1, &y));
    EXPECT_OK(coppice_vector_get_parts(y, &parts, &count));
    EXPECT_OK(coppice_vector_fill(system.x, 1));
    EXPECT_OK(coppice_begin(shared_context()));
    submit_values(&system, 0, 2, 0);
    EXPECT_OK(coppice_multiply(1, system.a, system.x, 0, y));
    for (int p = 0; p < count; p++) {
        mix how = {.keeps = true, .count = 1};
        coppice_task task = mix_task(&how, parts[p].block, NULL);
        task.operands[0].mode = COPPICE_CONCURRENT;
        EXPECT_OK(coppice_submit(shared_context(), &task));
    }
    EXPECT_OK(coppice_end(shared_context()));
    double *values = values_of(y);
    for (int p = 0; p < count; p++) {
        EXPECT_NEAR(values[parts[p].first_row], 6, 0);
    }
    free(values);
    coppice_vector_free(y);
    close_system(&system);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(parts_hold_the_vector),
    cmocka_unit_test(another_ranks_part_is_never_stale),
    cmocka_unit_test(parts_of_a_matrix_nest_in_a_vectors),
    cmocka_unit_test(tasks_give_a_matrix_its_values),
    cmocka_unit_test(team_of_the_program_follows_the_products),
};

const test_group parts_group = {"parts", tests, COUNT_OF(tests), NULL};
