/* A separator found on a coarse image of a graph, and refined on each finer one. */
#ifndef CODELETS_DISSECTION_MULTILEVEL_H
#define CODELETS_DISSECTION_MULTILEVEL_H

#include "codelets/dissection/effort.h"
#include "codelets/dissection/refine.h"

/* From the sides of level `depth` + 1 to those of `depth`. `spare` has room for the former. */
void project_sides(const hierarchy *images, int depth, uint8_t *spare, uint8_t *sides);

/* Coarsen further, by `seed`, and leave a separator of the finest level in `state`. If it may, and
 * the graph has many long edges, it cuts edges on all levels but the finest. */
coppice_status separate_by_levels(const hierarchy *shared, effort allowed, bool may_cut_edges,
                                  uint32_t seed, refinement *state);

#endif
