/* chain/ finds the cheapest order in which to multiply a chain of matrices: by a table (tile.h,
 * unfold.h), or by cutting up a polygon (polygon.h).
 *
 * A chain of n matrices as n + 1 vertices, one for each dimension. The span (i, j) is the product
 * of the matrices between them, and its last multiplication splits it at a vertex k. */
#ifndef CODELETS_CHAIN_SPAN_H
#define CODELETS_CHAIN_SPAN_H

#include "runtime/tasks/task.h"

/* With these limits any order costs under 2^125. */
enum { MOST_MATRICES = 500000000 };
#define LARGEST_DIMENSION UINT32_MAX

__extension__ typedef unsigned __int128 exact_cost;

/* An order is given by `ends`: ends[k] is j for the span (i, j) that splits at k. */

#endif
