/* Many prices suit the same matching, and the first guess decides among them. In a symmetric matrix
 * a row's diagonal entry, or those of all its neighbours, show its unit. Other rows, and all lines
 * of an unsymmetric matrix, have no such *guide*. Unlike units can then let entries vanish that the
 * rank depends on.
 *
 * This is a guess that no units change. It is not the usual one, as it can leave a triangular
 * matrix very ill-conditioned. */
#ifndef ALGORITHMS_MATCHING_UNITS_H
#define ALGORITHMS_MATCHING_UNITS_H

#include "algorithms/matching/magnitudes.h"

/* The columns without a guide get the `prices` that bring the levels of their entries nearest to
 * zero, by least squares as Curtis and Reid do. */
coppice_status fit_prices(magnitudes a, int64_t *prices);

#endif
