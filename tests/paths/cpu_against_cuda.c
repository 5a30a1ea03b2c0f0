/* The CPU and CUDA implementations of the codelets give the same bits, for each kind of label. */
#include "tests/paths/answers.h"
#include "tests/support/parts.h"

enum { SOURCES = 40 };
enum { WHOLE, REAL, NEGATIVE_REAL, KINDS };

static const struct {
    const char *spec;
    coppice_paths_method method;
    bool in_rounds;
} samples[] = {{"rmat:13", COPPICE_PATHS_SINGLE, false},
               {"rmat:12", COPPICE_PATHS_SINGLE, true},
               {"ssca2:11", COPPICE_PATHS_GROUPS, false},
               {"random:8:20", COPPICE_PATHS_FLOYD_WARSHALL, false}};

static path_answers on_cores[KINDS * COUNT_OF(samples)];

static path_answers answers_to(coppice_context *context, size_t sample)
{
    entry_list arcs = generated_graph(samples[sample / KINDS].spec, 2);
    for (int k = 0; k < arcs.count && sample % KINDS != WHOLE; k++) {
        arcs.entries[k].value /= 7;
    }
    if (sample % KINDS == NEGATIVE_REAL) {
        add_far_heights(&(dice){2}, &arcs);
    }
    int64_t sources[SOURCES];
    for (int k = 0; k < SOURCES; k++) {
        sources[k] = 1 + 3 * k;
    }
    coppice_paths_query query = {sizeof query, .method = samples[sample / KINDS].method};
    if (query.method != COPPICE_PATHS_FLOYD_WARSHALL) {
        query.sources = sources;
        query.source_count = query.method == COPPICE_PATHS_GROUPS ? SOURCES : 5;
        query.predecessors = true;
    }
    limit_parts(arcs.count / 2);
    coppice_graph *graph = create_graph(context, &arcs, &plain_style);
    limit_parts(0);
    coppice_paths *paths = NULL;
    EXPECT_OK(coppice_paths_create(graph, &paths));
    search_in_rounds(samples[sample / KINDS].in_rounds);
    path_answers found = library_answers(paths, arcs.rows, query, TO_ALL_RANKS);
    search_in_rounds(false);
    coppice_paths_free(paths);
    coppice_graph_free(graph);
    free_entries(&arcs);
    return found;
}

static void answer_on_cores(coppice_context *cores)
{
    for (size_t s = 0; s < COUNT_OF(on_cores); s++) {
        on_cores[s] = answers_to(cores, s);
    }
}

static const char *compute_on_cores(void)
{
    return prepare_on_cores(answer_on_cores);
}

static void both_give_the_same_bits(void **state)
{
    (void)state;
    for (size_t s = 0; s < COUNT_OF(on_cores); s++) {
        describe_case("%s, kind %zu", samples[s / KINDS].spec, s % KINDS);
        path_answers on_gpu = answers_to(shared_context(), s);
        expect_same_answers(&on_gpu, &on_cores[s], 0);
        EXPECT_NEAR(on_gpu.summary.distance_sum, on_cores[s].summary.distance_sum, 0);
        free_answers(&on_gpu);
        free_answers(&on_cores[s]);
    }
}

static const struct CMUnitTest tests[] = {cmocka_unit_test(both_give_the_same_bits)};

const test_group cpu_against_cuda_group = {"cpu_against_cuda", tests, COUNT_OF(tests),
                                           compute_on_cores};
