#include "tests/support/gate.h"

#include "tests/support/harness.h"

#include <coppice/task.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { PATIENCE_MS = 30000 };

static atomic_bool is_open;
static coppice_block *token;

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

void begin_behind_gate(coppice_matrix *a, coppice_vector *x)
{
    static const coppice_codelet gate = {"gate", .cpu = wait_at_gate};
    static const coppice_codelet behind = {"behind the gate", .cpu = pass_gate};
    /* Before the gate, as the first call for a matrix's parts may wait. */
    const coppice_part *parts[2] = {NULL, NULL};
    int counts[2] = {0, 0};
    EXPECT_OK(coppice_matrix_get_parts(a, &parts[0], &counts[0]));
    EXPECT_OK(coppice_vector_get_parts(x, &parts[1], &counts[1]));
    EXPECT_OK(coppice_block_create(shared_context(), 0, sizeof(int64_t), &token));
    is_open = false;
    EXPECT_OK(coppice_begin(shared_context()));
    EXPECT_OK(coppice_submit(shared_context(),
                             &(coppice_task){&gate, .operands = {{token, COPPICE_WRITE}}}));
    for (int side = 0; side < 2; side++) {
        for (const coppice_part *part = parts[side]; part < parts[side] + counts[side]; part++) {
            coppice_task task = {
                &behind, .operands = {{part->block, COPPICE_READ_WRITE}, {token, COPPICE_READ}}};
            EXPECT_OK(coppice_submit(shared_context(), &task));
        }
    }
}

coppice_status end_behind_gate(void)
{
    is_open = true;
    coppice_status status = coppice_end(shared_context());
    coppice_block_free(token);
    return status;
}

const char *why_ranks_wait(void)
{
    return job_ranks() > 1 && getenv("TEST_MPI_LEVEL") == NULL ? "it needs MPI_THREAD_MULTIPLE"
                                                               : NULL;
}
