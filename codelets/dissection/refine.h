/* Improving a separator by moving single vertices, after Fiduccia and Mattheyses. */
#ifndef CODELETS_DISSECTION_REFINE_H
#define CODELETS_DISSECTION_REFINE_H

#include "codelets/dissection/separator.h"

/* A separator with the list of its middle, and arrays that each have room for all the vertices. */
typedef struct refinement {
    separator cut;
    int32_t *middle;
    int32_t middle_count;
    int32_t *losses;
    int32_t *moved;
    void *spare;  /* at least four words for each vertex, for any step to use */
    int32_t room; /* of that, in pairs of words */
} refinement;

/* Check `memory` afterwards. */
refinement refinement_for(int32_t vertices, arena *memory);

/* Set the list and the weights from the sides. */
void survey_sides(const level *graph, refinement *state);

/* A pass gives up after `patience` moves that bring nothing, or fewer on a small separator. */
void refine_by_moves(const level *graph, refinement *state, int32_t patience);

#endif
