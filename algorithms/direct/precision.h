/* Mixed precision. A float factor serves only a system that is plainly regular, and that it solves
 * as well as a double one would. On any doubt the solver goes over to double for good, and the
 * ladder starts as it always does. So no other rung meets a float factor. The calls are collective.
 */
#ifndef ALGORITHMS_DIRECT_PRECISION_H
#define ALGORITHMS_DIRECT_PRECISION_H

#include "algorithms/direct/solver.h"

/* Once the first plan and its blocks are described. */
coppice_status choose_precision(coppice_solver *solver, coppice_precision asked);

/* For values that have just been taken. Afterwards either a float factor serves them, or the blocks
 * are for a double one. It waits only if the solver has meant to use float. */
coppice_status try_float_factor(coppice_solver *solver);

/* Waits if there is a float factor. That is then lost, for restore_factor to make in double. */
coppice_status give_up_float(coppice_solver *solver);

#endif
