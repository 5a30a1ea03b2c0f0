/* Between coppice_begin and coppice_end the host waits for no task. */
#include "tests/support/gate.h"
#include "tests/tasks/groups.h"
#include "tests/tasks/system.h"

enum { ROWS = 40000, STEPS = 5 };

static void steps_form_one_graph(void **state)
{
    (void)state;
    for (coppice_storage storage = COPPICE_GENERAL; storage <= COPPICE_LOWER; storage++) {
        linear_system system = open_system(shared_context(), ROWS, storage);
        coppice_vector *y = NULL;
        EXPECT_OK(coppice_vector_create(shared_context(), ROWS, 1, &y));
        EXPECT_OK(coppice_vector_fill(system.x, 1));
        submit_values(&system, 0, 1, 0);
        begin_behind_gate(system.a, system.x);
        for (int step = 1; step <= STEPS; step++) {
            submit_values(&system, -1, 2 + step, -1);
            EXPECT_OK(coppice_multiply(step, system.a, system.x, 0, y));
            EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.a));
            EXPECT_OK(coppice_cholesky_solve(system.cholesky, y, system.x));
        }
        EXPECT_OK(end_behind_gate());
        double *x = values_of(system.x);
        for (int i = 0; i < ROWS; i++) {
            EXPECT_NEAR(x[i], 120, 1e-11);
        }
        free(x);
        coppice_vector_free(y);
        close_system(&system);
    }
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(steps_form_one_graph)};

const test_group overlap_group = {"overlap", tests, COUNT_OF(tests), why_ranks_wait};
