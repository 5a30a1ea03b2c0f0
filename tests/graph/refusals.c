/* Arcs, specs and sizes that make no graph. */
#include "tests/graph/groups.h"
#include "tests/graph/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void expect_failure(coppice_status status, coppice_status expected, const char *words)
{
    EXPECT_STATUS(status, expected);
    EXPECT(strstr(coppice_last_message(), words) != NULL, "\"%s\" lacks \"%s\"",
           coppice_last_message(), words);
    coppice_graph_free(create_graph(shared_context(), &ARCS(2, {0, 1, 1}), &plain_style));
}

/* The last rank gives the arcs. */
static void expect_refusal(coppice_sparse arcs, coppice_status expected, const char *words)
{
    arcs.size = sizeof arcs;
    coppice_graph *graph = (coppice_graph *)&arcs;
    expect_failure(coppice_graph_create(shared_context(),
                                        job_rank() == job_ranks() - 1 ? &arcs : NULL, &graph),
                   expected, words);
    assert_null(graph);
}

static coppice_sparse two_arcs(const int64_t *from, const int64_t *to, const double *weights)
{
    return (coppice_sparse){.rows = 3,
                            .columns = 3,
                            .entries = 2,
                            .row_index = from,
                            .column_index = to,
                            .values = weights,
                            .index_bits = 64,
                            .index_base = 1};
}

static void bad_arcs_are_named(void **state)
{
    (void)state;
    const coppice_status invalid = COPPICE_INVALID_ARGUMENT;
    const int64_t sound[] = {2, 3};
    expect_refusal(two_arcs((int64_t[]){1, 4}, sound, NULL), invalid,
                   "arc 2, from 4 to 3, is outside");
    expect_refusal(two_arcs(sound, (int64_t[]){0, 9}, NULL), invalid,
                   "arc 1, from 2 to 0, is outside");
    expect_refusal(two_arcs(sound, (int64_t[]){1, (INT64_C(1) << 32) + 1}, NULL), invalid,
                   "4294967297");
    expect_refusal(two_arcs(sound, sound, (double[]){1, NAN}), COPPICE_NOT_FINITE,
                   "arc 2, from 3 to 3, has the weight nan");
    expect_refusal(two_arcs(sound, sound, (double[]){-INFINITY, 1}), COPPICE_NOT_FINITE, "-inf");

    coppice_sparse arcs = two_arcs((int64_t[]){1, 1, 3, 3}, (int64_t[]){1, 3}, NULL);
    arcs.format = COPPICE_CSR;
    arcs.storage = COPPICE_LOWER;
    expect_refusal(arcs, invalid, "arc 2, from 2 to 3, is not in the lower triangle");
    arcs.row_index = (int64_t[]){1, 3, 2, 3};
    expect_refusal(arcs, invalid, "offset 2 is 2");
}

static void the_first_of_many_bad_arcs_is_named(void **state)
{
    (void)state;
    entry_list arcs = generated_graph("random:14", 1);
    matrix_input input = make_input(&arcs, &plain_style);
    for (int64_t k = 20000; k < input.sparse.entries; k += 999) {
        input.values[k] = NAN;
    }
    coppice_sparse passed = test_run()->needs_gpu ? on_device(&input) : input.sparse;
    coppice_graph *graph = NULL;
    expect_failure(coppice_graph_create(shared_context(), &passed, &graph), COPPICE_NOT_FINITE,
                   "arc 20001,");
    free_device_arrays(&passed);
    free_input(&input);
    free_entries(&arcs);
}

static void bad_descriptions_are_refused(void **state)
{
    (void)state;
    const coppice_status invalid = COPPICE_INVALID_ARGUMENT;
    expect_refusal((coppice_sparse){.rows = 2, .columns = 3}, COPPICE_NOT_SQUARE, "3 columns");
    expect_refusal((coppice_sparse){.rows = INT32_MAX, .columns = INT32_MAX},
                   COPPICE_LIMIT_EXCEEDED, "2147483646");
    expect_refusal((coppice_sparse){.rows = 2000000000, .columns = 2000000000},
                   COPPICE_LIMIT_EXCEEDED, "limit of 500000000");
    expect_refusal(two_arcs(NULL, NULL, NULL), invalid, "NULL");
    coppice_sparse arcs = two_arcs((int64_t[]){1, 2}, (int64_t[]){2, 3}, NULL);
    arcs.entries = INT64_C(1) << 44;
    expect_refusal(arcs, COPPICE_OUT_OF_MEMORY, "building the graph needs");

    coppice_context *context = shared_context();
    coppice_graph *graph = NULL;
    expect_failure(coppice_graph_create(NULL, NULL, &graph), invalid, "context");
    expect_failure(coppice_graph_create(context, NULL, NULL), invalid, "NULL");
    expect_failure(coppice_graph_create(context, NULL, &graph), invalid, "every rank");
    expect_failure(coppice_graph_get_arcs(NULL, NULL), invalid, "NULL");
    if (job_ranks() > 1) {
        coppice_sparse own = {.size = sizeof own, .rows = job_rank(), .columns = job_rank()};
        expect_failure(coppice_graph_create(context, &own, &graph), invalid, "disagree");
        expect_failure(
            coppice_graph_generate(context, job_rank() == 0 ? "dag:4" : "random:4", NULL, &graph),
            invalid, "disagree");
    }
}

/* Its lists would fit. */
static void a_graph_without_room_for_a_search_is_not_built(void **state)
{
    (void)state;
    if (job_total_info(shared_context()).gpus > 0) {
        skip();
    }
    coppice_sparse arcs = {.size = sizeof arcs, .rows = 100000000, .columns = 100000000};
    coppice_graph *graph = NULL;
    limit_address_space((size_t)2 << 30);
    coppice_status status = coppice_graph_create(shared_context(), &arcs, &graph);
    lift_address_limit();
    expect_failure(status, COPPICE_OUT_OF_MEMORY, "building the graph needs");
}

static void bad_specs_are_refused(void **state)
{
    (void)state;
    static const struct {
        const char *spec;
        coppice_status status;
        const char *words;
    } cases[] = {{NULL, COPPICE_INVALID_ARGUMENT, "feeder:N"},
                 {"poisson2d:4", COPPICE_INVALID_ARGUMENT, "not a graph generator"},
                 {"grid:0", COPPICE_INVALID_ARGUMENT, "whole number"},
                 {"ssca2:4:2", COPPICE_INVALID_ARGUMENT, "whole number"},
                 {"dag:4:x", COPPICE_INVALID_ARGUMENT, "whole numbers"},
                 {"random:1e9", COPPICE_LIMIT_EXCEEDED, "vertices"},
                 {"grid:46341", COPPICE_LIMIT_EXCEEDED, "vertices"},
                 {"feeder:3000000000", COPPICE_LIMIT_EXCEEDED, "vertices"},
                 {"random:28:100000", COPPICE_OUT_OF_MEMORY, "building the graph needs"}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        coppice_graph *graph = NULL;
        expect_failure(coppice_graph_generate(shared_context(), cases[c].spec, NULL, &graph),
                       cases[c].status, cases[c].words);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(bad_arcs_are_named),
    cmocka_unit_test(the_first_of_many_bad_arcs_is_named),
    cmocka_unit_test(bad_descriptions_are_refused),
    cmocka_unit_test(a_graph_without_room_for_a_search_is_not_built),
    cmocka_unit_test(bad_specs_are_refused),
};

const test_group refusals_group = {"refusals", tests, COUNT_OF(tests), NULL};

static const char *need_small_budget(void)
{
    return test_run()->needs_gpu && getenv("STARPU_LIMIT_CUDA_MEM") != NULL
               ? NULL
               : "it needs --gpu and STARPU_LIMIT_CUDA_MEM=100";
}

static void a_graph_beyond_the_budget_is_right(void **state)
{
    (void)state;
    coppice_graph *graph = NULL;
    EXPECT_OK(coppice_graph_generate(shared_context(), "random:20", NULL, &graph));
    assert_true(coppice_graph_bytes(graph) > job_total_info(shared_context()).gpu_memory);
    entry_list arcs = generated_graph("random:20", 1);
    expect_graph(graph, &arcs, false);
    free_entries(&arcs);
    coppice_graph_free(graph);
}

/* StarPU would wait for ever for the room. */
static void hubs_beyond_the_budget_are_refused(void **state)
{
    (void)state;
    coppice_graph *graph = NULL;
    expect_failure(coppice_graph_generate(shared_context(), "random:6:100000", NULL, &graph),
                   COPPICE_OUT_OF_MEMORY, "vertices 1 to 64");
}

static const struct CMUnitTest budget_tests[] = {
    cmocka_unit_test(a_graph_beyond_the_budget_is_right),
    cmocka_unit_test(hubs_beyond_the_budget_are_refused),
};

const test_group small_budget_group = {"small_budget", budget_tests, COUNT_OF(budget_tests),
                                       need_small_budget};
