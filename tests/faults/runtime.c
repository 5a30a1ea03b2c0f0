/* Contexts, a program's own tasks, and traces. */
#include "tests/faults/countdown.h"

#include "runtime/tasks/trace.h"

#include <stdlib.h>

static void context_steps(const void *input)
{
    coppice_context *context = NULL;
    STEP(job_create_context(input, &context));
    coppice_context_free(context);
}

static void contexts(void **state)
{
    (void)state;
    close_shared_context();
    fail_each_allocation("context", context_steps, NULL);
}

static coppice_status sum_in_one_graph(coppice_context *context, coppice_block *const *blocks)
{
    EXPECT_OK(coppice_begin(context));
    (void)coppice_reduce(blocks[0], COPPICE_SUM, blocks + 1, 3);
    return coppice_end(context);
}

static void expect_sum(coppice_context *context)
{
    coppice_block *blocks[4];
    for (int b = 0; b < 4; b++) {
        STEP(coppice_block_create(context, b % coppice_owner_count(context), 8, &blocks[b]));
        STEP(coppice_block_set(blocks[b], &(double){b}, 8));
    }
    STEP(sum_in_one_graph(context, blocks));
    double sum = 0;
    STEP(coppice_block_get(blocks[0], &sum, 8));
    EXPECT_NEAR(sum, 6, 0);
    for (int b = 0; b < 4; b++) {
        coppice_block_free(blocks[b]);
    }
}

static void task_steps(const void *input)
{
    (void)input;
    expect_sum(shared_context());
}

static void own_tasks(void **state)
{
    (void)state;
    fail_each_allocation("tasks", task_steps, NULL);
}

/* A trace with a gap stays refused, so its call is not repeated. */
static void trace_steps(const void *options)
{
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(options, &context));
    expect_sum(context);
    trace_event *events = NULL;
    int64_t count = 0;
    coppice_status status = trace_collect(context, &events, &count);
    if (status != COPPICE_OK) {
        EXPECT_STATUS(status, COPPICE_OUT_OF_MEMORY);
    } else {
        int64_t tasks = job_total_info(context).cpu_tasks;
        assert_int_equal(count, job_rank() == 0 ? tasks : 0);
    }
    free(events);
    if (status == COPPICE_OK) {
        STEP(coppice_write_trace(context, "/dev/null"));
        STEP(coppice_write_dag(context, "/dev/null"));
    }
    coppice_context_free(context);
}

static void traces(void **state)
{
    (void)state;
    coppice_context_options options = {sizeof options, .trace = 1};
    close_shared_context(); /* while StarPU-MPI runs, it keeps every communicator */
    fail_each_allocation("trace", trace_steps, &options);
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(contexts), cmocka_unit_test(own_tasks),
                                          cmocka_unit_test(traces)};

const test_group runtime_group = {"runtime", tests, COUNT_OF(tests), NULL};

/* It must end the process with a message, which tests.cmake looks for. */
static void starved_task(void **state)
{
    (void)state;
    fail_all_chunks();
    coppice_vector *vector = NULL;
    EXPECT_OK(coppice_vector_create(shared_context(), 1000, 1, &vector));
    EXPECT_OK(coppice_vector_fill(vector, 1));
    FAIL_TEST("a task ran without memory");
}

static const struct CMUnitTest starvation_tests[] = {cmocka_unit_test(starved_task)};

const test_group starvation_group = {"starvation", starvation_tests, COUNT_OF(starvation_tests),
                                     NULL};
