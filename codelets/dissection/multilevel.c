#include "codelets/dissection/multilevel.h"

#include "codelets/dissection/coarsen.h"
#include "codelets/dissection/edge_cut.h"
#include "codelets/integers.h"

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
static double grow_from(const level *graph, int32_t start, effort allowed, bool cuts_edges,
                        refinement *state)
{
    if (cuts_edges) {
        return grow_edge_cut(graph, start, state);
    }
    grow_side(graph, start, state);
    refine_by_moves(graph, state, allowed.patience);
    return separator_cost(state->cut.weights);
}

static void separate_coarsest(const level *graph, effort allowed, bool cuts_edges, uint32_t seed,
                              uint8_t *best, refinement *state)
{
    double best_cost = INFINITY;
    for (int k = 0; k < allowed.starts; k++) {
        uint64_t start = (uint64_t)scramble(seed + (uint32_t)k) * (uint32_t)graph->count >> 32;
        double cost = grow_from(graph, (int32_t)start, allowed, cuts_edges, state);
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

static void carry_to_finest(const hierarchy *images, effort allowed, bool cuts_edges,
                            uint8_t *spare, refinement *state)
{
    for (int depth = images->depth - 1; depth >= 0; depth--) {
        project_sides(images, depth, spare, state->cut.sides);
        if (!cuts_edges) {
            survey_sides(&images->levels[depth], state);
            refine_by_moves(&images->levels[depth], state, allowed.patience);
        } else if (depth > 0) {
            refine_edge_cut(&images->levels[depth], state, allowed.patience);
        }
    }
    if (cuts_edges) {
        refine_edge_cut(images->levels, state, allowed.patience);
        cover_edge_cut(images->levels, state);
        refine_by_moves(images->levels, state, allowed.patience);
    }
}

coppice_status separate_by_levels(const hierarchy *shared, effort allowed, bool may_cut_edges,
                                  uint32_t seed, refinement *state)
{
    arena memory = {0};
    /* The coarser levels are its own, as other attempts read the shared ones meanwhile. */
    hierarchy images = *shared;
    uint8_t *spare = NEW_UNSET(&memory, uint8_t, images.levels[0].count);
    coppice_status status =
        spare == NULL ? COPPICE_OUT_OF_MEMORY : coarsen(NULL, &images, COARSEST, seed, &memory);
    if (status == COPPICE_OK) {
        bool cuts_edges = may_cut_edges && has_long_edges(&images.levels[images.depth]);
        separate_coarsest(&images.levels[images.depth], allowed, cuts_edges, seed, spare, state);
        carry_to_finest(&images, allowed, cuts_edges, spare, state);
    }
    arena_release(&memory);
    return status;
}
