/* coppice_paths_write: streaming the rows of a query to a file, as their receiver on rank 0. */
#include "algorithms/paths/query.h"
#include "formats/graph/results.h"
#include "formats/matrix/npy.h"
#include "runtime/ranks/collective.h"

#include <coppice/io.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct writing {
    coppice_paths *paths;
    const char *path;
    const coppice_names *names;
    const coppice_csv_options *options;
    coppice_paths_summary *summary;
    coppice_paths_query query; /* the caller's */
    coppice_paths_query view;
    int base;
    coppice_table *table;
    output *matrix;
    int32_t *route; /* room for all vertices */
} writing;

/* Back from the target, into the end of the room. Returns its vertices. */
static int32_t trace_route(const writing *job, const int32_t *predecessors, int32_t target)
{
    int32_t n = job->paths->graph->vertices;
    int32_t length = 0;
    for (int32_t at = target; at >= 0 && at < n && length < n; at = predecessors[at] - job->base) {
        job->route[n - ++length] = at + job->base;
    }
    return length;
}

static coppice_status put_pairs(const writing *job, const coppice_path_rows *rows, int64_t row)
{
    int32_t n = job->paths->graph->vertices;
    int32_t source = source_at(&job->view, rows->first + row, job->base);
    const double *distances = rows->distances + row * job->view.target_count;
    for (int64_t column = 0; column < job->view.target_count; column++) {
        if (distances[column] == INFINITY) {
            continue;
        }
        int32_t target = target_at(&job->view, column, job->base);
        TRY(coppice_table_put_vertex(job->table, source + job->base));
        TRY(coppice_table_put_vertex(job->table, target + job->base));
        TRY(coppice_table_put_value(job->table, distances[column]));
        if (rows->predecessors != NULL) {
            int32_t length = trace_route(job, rows->predecessors + row * n, target);
            TRY(table_put_route(job->table, job->route + n - length, length));
        }
    }
    return COPPICE_OK;
}

static coppice_status put_rows(const coppice_path_rows *rows, void *data)
{
    const writing *job = data;
    TRY(job->query.receiver != NULL ? job->query.receiver(rows, job->query.data) : COPPICE_OK);
    if (job->matrix != NULL) {
        return put_npy_values(job->matrix, rows->distances, rows->count * job->view.target_count);
    }
    for (int64_t row = 0; row < rows->count; row++) {
        TRY(put_pairs(job, rows, row));
    }
    return COPPICE_OK;
}

static coppice_status pass_progress_on(double fraction_done, double seconds_left, void *data)
{
    const writing *job = data;
    return job->query.progress(fraction_done, seconds_left, job->query.data);
}

/* Collective. The other ranks join once rank 0 has its file open. */
static coppice_status stream_rows(writing *job)
{
    TRY(agree(job->paths->home.context, COPPICE_OK));
    coppice_paths_query query = job->query;
    query.size = sizeof query;
    query.receiver = put_rows;
    query.progress = query.progress != NULL ? pass_progress_on : NULL;
    query.data = job;
    return coppice_paths_find(job->paths, &query, NULL, job->summary);
}

static coppice_status fill_table(coppice_table *table, void *data)
{
    writing *job = data;
    job->table = table;
    return stream_rows(job);
}

static coppice_status put_names(coppice_table *table, void *data)
{
    const writing *job = data;
    for (int64_t k = 0; k < job->view.source_count + job->view.target_count; k++) {
        int64_t column = k - job->view.source_count;
        TRY(table_put_word(table, column < 0 ? "from" : "to"));
        TRY(coppice_table_put_integer(table, column < 0 ? k : column));
        int32_t vertex = column < 0 ? source_at(&job->view, k, job->base)
                                    : target_at(&job->view, column, job->base);
        TRY(coppice_table_put_vertex(table, vertex + job->base));
    }
    return COPPICE_OK;
}

/* The names come last, so that a failure leaves neither file. */
static coppice_status fill_matrix(output *file, const void *content)
{
    writing *job = (writing *)content;
    char names_path[PATH_MAX + 16];
    snprintf(names_path, sizeof names_path, "%.*s.names.csv", npy_stem_length(job->path),
             job->path);
    TRY(coppice_check_writable(names_path));
    job->matrix = file;
    put_npy_header(file, job->view.source_count, job->view.target_count);
    TRY(stream_rows(job));
    return coppice_write_table_with(names_path, "axis,index,vertex", job->names, job->options,
                                    put_names, job);
}

static coppice_status write_file(writing *job, const coppice_paths_query *query)
{
    int32_t vertices = job->paths->graph->vertices;
    TRY(refuse_cycle(job->paths));
    TRY(view_query(query, vertices, job->base, &job->view));
    TRY(read_sized(&job->query, sizeof job->query, query, "coppice_paths_query"));
    if (job->path == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the path is NULL");
    }
    if (npy_stem_length(job->path) >= 0) {
        if (job->view.predecessors) {
            return FAIL(COPPICE_INVALID_ARGUMENT, "%s can hold no routes; write CSV", job->path);
        }
        TRY(require_room_for_npy(job->path, job->view.source_count, job->view.target_count));
        return write_output(job->path, fill_matrix, job);
    }
    job->route = allocate(job->view.predecessors ? vertices : 0, sizeof *job->route);
    const char *headings = job->view.predecessors ? "from,to,distance,route" : "from,to,distance";
    return job->route != NULL ? coppice_write_table_with(job->path, headings, job->names,
                                                         job->options, fill_table, job)
                              : COPPICE_OUT_OF_MEMORY;
}

coppice_status coppice_paths_write(coppice_paths *paths, const coppice_paths_query *query,
                                   const char *path, const coppice_names *names,
                                   coppice_paths_summary *summary)
{
    return coppice_paths_write_with(paths, query, path, names, NULL, summary);
}

coppice_status coppice_paths_write_with(coppice_paths *paths, const coppice_paths_query *query,
                                        const char *path, const coppice_names *names,
                                        const coppice_csv_options *options,
                                        coppice_paths_summary *summary)
{
    if (paths == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the paths are NULL");
    }
    coppice_context *context = paths->home.context;
    TRY(enter_call(context));
    writing job = {paths, path, names, options, summary, .base = paths->graph->base};
    coppice_status status = COPPICE_OK;
    if (coppice_context_rank(context) == 0) {
        status = write_file(&job, query);
        free(job.route);
        return agree(context, status);
    }
    TRY(agree(context, status));
    (void)coppice_paths_find(paths, NULL, NULL, summary); /* rank 0 has the same status, or more */
    return agree(context, status);
}
