#ifndef TESTS_TASKS_GROUPS_H
#define TESTS_TASKS_GROUPS_H

#include "tests/support/harness.h"
#include "tests/tasks/mix.h"

#include <stdlib.h>
#include <string.h>

extern const test_group programs_group;
extern const test_group parts_group;
extern const test_group errors_group;
extern const test_group lockstep_group;
extern const test_group overlap_group;
extern const test_group handles_group;
extern const test_group pictures_group;

static inline int last_owner(void)
{
    return coppice_owner_count(shared_context()) - 1;
}

#define EXPECT_MESSAGE(text)                                                                       \
    EXPECT(strstr(coppice_last_message(), text) != NULL, "\"%s\" lacks \"%s\"",                    \
           coppice_last_message(), text)

#endif
