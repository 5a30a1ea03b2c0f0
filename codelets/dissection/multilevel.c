#include "codelets/dissection/multilevel.h"

#include "codelets/dissection/contract.h"
#include "codelets/dissection/edge_cut.h"
#include "codelets/integers.h"

enum { COARSEST = 100 };

/* Returns their number. `work` has two words a vertex. */
static int32_t find_clusters(const level *graph, uint32_t seed, int32_t *work, int32_t *cluster_of)
{
    int32_t *picks = work;
    int32_t *leaders_before = work + graph->count;
    for (int32_t v = 0; v < graph->count; v++) {
        picks[v] = pick_neighbour(graph, v, seed);
    }
    int32_t count = 0;
    for (int32_t v = 0; v < graph->count; v++) {
        leaders_before[v] = count;
        count += leads_cluster(picks, v);
    }
    for (int32_t v = 0; v < graph->count; v++) {
        cluster_of[v] = leaders_before[leader_of(picks, v)];
    }
    return count;
}

coppice_status coarsen(hierarchy *images, int32_t vertices, uint32_t seed, arena *memory)
{
    level *fine = &images->levels[images->depth];
    if (fine->count <= vertices) {
        return COPPICE_OK;
    }
    int32_t *work = NEW_UNSET(memory, int32_t, contraction_words(fine->count, fine->count, 1));
    for (; fine->count > vertices; fine++, images->depth++) {
        int32_t *cluster_of = NEW_UNSET(memory, int32_t, fine->count);
        if (cluster_of == NULL) {
            break;
        }
        level_shape shape = {
            find_clusters(fine, seed_of_level(seed, images->depth), work, cluster_of), fine->arcs,
            false};
        int32_t *words = is_worth_a_level(fine->count, shape.count)
                             ? NEW_UNSET(memory, int32_t, level_words(shape))
                             : NULL;
        if (words == NULL) {
            break;
        }
        images->clusters[images->depth] = cluster_of;
        fine[1] = level_in(words, shape);
        fine[1].arcs = contract_clusters(fine, cluster_of, &fine[1], (team_member){0, 1}, work);
    }
    return memory->failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}

/* Side 0 grows breadth first from `start` until it outweighs side 1. The queue is the middle. */
static void grow_side(const level *graph, int32_t start, refinement *state)
{
    uint8_t *sides = memset(state->cut.sides, 1, (uint32_t)graph->count);
    int32_t *queue = state->moved;
    int32_t grown = 0;
    int32_t rest = total_weight(graph);
    for (int32_t taken = 0, queued = 0; grown < rest; taken++) {
        if (taken == queued) {
            while (sides[start] != 1) {
                start = (start + 1) % graph->count;
            }
            rest -= graph->weights[start];
            queue[queued++] = start;
        }
        int32_t v = queue[taken];
        sides[v] = 0;
        grown += graph->weights[v];
        for (int32_t arc = graph->firsts[v]; arc < graph->ends[v]; arc++) {
            int32_t head = graph->heads[arc];
            if (sides[head] == 1) {
                sides[head] = MIDDLE;
                rest -= graph->weights[head];
                queue[queued++] = head;
            }
        }
    }
    survey_sides(graph, state);
}

/* Returns its cost. */
static double grow_from(const level *graph, int32_t start, effort allowed, refinement *state)
{
    if (allowed.may_cut_edges) {
        return grow_edge_cut(graph, start, state);
    }
    grow_side(graph, start, state);
    refine_by_moves(graph, state, allowed.patience);
    return separator_cost(state->cut.weights);
}

static void separate_coarsest(const level *graph, effort allowed, uint32_t seed, uint8_t *best,
                              refinement *state)
{
    double best_cost = INFINITY;
    for (int k = 0; k < allowed.starts; k++) {
        uint64_t start = (uint64_t)scramble(seed + (uint32_t)k) * (uint32_t)graph->count >> 32;
        double cost = grow_from(graph, (int32_t)start, allowed, state);
        if (k == 0 || cost < best_cost) {
            best_cost = cost;
            memcpy(best, state->cut.sides, (size_t)graph->count);
        }
    }
    memcpy(state->cut.sides, best, (size_t)graph->count);
    survey_sides(graph, state);
}

void project_sides(const hierarchy *images, int depth, uint8_t *spare, uint8_t *sides)
{
    const int32_t *cluster_of = images->clusters[depth];
    memcpy(spare, sides, (size_t)images->levels[depth + 1].count);
    for (int32_t v = 0, count = images->levels[depth].count; v < count; v++) {
        sides[v] = spare[cluster_of[v]];
    }
}

static void carry_to_finest(const hierarchy *images, effort allowed, uint8_t *spare,
                            refinement *state)
{
    for (int depth = images->depth - 1; depth >= 0; depth--) {
        project_sides(images, depth, spare, state->cut.sides);
        if (!allowed.may_cut_edges) {
            survey_sides(&images->levels[depth], state);
            refine_by_moves(&images->levels[depth], state, allowed.patience);
        } else if (depth > 0) {
            refine_edge_cut(&images->levels[depth], state, allowed.patience);
        }
    }
    if (allowed.may_cut_edges) {
        refine_edge_cut(images->levels, state, allowed.patience);
        cover_edge_cut(images->levels, state);
        refine_by_moves(images->levels, state, allowed.patience);
    }
}

/* A cluster of a mesh touches a dozen or so others, however coarse it is, and never most of them.
 */
static bool has_long_edges(const level *coarsest)
{
    enum { MOST_NEIGHBOURS = 20 };
    int64_t count = coarsest->count;
    return coarsest->arcs > count * smaller(MOST_NEIGHBOURS, 3 * count / 4);
}

coppice_status separate_by_levels(const hierarchy *shared, effort allowed, uint32_t seed,
                                  refinement *state)
{
    arena memory = {0};
    /* The coarser levels are its own, as other attempts read the shared ones meanwhile. */
    hierarchy images = *shared;
    uint8_t *spare = NEW_UNSET(&memory, uint8_t, images.levels[0].count);
    coppice_status status =
        spare == NULL ? COPPICE_OUT_OF_MEMORY : coarsen(&images, COARSEST, seed, &memory);
    if (status == COPPICE_OK) {
        allowed.may_cut_edges &= has_long_edges(&images.levels[images.depth]);
        separate_coarsest(&images.levels[images.depth], allowed, seed, spare, state);
        carry_to_finest(&images, allowed, spare, state);
    }
    arena_release(&memory);
    return status;
}
