/* Scratch files and dense copies of matrices, for the tests of formats. */
#ifndef TESTS_FORMATS_SUPPORT_H
#define TESTS_FORMATS_SUPPORT_H

#include <coppice.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define GENERAL "%%MatrixMarket matrix coordinate real general\n"
#define SYMMETRIC "%%MatrixMarket matrix coordinate real symmetric\n"
#define SKEW "%%MatrixMarket matrix coordinate real skew-symmetric\n"
#define ARRAY "%%MatrixMarket matrix array real general\n"

/* Run a program's tests in a new folder, which is then removed. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
#define RUN_IN_SCRATCH_FOLDER(tests)                                                               \
    cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder)

/* Write a file named "input", and return that name. */
const char *input_bytes(const void *bytes, size_t length);
const char *input_file(const char *text);

/* The first kilobytes of a file; valid until the next call. */
const char *file_text(const char *path);

void assert_ok(coppice_status status);

/* `fragment` is a part of the message. */
void assert_failure(coppice_status status, coppice_status expected, const char *fragment);

typedef struct refusal {
    const char *text;
    coppice_status status;
    const char *fragment;
} refusal;

void assert_matrices_refused(const refusal *cases, size_t count);

coppice_sparse *read_matrix(const char *path);

/* The whole of library-made triplets, by rows, to free(). */
double *to_dense(const coppice_sparse *matrix);

/* Frees the matrix. `expected` is by rows. */
void assert_matrix(coppice_sparse *matrix, int64_t rows, int64_t columns, const double *expected);

/* `unused` is what the reader says that it passed over. The vectors are given by columns. */
coppice_sparse *read_matrix_leaving(const char *path, const char *unused);
void assert_vectors(const char *path, int64_t rows, int64_t columns, const double *expected,
                    const char *unused);

uint64_t next_random(uint64_t *seed);

/* Any finite bit pattern. */
double random_double(uint64_t *seed);

#endif
