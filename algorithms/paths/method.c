#include "algorithms/paths/method.h"

#include "algorithms/traversal/traversal.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* Floyd-Warshall rounds real weights otherwise than a search, so the layout has no say in this. */
static bool suits_floyd_warshall(const path_query *query)
{
    enum { FEWEST_VERTICES = 64, PAIRS_FOR_AN_ARC = 32 };
    const coppice_graph *graph = query->paths->graph;
    int64_t n = graph->vertices;
    double room = fmax((double)query->given.work_bytes, whole_bytes(query->paths));
    bool fits = room < INFINITY && (double)(label_bytes(query->table.rule) * n * n) <= room;
    return fits && query->given.sources == NULL && !query->given.predecessors &&
           n >= FEWEST_VERTICES && graph->arcs >= n * n / PAIRS_FOR_AN_ARC;
}

/* Like roads and grids, whose searches have many narrow steps. */
static bool looks_deep(const coppice_graph *graph)
{
    return graph->arcs < 6 * (int64_t)graph->vertices;
}

/* A group has one thread block to itself, and a single search the whole GPU. */
static bool groups_pay_on_a_gpu(const coppice_graph *graph, int64_t rows_at_once)
{
    double size = (double)graph->arcs + graph->vertices;
    double rounds = looks_deep(graph) ? sqrt(graph->vertices) : 20;
    double single_microseconds = 20 * rounds + 6e-5 * size;
    double group_microseconds = 5 * rounds + 5e-2 * size;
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
    const owner_info *fastest = owner_at(context, 0);
    for (int p = 1; p < coppice_owner_count(context); p++) {
        fastest = owner_at(context, p)->share > fastest->share ? owner_at(context, p) : fastest;
    }
    int64_t rows_at_once = smaller((int64_t)((double)query->given.source_count * fastest->share),
                                   query->given.work_bytes / row_bytes);
    return fastest->gpu >= 0 ? rows_at_once > 1 && groups_pay_on_a_gpu(graph, rows_at_once)
                             : rows_at_once >= SINGLES_FOR_A_GROUP * (int64_t)fastest->workers;
}

/* Rounds gain only part of what their workers could. The GPUs of a rank count as one: copying the
 * graph to one of them costs less than rounds between them. */
static bool rounds_pay(const path_query *query)
{
    enum { FEWEST_ARCS = 1 << 20, WORKERS_FOR_A_SOURCE = 2 };
    const coppice_graph *graph = query->paths->graph;
    int64_t workers = 0;
    for (int p = 0; p < (query->paths->potentials == NULL ? graph->part_count : 1); p++) {
        const owner_info *where = owner_at(query->work.context, graph->parts[p].owner);
        if (p == 0 ||
            where->rank != owner_at(query->work.context, graph->parts[p - 1].owner)->rank) {
            workers += where->gpu >= 0 ? 1 : where->workers;
        }
    }
    return graph->arcs >= FEWEST_ARCS && !looks_deep(graph) &&
           WORKERS_FOR_A_SOURCE * query->given.source_count <= workers;
}

/* With room for the labels and the work of a search. */
static bool whole_graph_fits(const path_query *query)
{
    const coppice_graph *graph = query->paths->graph;
    double search_bytes = 50.0 * graph->vertices + (double)graph->arcs / 4;
    return search_bytes <= BLOCK_LIMIT && whole_bytes(query->paths) + search_bytes <=
                                              (double)task_memory_limit(query->work.context);
}

coppice_status choose_method(const path_query *query, path_method *method)
{
    serial_choice serial = SERIAL_AUTO;
    coppice_context *context = query->work.context;
    TRY(agree(context, read_serial_choice(context, &serial)));
    bool fits = whole_graph_fits(query);
    coppice_paths_method kind = query->given.method;
    if (kind == COPPICE_PATHS_AUTO) {
        kind = suits_floyd_warshall(query) ? COPPICE_PATHS_FLOYD_WARSHALL
               : fits && groups_pay(query) ? COPPICE_PATHS_GROUPS
                                           : COPPICE_PATHS_SINGLE;
    }
    bool wants_rounds = serial == SERIAL_NEVER || (serial == SERIAL_AUTO && rounds_pay(query));
    *method = (path_method){kind, kind == COPPICE_PATHS_SINGLE && (wants_rounds || !fits),
                            fits && serial != SERIAL_NEVER};
    return COPPICE_OK;
}
