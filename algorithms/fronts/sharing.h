/* Only the leads (runtime/ranks/leads.h) hold the pattern and work out the tree. These calls give
 * the other ranks what they need of the result. They are collective.
 *
 * Those ranks' arrays of the tree and of the permuted matrix have the same indices as the lead's,
 * but only their own ranges are ever touched, and so take memory. */
#ifndef ALGORITHMS_FRONTS_SHARING_H
#define ALGORITHMS_FRONTS_SHARING_H

#include "algorithms/fronts/planner.h"

/* The leads' scales, for which every rank has room, become the plan's. */
void share_scales(const planner *p, double *scales);

/* The rest of what the plan has so far, and the tree down to the roots of its subtrees. */
coppice_status share_outline(planner *p);

/* Once the fronts are mapped: each rank's subtrees, and the columns of its fronts. `status` is this
 * rank's so far. */
coppice_status share_fronts(planner *p, coppice_status status);

#endif
