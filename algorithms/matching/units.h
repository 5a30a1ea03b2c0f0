/* The first guess at the prices follows a change of units wherever a diagonal entry shows it. Rows
 * without one that are joined to each other have nothing to go by. Many prices then suit the same
 * matching, and some let entries vanish that the rank depends on. */
#ifndef ALGORITHMS_MATCHING_UNITS_H
#define ALGORITHMS_MATCHING_UNITS_H

#include "algorithms/matching/magnitudes.h"

/* For a symmetric matrix. If `prices` are far apart, such rows get those that bring the levels of
 * their entries nearest to zero, by least squares as Curtis and Reid do. No units change that. */
coppice_status follow_units(magnitudes a, int64_t *prices);

#endif
