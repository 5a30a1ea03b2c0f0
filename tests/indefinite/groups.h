/* The groups of tests, one to a file, that the suites of LDL^T and of LU both have. layouts.cmake
 * says where each runs. */
#ifndef TESTS_INDEFINITE_GROUPS_H
#define TESTS_INDEFINITE_GROUPS_H

#include "tests/support/harness.h"

extern const test_group random_group;
extern const test_group wild_group; /* the same, with scales up to 1e+-19 */
extern const test_group singular_group;
extern const test_group real_matrices_group;
extern const test_group real_pieces_group;
extern const test_group refactoring_group;
extern const test_group methods_group;
extern const test_group bad_arguments_group;
extern const test_group overlap_group;
extern const test_group reproducible_group;

/* Of both, in the suite of LDL^T. */
extern const test_group wide_scales_group;
extern const test_group loose_ties_group;

/* For a suite that has tests/unsymmetric/real_matrices.c. It names a folder of $COPPICE_TEST_DATA.
 */
extern const char data_folder[];
extern const test_group real_singular_group;

/* These need a GPU. */
extern const test_group cpu_against_cuda_group;
extern const test_group eviction_group;

#endif
