/* The groups of tests, one to a file. tests.cmake says where each runs. */
#ifndef TESTS_INDEFINITE_GROUPS_H
#define TESTS_INDEFINITE_GROUPS_H

#include "tests/support/harness.h"

extern const test_group random_group;

#endif
