/* Improving a separator by moving single vertices, after Fiduccia and Mattheyses. */
#ifndef CODELETS_DISSECTION_REFINE_H
#define CODELETS_DISSECTION_REFINE_H

#include "codelets/dissection/separator.h"

typedef struct queue_link {
    int32_t loss; /* what the middle would gain in weight if the vertex left it */
    int32_t previous;
    int32_t next;
} queue_link;

/* A separator with the list of its middle, and arrays that each have room for all the vertices. */
typedef struct refinement {
    separator cut;
    int32_t *middle;
    int32_t middle_count;
    queue_link *links;
    int32_t *moved;
} refinement;

/* Check `memory` afterwards. */
refinement refinement_for(int32_t vertices, arena *memory);

/* Set the list and the weights from the sides. */
void survey_sides(const level *graph, refinement *state);

/* A pass gives up after `patience` moves that bring nothing, or fewer on a small separator. */
void refine_by_moves(const level *graph, refinement *state, int32_t patience);

#endif
