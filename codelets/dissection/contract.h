/* Making a coarser level on cores. Its vertices are the clusters, in the order of their leaders.
 * A cluster lists its neighbours as they first appear in its members' lists. */
#ifndef CODELETS_DISSECTION_CONTRACT_H
#define CODELETS_DISSECTION_CONTRACT_H

#include "codelets/dissection/level.h"

/* `work` has this many words; the members of a team use different ones. */
static inline int64_t contraction_words(int32_t fine_count, int32_t coarse_count, int members)
{
    return fine_count + (1 + (int64_t)members) * coarse_count;
}

/* Write a member's share of the clusters, and return the number of their arcs. `coarse` has room
 * for as many arcs as `fine` has. */
int32_t contract_clusters(const level *fine, const int32_t *cluster_of, const level *coarse,
                          team_member member, int32_t *work);

#endif
