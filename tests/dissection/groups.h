#ifndef TESTS_DISSECTION_GROUPS_H
#define TESTS_DISSECTION_GROUPS_H

#include "tests/support/harness.h"

extern const test_group separators_group;
extern const test_group cliffs_group;
extern const test_group work_group;
extern const test_group metis_group;

#endif
