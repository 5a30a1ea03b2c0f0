/* Loops over host memory, shared among a team of tasks. */
#include "runtime/call.h"
#include "runtime/tasks/loop.h"
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <stdlib.h>
#include <unistd.h>

enum { COUNT = 1000, SLOW_PORTION = 3, SLOW_US = 20000 };

typedef struct tally {
    int64_t grain;
    atomic_int visits[COUNT];
    int64_t *taken; /* by member */
    int members;
    int chores;
} tally;

static coppice_status visit(void *object, portion part)
{
    tally *seen = object;
    int64_t *taken = portion_scratch(part, 1, sizeof *taken);
    if (part.first != part.number * seen->grain || part.member >= seen->members ||
        (*taken)++ != seen->taken[part.member]) {
        return FAIL(COPPICE_RUNTIME_FAULT, "portion %lld is wrong", (long long)part.number);
    }
    usleep(part.number == SLOW_PORTION ? SLOW_US : 0);
    for (int64_t i = part.first; i < part.end; i++) {
        seen->visits[i]++;
    }
    seen->taken[part.member]++;
    return COPPICE_OK;
}

static void count_chore(void *object)
{
    ((tally *)object)->chores++;
}

static void expect_one_visit_each(coppice_context *context, int64_t count, int64_t grain)
{
    static const host_loop loop = HOST_LOOP("visit", visit);
    tally seen = {grain, .members = loop_members(context)};
    seen.taken = allocate(seen.members, sizeof *seen.taken);
    EXPECT_OK(run_loop_beside(context, &loop, &seen, count, grain, count_chore));
    assert_int_equal(seen.chores, 1);
    for (int64_t i = 0; i < COUNT; i++) {
        assert_int_equal(seen.visits[i], i < count);
    }
    free(seen.taken);
}

static void every_element_is_visited_once(void **state)
{
    (void)state;
    expect_one_visit_each(shared_context(), 0, 1);
    expect_one_visit_each(shared_context(), COUNT - 1, 7);
    expect_one_visit_each(shared_context(), COUNT, INT64_MAX);
    expect_one_visit_each(NULL, COUNT, 100);
    EXPECT_OK(finish_call(shared_context(), COPPICE_OK));
}

static coppice_status fail_late(void *object, portion part)
{
    (void)object;
    usleep(part.number == SLOW_PORTION ? SLOW_US : 0);
    return part.number < SLOW_PORTION
               ? COPPICE_OK
               : FAIL(part.number == SLOW_PORTION ? COPPICE_OUT_OF_MEMORY : COPPICE_RUNTIME_FAULT,
                      "element %lld", (long long)part.first);
}

static void first_failure_is_reported_even_if_it_comes_last(void **state)
{
    (void)state;
    static const host_loop loop = HOST_LOOP("fail late", fail_late);
    EXPECT_STATUS(run_loop(shared_context(), &loop, NULL, COUNT, 10), COPPICE_OUT_OF_MEMORY);
    EXPECT_NAMED(SLOW_PORTION * 10L);
    EXPECT_OK(finish_call(shared_context(), COPPICE_OK));
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(every_element_is_visited_once),
    cmocka_unit_test(first_failure_is_reported_even_if_it_comes_last),
};

const test_group loops_group = {"loops", tests, COUNT_OF(tests), NULL};
