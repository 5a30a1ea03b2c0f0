#include "codelets/dissection/contract.h"

/* How many members ahead their lists are fetched. */
enum { AHEAD = 6 };

/* What the clusters before a range take. */
typedef struct taken_before {
    int32_t vertices;
    int32_t arcs;
} taken_before;

/* A counting sort that reads all the vertices and keeps those of `clusters`. That costs a team less
 * than the scans and waits of sharing it out. `ends` gets where each cluster's members end. */
static taken_before list_members(const level *fine, const int32_t *cluster_of, index_range clusters,
                                 int32_t *ends, int32_t *members)
{
    taken_before before = {0};
    for (int32_t v = 0; v < fine->count && clusters.first > 0; v++) {
        int32_t is_before = -(int32_t)(cluster_of[v] < clusters.first);
        before.vertices -= is_before;
        before.arcs += (fine->ends[v] - fine->firsts[v]) & is_before;
    }
    memset(&ends[clusters.first], 0, (size_t)(clusters.end - clusters.first) * sizeof *ends);
    for (int32_t v = 0, count = fine->count; v < count; v++) {
        if (is_within(clusters, cluster_of[v])) {
            ends[cluster_of[v]]++;
        }
    }
    for (int32_t c = clusters.first, sum = before.vertices; c < clusters.end; c++) {
        int32_t size = ends[c];
        ends[c] = sum;
        sum += size;
    }
    for (int32_t v = 0, count = fine->count; v < count; v++) {
        if (is_within(clusters, cluster_of[v])) {
            members[ends[cluster_of[v]]++] = v;
        }
    }
    return before;
}

int32_t contract_clusters(const level *fine, const int32_t *cluster_of, const level *coarse,
                          team_member member, int32_t *work)
{
    index_range clusters = share_of((index_range){0, coarse->count}, member);
    int32_t *members = work;
    int32_t *member_ends = members + fine->count;
    int32_t *arc_to = member_ends + (1 + (int64_t)member.index) * coarse->count;
    taken_before before = list_members(fine, cluster_of, clusters, member_ends, members);
    memset(arc_to, 0xff, (size_t)coarse->count * sizeof *arc_to);

    const int32_t *restrict fine_heads = fine->heads;
    const int32_t *restrict fine_strengths = fine->strengths;
    int32_t *restrict heads = coarse->heads;
    int32_t *restrict strengths = coarse->strengths;
    /* A cluster needs no more room than its members' arcs, so a share can start without knowing
     * what those before it write. */
    int32_t end = before.arcs;
    int32_t all_members = clusters.first < clusters.end ? member_ends[clusters.end - 1] : 0;
    for (int32_t c = clusters.first, m = before.vertices; c < clusters.end; c++) {
        /* The arcs within the cluster go to its first slot, which is then left as a gap, so that
         * the loop has no branch. They make room for it, unless the cluster is a lone vertex. */
        int32_t first = end;
        int32_t weight = 0;
        if (fine->firsts[members[m]] < fine->ends[members[m]]) {
            arc_to[c] = end;
            strengths[end++] = 0;
        }
        coarse->firsts[c] = end;
        for (int32_t last = member_ends[c]; m < last; m++) {
            int32_t v = members[m];
            if (m + 2 * AHEAD < all_members) {
                __builtin_prefetch(&fine->firsts[members[m + 2 * AHEAD]]);
                __builtin_prefetch(&fine_heads[fine->firsts[members[m + AHEAD]]]);
            }
            weight += fine->weights[v];
            for (int32_t arc = fine->firsts[v], stop = fine->ends[v]; arc < stop; arc++) {
                int32_t head = cluster_of[fine_heads[arc]];
                /* A slot of an earlier cluster lies before `first`, so arc_to is never cleared
                 * again. */
                int32_t is_new = arc_to[head] < first;
                int32_t slot = arc_to[head] + ((end - arc_to[head]) & -is_new);
                arc_to[head] = slot;
                heads[slot] = head;
                /* A new slot's old content is undefined, and masked. */
                strengths[slot] = (strengths[slot] & (is_new - 1)) +
                                  (fine_strengths != NULL ? fine_strengths[arc] : 1);
                end += is_new;
            }
        }
        coarse->weights[c] = weight;
        coarse->ends[c] = end;
    }
    int32_t arcs = 0;
    for (int32_t c = clusters.first; c < clusters.end; c++) {
        arcs += coarse->ends[c] - coarse->firsts[c];
    }
    return arcs;
}
