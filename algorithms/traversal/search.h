/* Running searches round by round. A round is a team of tasks for each part that has work, after
 * the letters between owners, and ends when the host has read the tallies.
 *
 * A wide front is swept: every open vertex looks back at its neighbours. A narrow one is spread:
 * the pending vertices push along their arcs. Each rule has one fixed point, so neither that
 * choice nor the order of the tasks changes the answer. */
#ifndef ALGORITHMS_TRAVERSAL_SEARCH_H
#define ALGORITHMS_TRAVERSAL_SEARCH_H

#include "algorithms/traversal/traversal.h"
#include "codelets/traversal/sweep.h"

/* A smaller one is not worth a pass over the graph. */
enum { SMALLEST_SWEPT_FRONT = 256 };

search_state state_at(const traversal *walk, const search *way, int holder_index);

/* In place of a census, after a step has made about `count` vertices pending at their owners. */
void assume_pending(const traversal *walk, search *way, int64_t count);

/* Every open vertex looks back, at the vertices from which the search would come to it. */
void submit_looks(traversal *walk, const search *way, sweep_plan plan, replicas output);

/* Run the first `count` ways side by side until nothing is pending, or until the walk has a
 * remainder for one core; then each owner has had all its letters. */
coppice_status run_searches(traversal *walk, int count);

/* The start of run_searches: up to `rounds`, or through the first sweep. */
coppice_status start_searches(traversal *walk, int count, int64_t rounds, bool *is_wide);

#endif
