/* The orderings of other libraries, called so that they leave the host program alone. */
#include "algorithms/symbolic/ordering.h"

#include "algorithms/dissection/quotient.h"
#include "codelets/integers.h"
#include "runtime/status.h"

#include <amd.h>
#include <metis.h>
#include <pthread.h>
#include <stdlib.h>

coppice_status order_by_amd(lists graph, int32_t *order)
{
    arena memory = {0};
    int64_t *items = NEW(&memory, int64_t, graph.starts[graph.count]);
    int64_t *result = NEW(&memory, int64_t, graph.count);
    coppice_status status = COPPICE_OUT_OF_MEMORY;
    if (!memory.failed) {
        for (int64_t e = 0; e < graph.starts[graph.count]; e++) {
            items[e] = graph.items[e];
        }
        status = amd_l_order(graph.count, graph.starts, items, result, NULL, NULL) >= AMD_OK
                     ? COPPICE_OK
                     : FAIL(COPPICE_OUT_OF_MEMORY, "AMD ran out of memory");
        for (int32_t k = 0; k < graph.count; k++) {
            order[k] = (int32_t)result[k];
        }
    }
    arena_release(&memory);
    return status;
}

/* Where an allocation fails, METIS prints and raises SIGABRT. So take as much as it can need, in
 * pieces like its own, and give that back untouched. Each of its levels halves the vertices, but
 * may keep nearly all the arcs, with their weights. */
static coppice_status require_room_for_metis(lists graph)
{
    enum { WORDS_PER_ROW = 64, SMALL_ARRAYS = 1 << 18 };
    arena trial = {0};
    (void)NEW_UNSET(&trial, idx_t, WORDS_PER_ROW * (int64_t)graph.count + SMALL_ARRAYS);
    for (int depth = 0; depth < bits_for((uint64_t)graph.count); depth++) {
        (void)NEW_UNSET(&trial, idx_t, 2 * graph.starts[graph.count]);
    }
    bool failed = trial.failed;
    arena_release(&trial);
    return failed ? FAIL(COPPICE_OUT_OF_MEMORY, "METIS could run out of memory") : COPPICE_OK;
}

/* METIS_NodeND tries two separators where equal rows shrink the graph by over a third. */
static coppice_status count_tries(lists graph, idx_t *tries)
{
    arena memory = {0};
    quotient reduced;
    coppice_status status =
        find_quotient(graph.context, (row_graph){graph.count, graph.starts, graph.items, NULL},
                      &memory, &reduced);
    *tries = graph.count > 1.5 * (reduced.whole.count + reduced.lone_rows) ? 2 : 1;
    arena_release(&memory);
    return status;
}

/* METIS_NodeND takes SIGTERM and SIGABRT from the whole process while it runs. METIS_NodeNDP, for
 * one processor, finds the same order and takes neither. Both seed rand() and draw on it, so they
 * get a generator of their own meanwhile. */
static coppice_status call_metis(lists graph, idx_t *starts, idx_t *items, idx_t *order,
                                 idx_t *position)
{
    /* The state of rand() belongs to the process, not to a context. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int32_t generator[32];
    idx_t options[METIS_NOPTIONS];
    METIS_SetDefaultOptions(options);
    TRY(count_tries(graph, &options[METIS_OPTION_NSEPS]));
    pthread_mutex_lock(&lock);
    coppice_status status = require_room_for_metis(graph);
    if (status == COPPICE_OK) {
        char *host_generator = initstate(1, (char *)generator, sizeof generator);
        idx_t size = 0;
        int outcome =
            METIS_NodeNDP(graph.count, starts, items, NULL, 1, options, order, position, &size);
        setstate(host_generator);
        status = outcome == METIS_OK ? COPPICE_OK
                                     : FAIL(COPPICE_RUNTIME_FAULT, "METIS failed with %d", outcome);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

coppice_status order_by_metis(lists graph, int32_t *order)
{
    int64_t edges = graph.starts[graph.count];
    if (edges != (idx_t)edges) {
        return FAIL(COPPICE_LIMIT_EXCEEDED,
                    "this METIS takes under 2^31 entries; order by AMD, or give an ordering");
    }
    arena memory = {0};
    idx_t *starts = NEW(&memory, idx_t, (int64_t)graph.count + 1);
    idx_t *items = NEW(&memory, idx_t, edges);
    idx_t *result = NEW(&memory, idx_t, graph.count);
    idx_t *position = NEW(&memory, idx_t, graph.count);
    coppice_status status = COPPICE_OUT_OF_MEMORY;
    if (!memory.failed) {
        for (int32_t v = 0; v <= graph.count; v++) {
            starts[v] = (idx_t)graph.starts[v];
        }
        for (int64_t e = 0; e < edges; e++) {
            items[e] = graph.items[e];
        }
        status = call_metis(graph, starts, items, result, position);
        for (int32_t k = 0; k < graph.count; k++) {
            order[k] = (int32_t)result[k];
        }
    }
    arena_release(&memory);
    return status;
}
