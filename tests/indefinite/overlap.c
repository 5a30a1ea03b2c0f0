/* LDL^T in a task graph. */
#include "tests/indefinite/groups.h"
#include "tests/indefinite/models.h"
#include "tests/indefinite/one_graph.h"
#include "tests/support/gate.h"

static void steps_form_one_graph(void **state)
{
    (void)state;
    entry_list a = saddle_point(&(dice){1}, 1000, 1, 0);
    expect_steps_form_one_graph(&a, 1000);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(steps_form_one_graph)};

const test_group overlap_group = {"overlap", tests, COUNT_OF(tests), why_ranks_wait};
