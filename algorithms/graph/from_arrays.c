/* A graph from the callers' arrays. */
#include "algorithms/graph/build.h"

#include "algorithms/caller/description.h"
#include "codelets/array/copy.h"
#include "codelets/graph/load.h"
#include "codelets/integers.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

typedef struct given_arcs {
    coppice_context *context;
    const coppice_sparse *given;
    coppice_sparse arcs;
    const void *offsets; /* of CSR and CSC, on the host */
    int64_t first_entry; /* among those of all ranks */
    int64_t all_entries;
} given_arcs;

typedef struct rank_share {
    bool is_given;
    coppice_storage storage;
    int base;
    int64_t vertices;
    int64_t entries;
} rank_share;

static coppice_status accept_arcs(given_arcs *source, arena *memory)
{
    const coppice_sparse *a = &source->arcs;
    TRY(read_description(source->given, &source->arcs));
    TRY(check_scalar("the graph", a->scalar, 1));
    if (a->rows != a->columns) {
        return FAIL(COPPICE_NOT_SQUARE,
                    "%lld rows and %lld columns are not the vertices of a graph",
                    (long long)a->rows, (long long)a->columns);
    }
    if (a->entries == 0) {
        return COPPICE_OK;
    }
    TRY(accept_caller_array(a->row_index, a->memory, a->stream));
    TRY(accept_caller_array(a->column_index, a->memory, a->stream));
    if (a->values != NULL) {
        TRY(accept_caller_array(a->values, a->memory, a->stream));
    }
    if (a->format == COPPICE_TRIPLETS) {
        return COPPICE_OK;
    }
    TRY(indices_on_host(a, a->format == COPPICE_CSR ? a->row_index : a->column_index, a->count + 1,
                        memory, &source->offsets));
    return check_offsets(a, source->offsets);
}

static coppice_status agree_on_vertices(given_arcs *source, coppice_graph *graph, arena *memory)
{
    coppice_context *context = source->context;
    rank_share *shares = NEW(memory, rank_share, coppice_context_ranks(context));
    TRY(agree(context, shares == NULL ? COPPICE_OUT_OF_MEMORY : accept_arcs(source, memory)));
    const coppice_sparse *a = &source->arcs;
    all_gather(context,
               &(rank_share){source->given != NULL, a->storage, a->index_base, a->rows, a->entries},
               sizeof *shares, shares);
    const rank_share *first = NULL;
    for (int rank = 0; rank < coppice_context_ranks(context); rank++) {
        const rank_share *share = &shares[rank];
        first = first == NULL && share->is_given ? share : first;
        if (share->is_given && (share->vertices != first->vertices ||
                                share->storage != first->storage || share->base != first->base)) {
            return FAIL(COPPICE_INVALID_ARGUMENT,
                        "the ranks disagree on the graph's vertices, storage or index base");
        }
        source->first_entry += rank < coppice_context_rank(context) ? share->entries : 0;
        source->all_entries += share->entries;
    }
    if (first == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the arcs are NULL on every rank");
    }
    graph->vertices = (int32_t)first->vertices;
    graph->base = first->base;
    graph->is_symmetric = first->storage != COPPICE_GENERAL;
    return COPPICE_OK;
}

/* From entry e on: at most `capacity` entries, in at most as many lines. Both count from the first
 * of this rank's. */
static caller_arcs entries_from(const given_arcs *source, int64_t e, int32_t capacity)
{
    const coppice_sparse *a = &source->arcs;
    int64_t end = smaller(e + capacity, a->entries);
    int64_t line = 0;
    int64_t lines = 0;
    if (source->offsets != NULL) {
        line = line_holding(a, source->offsets, e);
        lines = smaller(line_holding(a, source->offsets, end - 1) + 1 - line, capacity);
        end =
            smaller(end, integer_at(source->offsets, a->index_bits, line + lines) - a->index_base);
    }
    int64_t width = a->index_bits / 8;
    return (caller_arcs){
        .rows = (const char *)a->row_index + width * (a->format == COPPICE_CSR ? line : e),
        .columns = (const char *)a->column_index + width * (a->format == COPPICE_CSC ? line : e),
        .values = a->values != NULL ? a->values + e : NULL,
        .format = a->format,
        .storage = a->storage,
        .memory = a->memory,
        .bits = a->index_bits,
        .base = a->index_base,
        .vertices = (int32_t)a->rows,
        .count = (int32_t)(end - e),
        .first_line = (int32_t)(source->offsets != NULL ? a->first + line : 0),
        .lines = (int32_t)lines,
        .first_offset = e + a->index_base,
        .position = source->first_entry + e};
}

/* A task reports only the position of a bad entry, so the host reads it again for the message. */
static coppice_status describe_fault(const given_arcs *source, int64_t e)
{
    caller_arcs a = entries_from(source, e, 1);
    union {
        int32_t narrow;
        int64_t wide;
    } indices[2];
    double weight = 1;
    TRY(copy_now(&indices[0], a.rows, a.memory, a.bits / 8));
    TRY(copy_now(&indices[1], a.columns, a.memory, a.bits / 8));
    TRY(a.values != NULL ? copy_now(&weight, a.values, a.memory, sizeof weight) : COPPICE_OK);
    long long from =
        a.format == COPPICE_CSR ? a.first_line + a.base : integer_at(&indices[0], a.bits, 0);
    long long to =
        a.format == COPPICE_CSC ? a.first_line + a.base : integer_at(&indices[1], a.bits, 0);
    set_message("arc %lld, from %lld to %lld,", (long long)a.position + a.base, from, to);
    switch (fault_of(&a, from, to, weight)) {
    case ARC_OUTSIDE:
        return FAIL(COPPICE_INVALID_ARGUMENT, "%s is outside the %d vertices, which start at %d",
                    coppice_last_message(), a.vertices, a.base);
    case ARC_IN_WRONG_TRIANGLE:
        return FAIL(COPPICE_INVALID_ARGUMENT, "%s is not in the %s triangle",
                    coppice_last_message(), a.storage == COPPICE_LOWER ? "lower" : "upper");
    default:
        return FAIL(COPPICE_NOT_FINITE, "%s has the weight %g, which is not finite",
                    coppice_last_message(), weight);
    }
}

static coppice_status explain_arc(void *object, int64_t position)
{
    const given_arcs *source = object;
    if (position == STAGE_SKIPPED) {
        return COPPICE_OK;
    }
    int64_t e = position - source->first_entry;
    return agree(source->context,
                 e >= 0 && e < source->arcs.entries ? describe_fault(source, e) : COPPICE_OK);
}

static coppice_status supply_given_arcs(void *object, coppice_graph *graph, batch_list *list)
{
    given_arcs *source = object;
    const coppice_sparse *a = &source->arcs;
    TRY(agree_on_vertices(source, graph, &list->home->memory));
    weight_type type = a->values != NULL ? WEIGHTS_DOUBLE : WEIGHTS_ONE;
    TRY(require_room(graph, (double)a->entries * (8 + weight_bytes(type)),
                     (double)source->all_entries));

    int32_t capacity = batch_capacity(source->context, a->entries);
    /* Every batch but the last is full, either of entries or of lines. */
    reserve_batches(list, (a->entries + (source->offsets != NULL ? a->count : 0)) / capacity + 2);
    for (int64_t e = 0, count = 0; e < a->entries; e += count) {
        count = entries_from(source, e, capacity).count;
        add_batch(list, (int32_t)count, type);
    }
    coppice_block *scratch = local_scratch(list->home, load_scratch_bytes(capacity, a->index_bits));
    TRY(agree(source->context, store_status(list->home)));

    open_stage(source->context, explain_arc, source);
    int64_t e = 0;
    for (int b = 0; b < list->count; e += list->batches[b++].capacity) {
        submit_load(source->context, &list->batches[b], scratch, entries_from(source, e, capacity));
    }
    return COPPICE_OK;
}

coppice_status coppice_graph_create(coppice_context *context, const coppice_sparse *arcs,
                                    coppice_graph **graph)
{
    given_arcs source = {.context = context, .given = arcs};
    return build_graph(context, supply_given_arcs, &source, graph);
}
