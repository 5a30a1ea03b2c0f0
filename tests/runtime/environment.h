/* Variables that a test sets for its own duration. */
#ifndef TESTS_RUNTIME_ENVIRONMENT_H
#define TESTS_RUNTIME_ENVIRONMENT_H

#include "tests/support/harness.h"

/* A NULL value removes the variable. */
void set_variable(const char *name, const char *value);

/* Undoes every set_variable. It has the form of a cmocka teardown; `state` may be NULL. */
int reset_variables(void **state);

#define TEST_WITH_VARIABLES(test) cmocka_unit_test_teardown(test, reset_variables)

#endif
