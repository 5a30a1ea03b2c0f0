/* Splitting a part at its separator. Side 0 comes first in the order, then side 1, and the middle
 * last. Several cores can share the vertices; each step must end before the next begins. */
#ifndef CODELETS_DISSECTION_SPLIT_H
#define CODELETS_DISSECTION_SPLIT_H

#include "codelets/dissection/part.h"
#include "codelets/dissection/refine.h"

enum { MOST_SHARES = 32 };

/* By side: what a share has, and then what those before it have. */
typedef struct share_sizes {
    int32_t vertices[3];
    int32_t arcs[3];
} share_sizes;

/* It borrows the refinement's list of moves for the new numbers. */
typedef struct split {
    const graph_piece *parent;
    const refinement *cut;
    graph_piece *children; /* two, which start empty */
    int shares;
    share_sizes sizes[MOST_SHARES];
} split;

void measure_share(split *job, int share);
coppice_status allocate_children(split *job);
void number_share(const split *job, int share, int32_t *order);
void copy_share(const split *job, int share);

/* All of these, on this core. */
coppice_status split_piece(const graph_piece *parent, const refinement *cut, int32_t *order,
                           graph_piece children[2]);

#endif
