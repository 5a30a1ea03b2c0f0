/* One cycle of flexible GMRES in the scaled system, with the factor as its preconditioner. It finds
 * the few directions in which the factor is wrong, where refinement would stall. */
#ifndef ALGORITHMS_INDEFINITE_GMRES_H
#define ALGORITHMS_INDEFINITE_GMRES_H

#include "algorithms/factors/factors.h"

/* Collective; waits. Each column of x gains a solution for its column of the residual. */
coppice_status improve_by_gmres(factorisation *factors, slab residual, slab x);

#endif
