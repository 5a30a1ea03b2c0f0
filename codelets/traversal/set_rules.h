/* The steps on forests of sets, and from leaders to labels. */
#ifndef CODELETS_TRAVERSAL_SET_RULES_H
#define CODELETS_TRAVERSAL_SET_RULES_H

#include "codelets/traversal/steps.h"

/* Blocks: the parents. */
SHARED_RULE bool start_sets(step_view *step, int32_t vertex)
{
    step->at[1][vertex] = vertex;
    return false;
}

SHARED_RULE index_range first_arcs(arc_lists lists, int32_t index, int32_t most)
{
    index_range arcs = {lists.offsets[index], lists.offsets[index + 1]};
    arcs.end = arcs.end - arcs.first > most ? arcs.first + most : arcs.end;
    return arcs;
}

/* A few arcs of each vertex are enough to hold a clique together. */
enum { MUTUAL_CANDIDATES = 4, MUTUAL_SEARCH = 256 };

/* Blocks: a part's outgoing and incoming lists, the parents. It finds a vertex for each union. */
SHARED_RULE bool join_mutual(step_view *step, int32_t vertex)
{
    index_range part = step->given.range;
    arc_lists out = lists_in(step->at[1], part.end - part.first);
    arc_lists in = lists_in(step->at[2], part.end - part.first);
    index_range heads = first_arcs(out, vertex - part.first, MUTUAL_CANDIDATES);
    index_range tails = first_arcs(in, vertex - part.first, MUTUAL_SEARCH);
    for (int32_t arc = heads.first; arc < heads.end; arc++) {
        int32_t back = tails.first;
        while (back < tails.end && in.neighbours[back] != out.neighbours[arc]) {
            back++;
        }
        step->counts.found += back < tails.end && unite(step->at[3], vertex, out.neighbours[arc]);
    }
    return false;
}

/* Blocks: the parents, and another owner's. */
SHARED_RULE bool merge_sets(step_view *step, int32_t vertex)
{
    if (step->at[2][vertex] != vertex) {
        unite(step->at[1], vertex, step->at[2][vertex]);
    }
    return false;
}

/* Blocks: the leaders, the parents. */
SHARED_RULE bool find_roots(step_view *step, int32_t vertex)
{
    step->at[1][vertex] = find_root(step->at[2], vertex);
    return false;
}

SHARED_RULE void record_followers(step_view *step)
{
    int32_t followers = step->followers;
    int32_t first = step->first_follower;
    step->followers = 0;
    step->first_follower = INT32_MAX;
    if (followers == 0) {
        return;
    }
#ifdef __CUDA_ARCH__
    if (!pool_followers(step->leader, &followers, &first)) {
        return;
    }
#endif
    add_to(&step->at[1][step->leader], followers);
    /* Counted from the leader, so that both arrays start as zeros. */
    int32_t *lowest = &step->at[2][step->leader];
    lower_from(lowest, load_word(lowest), first - step->leader);
}

/* Blocks: for each leader the number of its followers, and how far below it the first one is; the
 * leaders. */
SHARED_RULE bool count_followers(step_view *step, int32_t vertex)
{
    int32_t leader = step->at[3][vertex];
    /* A mask, since no branch could foresee it. */
    int32_t follows = -(int32_t)(leader != vertex);
    if (((leader ^ step->leader) & follows) != 0) {
        record_followers(step);
        step->leader = leader;
    }
    int32_t candidate = (vertex | ~follows) & INT32_MAX;
    step->followers -= follows;
    step->first_follower = candidate < step->first_follower ? candidate : step->first_follower;
    return false;
}

/* Blocks: the leaders, which become labels; the two results of count_followers. It finds the
 * components, and the best is the size of the largest. */
SHARED_RULE bool label_vertex(step_view *step, int32_t vertex)
{
    int32_t leader = step->at[1][vertex];
    step->at[1][vertex] = leader + step->at[3][leader];
    step->counts.found += leader == vertex;
    note_best(&step->counts, (unsigned)step->at[2][leader] + 1ULL);
    return false;
}

/* Blocks: the flags, the labels. */
SHARED_RULE bool flag_labels(step_view *step, int32_t vertex)
{
    step->at[1][vertex] = step->at[2][vertex] == vertex;
    return false;
}

/* Blocks: the sizes; the labels; each label's place; its followers. */
SHARED_RULE bool place_sizes(step_view *step, int32_t vertex)
{
    if (step->at[2][vertex] == vertex) {
        step->at[1][step->at[3][vertex]] = step->at[4][vertex] + 1;
    }
    return false;
}

#endif
