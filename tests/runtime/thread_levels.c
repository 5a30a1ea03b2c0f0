/* MPI's thread levels, watched through its profiling interface. */
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <coppice/mpi.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool is_reducing;
static atomic_long polls;
static atomic_long polls_while_reducing;

static _Thread_local bool is_reducer;

/* StarPU-MPI's thread calls this for as long as a transfer is in flight, and the library's caller
 * until its reduction is done. */
int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    polls += !is_reducer;
    polls_while_reducing += !is_reducer && is_reducing;
    int error = PMPI_Test(request, flag, status);
    if (is_reducer && *flag) {
        is_reducing = false;
    }
    return error;
}

int MPI_Iallreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm, MPI_Request *request)
{
    is_reducer = true;
    is_reducing = true;
    return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
}

/* The last rank agrees on `agreeing` while it waits for a slow block of `busy`. */
static void expect_one_thread_in_mpi(coppice_context *busy, coppice_context *agreeing)
{
    store blocks = {.context = busy};
    polls = 0;
    polls_while_reducing = 0;
    EXPECT_OK(coppice_begin(busy));
    coppice_block *slow = block_of_words(&blocks, 0, 1, 1);
    coppice_block *reader = block_of_words(&blocks, job_ranks() - 1, 1, 0);
    SUBMIT_STEP(busy, slow, .delay_us = 50000);
    SUBMIT_STEP(busy, reader, .source = slow);
    if (job_rank() == 0) {
        block_wait(slow);
    }
    EXPECT_OK(coppice_agree(agreeing, COPPICE_OK));
    EXPECT_OK(coppice_end(busy));
    expect_words(busy, reader, 3);
    release_blocks(&blocks);
    EXPECT(job_max((double)polls) > 0, "StarPU-MPI's calls are not being watched");
    EXPECT(polls_while_reducing == 0, "two threads were in MPI at once, %ld times",
           (long)polls_while_reducing);
}

static void collective_waits_for_transfers(void **state)
{
    (void)state;
    expect_one_thread_in_mpi(shared_context(), shared_context());
}

static void collective_waits_for_another_contexts_transfers(void **state)
{
    (void)state;
    coppice_context *other = new_context();
    expect_one_thread_in_mpi(shared_context(), other);
    coppice_context_free(other);
}

/* A spinning thread polls millions of times a second. */
static void a_wait_leaves_the_core_to_the_workers(void **state)
{
    (void)state;
    coppice_rank_info *ranks = job_allocate(job_ranks(), sizeof *ranks);
    ranks->size = sizeof *ranks;
    EXPECT_OK(coppice_context_info(shared_context(), ranks));
    bool has_spare_core = ranks[job_rank()].cores > ranks[job_rank()].cpu_workers;
    free(ranks);
    if (job_max(has_spare_core) > 0) {
        print_message("a rank has a core for StarPU-MPI's thread, which then spins\n");
        skip();
    }
    coppice_context *context = shared_context();
    store blocks = {.context = context};
    coppice_block *slow = block_of_words(&blocks, 0, 1, 1);
    coppice_block *reader = block_of_words(&blocks, job_ranks() - 1, 1, 0);
    polls = 0;
    SUBMIT_STEP(context, slow, .delay_us = 300000);
    SUBMIT_STEP(context, reader, .source = slow);
    expect_words(context, reader, 3);
    release_blocks(&blocks);
    double most = job_max((double)polls);
    EXPECT(most > 0 && most < 30000, "StarPU-MPI polled %.0f times", most);
}

static void several_ranks_are_refused(void **state)
{
    (void)state;
    coppice_context *context = NULL;
    EXPECT_REFUSED(job_create_context(NULL, &context));
    assert_non_null(strstr(coppice_last_message(), "MPI_Init_thread"));
    assert_null(context);
}

static void one_rank_needs_no_threads_in_mpi(void **state)
{
    (void)state;
    coppice_context *context = NULL;
    EXPECT_REFUSED(coppice_context_create_mpi(MPI_COMM_NULL, NULL, &context));
    job_split(job_rank() == 0);
    if (job_ranks() == 1) {
        context = new_context();
        expect_steps_run(context);
        coppice_context_free(context);
    }
    job_rejoin();
}

static const struct CMUnitTest serialized_tests[] = {
    cmocka_unit_test(collective_waits_for_transfers),
    cmocka_unit_test(collective_waits_for_another_contexts_transfers),
    cmocka_unit_test(a_wait_leaves_the_core_to_the_workers),
};

static const struct CMUnitTest plain_init_tests[] = {
    cmocka_unit_test(several_ranks_are_refused),
    cmocka_unit_test(one_rank_needs_no_threads_in_mpi),
};

const test_group serialized_group = {"serialized", serialized_tests, COUNT_OF(serialized_tests),
                                     two_ranks_or_more};
const test_group plain_init_group = {"plain_init", plain_init_tests, COUNT_OF(plain_init_tests),
                                     two_ranks_or_more};
