/* Readers, writers and generators. What one step writes, the next reads back. */
#include "tests/faults/countdown.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[] = "/tmp/coppice-faults-XXXXXX";

/* Valid until the next call. */
static const char *path_of(const char *name)
{
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static int lowest_free_descriptor(void)
{
    int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

/* The steps remove what they wrote, so any file that stays is a writer's temporary one. */
static void try_files(const char *name, void (*steps)(const void *), const void *input)
{
    (void)shared_context();
    (void)file_holding("");
    int descriptor = lowest_free_descriptor();
    memset(folder + strlen(folder) - 6, 'X', 6);
    assert_non_null(mkdtemp(folder));
    fail_each_allocation(name, steps, input);
    EXPECT(rmdir(folder) == 0, "files were left in %s", folder);
    EXPECT(job_is_launched() || lowest_free_descriptor() == descriptor, "a file was left open");
}

static void expect_same(coppice_sparse *read, const coppice_sparse *written)
{
    assert_int_equal(read->entries, written->entries);
    assert_memory_equal(read->row_index, written->row_index, written->entries * sizeof(int32_t));
    assert_memory_equal(read->values, written->values, written->entries * sizeof(double));
    coppice_sparse_free(read);
}

static void matrix_steps(const void *name)
{
    coppice_sparse *a = NULL;
    coppice_sparse *read = NULL;
    STEP(coppice_generate_matrix("solid3d:2", 0, 1, &a));
    STEP(coppice_write_matrix(path_of(name), a));
    STEP(coppice_read_matrix(path_of(name), &read));
    expect_same(read, a);
    coppice_sparse_free(a);

    STEP(coppice_generate_laplacian("grid:3", 1, &a));
    STEP(coppice_write_matrix(path_of(name), a));
    STEP(coppice_read_laplacian(path_of(name), &read));
    expect_same(read, a);
    coppice_sparse_free(a);
    unlink(path_of(name));
}

static void metis_steps(const void *name)
{
    coppice_sparse edge = {sizeof edge,
                           COPPICE_TRIPLETS,
                           .rows = 2,
                           .columns = 2,
                           .entries = 2,
                           .row_index = (int32_t[]){0, 1},
                           .column_index = (int32_t[]){1, 0}};
    coppice_sparse *read = NULL;
    STEP(coppice_write_graph(path_of(name), COPPICE_METIS, &edge, NULL));
    STEP(coppice_read_laplacian(path_of(name), &read));
    assert_int_equal(read->entries, 3);
    coppice_sparse_free(read);
    unlink(path_of(name));
}

static void vector_steps(const void *name)
{
    double values[] = {1, 2, 3, 4, 5, 6};
    coppice_dense written = {sizeof written, .rows = 3, .columns = 2, .values = values};
    coppice_dense *read = NULL;
    STEP(coppice_write_dense(path_of(name), &written));
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        const char *path = is_plain ? file_holding("1 4\n2 5\n3 6\n") : path_of(name);
        STEP(coppice_read_dense(path, 3, &read));
        assert_memory_equal(read->values, values, sizeof values);
        coppice_dense_free(read);
    }
    int64_t order[] = {2, 0, 1};
    int64_t order_read[3] = {0};
    STEP(coppice_write_permutation(path_of(name), 3, 0, order));
    STEP(coppice_read_permutation(path_of(name), 3, 0, order_read));
    assert_memory_equal(order_read, order, sizeof order);
    unlink(path_of(name));
}

static void chain_steps(const void *name)
{
    int64_t count = 0;
    int64_t *drawn = NULL;
    int64_t *read = NULL;
    STEP(coppice_generate_chain("chain:5", 1, &count, &drawn));
    STEP(coppice_write_chain(path_of(name), count, drawn));
    STEP(coppice_read_chain(path_of(name), &count, &read));
    assert_memory_equal(read, drawn, 6 * sizeof *read);
    free(read);
    free(drawn);
    STEP(coppice_parse_chain("30x35 35x15", &count, &read));
    assert_int_equal(read[2], 15);
    free(read);
    unlink(path_of(name));
}

/* A file that has failed stays so, and is opened again. */
static coppice_status count_scenarios(const char *path, const coppice_network *network,
                                      int64_t *count)
{
    coppice_scenario_file *file = NULL;
    coppice_scenarios next = {sizeof next, .count = 1};
    const char *const *labels = NULL;
    coppice_status status = coppice_scenario_file_open(path, network, &file);
    for (*count = -1; status == COPPICE_OK && next.count > 0; ++*count) {
        status = coppice_scenario_file_next(file, 1, &next, &labels);
    }
    coppice_scenario_file_close(file);
    return status;
}

static void network_steps(const void *text)
{
    static const char *const scenarios[] = {"time,scale,p_2\nnoon,0.6,-800\ndusk,1,90\n",
                                            "time,bus,kw\nnoon,2,310\ndusk,2,-800\n"};
    coppice_network_read_options options = {sizeof options,
                                            .base_kv = strstr(text, "mpc") != NULL ? 0 : 10};
    coppice_network *network = NULL;
    STEP(coppice_read_network(file_holding(text), &options, &network));
    assert_int_equal(network->buses, 2);
    for (size_t s = 0; s < COUNT_OF(scenarios); s++) {
        int64_t count = 0;
        STEP(count_scenarios(file_holding(scenarios[s]), network, &count));
        assert_int_equal(count, 2);
    }
    coppice_network_free(network);
    STEP(coppice_generate_network("feeder:20", 1, &network));
    assert_int_equal(network->buses, 20);
    coppice_network_free(network);
}

static void matrices_and_vectors(void **state)
{
    (void)state;
    try_files("matrix files", matrix_steps, "a");
    try_files("gzipped matrix files", matrix_steps, "a.gz");
    try_files("METIS files", metis_steps, "a.graph");
    try_files("vector files", vector_steps, "b");
    try_files("chain files", chain_steps, "chain");
}

static void networks(void **state)
{
    (void)state;
    try_files("branch table", network_steps, "from,to,r_ohm,x_ohm,p_kw,q_kvar\n1,2,1,1,40,20\n");
    try_files("case", network_steps,
              "function mpc = two\nmpc.version = '2';\nmpc.baseMVA = 10;\n"
              "mpc.bus = [1 3 0 0 0 0 1 1 0 10 1 1.1 0.9; 2 1 40 20 0 0 1 1 0 10 1 1.1 0.9];\n"
              "mpc.gen = [1 0 0 10 -10 1 100 1 10 0];\n"
              "mpc.branch = [1 2 0.1 0.1 0 0 0 0 0 0 1 -360 360];\n"
              "mpc.bus(:, [3, 4]) = mpc.bus(:, [3, 4]) / 1e3;\n");
}

static coppice_status put_first_vertex(coppice_table *table, void *unused)
{
    (void)unused;
    return coppice_table_put_vertex(table, 1);
}

/* Each is the path 1 -> 2 -> 3, or holds it. */
static void graph_steps(const void *text)
{
    coppice_sparse *arcs = NULL;
    coppice_names *names = NULL;
    coppice_graph *graph = NULL;
    coppice_paths *paths = NULL;
    STEP(coppice_read_graph(shared_context(), file_holding(text), NULL, &arcs, &names, NULL));
    EXPECT_OK(coppice_graph_create(shared_context(), arcs, &graph));
    EXPECT_OK(coppice_paths_create(graph, &paths));
    assert_int_equal(coppice_graph_vertices(graph), 3);

    int64_t *listed = NULL;
    int64_t count = 0;
    SERIAL_STEP(job_rank() > 0 || listed != NULL
                    ? COPPICE_OK
                    : coppice_read_vertices("1,3", graph, names, &listed, &count));
    assert_int_equal(count, job_rank() == 0 ? 2 : 0);
    free(listed);
    SERIAL_STEP(coppice_write_table(path_of("a.csv"), "vertex", job_rank() == 0 ? names : NULL,
                                    put_first_vertex, NULL));
    static const char *const outputs[] = {"a.csv", "a.npy"};
    for (int o = 0; o < 2; o++) {
        coppice_paths_query query = {sizeof query, .predecessors = o == 0};
        STEP(coppice_paths_write(paths, &query, path_of(outputs[o]), names, NULL));
        EXPECT(unlink(path_of(outputs[o])) == 0 || job_rank() > 0, "no %s", outputs[o]);
    }
    unlink(path_of("a.names.csv"));
    coppice_paths_free(paths);
    coppice_graph_free(graph);
    coppice_names_free(names);
    coppice_sparse_free(arcs);
}

static void graphs(void **state)
{
    (void)state;
    try_files("CSV", graph_steps, "from,to,weight\n1,2,0.5\n\"2\",3,4\n");
    try_files("DIMACS", graph_steps, "p sp 3 2\na 1 2 5\na 2 3 4\n");
    try_files("graph in a matrix", graph_steps,
              "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 5\n3 2 4\n");
}

static const char *need_one_rank(void)
{
    return job_ranks() == 1 ? NULL : "its calls are serial";
}

static const struct CMUnitTest serial_tests[] = {cmocka_unit_test(matrices_and_vectors),
                                                 cmocka_unit_test(networks)};

const test_group files_group = {"files", serial_tests, COUNT_OF(serial_tests), need_one_rank};

static const struct CMUnitTest graph_tests[] = {cmocka_unit_test(graphs)};

const test_group graph_files_group = {"graph_files", graph_tests, COUNT_OF(graph_tests), NULL};
