/* These tasks have no CUDA form: they read the matrix's pattern once or twice, where it lies on the
 * host, which is quicker than sending it. */
#include "algorithms/dissection/quotient.h"

#include "codelets/integers.h"
#include "runtime/tasks/loop.h"
#include "runtime/tasks/pages.h"

/* In place of a vertex. */
enum { LONE = -1, DENSE = -2 };

typedef struct quotient_size {
    int32_t vertices;
    int64_t arcs;
} quotient_size;

typedef struct reduction {
    row_graph graph;
    int64_t dense_degree;
    uint64_t *hashes;     /* of each row's pattern, with the diagonal */
    int32_t *leaders;     /* the first row with the same hash, or DENSE */
    int32_t *degrees;     /* of a leader, among the leaders */
    quotient_size *sizes; /* by portion: its own, then that of those before it */
    atomic_int lone_rows;
    bool keeps_all; /* the rows are the vertices, so their lists need no copy */
    quotient *result;
} reduction;

static inline int32_t weight_of_row(row_graph graph, int64_t row)
{
    return graph.weights != NULL ? graph.weights[row] : 1;
}

static inline uint64_t hash_of_column(int32_t column)
{
    uint64_t bits = ((uint64_t)column + 1) * 0x9e3779b97f4a7c15U;
    return (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
}

static coppice_status hash_rows(void *object, portion part)
{
    const reduction *job = object;
    const row_graph graph = job->graph;
    for (int32_t row = (int32_t)part.first; row < part.end; row++) {
        uint64_t sum = hash_of_column(row);
        for (int64_t e = graph.starts[row]; e < graph.starts[row + 1]; e++) {
            sum += hash_of_column(graph.items[e]);
        }
        job->hashes[row] = sum;
    }
    return COPPICE_OK;
}

/* Rows with one pattern are neighbours. Equal hashes are trusted: at worst they cost some fill. */
static coppice_status find_leaders(void *object, portion part)
{
    const reduction *job = object;
    const row_graph graph = job->graph;
    for (int32_t row = (int32_t)part.first; row < part.end; row++) {
        int32_t leader = row;
        for (int64_t e = graph.starts[row]; e < graph.starts[row + 1] && graph.items[e] < leader;
             e++) {
            leader = job->hashes[graph.items[e]] == job->hashes[row] ? graph.items[e] : leader;
        }
        job->leaders[row] =
            graph.starts[row + 1] - graph.starts[row] > job->dense_degree ? DENSE : leader;
    }
    return COPPICE_OK;
}

static coppice_status count_neighbours(void *object, portion part)
{
    const reduction *job = object;
    const row_graph graph = job->graph;
    quotient_size size = {0};
    for (int32_t row = (int32_t)part.first; row < part.end; row++) {
        int32_t degree = 0;
        /* Only a leader has a range. */
        int64_t end = graph.starts[row + (job->leaders[row] == row)];
        for (int64_t e = graph.starts[row]; e < end; e++) {
            degree += job->leaders[graph.items[e]] == graph.items[e];
        }
        job->degrees[row] = degree;
        size.vertices += degree > 0;
        size.arcs += degree;
    }
    job->sizes[part.number] = size;
    return COPPICE_OK;
}

static coppice_status allocate_whole(coppice_context *context, reduction *job, int64_t portions,
                                     arena *memory)
{
    quotient_size total = {0};
    for (quotient_size *size = job->sizes; size < job->sizes + portions; size++) {
        quotient_size own = *size;
        *size = total;
        total = (quotient_size){total.vertices + own.vertices, total.arcs + own.arcs};
    }
    if (total.arcs >= INT32_MAX) {
        return FAIL(COPPICE_LIMIT_EXCEEDED,
                    "nested dissection takes at most 2^31 - 2 entries, once rows with one pattern "
                    "are merged; order by AMD, or give an ordering");
    }
    job->keeps_all = total.vertices == job->graph.count;
    level *whole = &job->result->whole;
    *whole = level_for(total.vertices, job->keeps_all ? 0 : (int32_t)total.arcs, true, memory);
    whole->arcs = (int32_t)total.arcs;
    whole->heads = job->keeps_all ? (int32_t *)job->graph.items : whole->heads;
    return CLAIM_PAGES(context, memory);
}

static coppice_status number_vertices(void *object, portion part)
{
    const reduction *job = object;
    const level whole = job->result->whole;
    int32_t *vertex_of = job->result->vertex_of;
    quotient_size next = job->sizes[part.number];
    for (int64_t row = part.first; row < part.end; row++) {
        vertex_of[row] = job->leaders[row] == DENSE ? DENSE : LONE;
        if (job->degrees[row] > 0) {
            int32_t vertex = vertex_of[row] = next.vertices++;
            job->result->first_rows[vertex] = (int32_t)row;
            whole.weights[vertex] = weight_of_row(job->graph, row);
            whole.firsts[vertex] = (int32_t)next.arcs;
            whole.ends[vertex] = (int32_t)(next.arcs += job->degrees[row]);
        }
    }
    return COPPICE_OK;
}

/* A row that is no vertex. Only a collision of hashes gives its leader a leader. */
static int32_t follow_leader(const reduction *job, int32_t row)
{
    int32_t *vertex_of = job->result->vertex_of;
    int32_t leader = row;
    while (job->leaders[leader] != leader && job->leaders[leader] != DENSE) {
        leader = job->leaders[leader];
    }
    if (leader != row && (vertex_of[row] = vertex_of[leader]) >= 0) {
        __atomic_add_fetch(&job->result->whole.weights[vertex_of[row]],
                           weight_of_row(job->graph, row), __ATOMIC_RELAXED);
    }
    return vertex_of[row];
}

static coppice_status list_neighbours(void *object, portion part)
{
    reduction *job = object;
    const row_graph graph = job->graph;
    const int32_t *vertex_of = job->result->vertex_of;
    const level whole = job->result->whole;
    int32_t lone_rows = 0;
    for (int32_t row = (int32_t)part.first; row < part.end; row++) {
        if (job->degrees[row] == 0) {
            lone_rows += follow_leader(job, row) == LONE;
            continue;
        }
        int32_t *head = &whole.heads[whole.firsts[vertex_of[row]]];
        for (int64_t e = graph.starts[row]; e < graph.starts[row + 1]; e++) {
            if (job->leaders[graph.items[e]] == graph.items[e]) {
                *head++ = vertex_of[graph.items[e]];
            }
        }
    }
    job->lone_rows += lone_rows;
    return COPPICE_OK;
}

static coppice_status reduce_rows(coppice_context *context, reduction *job, int64_t grain,
                                  arena *memory)
{
    static const host_loop surveys[] = {HOST_LOOP("hash rows", hash_rows),
                                        HOST_LOOP("find equal rows", find_leaders),
                                        HOST_LOOP("count neighbours", count_neighbours)};
    static const host_loop numbering = HOST_LOOP("number vertices", number_vertices);
    static const host_loop listing = HOST_LOOP("list neighbours", list_neighbours);
    int32_t rows = job->graph.count;
    for (size_t k = 0; k < sizeof surveys / sizeof *surveys; k++) {
        TRY(run_loop(context, &surveys[k], job, rows, grain));
    }
    TRY(allocate_whole(context, job, divide_up(rows, grain), memory));
    TRY(run_loop(context, &numbering, job, rows, grain));
    return job->keeps_all ? COPPICE_OK : run_loop(context, &listing, job, rows, grain);
}

coppice_status find_quotient(coppice_context *context, row_graph graph, arena *memory,
                             quotient *reduced)
{
    *reduced = (quotient){.rows = graph.count,
                          .vertex_of = NEW_UNSET(memory, int32_t, graph.count),
                          .first_rows = NEW_UNSET(memory, int32_t, graph.count),
                          .places = NEW_UNSET(memory, int32_t, graph.count)};
    arena temporary = {0};
    int64_t grain = loop_grain(context, graph.count, graph.count + graph.starts[graph.count]);
    /* AMD's rule for a dense row. */
    reduction job = {graph,
                     .dense_degree = (int64_t)(10 * sqrt(graph.count)),
                     .hashes = NEW_UNSET(&temporary, uint64_t, graph.count),
                     .leaders = NEW_UNSET(&temporary, int32_t, graph.count),
                     .degrees = reduced->places,
                     .sizes = NEW(&temporary, quotient_size, divide_up(graph.count, grain)),
                     .result = reduced};
    coppice_status status = CLAIM_PAGES(context, memory, &temporary);
    status = status == COPPICE_OK ? reduce_rows(context, &job, grain, memory) : status;
    reduced->lone_rows = job.lone_rows;
    arena_release(&temporary);
    return status;
}

void expand_order(const quotient *reduced, const int32_t *vertices, int32_t *rows)
{
    const level *whole = &reduced->whole;
    if (whole->count == reduced->rows) {
        memmove(rows, vertices, (size_t)whole->count * sizeof *rows);
        return;
    }
    memset(reduced->places, 0, (size_t)whole->count * sizeof *reduced->places);
    for (int32_t row = 0; row < reduced->rows; row++) {
        if (reduced->vertex_of[row] >= 0) {
            reduced->places[reduced->vertex_of[row]]++;
        }
    }
    /* All of `vertices` is read before any of `rows` is written. */
    int32_t next = reduced->lone_rows;
    for (int32_t k = 0; k < whole->count; k++) {
        int32_t members = reduced->places[vertices[k]];
        reduced->places[vertices[k]] = next;
        next += members;
    }
    for (int32_t row = 0, next_lone = 0; row < reduced->rows; row++) {
        int32_t vertex = reduced->vertex_of[row];
        rows[vertex >= 0 ? reduced->places[vertex]++ : vertex == LONE ? next_lone++ : next++] = row;
    }
}
