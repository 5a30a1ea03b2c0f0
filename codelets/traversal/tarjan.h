/* Tarjan's algorithm. A depth-first search is a chain of dependent steps, each of which takes a
 * core nanoseconds and a GPU microseconds, so it has no CUDA implementation. */
#ifndef CODELETS_TRAVERSAL_TARJAN_H
#define CODELETS_TRAVERSAL_TARJAN_H

#include "codelets/team.h"

/* The last four have a word for each vertex of the graph. */
typedef struct tarjan_blocks {
    coppice_block *tally; /* it finds the vertices that follow another */
    coppice_block *lists; /* the outgoing ones of the vertices searched */
    coppice_block *leaders;
    coppice_block *lowest; /* 0 for the vertices to search, and -1 for the others */
    coppice_block *stack;
    coppice_block *cursors;
} tarjan_blocks;

/* Give each of the vertices the leader of its component; arcs that leave the range do not count.
 * The members of a team each claim the vertices that they meet first, and see only the arcs between
 * their own. So they may find a component in several pieces. */
void submit_tarjan(coppice_context *context, tarjan_blocks blocks, index_range vertices,
                   bool as_team);

#endif
