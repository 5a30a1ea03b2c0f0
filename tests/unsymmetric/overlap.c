/* LU in a task graph. */
#include "tests/indefinite/one_graph.h"
#include "tests/support/gate.h"
#include "tests/unsymmetric/groups.h"
#include "tests/unsymmetric/models.h"

static void steps_form_one_graph(void **state)
{
    (void)state;
    entry_list a = drifting_grids(50, 1, 0.5, 1);
    expect_steps_form_one_graph(&a, -1);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(steps_form_one_graph)};

const test_group overlap_group = {"overlap", tests, COUNT_OF(tests), why_ranks_wait};
