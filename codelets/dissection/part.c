#include "codelets/dissection/part.h"

#include "runtime/status.h"

#include <stdlib.h>

coppice_status allocate_piece(int32_t vertices, int32_t arcs, graph_piece *piece)
{
    level_shape shape = {vertices, arcs, true};
    int32_t *words = reallocate(NULL, level_words(shape), sizeof *words);
    /* The weights come first in a level, so free_piece frees all of it through them. */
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
