/* Failures and misuse reach every rank as a status, and the context works afterwards. */
#include "tests/tasks/groups.h"
#include "tests/tasks/system.h"

static void expect_context_works(void)
{
    coppice_block *near = new_block(shared_context(), 0, 1);
    coppice_block *far = new_block(shared_context(), last_owner(), 1);
    EXPECT_OK(SUBMIT_MIX(shared_context(), near, NULL, .addend = 2));
    EXPECT_OK(SUBMIT_MIX(shared_context(), far, near, .addend = 1));
    EXPECT_NEAR(first_double(far), 11, 0);
    coppice_block_free(near);
    coppice_block_free(far);
}

static void earliest_failure_is_reported(void **state)
{
    (void)state;
    enum { TASKS = 6 };
    coppice_block *blocks[TASKS];
    for (int t = 0; t < TASKS; t++) {
        blocks[t] = new_block(shared_context(), (TASKS - t) % (last_owner() + 1), 1);
    }
    for (int first = 0; first < 2 * TASKS; first++) {
        describe_case("case %d", first);
        mix_end end = first < TASKS ? FAILS_WITH_MESSAGE : FAILS_AS_A_KERNEL;
        EXPECT_OK(coppice_begin(shared_context()));
        for (int t = 0; t < TASKS; t++) {
            mix how = {.addend = t, .end = t > first % TASKS ? FAILS_WITH_MESSAGE : SUCCEEDS};
            how.end = t == first % TASKS ? end : how.end;
            coppice_task task = mix_task(&how, blocks[t], NULL);
            task.order.priority = t;
            EXPECT_OK(coppice_submit(shared_context(), &task));
        }
        EXPECT_STATUS(coppice_end(shared_context()), COPPICE_TASK_FAILED);
        if (end == FAILS_WITH_MESSAGE) {
            EXPECT_NAMED(first);
        } else {
            EXPECT_MESSAGE("the task \"mix\" failed");
        }
    }
    for (int t = 0; t < TASKS; t++) {
        coppice_block_free(blocks[t]);
    }
    expect_context_works();
}

static void failure_skips_what_depends_on_it(void **state)
{
    (void)state;
    coppice_block *block = new_block(shared_context(), last_owner(), 1);
    EXPECT_OK(SUBMIT_MIX(shared_context(), block, NULL, .addend = 7, .end = FAILS_WITH_MESSAGE));
    EXPECT_OK(SUBMIT_MIX(shared_context(), block, NULL, .keeps = true));
    EXPECT_STATUS(coppice_block_get(block, &(double){0}, sizeof(double)), COPPICE_TASK_FAILED);
    EXPECT_NEAR(first_double(block), 7, 0);
    coppice_block_free(block);
}

static void failure_outlasts_a_wait(void **state)
{
    (void)state;
    coppice_context *context = shared_context();
    coppice_block *block = new_block(context, last_owner(), 1);
    EXPECT_OK(coppice_begin(context));
    EXPECT_OK(SUBMIT_MIX(context, block, NULL, .addend = 7, .end = FAILS_WITH_MESSAGE));
    coppice_block_free(new_block(context, 0, 1));
    EXPECT_OK(SUBMIT_MIX(context, block, NULL, .keeps = true));
    EXPECT_STATUS(coppice_end(context), COPPICE_TASK_FAILED);
    EXPECT_NAMED(7);
    EXPECT_NEAR(first_double(block), 7, 0);
    coppice_block_free(block);
}

static void freeing_leaves_a_failure_pending(void **state)
{
    (void)state;
    coppice_block *block = new_block(shared_context(), last_owner(), 1);
    for (int in_graph = 0; in_graph < 2; in_graph++) {
        coppice_vector *x = NULL;
        coppice_block *other = new_block(shared_context(), 0, 1);
        EXPECT_OK(coppice_vector_create(shared_context(), 10, 1, &x));
        EXPECT_OK(in_graph ? coppice_begin(shared_context()) : COPPICE_OK);
        EXPECT_OK(
            SUBMIT_MIX(shared_context(), block, NULL, .addend = 7, .end = FAILS_WITH_MESSAGE));
        coppice_block_free(other);
        coppice_vector_free(x);
        for (int look = 0; look <= in_graph; look++) {
            EXPECT_STATUS(coppice_block_get(block, &(double){0}, 8), COPPICE_TASK_FAILED);
            EXPECT_NAMED(7);
        }
    }
    EXPECT_STATUS(coppice_end(shared_context()), COPPICE_TASK_FAILED);
    coppice_block_free(block);
}

static coppice_status factor_between_tasks(linear_system *system, mix_end before, double diagonal,
                                           mix_end after)
{
    coppice_block *block = new_block(shared_context(), last_owner(), 1);
    EXPECT_OK(coppice_begin(shared_context()));
    EXPECT_OK(SUBMIT_MIX(shared_context(), block, NULL, .end = before));
    submit_values(system, -1, diagonal, -1);
    EXPECT_OK(coppice_cholesky_factor(system->cholesky, system->a));
    EXPECT_OK(SUBMIT_MIX(shared_context(), block, NULL, .end = after));
    coppice_status status = coppice_end(shared_context());
    coppice_block_free(block);
    return status;
}

static void failures_of_program_and_library_keep_their_order(void **state)
{
    (void)state;
    linear_system system = open_system(shared_context(), 300, COPPICE_LOWER);
    EXPECT_STATUS(factor_between_tasks(&system, SUCCEEDS, 1, FAILS_WITH_MESSAGE),
                  COPPICE_NOT_POSITIVE_DEFINITE);
    EXPECT_STATUS(factor_between_tasks(&system, FAILS_WITH_MESSAGE, 1, SUCCEEDS),
                  COPPICE_TASK_FAILED);
    EXPECT_STATUS(factor_between_tasks(&system, FAILS_WITH_MESSAGE, 4, SUCCEEDS),
                  COPPICE_TASK_FAILED);
    EXPECT_STATUS(coppice_cholesky_solve(system.cholesky, system.x, system.x),
                  COPPICE_NOT_FACTORED);
    EXPECT_STATUS(factor_between_tasks(&system, SUCCEEDS, 4, FAILS_WITH_MESSAGE),
                  COPPICE_TASK_FAILED);
    EXPECT_OK(coppice_cholesky_solve(system.cholesky, system.x, system.x));
    close_system(&system);
}

static void begin_with_failure(coppice_block *block)
{
    EXPECT_OK(coppice_begin(shared_context()));
    EXPECT_OK(SUBMIT_MIX(shared_context(), block, NULL, .end = FAILS_WITH_MESSAGE));
}

/* Its tasks are skipped, so it has no result to give; nor has it a second time. */
#define EXPECT_FAILURE_SEEN(block, call)                                                           \
    (begin_with_failure(block), EXPECT_STATUS(call, COPPICE_TASK_FAILED),                          \
     EXPECT_STATUS(call, COPPICE_TASK_FAILED),                                                     \
     EXPECT_STATUS(coppice_end(shared_context()), COPPICE_TASK_FAILED))

static void calls_that_wait_return_an_earlier_failure(void **state)
{
    (void)state;
    coppice_context *context = shared_context();
    coppice_block *block = new_block(context, last_owner(), 1);
    coppice_graph *graph = NULL;
    coppice_paths *paths = NULL;
    EXPECT_FAILURE_SEEN(block, coppice_graph_generate(context, "dag:8", NULL, &graph));
    EXPECT_OK(coppice_graph_generate(context, "dag:8", NULL, &graph));
    EXPECT_FAILURE_SEEN(block, coppice_components_find(graph, NULL, &(coppice_components *){0}));
    EXPECT_FAILURE_SEEN(block, coppice_toposort_find(graph, NULL, &(coppice_toposort *){0}));
    EXPECT_FAILURE_SEEN(block, coppice_forest_find(graph, &(coppice_forest *){0}));
    EXPECT_FAILURE_SEEN(block, coppice_paths_create(graph, &paths));
    EXPECT_OK(coppice_paths_create(graph, &paths));
    coppice_paths_query all = {.size = sizeof all};
    EXPECT_FAILURE_SEEN(block, coppice_paths_find(paths, &all, NULL, NULL));
    EXPECT_FAILURE_SEEN(block, coppice_chain_order(context, 3, (int64_t[]){2, 3, 4, 5}, NULL,
                                                   &(coppice_chain *){0}));
    linear_system system = open_system(context, 30000, COPPICE_GENERAL);
    submit_values(&system, -1, 4, -1);
    EXPECT_OK(coppice_vector_fill(system.x, 1));
    coppice_vector *solution = NULL;
    EXPECT_OK(coppice_vector_create(context, 30000, 1, &solution));
    EXPECT_FAILURE_SEEN(block, coppice_cholesky_analyse(system.a, NULL, &(coppice_cholesky *){0}));
    EXPECT_FAILURE_SEEN(block, coppice_cg(system.a, system.x, solution, NULL, NULL));
    coppice_vector_free(solution);
    close_system(&system);
    coppice_paths_free(paths);
    coppice_graph_free(graph);
    coppice_block_free(block);
}

/* The task is refused at once and again at the end, with `text` in both messages. */
static void expect_refusal(const coppice_task *task, coppice_status status, const char *text)
{
    describe_case("%s", text);
    EXPECT_OK(coppice_begin(shared_context()));
    EXPECT_STATUS(coppice_submit(shared_context(), task), status);
    EXPECT_MESSAGE(text);
    EXPECT_STATUS(coppice_end(shared_context()), status);
    EXPECT_MESSAGE(text);
    expect_context_works();
}

static void malformed_tasks_are_refused(void **state)
{
    (void)state;
    coppice_block *near = new_block(shared_context(), 0, 1);
    coppice_block *far = new_block(shared_context(), last_owner(), 1);
    coppice_operand output = {near, COPPICE_WRITE};
    const struct {
        coppice_task task;
        const char *text;
    } cases[] = {
        {{.operands = {output}}, "NULL"},
        {{&(coppice_codelet){.cpu = mix_cpu}, .operands = {output}}, "name"},
        {{&(coppice_codelet){.name = "idle"}, .operands = {output}}, "\"idle\" has no"},
        {{.codelet = &mix_codelet}, "no block for operand 0"},
        {{&mix_codelet, .operands = {output, [2] = {far, COPPICE_READ}}}, "no block for operand 1"},
        {{&mix_codelet, .operands = {output, {.data = far}}}, "mode for operand 1"},
        {{&mix_codelet, .operands = {output, {near, COPPICE_SCRATCH}}}, "another mode"},
        {{&mix_codelet, .operands = {{near, COPPICE_CONCURRENT}, {near, COPPICE_READ}}},
         "another mode"},
        {{&mix_codelet, {output}, .argument_bytes = 8}, "arguments at NULL"},
        {{&mix_codelet, {output}, .reserved = {near}}, "reserved"},
    };
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        expect_refusal(&cases[c].task, COPPICE_INVALID_ARGUMENT, cases[c].text);
    }
    expect_refusal(NULL, COPPICE_INVALID_ARGUMENT, "NULL");
    if (job_ranks() > 1) {
        expect_refusal(&(coppice_task){&mix_codelet, .operands = {output, {far, COPPICE_WRITE}}},
                       COPPICE_INVALID_ARGUMENT, "cannot write operand 1");
    }
    coppice_block_free(near);
    coppice_block_free(far);
}

static void codelet_needs_a_worker_of_its_kind(void **state)
{
    (void)state;
    coppice_rank_info *ranks = job_rank_info(shared_context());
    const coppice_codelet one_sided[] = {
        {"for cores", .cpu = mix_cpu},
        {"for GPUs", .cuda = mix_codelet.cuda != NULL ? mix_codelet.cuda : mix_cpu}};
    for (int owner = 0; owner <= last_owner(); owner++) {
        const coppice_rank_info *rank = &ranks[coppice_owner_rank(shared_context(), owner)];
        coppice_block *block = new_block(shared_context(), owner, 1);
        for (int side = 0; side < 2; side++) {
            coppice_task task = mix_task(&(mix){.addend = side}, block, NULL);
            task.codelet = &one_sided[side];
            task.cost.steps = 1e6; /* which would suit a core */
            if ((side == 0 ? rank->cpu_workers : rank->gpus) > 0) {
                EXPECT_OK(coppice_submit(shared_context(), &task));
                EXPECT_NEAR(first_double(block), side, 0);
            } else {
                expect_refusal(&task, COPPICE_INVALID_ARGUMENT, one_sided[side].name);
            }
        }
        coppice_block_free(block);
    }
    free(ranks);
}

static void unwritten_block_is_refused_every_time(void **state)
{
    (void)state;
    coppice_block *unwritten = new_block(shared_context(), last_owner(), 3);
    coppice_block *reader = new_block(shared_context(), 0, 3);
    bool is_owner = job_rank() == job_ranks() - 1;
    for (int round = 0; round < 4; round++) {
        EXPECT_STATUS(coppice_block_get(unwritten, &(double){0}, 8), COPPICE_INVALID_ARGUMENT);
        EXPECT_OK(coppice_begin(shared_context()));
        coppice_status status = round < 2
                                    ? SUBMIT_MIX(shared_context(), reader, unwritten, .addend = 1)
                                    : SUBMIT_MIX(shared_context(), unwritten, NULL, .keeps = true);
        assert_int_equal(status, is_owner ? COPPICE_INVALID_ARGUMENT : COPPICE_OK);
        EXPECT_STATUS(coppice_end(shared_context()), COPPICE_INVALID_ARGUMENT);
        EXPECT_MESSAGE("\"mix\" reads a block that was never written");
    }
    coppice_block_free(unwritten);
    coppice_block_free(reader);
    expect_context_works();
}

static void matrix_with_an_unwritten_part_is_refused(void **state)
{
    (void)state;
    linear_system system = open_system(shared_context(), 70001, COPPICE_GENERAL);
    const coppice_part *parts = NULL;
    int count = 0;
    EXPECT_OK(coppice_matrix_get_parts(system.a, &parts, &count));
    if (count > 1) {
        EXPECT_OK(SUBMIT_MIX(shared_context(), parts[0].block, NULL, .addend = 1));
    }
    EXPECT_STATUS(coppice_cholesky_factor(system.cholesky, system.a), COPPICE_INVALID_ARGUMENT);
    submit_values(&system, -1, 4, -1);
    EXPECT_OK(coppice_cholesky_factor(system.cholesky, system.a));
    close_system(&system);
}

static void block_of_another_context_is_refused(void **state)
{
    (void)state;
    coppice_block *own = new_block(shared_context(), 0, 1);
    coppice_context *other = NULL;
    EXPECT_OK(coppice_context_create(NULL, &other));
    coppice_block *foreign = new_block(other, 0, 1);
    EXPECT_OK(coppice_block_set(foreign, NULL, 0));
    for (int side = 0; side < 2; side++) {
        coppice_task task = mix_task(&(mix){0}, side ? own : foreign, side ? foreign : own);
        expect_refusal(&task, COPPICE_INVALID_ARGUMENT, "another context");
    }
    coppice_block_free(foreign);
    coppice_context_free(other);
    coppice_block_free(own);
}

static void task_must_fit_the_gpu(void **state)
{
    (void)state;
    int64_t budget = job_total_info(shared_context()).gpu_memory;
    if (budget == 0 || budget >= INT32_MAX) {
        print_message("it needs a GPU with a budget under 2 GiB\n");
        skip();
    }
    coppice_block *huge = new_block(shared_context(), 0, budget / 8 + 1);
    coppice_task task = mix_task(&(mix){0}, huge, NULL);
    expect_refusal(&task, COPPICE_LIMIT_EXCEEDED, "budget");
    coppice_block_free(huge);
}

/* Were all made, the task that first wrote the third would find no memory. */
static void blocks_that_fit_only_one_by_one_are_refused(void **state)
{
    (void)state;
    enum { BYTES = 512 << 20 };
    coppice_context *context = shared_context();
    if (job_total_info(context).gpus > 0) {
        skip();
    }
    coppice_block *blocks[3];
    coppice_vector *vector = NULL;
    limit_address_space(3 * (size_t)BYTES - BYTES / 4);
    for (int round = 0; round < 2; round++) {
        EXPECT_OK(coppice_block_create(context, last_owner(), BYTES, &blocks[0]));
        EXPECT_OK(coppice_block_create(context, last_owner(), BYTES, &blocks[1]));
        if (round == 1) {
            EXPECT_OK(coppice_block_set(blocks[0], NULL, 0));
        }
        EXPECT_STATUS(coppice_block_create(context, last_owner(), BYTES, &blocks[2]),
                      COPPICE_OUT_OF_MEMORY);
        EXPECT_STATUS(coppice_vector_create(context, (int64_t)BYTES / 8 * job_ranks(), 1, &vector),
                      COPPICE_OUT_OF_MEMORY);
        /* Neither counts twice: not one that is written, nor one that is freed. */
        coppice_block_free(blocks[1]);
        EXPECT_OK(coppice_block_create(context, last_owner(), BYTES, &blocks[1]));
        coppice_block_free(blocks[0]);
        coppice_block_free(blocks[1]);
    }
    lift_address_limit();
    expect_context_works();
}

static void bad_blocks_and_reductions_are_refused(void **state)
{
    (void)state;
    coppice_block *block = NULL;
    EXPECT_REFUSED(coppice_block_create(shared_context(), last_owner() + 1, 8, &block));
    EXPECT_REFUSED(coppice_block_create(shared_context(), -1, 8, &block));
    EXPECT_REFUSED(coppice_block_create(shared_context(), 0, -8, &block));
    EXPECT_REFUSED(coppice_block_create(shared_context(), 0, 8, job_rank() == 0 ? NULL : &block));
    EXPECT_STATUS(coppice_block_create(shared_context(), 0, INT64_MAX, &block),
                  COPPICE_LIMIT_EXCEEDED);
    assert_null(block);
    coppice_block *blocks[] = {new_block(shared_context(), 0, 1),
                               new_block(shared_context(), 0, 2)};
    double content[2] = {0};
    if (job_ranks() > 1) {
        EXPECT_REFUSED(coppice_block_create(shared_context(), 0, job_rank(), &block));
        EXPECT_REFUSED(coppice_block_get(blocks[1], content, job_rank()));
    }
    EXPECT_REFUSED(coppice_block_set(blocks[0], content, sizeof content));
    EXPECT_REFUSED(coppice_block_get(blocks[0], NULL, 8));
    for (int first = 0; first < 2; first++) {
        EXPECT_OK(coppice_begin(shared_context()));
        EXPECT_REFUSED(coppice_reduce(blocks[0], COPPICE_SUM, blocks + first, 1));
        EXPECT_REFUSED(coppice_end(shared_context()));
    }
    coppice_block_free(blocks[0]);
    coppice_block_free(blocks[1]);
    expect_context_works();
}

static void submission_without_a_context_fails_the_graph(void **state)
{
    (void)state;
    coppice_block *block = new_block(shared_context(), 0, 1);
    EXPECT_OK(SUBMIT_MIX(shared_context(), block, NULL, .addend = 1));
    for (int is_reduction = 0; is_reduction < 2; is_reduction++) {
        EXPECT_OK(coppice_begin(shared_context()));
        if (job_rank() == job_ranks() - 1) {
            EXPECT_STATUS(is_reduction ? coppice_reduce(NULL, COPPICE_SUM, &block, 1)
                                       : SUBMIT_MIX(NULL, block, NULL, .addend = 1),
                          COPPICE_INVALID_ARGUMENT);
        }
        EXPECT_STATUS(coppice_end(shared_context()), COPPICE_INVALID_ARGUMENT);
        EXPECT_MESSAGE("is NULL");
    }
    coppice_block_free(block);
    expect_context_works();
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(submission_without_a_context_fails_the_graph),
    cmocka_unit_test(earliest_failure_is_reported),
    cmocka_unit_test(failure_skips_what_depends_on_it),
    cmocka_unit_test(failure_outlasts_a_wait),
    cmocka_unit_test(freeing_leaves_a_failure_pending),
    cmocka_unit_test(failures_of_program_and_library_keep_their_order),
    cmocka_unit_test(calls_that_wait_return_an_earlier_failure),
    cmocka_unit_test(malformed_tasks_are_refused),
    cmocka_unit_test(codelet_needs_a_worker_of_its_kind),
    cmocka_unit_test(unwritten_block_is_refused_every_time),
    cmocka_unit_test(matrix_with_an_unwritten_part_is_refused),
    cmocka_unit_test(block_of_another_context_is_refused),
    cmocka_unit_test(task_must_fit_the_gpu),
    cmocka_unit_test(blocks_that_fit_only_one_by_one_are_refused),
    cmocka_unit_test(bad_blocks_and_reductions_are_refused),
};

const test_group errors_group = {"errors", tests, COUNT_OF(tests), NULL};
