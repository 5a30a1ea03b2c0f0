#include "tests/formats/support.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char scratch_folder[4096];

int enter_scratch_folder(void **state)
{
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(scratch_folder, sizeof scratch_folder, "%s/coppice-XXXXXX",
             parent != NULL ? parent : "/tmp");
    return mkdtemp(scratch_folder) != NULL ? chdir(scratch_folder) : -1;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    (void)file, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state)
{
    (void)state;
    return nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *input_bytes(const void *bytes, size_t length)
{
    FILE *file = fopen("input", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    return "input";
}

const char *input_file(const char *text)
{
    return input_bytes(text, strlen(text));
}

const char *file_text(const char *path)
{
    static char text[8192];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

void assert_ok(coppice_status status)
{
    if (status != COPPICE_OK) {
        fail_msg("%s: %s", coppice_status_name(status), coppice_last_message());
        abort(); /* not reached, which analysers cannot see */
    }
}

void assert_failure(coppice_status status, coppice_status expected, const char *fragment)
{
    if (status != expected || strstr(coppice_last_message(), fragment) == NULL) {
        fail_msg("expected %s with \"%s\", but got %s: %s", coppice_status_name(expected), fragment,
                 coppice_status_name(status), status == COPPICE_OK ? "" : coppice_last_message());
    }
}

void assert_matrices_refused(const refusal *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        coppice_sparse *matrix = NULL;
        assert_failure(coppice_read_matrix(input_file(cases[i].text), &matrix), cases[i].status,
                       cases[i].fragment);
        assert_null(matrix);
    }
}

coppice_sparse *read_matrix(const char *path)
{
    coppice_sparse *matrix = NULL;
    assert_ok(coppice_read_matrix(path, &matrix));
    return matrix;
}

double *to_dense(const coppice_sparse *matrix)
{
    assert_int_equal(matrix->index_base, 1);
    double *dense = calloc((size_t)(matrix->rows * matrix->columns) + 1, sizeof *dense);
    assert_non_null(dense);
    for (int64_t k = 0; k < matrix->entries; k++) {
        int64_t row = ((const int32_t *)matrix->row_index)[k] - 1;
        int64_t column = ((const int32_t *)matrix->column_index)[k] - 1;
        dense[row * matrix->columns + column] += matrix->values[k];
        if (matrix->storage != COPPICE_GENERAL && row != column) {
            assert_true(matrix->storage == COPPICE_LOWER && row > column);
            dense[column * matrix->columns + row] += matrix->values[k];
        }
    }
    return dense;
}

void assert_matrix(coppice_sparse *matrix, int64_t rows, int64_t columns, const double *expected)
{
    assert_int_equal(matrix->rows, rows);
    assert_int_equal(matrix->columns, columns);
    double *dense = to_dense(matrix);
    for (int64_t k = 0; k < rows * columns; k++) {
        if (dense[k] != expected[k]) {
            fail_msg("entry (%d,%d) is %.17g, not %.17g", (int)(k / columns + 1),
                     (int)(k % columns + 1), dense[k], expected[k]);
        }
    }
    free(dense);
    coppice_sparse_free(matrix);
}

coppice_sparse *read_matrix_leaving(const char *path, const char *unused)
{
    coppice_sparse *matrix = NULL;
    coppice_file_info info = {.size = sizeof info};
    assert_ok(coppice_read_matrix_with(path, NULL, &matrix, &info));
    assert_string_equal(info.unused, unused);
    bool counts_loads = *unused >= '1' && *unused <= '9' && strstr(unused, "right-hand") != NULL;
    assert_int_equal(info.unused_vectors > 0, counts_loads || strstr(unused, "vector") != NULL);
    return matrix;
}

void assert_vectors(const char *path, int64_t rows, int64_t columns, const double *expected,
                    const char *unused)
{
    coppice_dense *dense = NULL;
    coppice_file_info info = {.size = sizeof info};
    assert_ok(coppice_read_dense_with(path, rows, NULL, &dense, &info));
    assert_int_equal(dense->rows, rows);
    assert_int_equal(dense->columns, columns);
    assert_memory_equal(dense->values, expected, (size_t)(rows * columns) * sizeof *expected);
    assert_string_equal(info.unused, unused);
    coppice_dense_free(dense);
}

uint64_t next_random(uint64_t *seed)
{
    *seed ^= *seed << 13;
    *seed ^= *seed >> 7;
    *seed ^= *seed << 17;
    return *seed;
}

double random_double(uint64_t *seed)
{
    double value = NAN;
    while (!isfinite(value)) {
        uint64_t bits = next_random(seed);
        memcpy(&value, &bits, sizeof value);
    }
    return value;
}
