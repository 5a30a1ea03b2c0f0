/* The host has started StarPU-MPI too, and has transfers of its own. Run at MPI_THREAD_MULTIPLE. */
#include "tests/runtime/groups.h"
#include "tests/runtime/host.h"
#include "tests/runtime/steps.h"

#include <starpu_mpi.h>

static const coppice_context_options joining = {.size = sizeof joining,
                                                .host_started_starpu_mpi = 1};

/* One number that goes from the first rank to the second. */
typedef struct host_message {
    int value;
    starpu_data_handle_t handle;
} host_message;

static void start_host(void)
{
    start_host_starpu();
    assert_int_equal(starpu_mpi_init_comm(NULL, NULL, 0, MPI_COMM_WORLD), 0);
}

static void stop_host(void)
{
    starpu_mpi_shutdown();
    starpu_shutdown();
}

static void await_message(host_message *message)
{
    message->value = job_rank() == 0 ? 42 : 0;
    starpu_variable_data_register(&message->handle, STARPU_MAIN_RAM, (uintptr_t)&message->value,
                                  sizeof message->value);
    if (job_rank() == 1) {
        starpu_mpi_irecv_detached(message->handle, 0, 0, MPI_COMM_WORLD, NULL, NULL);
    }
}

static void deliver_message(host_message *message)
{
    if (job_rank() == 0) {
        starpu_mpi_isend_detached(message->handle, 1, 0, MPI_COMM_WORLD, NULL, NULL);
    }
    starpu_data_unregister(message->handle);
    assert_int_equal(message->value, job_rank() <= 1 ? 42 : 0);
}

static void hosts_transfers_work_after_each_context(void **state)
{
    (void)state;
    start_host();
    for (int round = 0; round < 2; round++) {
        hold_host_task();
        coppice_context *context = NULL;
        EXPECT_OK(job_create_context(&joining, &context));
        expect_steps_run(context);
        coppice_context_free(context);
        EXPECT(release_host_task(), "a call waited for the host's task");
        host_message message;
        await_message(&message);
        deliver_message(&message);
    }
    stop_host();
}

/* StarPU-MPI starts to listen on a new communicator only when it is not already listening. */
static void transfers_pass_a_pending_receive_of_the_host(void **state)
{
    (void)state;
    start_host();
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(&joining, &context));
    host_message message;
    await_message(&message);
    expect_steps_run(context);
    deliver_message(&message);
    coppice_context_free(context);
    stop_host();
}

static void false_claim_of_the_host_is_refused(void **state)
{
    (void)state;
    coppice_context *context = NULL;
    EXPECT_REFUSED(job_create_context(&joining, &context));
    assert_false(starpu_is_initialized());
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(hosts_transfers_work_after_each_context),
    cmocka_unit_test(false_claim_of_the_host_is_refused),
    cmocka_unit_test(transfers_pass_a_pending_receive_of_the_host),
};

const test_group joining_mpi_group = {"joining_mpi", tests, COUNT_OF(tests), two_ranks_or_more};
