/* The groups for complex values are some of those of the real suites, and this one. The groups
 * `vectors` and `device_arrays` of tests/cholesky take both types. */
#ifndef TESTS_COMPLEX_GROUPS_H
#define TESTS_COMPLEX_GROUPS_H

#include "tests/indefinite/groups.h"

extern const test_group arrays_group;

#endif
