/* A loose tie of codelets/verdict/ties.h can leave x wrong, however small its residual. */
#ifndef ALGORITHMS_DIRECT_LOOSE_TIES_H
#define ALGORITHMS_DIRECT_LOOSE_TIES_H

#include "algorithms/factors/sweeps.h"

/* Collective. Fails if one does so to this solution. `contrast` is at least the largest row sum
 * over the least. It overwrites the residual and `spare`. Without a loose tie it works once for
 * each factor, and in a task graph it waits only if ties are expected. */
coppice_status refuse_loose_ties(factorisation *factors, solved_system system, slab spare,
                                 double contrast);

#endif
