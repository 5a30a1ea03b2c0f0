#include "algorithms/symbolic/ordering.h"

#include "codelets/integers.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <stdlib.h>

coppice_status order_as_given(int32_t n, ordering_request asked, int32_t *order)
{
    int base = asked.base;
    int bits = asked.bits == 0 ? 32 : asked.bits;
    if ((asked.permutation == NULL && n > 0) || (bits != 32 && bits != 64)) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "a given ordering needs a permutation of 32- or 64-bit integers");
    }
    bool *is_named = allocate(n, sizeof *is_named);
    coppice_status status = is_named == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    for (int32_t k = 0; k < n && status == COPPICE_OK; k++) {
        long long row = integer_at(asked.permutation, bits, k);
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

static coppice_status order_serially(lists graph, ordering_request asked, int32_t *order)
{
    if (asked.method == COPPICE_ORDERING_GIVEN) {
        return order_as_given(graph.count, asked, order);
    }
    /* Without edges every order is as good, and METIS divides by their number. */
    if (asked.method == COPPICE_ORDERING_NATURAL || graph.starts[graph.count] == 0) {
        for (int32_t k = 0; k < graph.count; k++) {
            order[k] = k;
        }
        return COPPICE_OK;
    }
    return asked.method == COPPICE_ORDERING_AMD ? order_by_amd(graph, order)
                                                : order_by_metis(graph, order);
}

coppice_status find_ordering(lists graph, ordering_request asked, ordered_graph *result)
{
    coppice_context *context = graph.context;
    bool is_automatic = asked.method == COPPICE_ORDERING_AUTO;
    if (is_own_ordering(asked) && (graph.starts[graph.count] > 0 || graph.weights != NULL)) {
        return choose_ordering(graph, asked, result, &(ordering_work){0});
    }
    result->method = is_automatic ? COPPICE_ORDERING_NATURAL : asked.method;
    int32_t *order = result->order = NEW_UNSET(&result->memory, int32_t, graph.count);
    coppice_status status = order == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
    /* Only the first rank need have a given permutation, so it orders for all. */
    if (status == COPPICE_OK && acting_rank(context) == 0) {
        status = order_serially(graph, asked, order);
    }
    TRY(agree(context, status));
    broadcast(context, 0, order, (int64_t)sizeof *order * graph.count);
    return agree(context, eliminate(graph, order, &result->memory, &result->columns));
}
