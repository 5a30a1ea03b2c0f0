/* Splitting a part at its separator. Side 0 comes first in the order, then side 1, and the middle
 * last.
 *
 * A side inherits the coarser levels: it keeps the clusters in which it has a member, and all their
 * edges among each other. A few of those then stand for no finer edge, which does little harm in a
 * mesh, and copying a level is many times quicker than making it. */
#ifndef CODELETS_DISSECTION_SPLIT_H
#define CODELETS_DISSECTION_SPLIT_H

#include "codelets/dissection/part.h"
#include "codelets/dissection/refine.h"

/* Start it as zeros but for the first five. It borrows the refinement's list of moves. */
typedef struct split {
    const graph_piece *parent;
    const refinement *cut;
    graph_piece *children; /* two, which start as zeros */
    int shares;
    bool passes_levels_on;
    struct level_split *levels;
    arena memory; /* release it even after a failure */
} split;

/* On one core: number the sides' vertices, and make room for the children. */
coppice_status start_split(split *job);

/* Then each share, on any core. The middle goes to its place in `order`. */
void copy_share(const split *job, int share, int32_t *order);

#endif
