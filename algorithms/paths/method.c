#include "algorithms/paths/method.h"

#include "algorithms/distribution/integers.h"
#include "runtime/places.h"

/* Floyd-Warshall rounds real weights otherwise than a search, so the layout has no say in this. */
static bool is_dense(const path_query *query)
{
    enum { FEWEST_VERTICES = 64, PAIRS_FOR_AN_ARC = 16 };
    const coppice_graph *graph = query->paths->graph;
    int64_t n = graph->vertices;
    return query->given.sources == NULL && !query->given.predecessors && n >= FEWEST_VERTICES &&
           graph->arcs >= n * n / PAIRS_FOR_AN_ARC;
}

/* A group has one thread block to itself, and a single search the whole GPU. */
static bool groups_pay_on_a_gpu(const coppice_graph *graph, int64_t rows_at_once)
{
    double size = (double)graph->arcs + graph->vertices;
    double rounds = graph->arcs < 6 * (int64_t)graph->vertices ? sqrt(graph->vertices) : 20;
    double single_microseconds = 10 * rounds + 6e-5 * size;
    double group_microseconds = 5 * rounds + 3e-2 * size;
    return (double)rows_at_once * single_microseconds > group_microseconds;
}

static bool groups_pay(const path_query *query)
{
    enum { SINGLES_FOR_A_GROUP = 8 }; /* on a core */
    const coppice_context *context = query->work.context;
    const coppice_graph *graph = query->paths->graph;
    int64_t cell_bytes = label_bytes(query->table.rule) + (query->given.predecessors ? 8 : 0);
    int64_t row_bytes = cell_bytes * graph->vertices + 8 * query->given.target_count;
    if (LANES * row_bytes > smaller(query->given.work_bytes, task_memory_limit(context)) / 2) {
        return false;
    }
    const place *fastest = place_at(context, 0);
    for (int p = 1; p < place_count(context); p++) {
        fastest = place_at(context, p)->share > fastest->share ? place_at(context, p) : fastest;
    }
    int64_t rows_at_once = smaller((int64_t)((double)query->given.source_count * fastest->share),
                                   query->given.work_bytes / row_bytes);
    return fastest->gpu >= 0 ? rows_at_once > 1 && groups_pay_on_a_gpu(graph, rows_at_once)
                             : rows_at_once >= SINGLES_FOR_A_GROUP * (int64_t)fastest->workers;
}

coppice_paths_method choose_method(const path_query *query)
{
    if (query->given.method != COPPICE_PATHS_AUTO) {
        return query->given.method;
    }
    if (is_dense(query)) {
        return COPPICE_PATHS_FLOYD_WARSHALL;
    }
    return groups_pay(query) ? COPPICE_PATHS_GROUPS : COPPICE_PATHS_SINGLE;
}
