/* Improving a separator by the lightest cut of a band around it. While the band has vertices: build
 * its network, find the cuts, and move the band. */
#ifndef CODELETS_DISSECTION_BAND_H
#define CODELETS_DISSECTION_BAND_H

#include "codelets/dissection/flow.h"
#include "codelets/dissection/refine.h"

/* It borrows the refinement's arrays, whose sides mean nothing until it has no vertices. */
typedef struct band {
    network_shape shape;
    int32_t outside[2]; /* the weight left on each side */
    int64_t allowance;  /* the weight that later bands may still take from each side */
    int moves;
} band;

band first_band(const level *graph, refinement *state);

/* `words` has network_words. */
flow_network build_network(const level *graph, const refinement *state, const band *around,
                           int32_t *words);

/* Take the better cut if it lowers the cost, and then perhaps lay a band around that. */
void move_band(const level *graph, refinement *state, const uint8_t *cuts, band *around);

/* All that remains, on this core. */
coppice_status finish_bands(const level *graph, refinement *state, band *around);

#endif
