/* In a process that is forked while a context is open, calls fail at once and freeing returns. */
#include "tests/runtime/groups.h"
#include "tests/runtime/steps.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_S = 20, ROOM = 256 };

typedef struct objects {
    coppice_context *context;
    coppice_sparse *entries;
    coppice_network *network;
    coppice_matrix *a;
    coppice_vector *x;
    coppice_vector *y;
    coppice_cholesky *cholesky;
    coppice_block *block;
    coppice_graph *graph;
    coppice_components *components;
    coppice_toposort *sort;
    coppice_forest *forest;
    coppice_paths *paths;
    coppice_chain *chain;
    coppice_loadflow *flow;
} objects;

static const int64_t dimensions[] = {3, 4, 5, 6};

static objects make_objects(void)
{
    objects o = {.context = new_context()};
    EXPECT_OK(coppice_generate_matrix("poisson2d:4", job_rank(), job_ranks(), &o.entries));
    EXPECT_OK(coppice_generate_network("feeder:5", 1, &o.network));
    EXPECT_OK(coppice_matrix_create(o.context, o.entries, &o.a));
    EXPECT_OK(coppice_vector_create(o.context, 16, 1, &o.x));
    EXPECT_OK(coppice_vector_create(o.context, 16, 1, &o.y));
    EXPECT_OK(coppice_cholesky_analyse(o.a, NULL, &o.cholesky));
    EXPECT_OK(coppice_cholesky_factor(o.cholesky, o.a));
    EXPECT_OK(coppice_block_create(o.context, 0, 8, &o.block));
    EXPECT_OK(coppice_graph_generate(o.context, "dag:4", NULL, &o.graph));
    EXPECT_OK(coppice_components_find(o.graph, NULL, &o.components));
    EXPECT_OK(coppice_toposort_find(o.graph, NULL, &o.sort));
    EXPECT_OK(coppice_forest_find(o.graph, &o.forest));
    EXPECT_OK(coppice_paths_create(o.graph, &o.paths));
    EXPECT_OK(coppice_chain_order(o.context, 3, dimensions, NULL, &o.chain));
    EXPECT_OK(coppice_loadflow_create(o.context, o.network, NULL, &o.flow));
    return o;
}

static void free_objects(objects *o)
{
    coppice_loadflow_free(o->flow);
    coppice_chain_free(o->chain);
    coppice_paths_free(o->paths);
    coppice_forest_free(o->forest);
    coppice_toposort_free(o->sort);
    coppice_components_free(o->components);
    coppice_graph_free(o->graph);
    coppice_block_free(o->block);
    coppice_cholesky_free(o->cholesky);
    coppice_vector_free(o->y);
    coppice_vector_free(o->x);
    coppice_matrix_free(o->a);
    coppice_network_free(o->network);
    coppice_sparse_free(o->entries);
    coppice_context_free(o->context);
}

/* The child reports by its exit status, as it can use neither cmocka nor MPI. */
#define REFUSED(call) expect_refusal(call, #call)

static void expect_refusal(coppice_status status, const char *call)
{
    if (status != COPPICE_RUNTIME_FAULT || strstr(coppice_last_message(), "forked") == NULL) {
        fprintf(stderr, "%s gave %s: %s\n", call, coppice_status_name(status),
                coppice_last_message());
        _exit(1);
    }
}

static void try_solvers(const objects *o)
{
    objects made = {0};
    double values[ROOM] = {0};
    coppice_dense rows = {.size = sizeof rows, .rows = 16, .values = values};
    const coppice_part *parts = NULL;
    int count = 0;
    REFUSED(coppice_vector_create(o->context, 4, 1, &made.x));
    REFUSED(coppice_vector_fill(o->x, 1));
    REFUSED(coppice_vector_set(o->x, &rows));
    REFUSED(coppice_vector_get(o->x, &rows));
    REFUSED(coppice_vector_get_parts(o->x, &parts, &count));
    REFUSED(coppice_matrix_create(o->context, o->entries, &made.a));
    REFUSED(coppice_matrix_set_values(o->a, o->entries));
    REFUSED(coppice_matrix_get_csr(o->a, &(coppice_csr){.size = sizeof(coppice_csr)}));
    REFUSED(coppice_matrix_get_parts(o->a, &parts, &count));
    REFUSED(coppice_multiply(1, o->a, o->x, 0, o->y));
    REFUSED(coppice_cg(o->a, o->x, o->y, NULL, NULL));
    REFUSED(coppice_cholesky_analyse(o->a, NULL, &made.cholesky));
    REFUSED(coppice_cholesky_solve(o->cholesky, o->x, o->y));
    REFUSED(coppice_cholesky_get_pivots(o->cholesky,
                                        &(coppice_pivots){.size = sizeof(coppice_pivots)}));
    REFUSED(coppice_cholesky_export(o->cholesky, &made.entries));
    REFUSED(coppice_cholesky_factor(o->cholesky, o->a));
    REFUSED(coppice_chain_order(o->context, 3, dimensions, NULL, &made.chain));
    REFUSED(coppice_chain_get_order(o->chain, 0, 3, NULL, NULL));
    REFUSED(coppice_loadflow_create(o->context, o->network, NULL, &made.flow));
    REFUSED(coppice_loadflow_get_tree(o->flow, NULL, NULL));
    REFUSED(coppice_loadflow_solve(o->flow, NULL, NULL));
}

static void try_graphs(const objects *o)
{
    objects made = {0};
    int32_t values[ROOM];
    coppice_integers room = {.size = sizeof room, .values = values};
    coppice_names *names = NULL;
    REFUSED(coppice_read_graph(o->context, "/dev/null", NULL, &made.entries, &names, NULL));
    REFUSED(coppice_graph_create(o->context, o->entries, &made.graph));
    REFUSED(coppice_graph_generate(o->context, "dag:4", NULL, &made.graph));
    REFUSED(coppice_graph_get_arcs(o->graph, &made.entries));
    REFUSED(coppice_components_find(o->graph, NULL, &made.components));
    REFUSED(coppice_components_get_labels(o->components, &room));
    REFUSED(coppice_components_get_sizes(o->components, &room));
    REFUSED(coppice_components_get_graph(o->components, NULL, &made.graph));
    REFUSED(coppice_toposort_find(o->graph, NULL, &made.sort));
    REFUSED(coppice_toposort_get_order(o->sort, &room));
    REFUSED(coppice_toposort_get_levels(o->sort, &room));
    REFUSED(coppice_toposort_get_cycle(o->sort, &room));
    REFUSED(coppice_forest_find(o->graph, &made.forest));
    REFUSED(coppice_forest_get_labels(o->forest, &room));
    REFUSED(coppice_forest_get_edges(o->forest, NULL));
    REFUSED(coppice_paths_create(o->graph, &made.paths));
    REFUSED(coppice_paths_get_cycle(o->paths, &room));
    REFUSED(coppice_paths_find(o->paths, NULL, NULL, NULL));
}

static void do_nothing(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self, (void)data, (void)arguments;
}

static void try_runtime(const objects *o, bool is_in_graph)
{
    static const coppice_codelet nothing = {"nothing", .cpu = do_nothing};
    objects made = {0};
    coppice_rank_info infos[4] = {{.size = sizeof *infos}};
    REFUSED(coppice_context_create(NULL, &made.context));
    REFUSED(coppice_context_info(o->context, infos));
    REFUSED(coppice_agree(o->context, COPPICE_OK));
    REFUSED(coppice_block_create(o->context, 0, 8, &made.block));
    REFUSED(coppice_block_set(o->block, "", 1));
    REFUSED(coppice_block_get(o->block, infos, 8));
    REFUSED(coppice_submit(o->context,
                           &(coppice_task){&nothing, {{o->block, COPPICE_WRITE}}, .order = {0}}));
    REFUSED(is_in_graph ? coppice_end(o->context) : coppice_begin(o->context));
}

static void expect_child_is_refused(objects *o, bool is_in_graph)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_S);
        try_solvers(o);
        try_graphs(o);
        try_runtime(o, is_in_graph);
        free_objects(o);
        _exit(0);
    }
    int ending = 0;
    assert_int_equal(waitpid(child, &ending, 0), child);
    EXPECT(ending == 0, "the child hung, crashed or was not refused (wait status %d)", ending);
}

static void calls_in_a_child_fail(void **state)
{
    (void)state;
    objects o = make_objects();
    expect_child_is_refused(&o, false);
    describe_case("with tasks under way");
    EXPECT_OK(coppice_begin(o.context));
    EXPECT_OK(coppice_cholesky_factor(o.cholesky, o.a));
    expect_child_is_refused(&o, true);
    EXPECT_OK(coppice_end(o.context));
    EXPECT_OK(coppice_cholesky_solve(o.cholesky, o.x, o.y));
    free_objects(&o);
}

static void child_of_a_process_without_contexts_works(void **state)
{
    (void)state;
    coppice_context_free(new_context());
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_S);
        coppice_context *context = NULL;
        coppice_vector *vector = NULL;
        _exit(coppice_context_create(NULL, &context) != COPPICE_OK ||
              coppice_vector_create(context, 4, 1, &vector) != COPPICE_OK);
    }
    int ending = 0;
    assert_int_equal(waitpid(child, &ending, 0), child);
    assert_int_equal(ending, 0);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(calls_in_a_child_fail),
    cmocka_unit_test(child_of_a_process_without_contexts_works)};

const test_group fork_group = {"fork", tests, COUNT_OF(tests), NULL};
