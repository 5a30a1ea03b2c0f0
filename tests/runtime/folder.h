/* A temporary folder that a test has for its own duration. */
#ifndef TESTS_RUNTIME_FOLDER_H
#define TESTS_RUNTIME_FOLDER_H

#include "tests/support/harness.h"

/* Made at the first call. */
const char *test_folder(void);

/* It resets the test's variables too. */
int remove_folder(void **state);

#define TEST_WITH_FOLDER(test) cmocka_unit_test_teardown(test, remove_folder)

/* Makes the folders on the way. */
void write_file_in(const char *folder, const char *name, const char *text);

#endif
