/* The graph that is dissected. Rows with one pattern are one heavier vertex. Rows that then have no
 * neighbour go first in the order, and dense rows last; neither is in the graph. */
#ifndef ALGORITHMS_DISSECTION_QUOTIENT_H
#define ALGORITHMS_DISSECTION_QUOTIENT_H

#include "codelets/dissection/part.h"

typedef struct quotient {
    level whole;
    int32_t rows;
    int32_t *vertex_of;  /* each row's, or negative */
    int32_t *first_rows; /* each vertex's */
    int32_t *places;     /* room for a word a vertex */
    int32_t lone_rows;
} quotient;

coppice_status find_quotient(coppice_context *context, row_graph graph, arena *memory,
                             quotient *reduced);

/* From an order of the vertices to one of the rows. They may be the same array. */
void expand_order(const quotient *reduced, const int32_t *vertices, int32_t *rows);

#endif
