/* Nested dissection: a fill-reducing order, from the graph alone. It is the same on every layout.
 */
#ifndef ALGORITHMS_DISSECTION_DISSECTION_H
#define ALGORITHMS_DISSECTION_DISSECTION_H

#include <coppice/context.h>

/* The neighbours of row r, ascending and without r, are items[starts[r]] to
 * items[starts[r + 1] - 1]. It is symmetric. */
typedef struct row_graph {
    int32_t count;
    const int64_t *starts;
    const int32_t *items;
} row_graph;

/* Collective. Every rank has the whole graph, and gets the whole order. */
coppice_status order_by_dissection(coppice_context *context, row_graph graph, int32_t *order);

#endif
