/* A part's arcs as edges, for the tasks whose blocks 1 to 3 are its lists, numbers and weights. */
#ifndef CODELETS_FOREST_ARCS_H
#define CODELETS_FOREST_ARCS_H

#include "codelets/forest/tasks.h"

enum { PART_LISTS = 1, PART_NUMBERS, PART_WEIGHTS, AFTER_PART };

/* Calls a rule with a constant for its first argument, so that its loops do not test the type. */
#define FOR_WEIGHT_TYPE(type, rule, ...)                                                           \
    ((type) == WEIGHTS_UINT8    ? rule(WEIGHTS_UINT8, __VA_ARGS__)                                 \
     : (type) == WEIGHTS_DOUBLE ? rule(WEIGHTS_DOUBLE, __VA_ARGS__)                                \
     : (type) == WEIGHTS_INT32  ? rule(WEIGHTS_INT32, __VA_ARGS__)                                 \
                                : rule(WEIGHTS_ONE, __VA_ARGS__))

SHARED_RULE arc_lists lists_of(const forest_view *view)
{
    return lists_in(view->at[PART_LISTS], view->given.part.shape.vertices);
}

SHARED_RULE index_range list_of(const forest_view *view, int32_t vertex)
{
    const int32_t *offsets = &lists_of(view).offsets[vertex - view->given.part.shape.first];
    index_range arcs = {offsets[0], offsets[1]};
    return arcs;
}

SHARED_RULE double weight_of(const forest_view *view, int32_t arc)
{
    return weight_at(view->at[PART_WEIGHTS], view->given.part.weights, arc);
}

SHARED_RULE int64_t number_of(const forest_view *view, int32_t arc)
{
    return number_at(view->at[PART_NUMBERS], view->given.part.number_bytes, arc);
}

SHARED_RULE int64_t entry_of(const forest_view *view, int32_t arc)
{
    return number_of(view, arc) >> view->given.part.is_symmetric;
}

/* Its components are left to the caller. */
SHARED_RULE forest_edge edge_of(const forest_view *view, int32_t tail, int32_t arc)
{
    int32_t head = lists_of(view).neighbours[arc];
    bool is_reverse = view->given.part.is_symmetric && (number_of(view, arc) & 1);
    forest_edge edge = {{weight_of(view, arc), entry_of(view, arc)},
                        {is_reverse ? head : tail, is_reverse ? tail : head},
                        {0, 0}};
    return edge;
}

SHARED_RULE forest_edge labelled_edge(const forest_view *view, const int32_t *labels, int32_t tail,
                                      int32_t arc)
{
    forest_edge edge = edge_of(view, tail, arc);
    edge.components[0] = labels[tail];
    edge.components[1] = labels[lists_of(view).neighbours[arc]];
    return edge;
}

/* The vertex whose list has `arc`. It is not before `low`. */
SHARED_RULE int32_t search_tail(const forest_view *view, int32_t low, int32_t arc)
{
    index_range part = vertices_of(view->given.part.shape);
    for (int32_t count = part.end - low; count > 1;) {
        int32_t step = count / 2;
        low += lists_of(view).offsets[low + step - part.first] <= arc ? step : 0;
        count -= step;
    }
    return low;
}

#endif
