/* A loose tie of codelets/verdict/ties.h leaves x wrong, however small its residual. */
#ifndef ALGORITHMS_DIRECT_LOOSE_TIES_H
#define ALGORITHMS_DIRECT_LOOSE_TIES_H

#include "algorithms/factors/factors.h"

/* Collective. After a solve, fails if the factored values have one. `contrast` is at least their
 * largest row sum over their least. It works once for each factor, and in a task graph it waits
 * only after a failure. */
coppice_status refuse_loose_ties(factorisation *factors, double contrast);

#endif
