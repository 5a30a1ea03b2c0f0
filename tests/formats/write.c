/* Writers: exact round trips, and files that appear whole or not at all. */
#include "tests/formats/support.h"

#include <fcntl.h>
#include <glob.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MANY = 70000 }; /* more than a reader's first arrays hold */

static double values[MANY];

static void fill_values(uint64_t *seed)
{
    for (int k = 0; k < MANY; k++) {
        values[k] =
            k % 3 == 0 ? random_double(seed) : (double)(int32_t)next_random(seed) / (k % 7 + 1);
    }
    values[1] = -0.0;
}

static void test_sparse_round_trip(void **state)
{
    (void)state;
    static int32_t rows[MANY];
    static int32_t columns[MANY];
    uint64_t seed = 2;
    fill_values(&seed);
    for (int k = 0; k < MANY; k++) {
        rows[k] = (int32_t)(next_random(&seed) % INT32_MAX + 1);
        columns[k] = (int32_t)(next_random(&seed) % 50 + 1);
    }
    coppice_sparse matrix = {.size = sizeof matrix,
                             .rows = INT32_MAX,
                             .columns = 50,
                             .entries = MANY,
                             .row_index = rows,
                             .column_index = columns,
                             .values = values,
                             .index_base = 1};
    static const char *const names[] = {"a.mtx", "a.mtx.gz"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_ok(coppice_write_matrix(names[i], &matrix));
        assert_int_equal(file_text(names[i])[0], i == 0 ? '%' : 0x1F);
        coppice_sparse *copy = read_matrix(names[i]);
        assert_int_equal(copy->entries, MANY);
        assert_memory_equal(copy->row_index, rows, sizeof rows);
        assert_memory_equal(copy->column_index, columns, sizeof columns);
        assert_memory_equal(copy->values, values, sizeof values);
        coppice_sparse_free(copy);
    }
}

static void test_dense_round_trip(void **state)
{
    (void)state;
    enum { STRIDE = MANY / 2, ROWS = STRIDE - 5 };
    uint64_t seed = 3;
    fill_values(&seed);
    coppice_dense dense = {
        .size = sizeof dense, .rows = ROWS, .columns = 2, .stride = STRIDE, .values = values};
    assert_ok(coppice_write_dense("x.mtx", &dense));
    coppice_dense *copy = NULL;
    assert_ok(coppice_read_dense("x.mtx", ROWS, &copy));
    assert_int_equal(copy->columns, 2);
    assert_memory_equal(copy->values, values, ROWS * sizeof(double));
    assert_memory_equal(copy->values + ROWS, values + STRIDE, ROWS * sizeof(double));
    coppice_dense_free(copy);
}

static void test_compressed_forms_and_triangles(void **state)
{
    (void)state;
    int64_t offsets[] = {0, 2, 2, 3};
    int64_t indices[] = {0, 2, 2};
    coppice_sparse matrix = {.size = sizeof matrix,
                             .format = COPPICE_CSR,
                             .storage = COPPICE_UPPER,
                             .rows = 3,
                             .columns = 3,
                             .entries = 3,
                             .row_index = offsets,
                             .column_index = indices,
                             .values = (double[]){4, -0.5, 3},
                             .index_bits = 64};
    assert_ok(coppice_write_matrix("a.mtx", &matrix));
    assert_string_equal(file_text("a.mtx"), SYMMETRIC "3 3 3\n1 1 4\n3 1 -0.5\n3 3 3\n");

    matrix.storage = COPPICE_LOWER;
    assert_failure(coppice_write_matrix("a.mtx", &matrix), COPPICE_INVALID_ARGUMENT, "element 1");

    matrix.format = COPPICE_CSC;
    matrix.storage = COPPICE_GENERAL;
    matrix.row_index = indices;
    matrix.column_index = offsets;
    matrix.values = NULL;
    matrix.columns = 5;
    matrix.first = 2;
    assert_ok(coppice_write_matrix("a.mtx", &matrix));
    assert_string_equal(file_text("a.mtx"),
                        "%%MatrixMarket matrix coordinate pattern general\n3 5 3\n1 3\n3 3\n3 5\n");

    offsets[1] = 3;
    assert_failure(coppice_write_matrix("a.mtx", &matrix), COPPICE_INVALID_ARGUMENT, "offsets");
}

static void assert_no_temporary_file(void)
{
    glob_t found;
    assert_int_equal(glob(".coppice*", 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

static void test_failed_write_keeps_the_earlier_file(void **state)
{
    (void)state;
    const char *path = input_file("earlier");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}), 0);
    coppice_dense dense = {.size = sizeof dense, .rows = MANY, .values = values};
    coppice_status status = coppice_write_dense(path, &dense);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_failure(status, COPPICE_WRITE_FAILED, "cannot write input: File too large");
    assert_string_equal(file_text(path), "earlier");
    assert_no_temporary_file();
    assert_failure(coppice_write_text("/dev/full", "text"), COPPICE_WRITE_FAILED, "No space left");
}

static void test_links_and_modes_survive(void **state)
{
    (void)state;
    assert_int_equal(mkdir("folder", 0700), 0);
    assert_int_equal(symlink("target", "folder/link"), 0);
    assert_ok(coppice_write_text("folder/link", "first"));
    assert_int_equal(chmod("folder/target", 0640), 0);
    assert_ok(coppice_write_text("folder/link", "second"));
    assert_string_equal(file_text("folder/target"), "second");
    struct stat file;
    assert_int_equal(stat("folder/target", &file), 0);
    assert_int_equal(file.st_mode & 0777, 0640);
}

static coppice_status write_to_descriptor(int descriptor, const char *text)
{
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    coppice_status status = coppice_write_text(path, text);
    close(descriptor);
    return status;
}

static void test_streams_are_written_in_place(void **state)
{
    (void)state;
    assert_ok(write_to_descriptor(open(input_file("one "), O_WRONLY | O_APPEND), "two"));
    assert_string_equal(file_text("input"), "one two");

    char received[8] = "";
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_ok(coppice_check_writable("pipe"));
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_ok(coppice_write_text("pipe", "text"));
    assert_int_equal(read(reader, received, sizeof received - 1), 4);
    assert_string_equal(received, "text");
    close(reader);
}

static void test_closed_pipe_is_an_error_not_a_signal(void **state)
{
    (void)state;
    int ends[2];
    signal(SIGPIPE, SIG_DFL);
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_failure(write_to_descriptor(ends[1], "text"), COPPICE_WRITE_FAILED, "Broken pipe");
}

static void test_probing_changes_nothing(void **state)
{
    (void)state;
    assert_ok(coppice_check_writable(input_file("earlier")));
    assert_string_equal(file_text("input"), "earlier");
    assert_ok(coppice_check_writable("new"));
    assert_int_equal(access("new", F_OK), -1);
    assert_no_temporary_file();
    assert_failure(coppice_check_writable("absent/x"), COPPICE_WRITE_FAILED,
                   "cannot write absent/x");
    assert_failure(coppice_check_writable("."), COPPICE_WRITE_FAILED, "directory");
}

int main(int argc, char **argv)
{
    /* comma-locale.sh names a locale whose decimal mark is a comma. */
    if (argc > 1 &&
        (setlocale(LC_NUMERIC, argv[1]) == NULL || *localeconv()->decimal_point != ',')) {
        fprintf(stderr, "%s is not a locale with a decimal comma\n", argv[1]);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sparse_round_trip),
        cmocka_unit_test(test_dense_round_trip),
        cmocka_unit_test(test_compressed_forms_and_triangles),
        cmocka_unit_test(test_failed_write_keeps_the_earlier_file),
        cmocka_unit_test(test_links_and_modes_survive),
        cmocka_unit_test(test_streams_are_written_in_place),
        cmocka_unit_test(test_closed_pipe_is_an_error_not_a_signal),
        cmocka_unit_test(test_probing_changes_nothing),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
