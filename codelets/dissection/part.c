#include "codelets/dissection/part.h"

#include "runtime/status.h"

#include <stdlib.h>

coppice_status allocate_piece(int32_t vertices, int32_t arcs, graph_piece *piece)
{
    level_shape shape = {vertices, arcs, true};
    /* Copying writes one arc beyond the last. */
    int32_t *words = reallocate(NULL, level_words(shape) + 1, sizeof *words);
    *piece = (graph_piece){.graph.weights = words,
                           .names = reallocate(NULL, vertices, sizeof *piece->names)};
    if (words == NULL || piece->names == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    piece->graph = level_in(words, shape);
    piece->graph.firsts[0] = 0;
    return COPPICE_OK;
}

void free_piece(graph_piece *piece)
{
    free(piece->graph.weights);
    free(piece->names);
    *piece = (graph_piece){0};
}

static void copy_side(const graph_piece *parent, const int32_t *numbers, graph_piece *child)
{
    const level from = parent->graph;
    const level to = child->graph;
    int32_t end = 0;
    for (int32_t v = 0; v < from.count; v++) {
        if (numbers[v] < 0) {
            continue;
        }
        child->names[numbers[v]] = parent->names[v];
        if (is_leaf(child)) {
            continue;
        }
        for (int32_t arc = from.firsts[v], stop = from.ends[v]; arc < stop; arc++) {
            int32_t head = numbers[from.heads[arc]];
            to.heads[end] = head;
            end += head >= 0;
        }
        to.ends[numbers[v]] = end;
        to.weights[numbers[v]] = from.weights[v];
    }
    child->graph.arcs = end;
}

coppice_status cut_out_side(const graph_piece *parent, const uint8_t *sides, int side,
                            graph_piece *child)
{
    const level from = parent->graph;
    *child = (graph_piece){0};
    int32_t *numbers = reallocate(NULL, from.count, sizeof *numbers);
    if (numbers == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    int32_t vertices = 0;
    int32_t arcs = 0;
    int32_t earlier = 0;
    for (int32_t v = 0; v < from.count; v++) {
        int32_t is_kept = sides[v] == side;
        numbers[v] = vertices | (is_kept - 1);
        vertices += is_kept;
        arcs += (from.ends[v] - from.firsts[v]) & -is_kept;
        earlier += sides[v] < side;
    }
    coppice_status status = allocate_piece(vertices, arcs, child);
    if (status == COPPICE_OK) {
        copy_side(parent, numbers, child);
        child->first = parent->first + earlier;
        child->depth = parent->depth + 1;
        child->streak = parent->streak;
    }
    free(numbers);
    return status;
}

void order_middle(const graph_piece *parent, const uint8_t *sides, int32_t *order)
{
    int32_t place = parent->first + parent->graph.count;
    for (int32_t v = parent->graph.count - 1; v >= 0; v--) {
        if (sides[v] == MIDDLE) {
            order[--place] = parent->names[v];
        }
    }
}
