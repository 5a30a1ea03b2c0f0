/* The pieces of its children's updates that a tile is assembled from. */
#ifndef ALGORITHMS_DIRECT_ASSEMBLY_H
#define ALGORITHMS_DIRECT_ASSEMBLY_H

#include "algorithms/fronts/plan.h"

/* Once the fronts are indexed: make room for the longest list of pieces or links, and describe a
 * block for each piece that is cut out for another owner. */
coppice_status plan_pieces(coppice_cholesky *plan);

/* Fills plan->pieces, and returns their number. */
int list_pieces(const coppice_cholesky *plan, const front *of, int row, int column);

/* Whether the piece is cut out on its way to a tile of `owner`, and this rank takes part. The
 * front's cuttings are for those pieces, by column of tiles and then by row. */
bool is_cut_out(const coppice_cholesky *plan, const update_piece *piece, int owner);

#endif
