/* traversal/ has the searches behind components and topological sorting. A search advances by
 * sweep.h where its front is wide, and by spread.h where that is narrow.
 *
 * One owner's state of a search, and the rules by which a vertex acts on its neighbours.
 *
 * The arrays cover the whole graph. The entries of the owner's own vertices are the ones that
 * count. The others collect updates, which boundary.h sends to their owners. Every rule reaches the
 * same fixed point in any order, so nothing waits for a level to end. */
#ifndef CODELETS_TRAVERSAL_SEARCH_H
#define CODELETS_TRAVERSAL_SEARCH_H

#include "codelets/graph/part.h"
#include "codelets/team.h"

typedef enum search_rule {
    RULE_REACH,  /* close whatever a closed vertex leads to */
    RULE_TRIM,   /* close a vertex once `value`, its count of open predecessors, is 0 */
    RULE_LEVEL,  /* the same, and `extra` becomes its level */
    RULE_COLOUR, /* the lowest `value` flows on between vertices of equal `extra` */
    RULE_JOIN    /* `value` is a forest of sets, which arcs unite */
} search_rule;

/* Expands to a switch that calls CASE with each rule as a constant. */
#define SWITCH_RULE(rule, CASE)                                                                    \
    switch (rule) {                                                                                \
    case RULE_REACH:                                                                               \
        CASE(RULE_REACH);                                                                          \
        break;                                                                                     \
    case RULE_TRIM:                                                                                \
        CASE(RULE_TRIM);                                                                           \
        break;                                                                                     \
    case RULE_LEVEL:                                                                               \
        CASE(RULE_LEVEL);                                                                          \
        break;                                                                                     \
    case RULE_COLOUR:                                                                              \
        CASE(RULE_COLOUR);                                                                         \
        break;                                                                                     \
    case RULE_JOIN:                                                                                \
        CASE(RULE_JOIN);                                                                           \
        break;                                                                                     \
    }

/* A rule leaves NULL what it does not use. */
typedef struct search_state {
    search_rule rule;
    index_range own; /* the owner's vertices */
    coppice_block *tally;
    coppice_block *pending; /* a bitmap of the vertices that have something to pass on */
    coppice_block *closed;  /* a bitmap */
    coppice_block *value;
    coppice_block *extra;
} search_state;

typedef struct search_view {
    index_range own;
    tally *total;
    uint32_t *pending;
    uint32_t *closed;
    int32_t *value;
    int32_t *extra;
} search_view;

/* Give a task the state's blocks, and one other as its second. */
void set_search_operands(coppice_task *work, const search_state *state, coppice_operand other);

SHARED_RULE search_view view_search(search_rule rule, index_range own, void *const *data)
{
    search_view view = {own, (tally *)data[0], (uint32_t *)data[2], NULL, NULL, NULL};
    data += 3;
    view.closed = rule <= RULE_LEVEL ? (uint32_t *)*data++ : NULL;
    view.value = rule != RULE_REACH ? (int32_t *)*data++ : NULL;
    view.extra = rule == RULE_LEVEL || rule == RULE_COLOUR ? (int32_t *)*data : NULL;
    return view;
}

/* What passes along an arc, or from one owner to another. */
typedef struct offer {
    int32_t value;
    int32_t extra;
} offer;

/* What a pending vertex offers its neighbours. */
SHARED_RULE offer make_offer(search_rule rule, const search_view *view, int32_t vertex)
{
    offer made = {rule == RULE_JOIN ? vertex : 1, 0};
    if (rule == RULE_LEVEL) {
        made.extra = load_word(&view->extra[vertex]) + 1;
    } else if (rule == RULE_COLOUR) {
        made.value = load_word(&view->value[vertex]);
        made.extra = view->extra[vertex];
    }
    return made;
}

/* Account for a vertex whose offer goes out. `best` counts the levels. */
SHARED_RULE void note_offer(search_rule rule, const search_view *view, int32_t vertex, offer made,
                            tally *counts)
{
    counts->work++;
    counts->found += rule == RULE_TRIM || rule == RULE_LEVEL ? set_bit(view->closed, vertex) : 1;
    if (rule == RULE_LEVEL) {
        note_best(counts, (unsigned long long)made.extra);
    }
}

/* Whether `vertex` now has something to pass on: to its neighbours, or to its owner. */
SHARED_RULE bool take_offer(search_rule rule, const search_view *view, int32_t vertex, offer made)
{
    if (rule == RULE_REACH) {
        return !has_bit(view->closed, vertex) && set_bit(view->closed, vertex);
    }
    if (rule == RULE_COLOUR) {
        int32_t old = load_word(&view->value[vertex]);
        return view->extra[vertex] == made.extra &&
               lower_from(&view->value[vertex], old, made.value);
    }
    if (rule == RULE_JOIN) {
        unite(view->value, made.value, vertex);
        return false;
    }
    if (rule == RULE_LEVEL) {
        raise_to(&view->extra[vertex], made.extra);
    }
    /* The counts of closed vertices, and of other owners', start at 0 and only fall. So one offer
     * alone gets true: the last that an own vertex waits for, or the first to another owner's since
     * the last letter. */
    int32_t old = add_to(&view->value[vertex], -made.value);
    return old == (is_within(view->own, vertex) ? made.value : 0);
}

#endif
