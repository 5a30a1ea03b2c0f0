/* A vertex separator: two sides with no edge between them, and the vertices that part them. */
#ifndef CODELETS_DISSECTION_SEPARATOR_H
#define CODELETS_DISSECTION_SEPARATOR_H

#include "codelets/dissection/level.h"

#include <math.h>

/* The sides are 0 and 1. */
enum { MIDDLE = 2 };

typedef struct separator {
    uint8_t *sides; /* of each vertex, or MIDDLE */
    int32_t weights[3];
} separator;

static inline int32_t total_weight(const level *graph)
{
    int32_t total = 0;
    for (int32_t v = 0; v < graph->count; v++) {
        total += graph->weights[v];
    }
    return total;
}

/* The weight of the middle, raised as the sides grow uneven: by 4% at 40 to 60, by a third at 25 to
 * 75, and steeply past 15 to 85. A limit on the balance would forbid the small separators that save
 * the most. */
static inline double separator_cost(const int32_t weights[3])
{
    if (weights[0] == 0 || weights[1] == 0) {
        return INFINITY;
    }
    double both = (double)weights[0] + weights[1];
    double unevenness = both * both / (4.0 * weights[0] * weights[1]);
    return weights[MIDDLE] * unevenness * (unevenness > 2 ? unevenness / 2 : 1);
}

#endif
