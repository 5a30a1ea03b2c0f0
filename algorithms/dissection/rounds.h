/* The tree of parts on one rank. Large parts are halved in rounds, whose steps all the cores share.
 * Each smaller one is then dissected to its leaves by one core. */
#ifndef ALGORITHMS_DISSECTION_ROUNDS_H
#define ALGORITHMS_DISSECTION_ROUNDS_H

#include "codelets/dissection/part.h"

/* Fill the wanted range of the job's order. `whole` stays the caller's. */
coppice_status dissect_in_rounds(coppice_context *context, const dissection *job,
                                 const graph_piece *whole);

#endif
