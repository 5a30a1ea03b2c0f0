#include "algorithms/paths/query.h"

#include "codelets/array/copy.h"
#include "runtime/machine/host_memory.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Both lists share a block. */
enum { MOST_LISTED = 250000000 };

static const int64_t DEFAULT_WORK_BYTES = INT64_C(2) << 30;

static coppice_status view_list(const int64_t *list, int64_t *count, const char *role,
                                int64_t vertices, int base)
{
    if (list == NULL ? *count != 0 : *count < 0 || *count > MOST_LISTED) {
        return FAIL(list != NULL && *count > 0 ? COPPICE_LIMIT_EXCEEDED : COPPICE_INVALID_ARGUMENT,
                    "the query has %" PRId64 " %ss; a list holds from 0 to %d, and NULL needs 0",
                    *count, role, MOST_LISTED);
    }
    for (int64_t k = 0; k < *count; k++) {
        if (list[k] < base || list[k] - base >= vertices) {
            return FAIL(COPPICE_INVALID_ARGUMENT,
                        "the %s %" PRId64 " is none of the %" PRId64
                        " vertices, which count from %d",
                        role, list[k], vertices, base);
        }
    }
    *count = list == NULL ? vertices : *count;
    return COPPICE_OK;
}

coppice_status view_query(const coppice_paths_query *theirs, int64_t vertices, int base,
                          coppice_paths_query *view)
{
    TRY(read_sized(view, sizeof *view, theirs, "coppice_paths_query"));
    TRY(view_list(view->sources, &view->source_count, "source", vertices, base));
    TRY(view_list(view->targets, &view->target_count, "target", vertices, base));
    view->cutoff = view->has_cutoff ? view->cutoff : INFINITY;
    if (!(view->cutoff >= 0)) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the cut-off is %g, and must be 0 or more",
                    view->cutoff);
    }
    if ((unsigned)view->method > COPPICE_PATHS_FLOYD_WARSHALL || view->work_bytes < 0) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the query's method is unknown, or its work_bytes are negative");
    }
    if (view->method == COPPICE_PATHS_FLOYD_WARSHALL &&
        (view->sources != NULL || view->predecessors)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "Floyd-Warshall takes no list of sources, and gives no predecessors or routes");
    }
    view->work_bytes = view->work_bytes > 0 ? view->work_bytes : DEFAULT_WORK_BYTES;
    return COPPICE_OK;
}

static coppice_status share_lists(path_query *query)
{
    coppice_context *context = query->work.context;
    const coppice_paths_query *given = &query->given;
    int64_t sources = given->sources != NULL ? given->source_count : 0;
    int64_t count = sources + (given->targets != NULL ? given->target_count : 0);
    int base = query->paths->graph->base;
    query->sources = (vertex_run){0, given->sources != NULL};
    query->targets =
        (vertex_run){given->targets != NULL ? (int32_t)sources : 0, given->targets != NULL};
    query->listed =
        count > 0 ? block_create(&query->work, EVERY_RANK, 4 * count) : query->paths->nothing;
    int32_t *vertices = NEW(&query->work.memory, int32_t, count);
    TRY(agree(context, store_status(&query->work)));
    if (count > 0) {
        for (int64_t k = 0; k < count && coppice_context_rank(context) == 0; k++) {
            vertices[k] =
                k < sources ? source_at(given, k, base) : target_at(given, k - sources, base);
        }
        broadcast(context, 0, vertices, 4 * count);
        memcpy(block_open(query->listed, COPPICE_WRITE), vertices, 4 * (size_t)count);
        block_close(query->listed);
    }
    return COPPICE_OK;
}

static coppice_status accept_matrix(path_query *query, const coppice_path_rows *theirs)
{
    coppice_path_rows *matrix = &query->matrix;
    TRY(read_sized(matrix, sizeof *matrix, theirs, "coppice_path_rows"));
    if (matrix->count == 0) {
        return COPPICE_OK;
    }
    if (matrix->count < 0 || matrix->first < 0 ||
        matrix->first > query->given.source_count - matrix->count) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "%" PRId64 " rows from %" PRId64 " on are not among those of %" PRId64
                    " sources",
                    matrix->count, matrix->first, query->given.source_count);
    }
    TRY(accept_caller_array(matrix->distances, matrix->memory, matrix->stream));
    return query->given.predecessors
               ? accept_caller_array(matrix->predecessors, matrix->memory, matrix->stream)
               : COPPICE_OK;
}

/* Integers serve where no distance within the cut-off, and no length, needs 32 bits. With
 * negative arcs a path may pass the cut-off, and come back. */
static coppice_status choose_labels(path_query *query)
{
    const coppice_paths *paths = query->paths;
    const coppice_graph *graph = paths->graph;
    double cutoff = paths->potentials == NULL ? query->given.cutoff : INFINITY;
    double farthest = fmin(paths->longest * graph->vertices, cutoff);
    if (farthest > DBL_MAX / 4) {
        return FAIL(COPPICE_UNSUPPORTED, "with the weight %g, distances could overflow",
                    graph->weights.greatest);
    }
    query->table = (label_table){WIDE, .lanes = 1, .pitch = graph->vertices};
    if (paths->potentials != NULL && !paths->is_reweighted) {
        query->table.rule = SIGNED;
        query->table.beyond = label_of(SIGNED, INFINITY);
    } else if (graph->weights.are_integers && fmax(farthest, paths->longest) < INT32_MAX - 1) {
        query->table.rule = NARROW;
        query->table.beyond = (label)fmin(cutoff + 1, INT32_MAX);
    } else {
        query->table.beyond = label_of(WIDE, nextafter(cutoff, INFINITY));
    }
    return COPPICE_OK;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

coppice_status accept_query(path_query *query, const coppice_paths_query *theirs,
                            const coppice_path_rows *matrix)
{
    coppice_context *context = query->work.context;
    const coppice_graph *graph = query->paths->graph;
    bool is_first = coppice_context_rank(context) == 0;
    query->started_at = seconds_now();
    TRY(refuse_cycle(query->paths));
    TRY(agree(context, is_first ? view_query(theirs, graph->vertices, graph->base, &query->given)
                                : COPPICE_OK));
    broadcast(context, 0, &query->given, sizeof query->given);
    TRY(choose_labels(query));
    TRY(agree(context, accept_matrix(query, matrix)));
    query->wanted = NEW(&query->work.memory, row_range, coppice_context_ranks(context));
    query->row_sums = NEW(&query->work.memory, double, is_first ? query->given.source_count : 0);
    query->greatest = -INFINITY;
    TRY(share_lists(query));
    int64_t first = query->matrix.count > 0 ? query->matrix.first : 0;
    all_gather(context, &(row_range){first, first + query->matrix.count}, sizeof(row_range),
               query->wanted);
    return COPPICE_OK;
}

coppice_status report_progress(const path_query *query, coppice_status status, double fraction)
{
    coppice_context *context = query->work.context;
    if (status == COPPICE_OK && query->given.progress != NULL &&
        coppice_context_rank(context) == 0) {
        double left = (seconds_now() - query->started_at) * (1 - fraction) / fraction;
        set_message("the progress function ended the query");
        status = query->given.progress(fraction, left, query->given.data);
    }
    return agree(context, status);
}

coppice_status coppice_path_rows_create(const coppice_paths *paths,
                                        const coppice_paths_query *query,
                                        coppice_path_rows **matrix)
{
    if (paths == NULL || matrix == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the paths, or the place for the matrix, are NULL");
    }
    *matrix = NULL;
    coppice_paths_query view;
    TRY(view_query(query, paths->graph->vertices, paths->graph->base, &view));
    int64_t distances = view.source_count * view.target_count;
    int64_t predecessors = view.predecessors ? view.source_count * paths->graph->vertices : 0;
    int64_t bytes = (int64_t)sizeof **matrix + 8 * distances + 4 * predecessors;
    char purpose[96];
    snprintf(purpose, sizeof purpose, "a matrix of %" PRId64 " x %" PRId64 " distances",
             view.source_count, view.target_count);
    TRY(require_host_memory(purpose, (double)bytes));
    coppice_path_rows *made = allocate(bytes, 1);
    if (made == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    double *values = (double *)(made + 1);
    *made = (coppice_path_rows){sizeof *made, .count = view.source_count, .distances = values,
                                .predecessors =
                                    view.predecessors ? (int32_t *)(values + distances) : NULL};
    *matrix = made;
    return COPPICE_OK;
}

void coppice_path_rows_free(coppice_path_rows *matrix)
{
    free(matrix);
}
