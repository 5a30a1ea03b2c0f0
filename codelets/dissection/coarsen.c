/* The clusters are numbered in the order of their leaders. A cluster lists its neighbours as they
 * first appear in its members' lists. */
#include "codelets/dissection/coarsen.h"

#include "runtime/tasks/loop.h"
#include "runtime/tasks/pages.h"

/* How many members ahead their lists are fetched. */
enum { AHEAD = 6 };

/* Each share of the clusters reads all the vertices, so more would gain nothing. */
enum { MOST_SHARES = 32 };

typedef struct coarsening {
    level fine;
    level coarse;
    uint32_t seed;
    int32_t *picks;
    int32_t *leaders_before; /* by vertex */
    int32_t *cluster_of;
    int32_t *members;     /* cluster after cluster */
    int32_t *member_ends; /* by cluster */
    atomic_int arcs;
} coarsening;

/* The neighbour most worth joining, or the vertex itself if it has none. Both ends rate an edge
 * alike, and ties go to the lower neighbour, so picks lead to a pair that pick each other. Ratings
 * are rounded to a few bits and then random, which keeps the way to that pair short. */
static inline int32_t pick_neighbour(const level *graph, int32_t vertex, uint32_t seed)
{
    enum { RANDOM_BITS = 21 };
    uint64_t best = (uint32_t)~vertex;
    uint32_t own = (uint32_t)vertex * 0x2c1b3c6dU + seed;
    float own_weight = (float)graph->weights[vertex];
    for (int32_t arc = graph->firsts[vertex]; arc < graph->ends[vertex]; arc++) {
        int32_t head = graph->heads[arc];
        uint32_t key = 1U << 31;
        if (graph->strengths != NULL) {
            float rating =
                (float)graph->strengths[arc] / (own_weight * (float)graph->weights[head]);
            /* The bits of positive floats order as the floats do. */
            memcpy(&key, &rating, sizeof key);
            key = key >> RANDOM_BITS << RANDOM_BITS;
        }
        key |= scramble(own * ((uint32_t)head * 0x2c1b3c6dU + seed)) >> (32 - RANDOM_BITS);
        uint64_t candidate = (uint64_t)key << 32 | (uint32_t)~head;
        best = candidate > best ? candidate : best;
    }
    return (int32_t) ~(uint32_t)best;
}

static coppice_status pick_neighbours(void *object, portion part)
{
    const coarsening *job = object;
    const level fine = job->fine;
    const uint32_t seed = job->seed;
    for (int32_t v = (int32_t)part.first; v < part.end; v++) {
        job->picks[v] = pick_neighbour(&fine, v, seed);
    }
    return COPPICE_OK;
}

/* A cluster is led by the lower of its pair. Returns their number. */
static int32_t count_leaders(const coarsening *job)
{
    const int32_t *picks = job->picks;
    int32_t count = 0;
    for (int32_t v = 0, end = job->fine.count; v < end; v++) {
        job->leaders_before[v] = count;
        count += (picks[picks[v]] == v) & (v <= picks[v]);
    }
    return count;
}

static coppice_status join_leaders(void *object, portion part)
{
    const coarsening *job = object;
    const int32_t *picks = job->picks;
    for (int32_t v = (int32_t)part.first; v < part.end; v++) {
        int32_t vertex = v;
        int32_t next = picks[vertex];
        while (picks[next] != vertex) {
            vertex = next;
            next = picks[next];
        }
        job->cluster_of[v] = job->leaders_before[vertex < next ? vertex : next];
    }
    return COPPICE_OK;
}

/* What the clusters before a range take. */
typedef struct taken_before {
    int32_t vertices;
    int32_t arcs;
} taken_before;

/* Each share reads all the vertices, and keeps those of its clusters. That costs a team less than
 * the scans and waits of sharing a sort. `own` has room for all, and one more. Returns how many. */
static int32_t find_members(const coarsening *job, index_range clusters, int32_t *restrict own,
                            taken_before *before)
{
    const level fine = job->fine;
    const int32_t *cluster_of = job->cluster_of;
    taken_before sum = {0};
    int32_t count = 0;
    for (int32_t v = 0; v < fine.count; v++) {
        int32_t is_before = -(int32_t)(cluster_of[v] < clusters.first);
        sum.vertices -= is_before;
        sum.arcs += degree_of(&fine, v) & is_before;
        own[count] = v;
        count += (cluster_of[v] < clusters.end) + is_before;
    }
    *before = sum;
    return count;
}

static taken_before list_members(const coarsening *job, index_range clusters, int32_t *own)
{
    const int32_t *cluster_of = job->cluster_of;
    int32_t *ends = job->member_ends;
    taken_before before;
    int32_t count = find_members(job, clusters, own, &before);
    memset(&ends[clusters.first], 0, (size_t)(clusters.end - clusters.first) * sizeof *ends);
    for (int32_t k = 0; k < count; k++) {
        ends[cluster_of[own[k]]]++;
    }
    for (int32_t c = clusters.first, sum = before.vertices; c < clusters.end; c++) {
        int32_t size = ends[c];
        ends[c] = sum;
        sum += size;
    }
    for (int32_t k = 0; k < count; k++) {
        job->members[ends[cluster_of[own[k]]]++] = own[k];
    }
    return before;
}

static coppice_status contract_clusters(void *object, portion part)
{
    coarsening *job = object;
    const level *fine = &job->fine;
    const level *coarse = &job->coarse;
    const int32_t *cluster_of = job->cluster_of;
    const int32_t *members = job->members;
    const int32_t *member_ends = job->member_ends;
    index_range clusters = {(int32_t)part.first, (int32_t)part.end};
    int32_t *arc_to = portion_scratch(part, fine->count + 1L, sizeof *arc_to);
    if (arc_to == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    taken_before before = list_members(job, clusters, arc_to);
    memset(arc_to, 0xff, (size_t)coarse->count * sizeof *arc_to);

    const int32_t *restrict fine_heads = fine->heads;
    const int32_t *restrict fine_strengths = fine->strengths;
    int32_t *restrict heads = coarse->heads;
    int32_t *restrict strengths = coarse->strengths;
    /* A cluster needs no more room than its members' arcs, so a share can start without knowing
     * what those before it write. */
    int32_t end = before.arcs;
    int32_t all_members = member_ends[clusters.end - 1];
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
    job->arcs += arcs;
    return COPPICE_OK;
}

/* It leaves the depth as it is if the level would hardly shrink. `work` has two words a vertex. */
static coppice_status add_level(coppice_context *context, hierarchy *images, uint32_t seed,
                                int32_t *work, arena *memory)
{
    static const host_loop picking = HOST_LOOP("pick neighbours", pick_neighbours);
    static const host_loop joining = HOST_LOOP("join clusters", join_leaders);
    static const host_loop contracting = HOST_LOOP("contract", contract_clusters);
    const level fine = images->levels[images->depth];
    coarsening job = {fine, .seed = scramble(seed + (uint32_t)images->depth) | 1};
    job.members = job.picks = work;
    job.member_ends = job.leaders_before = work + fine.count;
    int64_t grain = loop_grain(context, fine.count, fine.arcs);
    TRY(run_loop(context, &picking, &job, fine.count, grain));
    int32_t clusters = count_leaders(&job);
    if (!is_worth_a_level(fine.count, clusters)) {
        return COPPICE_OK;
    }
    job.cluster_of = NEW_UNSET(memory, int32_t, fine.count);
    job.coarse = level_for(clusters, fine.arcs, false, memory);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    TRY(run_loop(context, &joining, &job, fine.count, grain));
    int64_t shares =
        smaller(divide_up(fine.count, grain), smaller(loop_members(context), MOST_SHARES));
    TRY(run_loop(context, &contracting, &job, clusters, divide_up(clusters, shares)));
    job.coarse.arcs = job.arcs;
    images->clusters[images->depth] = job.cluster_of;
    images->levels[++images->depth] = job.coarse;
    return COPPICE_OK;
}

coppice_status coarsen(coppice_context *context, hierarchy *images, int32_t vertices, uint32_t seed,
                       arena *memory)
{
    int32_t count = images->levels[images->depth].count;
    if (count <= vertices) {
        return COPPICE_OK;
    }
    arena temporary = {0};
    int32_t *work = NEW_UNSET(&temporary, int32_t, 2L * count);
    coppice_status status = CLAIM_PAGES(context, &temporary);
    for (int depth = images->depth;
         status == COPPICE_OK && depth == images->depth && depth + 1 < MOST_LEVELS &&
         images->levels[depth].count > vertices;
         depth++) {
        status = add_level(context, images, seed, work, memory);
    }
    arena_release(&temporary);
    return status;
}

void drop_first_level(hierarchy *images)
{
    enum { MOST_SHRINKAGE = 6 };
    if (images->depth < 2 || images->levels[1].count <= images->levels[0].count / MOST_SHRINKAGE) {
        return;
    }
    int32_t *cluster_of = images->clusters[0];
    const int32_t *next_of = images->clusters[1];
    for (int32_t v = 0, count = images->levels[0].count; v < count; v++) {
        cluster_of[v] = next_of[cluster_of[v]];
    }
    for (int depth = 1; depth < images->depth; depth++) {
        images->levels[depth] = images->levels[depth + 1];
        images->clusters[depth] = images->clusters[depth + 1];
    }
    images->depth--;
}
