/* The ways in which a part is tried, and the choice among their separators. All of it follows from
 * the graph, so the order is the same whichever core makes an attempt. */
#ifndef CODELETS_DISSECTION_ATTEMPTS_H
#define CODELETS_DISSECTION_ATTEMPTS_H

#include "codelets/dissection/effort.h"
#include "codelets/dissection/split.h"

typedef struct attempt {
    refinement state;
    bool was_smooth; /* refining its layer gained little */
    int32_t parted_hubs;
    arena memory;
} attempt;

/* A part on its way to two. Start it as zeros but for the piece, and do not move it. */
typedef struct halving {
    graph_piece piece;
    int count; /* of attempts. The first takes a layer of a search, and the others coarsen */
    attempt attempts[MOST_ATTEMPTS];
    split parting; /* without shares if the part was ordered whole */
    graph_piece children[2];
} halving;

/* Its steps, of which the last is copy_share. First count the attempts, and make the levels that
 * they share, on the context's cores; within a task that is NULL. */
coppice_status prepare_attempts(coppice_context *context, const dissection *job, halving *part);

/* They may run side by side. */
coppice_status make_attempt(const dissection *job, halving *part, int number);

/* Start the split at the best separator. If even that is poor, order all of the piece instead. */
coppice_status settle_attempts(const dissection *job, halving *part, int shares);

/* All the steps, on this core. */
coppice_status halve_alone(const dissection *job, halving *part);

/* Even after a failure. It leaves the children. */
void release_halving(halving *part);

#endif
