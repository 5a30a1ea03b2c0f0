/* The ways in which a part is tried, and the choice among their separators. All of it follows from
 * the graph, so the order is the same whichever worker makes an attempt. Searches and moves are
 * chains of dependent steps, and have no CUDA implementation; attempts run side by side instead. */
#ifndef CODELETS_DISSECTION_ATTEMPTS_H
#define CODELETS_DISSECTION_ATTEMPTS_H

#include "codelets/dissection/band.h"
#include "codelets/dissection/multilevel.h"
#include "codelets/dissection/part.h"

enum { MOST_ATTEMPTS = 7 };

/* Start it as zeros. */
typedef struct attempt {
    const level *graph;
    refinement state;
    band around;
    bool was_smooth; /* refining its layer gained little */
    int32_t parted_hubs;
    arena memory;
} attempt;

/* At least 1. Attempt 0 takes a layer of a search, and the others coarsen. */
int attempts_for(const dissection *job, const graph_piece *piece);

/* The attempts share their levels down to this many vertices. */
int32_t shared_level_size(const graph_piece *piece);
uint32_t seed_of(const graph_piece *piece);

/* The first may leave a band around the separator, and the second cuts what remains of that. */
coppice_status start_attempt(const dissection *job, const graph_piece *piece,
                             const hierarchy *shared, int number, attempt *result);
coppice_status finish_attempt(attempt *result);

/* All of them in turn, or only the first if that finds components. */
coppice_status make_attempts(const dissection *job, const graph_piece *piece, attempt *attempts,
                             int count);

/* Of MOST_ATTEMPTS. */
void free_attempts(attempt *attempts);

/* Choose the best attempt. If even that is poor, order all of the piece and give NULL. */
coppice_status settle_attempts(const dissection *job, graph_piece *piece, attempt *attempts,
                               int count, const refinement **chosen);

/* All attempts, and the choice, on this core. The children are empty if the piece was ordered. */
coppice_status halve_piece(const dissection *job, graph_piece *piece, graph_piece children[2]);

#endif
