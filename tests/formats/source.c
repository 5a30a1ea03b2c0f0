/* What all readers share: gzip, line ends and limits. */
#include "formats/text/source.h"
#include "tests/formats/support.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static coppice_status try_reading(const char *path)
{
    coppice_sparse *matrix = NULL;
    coppice_status status = coppice_read_matrix(path, &matrix);
    coppice_sparse_free(matrix);
    return status;
}

static const char *gzipped_input(const char *text)
{
    gzFile file = gzopen("input", "wb");
    assert_int_equal(gzputs(file, text), strlen(text));
    assert_int_equal(gzclose(file), Z_OK);
    return "input";
}

static void test_gzip_on_standard_input(void **state)
{
    (void)state;
    int file = open(gzipped_input(GENERAL "1 1 1\n1 1 7\n"), O_RDONLY);
    assert_int_equal(dup2(file, STDIN_FILENO), STDIN_FILENO);
    close(file);
    assert_matrix(read_matrix("-"), 1, 1, (double[]){7});
    assert_failure(try_reading("-"), COPPICE_MALFORMED_INPUT, "standard input is empty");
}

static void test_damaged_gzip_is_refused(void **state)
{
    (void)state;
    struct stat whole;
    const char *path = gzipped_input(GENERAL "1 1 1\n1 1 7\n");
    assert_int_equal(stat(path, &whole), 0);
    int file = open(path, O_WRONLY);
    const off_t checksum = whole.st_size - 8;
    assert_int_equal(pwrite(file, "oops", 4, checksum), 4);
    close(file);
    assert_failure(try_reading(path), COPPICE_MALFORMED_INPUT, "gzip stream is corrupt");

    gzipped_input(GENERAL "1 1 1\n1 1 7\n");
    for (off_t length = whole.st_size - 1; length >= 2; length--) {
        assert_int_equal(truncate(path, length), 0);
        assert_failure(try_reading(path), COPPICE_MALFORMED_INPUT, "gzip stream is truncated");
    }
}

static void test_files_that_are_not_text(void **state)
{
    (void)state;
    assert_failure(try_reading("absent"), COPPICE_READ_FAILED, "cannot read absent");
    assert_failure(try_reading("."), COPPICE_READ_FAILED, "directory");
    assert_failure(try_reading(NULL), COPPICE_INVALID_ARGUMENT, "NULL");
    assert_failure(try_reading(input_bytes("%\0%\0M\0", 6)), COPPICE_MALFORMED_INPUT, "UTF-16");
}

/* With lines of three bytes, some block of a power of two ends between a CR and its LF. */
static void test_line_ends_across_blocks(void **state)
{
    (void)state;
    enum { LINES = 400000 };
    FILE *file = fopen("input", "wb");
    for (int k = 0; k < LINES; k++) {
        fprintf(file, "%d\r\n", k % 10);
    }
    fclose(file);
    source input;
    assert_ok(source_open(&input, "input"));
    for (int k = 0; k < LINES; k++) {
        assert_ok(source_next_line(&input));
        assert_true(input.length == 1 && input.line[0] == '0' + k % 10);
    }
    assert_ok(source_next_line(&input));
    assert_null(input.line);
    assert_int_equal(input.line_number, LINES);
    source_close(&input);
}

static coppice_status read_endless(const char *unit)
{
    static char block[1 << 20];
    for (size_t k = 0; k < sizeof block; k++) {
        block[k] = unit[k % strlen(unit)];
    }
    gzFile file = gzopen("input", "wb1");
    gzputs(file, GENERAL);
    for (size_t written = 0; written <= LONGEST_LINE + sizeof block; written += sizeof block) {
        gzwrite(file, block, sizeof block);
    }
    assert_int_equal(gzclose(file), Z_OK);
    return try_reading("input");
}

static void test_endless_input_meets_a_limit(void **state)
{
    (void)state;
    assert_failure(read_endless("1"), COPPICE_LIMIT_EXCEEDED, "line 2: the line");
    assert_failure(read_endless("% a long remark\n"), COPPICE_LIMIT_EXCEEDED, "comments");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_gzip_on_standard_input),
        cmocka_unit_test(test_damaged_gzip_is_refused),
        cmocka_unit_test(test_files_that_are_not_text),
        cmocka_unit_test(test_line_ends_across_blocks),
        cmocka_unit_test(test_endless_input_meets_a_limit),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
