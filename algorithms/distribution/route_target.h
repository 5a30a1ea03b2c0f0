/* What the user of a route (route.h) asks of it. */
#ifndef ALGORITHMS_DISTRIBUTION_ROUTE_TARGET_H
#define ALGORITHMS_DISTRIBUTION_ROUTE_TARGET_H

#include <stdint.h>

enum { NO_SOURCE = -1 };

/* A local block to fill. Row i is row sources[i] of the array, or zero for NO_SOURCE; or, with
 * `runs`, the sum of the rows sources[runs[i]] to sources[runs[i + 1] - 1]. */
typedef struct route_target {
    int owner;
    int32_t rows;
    const int64_t *sources;
    const int64_t *runs;
    const int32_t *narrow_sources; /* if `sources` is NULL */
} route_target;

#endif
