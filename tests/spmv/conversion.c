/* What the conversion of canonical CSR chooses, refuses, and leaves for the solvers. */
#include "tests/spmv/groups.h"

#include <math.h>

enum { SIDE = 40, ORDER = SIDE * SIDE };

static const handover canonical = {32, 1, false, true, {.size = sizeof(coppice_matrix_options)}};

static entry_list grid(int side)
{
    entry_list a = {.rows = side * side, .columns = side * side};
    for (int i = 0; i < a.rows; i++) {
        const int steps[] = {-side, -1, 0, 1, side};
        for (size_t s = 0; s < COUNT_OF(steps); s++) {
            if (i + steps[s] >= 0 && i + steps[s] < a.rows) {
                add_entry(&a, i, i + steps[s], steps[s] == 0 ? 5 : -1);
            }
        }
    }
    return a;
}

static void expect_layout(const entry_list *a, coppice_kernel kernel, double most_of_csr)
{
    coppice_matrix *matrix = hand_over(a, &canonical);
    coppice_matrix_info info = info_of(matrix);
    EXPECT(info.rows == 0 || info.kernel == kernel, "the kernel is %d", info.kernel);
    EXPECT(info.bytes >= 10 * info.entries &&
               (double)info.bytes <= most_of_csr * (double)(12 * info.entries + 4 * info.rows),
           "%lld entries take %lld bytes", (long long)info.entries, (long long)info.bytes);
    coppice_matrix_free(matrix);
}

static void the_layout_follows_the_rows(void **state)
{
    (void)state;
    entry_list a = grid(160);
    expect_layout(&a, COPPICE_KERNEL_REGULAR, 0.9);
    free_entries(&a);
    a = (entry_list){.rows = 4000, .columns = 200};
    for (int i = 0; i < a.rows; i++) {
        for (int j = 0; j < (i % 16 == 0 ? a.columns : 2); j++) {
            add_entry(&a, i, j, 1);
        }
    }
    expect_layout(&a, COPPICE_KERNEL_IRREGULAR, 1.05);
    free_entries(&a);
}

/* Only the first rank's arrays are spoiled. */
static coppice_status create_spoiled(const entry_list *a, int array, int64_t place, int64_t index)
{
    handover wide = canonical;
    wide.bits = 64;
    given_rows share = share_of(a, &wide);
    if (job_rank() == 0) {
        store_index(share.arrays[array], 64, place < 0 ? share.sparse.count : place, index);
    }
    coppice_matrix *matrix = NULL;
    coppice_status status = coppice_matrix_create(shared_context(), &share.sparse, &matrix);
    coppice_matrix_free(matrix);
    free_share(&share);
    return status;
}

static void unsound_arrays_are_refused_by_name(void **state)
{
    (void)state;
    entry_list a = grid(SIDE);
    const int64_t columns[] = {0, ORDER + 1, ((int64_t)1 << 32) + 20, INT64_MIN};
    for (size_t c = 0; c < COUNT_OF(columns); c++) {
        EXPECT_STATUS(create_spoiled(&a, 1, 77, columns[c]), COPPICE_INVALID_ARGUMENT);
        EXPECT(columns[c] < 0 || message_names(columns[c]), "%s", coppice_last_message());
    }
    const int64_t offsets[][2] = {{0, 0}, {0, 2}, {33, 2}, {33, INT64_MAX}, {33, -5}, {-1, 7}};
    for (size_t o = 0; o < COUNT_OF(offsets); o++) {
        EXPECT_STATUS(create_spoiled(&a, 0, offsets[o][0], offsets[o][1]),
                      COPPICE_INVALID_ARGUMENT);
    }
    EXPECT_OK(create_spoiled(&a, 1, 1, 1)); /* a repeated entry, which is summed */
    free_entries(&a);
}

static void bad_options_and_room_are_refused(void **state)
{
    (void)state;
    entry_list a = grid(SIDE);
    given_rows share = share_of(&a, &canonical);
    coppice_matrix *matrix = NULL;
    const int bad[][2] = {{3, 0}, {0, 3}, {0, 64}, {0, -8}};
    for (size_t b = 0; b < COUNT_OF(bad); b++) {
        coppice_matrix_options options = {sizeof options, (coppice_kernel)bad[b][0], bad[b][1]};
        EXPECT_REFUSED(coppice_matrix_create_with(shared_context(), &share.sparse,
                                                  job_rank() == 0 ? &options : NULL, &matrix));
    }
    share.sparse.values = NULL;
    EXPECT_OK(coppice_matrix_create(shared_context(), &share.sparse, &matrix));
    EXPECT_REFUSED(
        coppice_matrix_get_csr(matrix, &(coppice_csr){sizeof(coppice_csr), .index_bits = 16}));
    EXPECT_REFUSED(coppice_matrix_get_csr(
        matrix, &(coppice_csr){sizeof(coppice_csr), .values = share.arrays[2]}));
    EXPECT_OK(coppice_matrix_get_csr(matrix, NULL));
    coppice_matrix_free(matrix);
    free_share(&share);
    free_entries(&a);
}

/* By a factor, and by conjugate gradients. */
static void expect_solved(coppice_matrix *matrix, coppice_status expected)
{
    coppice_vector *x = create_vector(shared_context(), ORDER, 1, NULL);
    EXPECT_OK(coppice_vector_fill(x, 1));
    EXPECT_STATUS(coppice_cg(matrix, x, x, NULL, NULL), expected);
    coppice_cholesky *factor = NULL;
    EXPECT_STATUS(coppice_cholesky_analyse(matrix, NULL, &factor), expected);
    if (expected == COPPICE_OK) {
        EXPECT_OK(coppice_cholesky_factor(factor, matrix));
        EXPECT_OK(coppice_cholesky_solve(factor, x, x));
        coppice_cholesky_info info = {.size = sizeof info};
        EXPECT_OK(coppice_cholesky_get_info(factor, &info));
        EXPECT(info.backward_error < 1e-14, "the backward error is %g", info.backward_error);
    } else {
        EXPECT_NAMED(ORDER - SIDE);
        EXPECT_NAMED(ORDER);
    }
    coppice_cholesky_free(factor);
    coppice_vector_free(x);
}

static void solvers_take_converted_rows_and_name_their_faults(void **state)
{
    (void)state;
    entry_list a = grid(SIDE);
    const struct {
        double value;
        coppice_status status;
    } changes[] = {{-1, COPPICE_OK},
                   {NAN, COPPICE_NOT_FINITE},
                   {-1 - 1e-15, COPPICE_OK},
                   {1, COPPICE_NOT_SYMMETRIC},
                   {-1, COPPICE_OK}};
    coppice_matrix *matrix = hand_over(&a, &canonical);
    for (size_t c = 0; c < COUNT_OF(changes); c++) {
        describe_case("change %zu", c);
        *value_at(&a, ORDER - 1, ORDER - 1 - SIDE) = changes[c].value;
        replace_with(matrix, &a, &canonical);
        expect_solved(matrix, changes[c].status);
    }
    coppice_matrix_free(matrix);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(the_layout_follows_the_rows),
    cmocka_unit_test(unsound_arrays_are_refused_by_name),
    cmocka_unit_test(bad_options_and_room_are_refused),
    cmocka_unit_test(solvers_take_converted_rows_and_name_their_faults)};

const test_group conversion_group = {"conversion", tests, COUNT_OF(tests), NULL};
