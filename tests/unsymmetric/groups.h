/* The groups of tests, one to a file. tests.cmake says where each runs. */
#ifndef TESTS_UNSYMMETRIC_GROUPS_H
#define TESTS_UNSYMMETRIC_GROUPS_H

#include "tests/indefinite/groups.h"

extern const test_group fixed_rows_group;

#endif
