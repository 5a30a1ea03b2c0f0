/* The CPU and CUDA implementations of the codelets, on the same graphs in several parts. */
#include "tests/support/parts.h"
#include "tests/traversal/answers.h"

static const char *const specs[] = {"rmat:14", "ssca2:13", "dag:15", "grid:200", "feeder:100000"};
static entry_list samples[COUNT_OF(specs)];
static answers on_cores[COUNT_OF(specs)];

static answers answers_in_parts(coppice_context *context, const entry_list *arcs)
{
    limit_parts(arcs->count / 2);
    finish_serially("never");
    answers all = library_answers(context, arcs, &plain_style);
    finish_serially("auto");
    limit_parts(0);
    return all;
}

/* A second context would join the first one's StarPU, so all work on cores comes first. */
static const char *compute_on_cores(void)
{
    if (!test_run()->needs_gpu) {
        return "it needs --gpu";
    }
    close_shared_context();
    coppice_context_options options = {.size = sizeof options, .gpus = COPPICE_NONE};
    coppice_context *context = NULL;
    EXPECT_OK(job_create_context(&options, &context));
    for (size_t s = 0; s < COUNT_OF(specs); s++) {
        samples[s] = generated_graph(specs[s], 2);
        on_cores[s] = answers_in_parts(context, &samples[s]);
    }
    EXPECT(job_total_info(context).cuda_tasks == 0, "a context without GPUs ran CUDA tasks");
    coppice_context_free(context);
    return NULL;
}

static void both_give_the_same_answers(void **state)
{
    (void)state;
    for (size_t s = 0; s < COUNT_OF(specs); s++) {
        describe_case("%s", specs[s]);
        answers on_gpu = answers_in_parts(shared_context(), &samples[s]);
        expect_same_answers(&on_gpu, &on_cores[s]);
        free_answers(&on_gpu);
        free_answers(&on_cores[s]);
        free_entries(&samples[s]);
    }
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(both_give_the_same_answers)};

const test_group cpu_against_cuda_group = {"cpu_against_cuda", tests, COUNT_OF(tests),
                                           compute_on_cores};
