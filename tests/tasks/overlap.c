/* Between coppice_begin and coppice_end the host waits for no task. */
#include "tests/tasks/groups.h"
#include "tests/tasks/system.h"

#include <stdatomic.h>
#include <unistd.h>

enum { ROWS = 40000, STEPS = 5, PATIENCE_MS = 30000 };

static atomic_bool is_open;

static void wait_at_gate(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)data;
    (void)arguments;
    for (int waited = 0; !is_open && waited < PATIENCE_MS; waited++) {
        usleep(1000);
    }
    if (!is_open) {
        coppice_fail(self, "the host waited for a task before it had submitted them all");
    }
}

static void pass_gate(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    (void)data;
    (void)arguments;
}

/* One task holds back all that use the system, and leaves the other workers free. */
static void submit_gate(const linear_system *system, coppice_block *token)
{
    static const coppice_codelet gate = {"gate", .cpu = wait_at_gate};
    static const coppice_codelet behind = {"behind the gate", .cpu = pass_gate};
    EXPECT_OK(coppice_submit(shared_context(),
                             &(coppice_task){&gate, .operands = {{token, COPPICE_WRITE}}}));
    const coppice_part *parts[2] = {NULL, NULL};
    int counts[2] = {0, 0};
    EXPECT_OK(coppice_matrix_get_parts(system->a, &parts[0], &counts[0]));
    EXPECT_OK(coppice_vector_get_parts(system->x, &parts[1], &counts[1]));
    for (int side = 0; side < 2; side++) {
        for (const coppice_part *part = parts[side]; part < parts[side] + counts[side]; part++) {
            coppice_task task = {
                &behind, .operands = {{part->block, COPPICE_READ_WRITE}, {token, COPPICE_READ}}};
            EXPECT_OK(coppice_submit(shared_context(), &task));
        }
    }
}

static void steps_form_one_graph(void **state)
{
    (void)state;
    for (coppice_storage storage = COPPICE_GENERAL; storage <= COPPICE_LOWER; storage++) {
        linear_system system = open_system(shared_context(), ROWS, storage);
        coppice_vector *y = NULL;
        EXPECT_OK(coppice_vector_create(shared_context(), ROWS, 1, &y));
        EXPECT_OK(coppice_vector_fill(system.x, 1));
        submit_values(&system, 0, 1, 0);
        coppice_block *token = new_block(shared_context(), 0, 1);
        is_open = false;
        EXPECT_OK(coppice_begin(shared_context()));
        submit_gate(&system, token);
        for (int step = 1; step <= STEPS; step++) {
            submit_values(&system, -1, 2 + step, -1);
            EXPECT_OK(coppice_multiply(step, system.a, system.x, 0, y));
            EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.a));
            EXPECT_OK(coppice_cholesky_solve(system.cholesky, y, system.x));
        }
        is_open = true;
        EXPECT_OK(coppice_end(shared_context()));
        double *x = values_of(system.x);
        for (int i = 0; i < ROWS; i++) {
            EXPECT_NEAR(x[i], 120, 1e-11);
        }
        free(x);
        coppice_block_free(token);
        coppice_vector_free(y);
        close_system(&system);
    }
}

static const char *why_ranks_wait(void)
{
    return job_ranks() > 1 && getenv("TEST_MPI_LEVEL") == NULL ? "it needs MPI_THREAD_MULTIPLE"
                                                               : NULL;
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(steps_form_one_graph)};

const test_group overlap_group = {"overlap", tests, COUNT_OF(tests), why_ranks_wait};
