/* The groups for mixed precision. */
#ifndef TESTS_MIXED_GROUPS_H
#define TESTS_MIXED_GROUPS_H

#include "tests/indefinite/groups.h"
#include "tests/indefinite/solved.h"

extern const test_group serving_group;
extern const test_group large_group;
extern const test_group budget_group; /* needs a GPU */
extern const test_group doubts_group;

#define MIXED(...) OPTIONS(.precision = COPPICE_PRECISION_MIXED, __VA_ARGS__)

#define EXPECT_PRECISION(system, name)                                                             \
    EXPECT_NEAR(info_of(system).precision, COPPICE_PRECISION_##name, 0)

#endif
