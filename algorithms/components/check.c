/* The serial checker of components. */
#include "algorithms/graph/reference.h"
#include "codelets/integers.h"

#include <coppice/components.h>

#include <inttypes.h>

static coppice_status compare(const coppice_sparse *arcs, bool is_weak,
                              const coppice_integers *labels, arena *memory,
                              coppice_components_info *info)
{
    int32_t *expected = NULL;
    TRY(reference_labels(arcs, is_weak, memory, &expected));
    int32_t *sizes = NEW(memory, int32_t, arcs->rows);
    if (sizes == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    int base = arcs->index_base;
    for (int64_t vertex = 0; vertex < arcs->rows; vertex++) {
        int64_t label = integer_at(labels->values, labels->bits, vertex);
        if (label != expected[vertex] + base) {
            return FAIL(COPPICE_CHECK_FAILED,
                        "vertex %" PRId64 " has the label %" PRId64
                        ", but the first vertex of its component is %d",
                        vertex + base, label, expected[vertex] + base);
        }
        info->count += expected[vertex] == vertex;
        info->largest = larger(info->largest, ++sizes[expected[vertex]]);
    }
    return COPPICE_OK;
}

coppice_status coppice_check_components(const coppice_sparse *arcs,
                                        const coppice_components_options *options,
                                        const coppice_integers *labels,
                                        const coppice_components_info *info)
{
    coppice_sparse graph;
    coppice_components_options chosen;
    coppice_integers given;
    coppice_components_info stated;
    TRY(view_arcs(arcs, &graph));
    TRY(read_sized(&chosen, sizeof chosen, options, "coppice_components_options"));
    TRY(view_integers(labels, graph.rows, "labels", &given));
    TRY(read_sized(&stated, sizeof stated, info, "coppice_components_info"));
    arena memory = {0};
    coppice_components_info counted = {0};
    coppice_status status = compare(&graph, chosen.weak != 0, &given, &memory, &counted);
    arena_release(&memory);
    if (status == COPPICE_OK && info != NULL &&
        (stated.count != counted.count || stated.largest != counted.largest)) {
        return FAIL(COPPICE_CHECK_FAILED,
                    "there are %" PRId64 " components, the largest of %" PRId64
                    " vertices, not %" PRId64 " and %" PRId64,
                    counted.count, counted.largest, stated.count, stated.largest);
    }
    return status;
}
