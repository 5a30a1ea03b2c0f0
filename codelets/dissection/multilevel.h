/* A separator found on a coarse image of a graph, and refined on each finer one. */
#ifndef CODELETS_DISSECTION_MULTILEVEL_H
#define CODELETS_DISSECTION_MULTILEVEL_H

#include "codelets/dissection/refine.h"

/* Each level has at most three quarters of the vertices of the one before. */
enum { MOST_LEVELS = 80 };

typedef struct hierarchy {
    int depth; /* the number of the coarsest level */
    level levels[MOST_LEVELS];
    const int32_t *clusters[MOST_LEVELS]; /* of a level's vertices, in the next */
} hierarchy;

static inline bool is_worth_a_level(int32_t vertices, int32_t clusters)
{
    enum { LEAST_CLUSTERS = 12 };
    return clusters <= vertices - vertices / 4 && clusters >= LEAST_CLUSTERS;
}

static inline uint32_t seed_of_level(uint32_t seed, int depth)
{
    return scramble(seed + (uint32_t)depth) | 1;
}

/* Add levels until the coarsest has at most `vertices`, or hardly shrinks. */
coppice_status coarsen(hierarchy *images, int32_t vertices, uint32_t seed, arena *memory);

/* From the sides of level `depth` + 1 to those of `depth`. `spare` has room for the former. */
void project_sides(const hierarchy *images, int depth, uint8_t *spare, uint8_t *sides);

typedef struct effort {
    int starts; /* on the coarsest level */
    int32_t patience;
    bool cuts_bands;
    bool may_cut_edges; /* on all but the finest level, if the graph has many long ones */
} effort;

/* Coarsen further, by `seed`, and leave a separator of the finest level in `state`. */
coppice_status separate_by_levels(const hierarchy *shared, effort allowed, uint32_t seed,
                                  refinement *state);

#endif
