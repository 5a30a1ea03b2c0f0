/* Boruvka's first round in a symmetric graph, where a list has all the edges of its vertex: each
 * vertex picks its lightest, without atomics or messages. The picks form trees, in each of which
 * exactly two vertices have picked each other. */
#ifndef CODELETS_FOREST_PICK_H
#define CODELETS_FOREST_PICK_H

#include "codelets/forest/arcs.h"

#include <math.h>

/* The blocks of FOREST_PICK after the part: for each vertex the arc, and where it leads. Both are
 * -1 if there is none. */
enum { PICKED_ARCS = AFTER_PART, PICKED_TARGETS };

typedef struct arc_choice {
    double weight;
    int32_t arc;
} arc_choice;

/* Of every `stride`th arc. A list is in the order of its entries, so the first of equals wins. */
SHARED_RULE arc_choice lightest_arc(weight_type type, const forest_view *view, int32_t vertex,
                                    index_range arcs, int32_t stride)
{
    arc_choice best = {INFINITY, -1};
    for (int32_t arc = arcs.first; arc < arcs.end; arc += stride) {
        double weight = weight_at(view->at[PART_WEIGHTS], type, arc);
        bool is_better = (lists_of(view).neighbours[arc] != vertex) & (weight < best.weight);
        best.weight = is_better ? weight : best.weight;
        best.arc = is_better ? arc : best.arc;
    }
    return best;
}

SHARED_RULE void record_pick(const forest_view *view, int32_t vertex, int32_t arc)
{
    words_at(view, PICKED_ARCS)[vertex] = arc;
    words_at(view, PICKED_TARGETS)[vertex] = arc < 0 ? -1 : lists_of(view).neighbours[arc];
}

/* The blocks of FOREST_FOLLOW. A tree's root is the lower of its pair, and -1 stands for no tree.
 * Only long walks leave short cuts, so most graphs' targets are only read. A pair's never change.
 */
enum { FOLLOWED_ROOTS = 1, FOLLOWED_TARGETS };

#endif
