#include "algorithms/cholesky/ordering.h"

#include "algorithms/cholesky/elimination.h"
#include "algorithms/dissection/dissection.h"
#include "codelets/integers.h"
#include "runtime/collective.h"
#include "runtime/status.h"

#include <amd.h>
#include <metis.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* The automatic ordering tries AMD too up to these sizes: on any graph, since that is quick, and on
 * one unlike a mesh, where it may win. */
enum { LARGEST_ALWAYS_TRIED = 20000, LARGEST_IRREGULAR_TRIED = 200000 };

/* With fewer flops than this per edge, dissection would take longer than any factorisation. */
static const double CHEAP_FLOPS_PER_EDGE = 20;

static coppice_status order_naturally(int32_t n, int32_t *order)
{
    for (int32_t k = 0; k < n; k++) {
        order[k] = k;
    }
    return COPPICE_OK;
}

static coppice_status order_as_given(int32_t n, const coppice_cholesky_options *options, int base,
                                     int32_t *order)
{
    int bits = options->permutation_bits == 0 ? 32 : options->permutation_bits;
    if ((options->permutation == NULL && n > 0) || (bits != 32 && bits != 64)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "a given ordering needs a permutation of 32- or 64-bit integers");
    }
    bool *is_named = allocate(n, sizeof *is_named);
    coppice_status status = is_named == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    for (int32_t k = 0; k < n && status == COPPICE_OK; k++) {
        long long row = integer_at(options->permutation, bits, k);
        if (row < base || row - base >= n) {
            status = FAIL(COPPICE_INVALID_ARGUMENT,
                          "the permutation names row %lld; the rows are %d to %d", row, base,
                          n - 1 + base);
        } else if (is_named[row - base]) {
            status = FAIL(COPPICE_INVALID_ARGUMENT, "the permutation names row %lld twice", row);
        } else {
            is_named[row - base] = true;
            order[k] = (int32_t)(row - base);
        }
    }
    free(is_named);
    return status;
}

static coppice_status order_by_amd(lists graph, int32_t *order)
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

/* METIS seeds and draws on rand(), and replaces two signal handlers; the host gets its own back. */
static int call_metis(idx_t n, idx_t *starts, idx_t *items, idx_t *order, idx_t *position)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static int32_t generator[32];
    pthread_mutex_lock(&lock);
    char *host_generator = initstate(1, (char *)generator, sizeof generator);
    struct sigaction on_abort;
    struct sigaction on_termination;
    sigaction(SIGABRT, NULL, &on_abort);
    sigaction(SIGTERM, NULL, &on_termination);

    int outcome = METIS_NodeND(&n, starts, items, NULL, NULL, order, position);

    sigaction(SIGABRT, &on_abort, NULL);
    sigaction(SIGTERM, &on_termination, NULL);
    setstate(host_generator);
    pthread_mutex_unlock(&lock);
    return outcome;
}

static coppice_status order_by_metis(lists graph, int32_t *order)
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
        int outcome = call_metis(graph.count, starts, items, result, position);
        status = outcome == METIS_OK ? COPPICE_OK
                 : outcome == METIS_ERROR_MEMORY
                     ? FAIL(COPPICE_OUT_OF_MEMORY, "METIS ran out of memory")
                     : FAIL(COPPICE_RUNTIME_FAULT, "METIS failed with %d", outcome);
        for (int32_t k = 0; k < graph.count; k++) {
            order[k] = (int32_t)result[k];
        }
    }
    arena_release(&memory);
    return status;
}

static coppice_status count_flops(lists graph, const int32_t *order, double *flops)
{
    arena memory = {0};
    elimination tree;
    coppice_status status = eliminate(graph, order, &memory, &tree);
    *flops = tree.flops;
    arena_release(&memory);
    return status;
}

static coppice_status dissect(lists graph, int32_t *order)
{
    return order_by_dissection(graph.context, (row_graph){graph.count, graph.starts, graph.items},
                               order);
}

/* Rank 0 tells the others its status and its order. */
static coppice_status share_order(coppice_context *context, coppice_status status, int32_t n,
                                  int32_t *order)
{
    TRY(agree(context, status));
    broadcast(context, 0, order, (int64_t)sizeof *order * n);
    return COPPICE_OK;
}

/* Nearly a tree, or with hubs. */
static bool is_unlike_a_mesh(lists graph)
{
    enum { LEAST_MEAN_DEGREE = 3, HUB_OVER_MEAN = 16 };
    int64_t most = 0;
    for (int32_t v = 0; v < graph.count; v++) {
        most = larger(most, graph.starts[v + 1] - graph.starts[v]);
    }
    int64_t arcs = graph.starts[graph.count];
    return arcs < (int64_t)LEAST_MEAN_DEGREE * graph.count ||
           most * graph.count > HUB_OVER_MEAN * arcs;
}

static coppice_status order_by_the_better(lists graph, int32_t *order, coppice_ordering *used)
{
    coppice_context *context = graph.context;
    double amd_flops = 0;
    bool leads = coppice_context_rank(context) == 0;
    TRY(share_order(context, leads ? order_by_amd(graph, order) : COPPICE_OK, graph.count, order));
    TRY(agree(context, count_flops(graph, order, &amd_flops)));
    *used = COPPICE_ORDERING_AMD;
    if (amd_flops <= CHEAP_FLOPS_PER_EDGE * (double)(graph.starts[graph.count] + graph.count)) {
        return COPPICE_OK;
    }
    double flops = 0;
    int32_t *other = allocate(graph.count, sizeof *other);
    coppice_status status = agree(context, other == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
    status = status == COPPICE_OK ? dissect(graph, other) : status;
    status = status == COPPICE_OK ? agree(context, count_flops(graph, other, &flops)) : status;
    if (status == COPPICE_OK && flops < amd_flops) {
        memcpy(order, other, (size_t)graph.count * sizeof *order);
        *used = COPPICE_ORDERING_DISSECTION;
    }
    free(other);
    return status;
}

coppice_status find_ordering(lists graph, const coppice_cholesky_options *options, int base,
                             int32_t *order, coppice_ordering *used)
{
    bool is_automatic = options->ordering == COPPICE_ORDERING_AUTO;
    *used = is_automatic ? COPPICE_ORDERING_DISSECTION : options->ordering;
    /* Without edges every order is as good, and METIS divides by their number. */
    if (*used == COPPICE_ORDERING_NATURAL ||
        (graph.starts[graph.count] == 0 && *used != COPPICE_ORDERING_GIVEN)) {
        *used = is_automatic ? COPPICE_ORDERING_NATURAL : *used;
        return order_naturally(graph.count, order);
    }
    if (is_automatic && (graph.count <= LARGEST_ALWAYS_TRIED ||
                         (graph.count <= LARGEST_IRREGULAR_TRIED && is_unlike_a_mesh(graph)))) {
        return order_by_the_better(graph, order, used);
    }
    if (*used == COPPICE_ORDERING_DISSECTION) {
        return dissect(graph, order);
    }
    coppice_status status = COPPICE_OK;
    if (coppice_context_rank(graph.context) == 0) {
        status = *used == COPPICE_ORDERING_GIVEN ? order_as_given(graph.count, options, base, order)
                 : *used == COPPICE_ORDERING_AMD ? order_by_amd(graph, order)
                                                 : order_by_metis(graph, order);
    }
    return share_order(graph.context, status, graph.count, order);
}
