/* The groups of tests, one to a file. tests.cmake says where each runs. */
#ifndef TESTS_UNSYMMETRIC_GROUPS_H
#define TESTS_UNSYMMETRIC_GROUPS_H

#include "tests/support/harness.h"

extern const test_group random_group;
extern const test_group real_matrices_group;
extern const test_group real_pieces_group;

#endif
