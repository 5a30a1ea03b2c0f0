/* dissection/ orders a graph's vertices so that a factor stays sparse: it splits the graph by a
 * small separator, orders the two sides in the same way, and puts the separator last.
 *
 * Every choice follows from the graph, so the order is the same on every layout. */
#ifndef ALGORITHMS_DISSECTION_DISSECTION_H
#define ALGORITHMS_DISSECTION_DISSECTION_H

#include "codelets/dissection/minimum_degree.h"
#include "codelets/dissection/part.h"

/* Collective. Every rank has the whole graph, and gets the whole order. `ties` may be NULL. */
coppice_status order_by_dissection(coppice_context *context, row_graph graph, const hub_ties *ties,
                                   double factorisations, int32_t *order);

/* Not collective. Minimum degree on the graph that would be dissected, on the calling thread. */
coppice_status order_rows_by_degree(coppice_context *context, row_graph graph, step_budget *steps,
                                    int32_t *order);

#endif
