/* Making coarser levels. Each vertex picks a neighbour, and the picks form trees of about four
 * vertices, which are the clusters. The levels depend on nothing but the graph and a seed, however
 * many cores make them. */
#ifndef CODELETS_DISSECTION_COARSEN_H
#define CODELETS_DISSECTION_COARSEN_H

#include "codelets/dissection/level.h"

#include <coppice/context.h>

/* A level of so few vertices needs no coarser one. */
enum { COARSEST = 100 };

static inline bool is_worth_a_level(int32_t vertices, int32_t clusters)
{
    enum { LEAST_CLUSTERS = 12 };
    return clusters <= vertices - vertices / 4 && clusters >= LEAST_CLUSTERS;
}

/* A cluster of a mesh touches a dozen or so others, however coarse it is, and never most of them.
 */
static inline bool has_long_edges(const level *coarsest)
{
    enum { MOST_NEIGHBOURS = 20 };
    int64_t count = coarsest->count;
    return coarsest->arcs > count * smaller(MOST_NEIGHBOURS, 3 * count / 4);
}

/* Add levels until the coarsest has at most `vertices`, or hardly shrinks. The context's cores
 * share the work; within a task it is NULL. */
coppice_status coarsen(coppice_context *context, hierarchy *images, int32_t vertices, uint32_t seed,
                       arena *memory);

/* Let the second coarse level follow the finest, unless the first is small. The first takes the
 * longest to copy and to refine, and improves a separator the least. */
void drop_first_level(hierarchy *images);

#endif
