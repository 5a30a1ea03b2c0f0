/* Two sides with the weakest edges between them, and a separator from those. On a coarse level one
 * long edge puts a whole cluster in the middle of a separator, and many leave none worth refining.
 * In a cut of edges each counts only once. */
#ifndef CODELETS_DISSECTION_EDGE_CUT_H
#define CODELETS_DISSECTION_EDGE_CUT_H

#include "codelets/dissection/refine.h"

/* They borrow the refinement's arrays, and no vertex is in the middle. The first grows side 0 from
 * one vertex, and returns the cost of its cut. */
double grow_edge_cut(const level *graph, int32_t start, refinement *state);
void refine_edge_cut(const level *graph, refinement *state, int32_t patience);

/* Straight after refining: put an end of each edge of the cut in the middle. */
void cover_edge_cut(const level *graph, refinement *state);

#endif
