/* A host's own StarPU tasks on the library's blocks. */
#include "tests/tasks/groups.h"

#include "tests/runtime/host.h"

#include <coppice/starpu.h>

static void add_one(void *buffers[], void *argument)
{
    (void)argument;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers. */
    double *values = (double *)STARPU_VECTOR_GET_PTR(buffers[0]);
    for (size_t i = 0; i < STARPU_VECTOR_GET_NX(buffers[0]); i++) {
        values[i]++;
    }
}

static void submit_hosts_task(coppice_context *context, coppice_block *block)
{
    static struct starpu_codelet adding = {
        .cpu_funcs = {add_one}, .nbuffers = 1, .modes = {STARPU_RW}};
    starpu_data_handle_t handle = NULL;
    EXPECT_OK(coppice_block_starpu_handle(block, COPPICE_READ_WRITE, &handle));
    assert_int_equal(handle != NULL,
                     coppice_owner_rank(context, coppice_block_owner(block)) == job_rank());
    if (handle != NULL) {
        assert_int_equal(starpu_task_insert(&adding, STARPU_RW, handle, 0), 0);
    }
}

static void hosts_tasks_take_their_place(void **state)
{
    (void)state;
    close_shared_context();
    start_host_starpu();
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(NULL, &context));
    coppice_block *block = new_block(context, 0, 4);
    coppice_block *reader = new_block(context, coppice_owner_count(context) - 1, 1);
    starpu_data_handle_t handle = NULL;
    EXPECT_REFUSED(coppice_block_starpu_handle(block, COPPICE_WRITE, &handle));

    EXPECT_OK(coppice_begin(context));
    assert_int_equal(coppice_block_starpu_handle(block, COPPICE_READ, &handle),
                     job_rank() == 0 ? COPPICE_INVALID_ARGUMENT : COPPICE_OK);
    EXPECT_REFUSED(coppice_end(context));

    EXPECT_OK(coppice_begin(context));
    EXPECT_OK(SUBMIT_MIX(context, block, NULL, .addend = 1));
    for (int round = 0; round < 3; round++) {
        submit_hosts_task(context, block);
        EXPECT_OK(SUBMIT_MIX(context, reader, block, .keeps = round > 0));
    }
    EXPECT_OK(coppice_end(context));
    EXPECT_NEAR(first_double(reader), 5 * (9 * 2 + 3 * 3 + 4), 0);
    coppice_block_free(block);
    coppice_block_free(reader);
    coppice_context_free(context);
    starpu_shutdown();
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(hosts_tasks_take_their_place)};

const test_group handles_group = {"handles", tests, COUNT_OF(tests), NULL};
