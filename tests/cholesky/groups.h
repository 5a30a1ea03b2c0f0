/* The groups of tests, one to a file. tests.cmake says where each runs. */
#ifndef TESTS_CHOLESKY_GROUPS_H
#define TESTS_CHOLESKY_GROUPS_H

#include "tests/support/harness.h"

extern const test_group known_faults_group;
extern const test_group separate_parts_group;
extern const test_group singular_group;
extern const test_group ill_conditioned_group;
extern const test_group unusual_systems_group;
extern const test_group random_group;
extern const test_group refactoring_group;
extern const test_group bad_matrices_group;
extern const test_group bad_arguments_group;
extern const test_group vectors_group;
extern const test_group real_matrices_group;
extern const test_group race_group;
extern const test_group host_memory_group;
extern const test_group ranks_group;
extern const test_group reproducible_group;

/* These need a GPU. */
extern const test_group cpu_against_cuda_group;
extern const test_group device_arrays_group;
extern const test_group eviction_group;

/* In the program that sees the library's inside. */
extern const test_group dealing_group;

#endif
