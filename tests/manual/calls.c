/* The manual's excerpts, with inputs and their answers; pages.py compares the texts. */
#include <coppice.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) EXPECT((call) == COPPICE_OK)
#define EXPECT(condition) expect(condition, __LINE__)

static coppice_context *context;

static void expect(int holds, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d failed; last message: %s\n", line, coppice_last_message());
        exit(EXIT_FAILURE);
    }
}

static void saved_ordering(coppice_matrix *a, const coppice_solver *solver)
{
    int64_t order[2] = {0};
    coppice_solver *again = NULL;
    coppice_solver_info info = {.size = sizeof info};
    CHECK(coppice_solver_get_permutation(solver, order));
    coppice_solver_options given = {.size = sizeof given,
                                    .ordering = COPPICE_ORDERING_GIVEN,
                                    .permutation = order,
                                    .permutation_bits = 64};
    CHECK(coppice_solver_analyse(a, &given, &again));
    CHECK(coppice_solver_get_info(again, &info));
    EXPECT(info.ordering == COPPICE_ORDERING_GIVEN);
    coppice_solver_free(again);
}

/* A = (2 1; 1 2) has the eigenvector (1, 1), with the eigenvalue 3. */
static void solvers(int steps)
{
    coppice_sparse entries = {.size = sizeof entries,
                              .storage = COPPICE_LOWER,
                              .rows = 2,
                              .columns = 2,
                              .entries = 3,
                              .row_index = (int32_t[]){0, 1, 1},
                              .column_index = (int32_t[]){0, 0, 1},
                              .values = (double[]){2, 1, 2}};
    double values[] = {9, 9};
    coppice_dense array = {.size = sizeof array, .rows = 2, .values = values};
    coppice_matrix *a = NULL;
    coppice_solver *solver = NULL;
    coppice_vector *b = NULL;
    coppice_vector *x = NULL;
    coppice_vector *y = NULL;
    CHECK(coppice_vector_create(context, 2, 1, &b));
    CHECK(coppice_vector_create(context, 2, 1, &x));
    CHECK(coppice_matrix_create(context, &entries, &a));
    CHECK(coppice_solver_analyse(a, NULL, &solver));
    for (int step = 0; step < steps; step++) {
        CHECK(coppice_matrix_set_values(a, &entries));
        CHECK(coppice_solver_factor(solver, a));
        CHECK(coppice_vector_set(b, &array));
        CHECK(coppice_solver_solve(solver, b, x));
        CHECK(coppice_vector_get(x, &array));
    }
    EXPECT(fabs(values[0] - 1) < 1e-12);
    saved_ordering(a, solver);

    CHECK(coppice_vector_create(context, coppice_matrix_rows(a), 1, &y));
    CHECK(coppice_multiply(2, a, x, 0, y));
    CHECK(coppice_vector_get(y, &array));
    EXPECT(fabs(values[0] - 6) < 1e-12);

    coppice_cg_options options = {.size = sizeof options, .tolerance = 1e-12};
    coppice_cg_result result = {.size = sizeof result};
    CHECK(coppice_cg(a, b, x, &options, &result));
    EXPECT(result.iterations == 1);

    coppice_vector_free(b);
    coppice_vector_free(x);
    coppice_vector_free(y);
    coppice_solver_free(solver);
    coppice_matrix_free(a);
}

static void traversals(coppice_graph *graph, int64_t n)
{
    coppice_components *found = NULL;
    int32_t labels[3] = {0};
    CHECK(coppice_components_find(graph, NULL, &found));
    CHECK(coppice_components_get_labels(
        found,
        &(coppice_integers){.size = sizeof(coppice_integers), .count = n, .values = labels}));
    coppice_components_free(found);
    EXPECT(labels[2] == 2);

    coppice_toposort *sort = NULL;
    int32_t order[3] = {0};
    CHECK(coppice_toposort_find(graph, NULL, &sort));
    CHECK(coppice_toposort_get_order(
        sort, &(coppice_integers){.size = sizeof(coppice_integers), .count = n, .values = order}));
    coppice_toposort_free(sort);
    EXPECT(order[0] == 2 && order[1] == 1);
}

static void spanning_forest(coppice_graph *graph)
{
    coppice_forest *forest = NULL;
    coppice_forest_info info = {.size = sizeof info};
    int32_t indices[2] = {0};
    CHECK(coppice_forest_find(graph, &forest));
    CHECK(coppice_forest_get_info(forest, &info));
    coppice_integers chosen = {.size = sizeof chosen, .count = info.edges, .values = indices};
    CHECK(coppice_forest_get_edges(
        forest, &(coppice_forest_edges){.size = sizeof(coppice_forest_edges), .entries = &chosen}));
    coppice_forest_free(forest);
    EXPECT(info.weight == 5 && indices[0] == 1 && indices[1] == 2);
}

static void shortest_paths(coppice_graph *graph)
{
    const int64_t depots[] = {2, 1, 0};
    coppice_paths *paths = NULL;
    coppice_path_rows *matrix = NULL;
    coppice_paths_summary summary = {.size = sizeof summary};
    CHECK(coppice_paths_create(graph, &paths));
    coppice_paths_query query = {.size = sizeof query, .sources = depots, .source_count = 3};
    CHECK(coppice_path_rows_create(paths, &query, &matrix));
    CHECK(coppice_paths_find(paths, &query, matrix, &summary));
    coppice_paths_free(paths);
    EXPECT(matrix->distances[0] == 5 && summary.pairs == 3);
    coppice_path_rows_free(matrix);
}

static void graphs(void)
{
    const int64_t n = 3;
    const int64_t count = 3;
    const int32_t from[] = {2, 2, 1};
    const int32_t to[] = {0, 1, 0};
    const double weights[] = {9, 2, 3};
    coppice_graph *graph = NULL;
    coppice_graph *other = NULL;
    coppice_sparse arcs = {.size = sizeof arcs,
                           .rows = n,
                           .columns = n,
                           .entries = count,
                           .row_index = from,
                           .column_index = to,
                           .values = weights};
    CHECK(coppice_graph_create(context, &arcs, &graph));
    CHECK(coppice_graph_generate(context, "rmat:8", NULL, &other));
    EXPECT(coppice_graph_vertices(other) == 256);
    traversals(graph, n);
    spanning_forest(graph);
    shortest_paths(graph);
    coppice_graph_free(other);
    coppice_graph_free(graph);
}

static void graph_file(void)
{
    coppice_graph *graph = NULL;
    int64_t vertex = 0;
    coppice_sparse *share;
    coppice_names *names;
    CHECK(coppice_read_graph(context, "links.csv", NULL, &share, &names, NULL));
    CHECK(coppice_graph_create(context, share, &graph));
    coppice_sparse_free(share);
    CHECK(coppice_names_find(context, names, "Bonn", &vertex));
    EXPECT(vertex == 2);
    coppice_names_free(names);
    coppice_graph_free(graph);
}

static void generated_share(int rank, int ranks)
{
    coppice_sparse *share;
    coppice_status status = coppice_generate_matrix("poisson3d:100", rank, ranks, &share);
    EXPECT(status == COPPICE_OK && share->rows == 1000000 && share->entries < 10000);
    coppice_sparse_free(share);
}

static void matrix_chain(void)
{
    enum { N = 6 };
    const int64_t dimensions[] = {30, 35, 15, 5, 10, 20, 25};
    coppice_chain *chain;
    coppice_chain_cost cost;
    coppice_chain_step steps[N - 1];
    CHECK(coppice_chain_order(context, N, dimensions, NULL, &chain));
    CHECK(coppice_chain_get_order(chain, 0, N, &cost, steps));
    EXPECT(cost.low == 15125);
    coppice_chain_free(chain);
}

/* One resistance: v (1 - v) = r p, so v is 0.9. */
static void load_flow(int steps)
{
    double kw[] = {0, 900};
    double voltages[4] = {0};
    coppice_network network = {.size = sizeof network,
                               .buses = 2,
                               .branches = 1,
                               .base_mva = 1,
                               .from = (int32_t[]){0},
                               .to = (int32_t[]){1},
                               .r_pu = (double[]){0.1},
                               .x_pu = (double[]){0}};
    coppice_loadflow *flow = NULL;
    coppice_flow_summary summary = {0};
    CHECK(coppice_loadflow_create(context, &network, NULL, &flow));
    coppice_scenarios now = {.size = sizeof now, .count = 1, .kw.values = kw, .start = voltages};
    coppice_flows results = {.size = sizeof results, .voltage_pu = voltages, .summaries = &summary};
    for (int step = 0; step < steps; step++) {
        CHECK(coppice_loadflow_solve(flow, &now, &results));
    }
    coppice_loadflow_free(flow);
    EXPECT(fabs(summary.lowest_pu - 0.9) < 1e-7);
}

int main(void)
{
    CHECK(coppice_context_create(NULL, &context));
    solvers(2);
    graphs();
    graph_file();
    generated_share(0, 1000);
    matrix_chain();
    load_flow(2);
    coppice_context_free(context);
    return EXIT_SUCCESS;
}
