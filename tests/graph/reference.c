#include "tests/graph/reference.h"

#include "algorithms/graph/graph.h"
#include "codelets/integers.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "tests/support/device.h"
#include "tests/support/harness.h"

#include <math.h>
#include <stdlib.h>

entry_list entries_as_given(const matrix_input *input)
{
    const coppice_sparse *a = &input->sparse;
    entry *mine = job_allocate(a->entries, sizeof *mine);
    const void *offsets = a->format == COPPICE_CSR ? a->row_index : a->column_index;
    for (int64_t k = 0, line = 0; k < a->entries; k++) {
        while (a->format != COPPICE_TRIPLETS &&
               integer_at(offsets, a->index_bits, line + 1) - a->index_base <= k) {
            line++;
        }
        int64_t named = a->first + line + a->index_base;
        int64_t from =
            a->format == COPPICE_CSR ? named : integer_at(a->row_index, a->index_bits, k);
        int64_t to =
            a->format == COPPICE_CSC ? named : integer_at(a->column_index, a->index_bits, k);
        mine[k] = (entry){(int)(from - a->index_base), (int)(to - a->index_base),
                          a->values != NULL ? a->values[k] : 1};
    }
    size_t bytes = 0;
    entry *all = job_gather(mine, a->entries * sizeof *mine, &bytes);
    free(mine);
    int count = (int)(bytes / sizeof *all);
    return (entry_list){(int)a->rows, (int)a->rows, .count = count, .capacity = count + 1,
                        .entries = all};
}

coppice_sparse on_device(const matrix_input *input)
{
    coppice_sparse arcs = input->sparse;
    if (arcs.entries > 0) {
        arcs.memory = COPPICE_DEVICE;
        arcs.row_index = device_copy_of(arcs.row_index, input->row_index_bytes);
        arcs.column_index = device_copy_of(arcs.column_index, input->column_index_bytes);
        if (arcs.values != NULL) {
            arcs.values = device_copy_of(arcs.values, arcs.entries * sizeof(double));
        }
    }
    return arcs;
}

void free_device_arrays(const coppice_sparse *arcs)
{
    if (arcs->memory == COPPICE_DEVICE) {
        device_free((void *)arcs->row_index);
        device_free((void *)arcs->column_index);
        device_free((void *)arcs->values);
    }
}

/* An arc for each number; the reverse of a loop has the row -1. */
static entry_list numbered_arcs(const entry_list *given, bool is_symmetric)
{
    entry_list arcs = {.rows = given->rows};
    for (int k = 0; k < given->count; k++) {
        entry arc = given->entries[k];
        add_entry(&arcs, arc.row, arc.column, arc.value);
        if (is_symmetric) {
            add_entry(&arcs, arc.row != arc.column ? arc.column : -1, arc.row, arc.value);
        }
    }
    return arcs;
}

/* Walks the arcs in their order: each must be the next of its vertex, and none may be left. */
static void expect_lists(const coppice_graph *graph, const graph_part *part, const entry_list *arcs,
                         bool is_incoming)
{
    part_shape shape = part->shape;
    bool has_weights = !is_incoming && part->weights != NULL;
    arc_lists lists =
        lists_in(block_open(is_incoming ? part->in : part->out, COPPICE_READ), shape.vertices);
    const void *numbers = block_open(part->numbers, COPPICE_READ);
    const void *weights = has_weights ? block_open(part->weights, COPPICE_READ) : NULL;
    int32_t *taken = job_allocate(shape.vertices, sizeof *taken);
    for (int number = 0; number < arcs->count; number++) {
        entry arc = arcs->entries[number];
        int v = (is_incoming ? arc.column : arc.row) - shape.first;
        if (v < 0 || v >= shape.vertices) {
            continue;
        }
        int32_t at = lists.offsets[v] + taken[v]++;
        EXPECT(at < lists.offsets[v + 1] &&
                   lists.neighbours[at] == (is_incoming ? arc.row : arc.column),
               "arc %d is not in its place in the list of vertex %d", number, shape.first + v);
        EXPECT(is_incoming || (number_at(numbers, graph->number_bytes, at) == number &&
                               (weights != NULL ? weight_at(weights, graph->weights.type, at)
                                                : 1) == arc.value),
               "arc %d has lost its number or its weight", number);
    }
    assert_int_equal(lists.offsets[0], 0);
    for (int v = 0; v < shape.vertices; v++) {
        EXPECT(lists.offsets[v + 1] - lists.offsets[v] == taken[v], "vertex %d has arcs to spare",
               shape.first + v);
    }
    assert_int_equal(lists.offsets[shape.vertices], is_incoming ? shape.in_arcs : shape.out_arcs);
    free(taken);
    block_close(is_incoming ? part->in : part->out);
    block_close(part->numbers);
    if (has_weights) {
        block_close(part->weights);
    }
}

static void expect_parts(const coppice_graph *graph, const entry_list *arcs)
{
    int32_t first = 0;
    for (const graph_part *part = graph->parts; part < graph->parts + graph->part_count; part++) {
        EXPECT(part->shape.first == first && first % PART_ALIGNMENT == 0 &&
                   part->shape.vertices > 0 && (first == 0 || part[-1].owner <= part->owner),
               "the part from vertex %d is out of place", first);
        first += part->shape.vertices;
        assert_int_equal(part->in == part->out, graph->is_symmetric);
        if (owner_is_local(graph->home.context, part->owner)) {
            expect_lists(graph, part, arcs, false);
            if (!graph->is_symmetric) {
                expect_lists(graph, part, arcs, true);
            }
        }
    }
    assert_int_equal(first, arcs->rows);
}

static void expect_weight_facts(weight_facts facts, const entry_list *given)
{
    double least = given->count > 0 ? INFINITY : 1;
    double greatest = given->count > 0 ? -INFINITY : 1;
    bool are_integers = true;
    for (int k = 0; k < given->count; k++) {
        least = fmin(least, given->entries[k].value);
        greatest = fmax(greatest, given->entries[k].value);
        are_integers &= given->entries[k].value == floor(given->entries[k].value);
    }
    EXPECT(facts.least == least && facts.greatest == greatest && facts.are_integers == are_integers,
           "the weights are said to go from %g to %g", facts.least, facts.greatest);
}

static void expect_arcs_back(coppice_graph *graph, const entry_list *arcs)
{
    coppice_sparse *back = NULL;
    EXPECT_OK(coppice_graph_get_arcs(graph, &back));
    assert_int_equal(back != NULL, job_rank() == 0);
    int64_t k = 0;
    for (const entry *arc = arcs->entries; arc < arcs->entries + arcs->count; arc++) {
        EXPECT(back == NULL || arc->row < 0 ||
                   (k < back->entries &&
                    integer_at(back->row_index, 32, k) == arc->row + back->index_base &&
                    integer_at(back->column_index, 32, k) == arc->column + back->index_base &&
                    (back->values != NULL ? back->values[k] : 1) == arc->value),
               "arc %lld came back changed", (long long)k);
        k += arc->row >= 0;
    }
    assert_int_equal(k, coppice_graph_arcs(graph));
    assert_true(back == NULL || (back->entries == k && back->rows == arcs->rows &&
                                 back->index_base == coppice_graph_index_base(graph)));
    coppice_sparse_free(back);
}

void expect_graph(coppice_graph *graph, const entry_list *given, bool is_symmetric)
{
    assert_int_equal(coppice_graph_vertices(graph), given->rows);
    assert_int_equal(graph->is_symmetric, is_symmetric);
    entry_list arcs = numbered_arcs(given, is_symmetric);
    expect_parts(graph, &arcs);
    EXPECT_OK(finish_call(graph->home.context, COPPICE_OK));
    expect_weight_facts(graph->weights, given);
    expect_arcs_back(graph, &arcs);
    free_entries(&arcs);
}
