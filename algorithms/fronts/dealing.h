/* Deals the tiles of a front to its owners: each its due of the work, with few bytes between them.
 *
 * Bytes move in two ways. A finished tile of the factor goes to all who update its row, or the
 * column of that number; and a piece of a child's update goes to the tile that it lands in. */
#ifndef ALGORITHMS_FRONTS_DEALING_H
#define ALGORITHMS_FRONTS_DEALING_H

#include "algorithms/fronts/plan.h"

double tile_flops(const front *of, int row, int column);

/* The front has its segments and owners, and its children their tiles and overlaps. `due` has a
 * positive weight for each of those owners. Every rank comes to the same result. */
coppice_status deal_tiles(front *of, const double *due);

#endif
