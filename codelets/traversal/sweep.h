/* Every open vertex of a part looks at its neighbours. For a wide front this beats spreading: it
 * needs no atomic operation, most looks end at the first arc, and only a bitmap has to travel. */
#ifndef CODELETS_TRAVERSAL_SWEEP_H
#define CODELETS_TRAVERSAL_SWEEP_H

#include "codelets/graph/part.h"
#include "codelets/team.h"

/* The vertices that a sweep finds are marked in its output bitmap. */
typedef enum sweep_kind {
    /* Find and close those with a closed neighbour. */
    SWEEP_REACH,
    /* Find those without an open neighbour; the output gets the closed vertices too. `value` keeps
     * an open neighbour of each other vertex, which need not look again until that is closed. */
    SWEEP_PEEL,
    /* `value` becomes the number of open neighbours. Find those without. */
    SWEEP_COUNT,
    /* `value` becomes the lowest open neighbour. */
    SWEEP_LOWEST
} sweep_kind;

typedef struct sweep_plan {
    sweep_kind kind;
    bool is_first;    /* `value` holds nothing yet */
    bool skips_loops; /* a vertex is not its own neighbour */
    int32_t level;    /* for those that a peeling finds, and all that are counted */
} sweep_plan;

/* `output` may be `closed`. `value` is NULL for SWEEP_REACH, and `levels` may be NULL. */
typedef struct sweep_blocks {
    coppice_block *tally;
    coppice_block *output;
    coppice_block *closed;
    coppice_block *value;
    coppice_block *levels;
} sweep_blocks;

/* About `open` vertices of the part are open. */
void submit_sweep(coppice_context *context, sweep_plan plan, sweep_blocks blocks,
                  coppice_block *lists, part_shape shape, int64_t open);

typedef struct sweep_arguments {
    sweep_plan plan;
    part_shape shape;
    bool is_in_place;
    team_member member;
} sweep_arguments;

typedef struct sweep_view {
    sweep_plan plan;
    index_range part;
    arc_lists lists;
    tally *total;
    uint32_t *output;
    uint32_t *closed;
    int32_t *value;
    int32_t *levels;
} sweep_view;

static inline sweep_view view_sweep(const sweep_arguments *given, void *const *data)
{
    int next = given->is_in_place ? 3 : 4;
    sweep_view view = {
        given->plan,           vertices_of(given->shape), lists_in(data[1], given->shape.vertices),
        (tally *)data[0],      (uint32_t *)data[2],       (uint32_t *)data[next - 1],
        (int32_t *)data[next], (int32_t *)data[next + 1]};
    return view;
}

/* A look's outcome so far: a count, or a matching neighbour. */
enum { NO_MATCH = INT32_MAX };

SHARED_RULE int32_t empty_outcome(sweep_kind kind)
{
    return kind == SWEEP_COUNT ? 0 : NO_MATCH;
}

SHARED_RULE int32_t merge_outcomes(sweep_kind kind, int32_t a, int32_t b)
{
    return kind == SWEEP_COUNT ? a + b : a < b ? a : b;
}

SHARED_RULE bool ends_look(sweep_kind kind, int32_t outcome)
{
    return kind <= SWEEP_PEEL && outcome != NO_MATCH;
}

SHARED_RULE bool must_look(sweep_kind kind, const sweep_view *view, int32_t vertex)
{
    return kind != SWEEP_PEEL || view->plan.is_first || has_bit(view->closed, view->value[vertex]);
}

SHARED_RULE int32_t look_at(sweep_kind kind, const sweep_view *view, int32_t vertex, int32_t arc)
{
    int32_t other = view->lists.neighbours[arc];
    bool matches = has_bit(view->closed, other) == (kind == SWEEP_REACH) &&
                   (kind == SWEEP_REACH || other != vertex || !view->plan.skips_loops);
    return kind == SWEEP_COUNT ? matches : matches ? other : NO_MATCH;
}

/* Whether the vertex is found. */
SHARED_RULE bool conclude_look(sweep_kind kind, const sweep_view *view, int32_t vertex,
                               int32_t outcome)
{
    bool found_none = outcome == empty_outcome(kind);
    if (kind == SWEEP_REACH) {
        return !found_none;
    }
    view->value[vertex] = outcome;
    if (view->levels != NULL && (found_none || kind == SWEEP_COUNT)) {
        view->levels[vertex] = view->plan.level; /* a lower bound, if it stays open */
    }
    return found_none;
}

/* A count only makes vertices pending. A peeling's best is the number of levels so far. */
SHARED_RULE tally tally_of_sweep(const sweep_view *view, unsigned long long found)
{
    bool adds_level = view->plan.kind == SWEEP_PEEL && view->levels != NULL && found > 0;
    tally counts = {view->plan.kind == SWEEP_COUNT ? 0 : found, 0, found,
                    adds_level ? (unsigned)view->plan.level + 1ULL : 0};
    return counts;
}

/* One thread writes each word. */
SHARED_RULE void record_word(sweep_kind kind, const sweep_view *view, int32_t word, uint32_t closed,
                             uint32_t found)
{
    /* Other vertices may see these bits within the same sweep, which only brings them in sooner. */
    if (kind == SWEEP_REACH && found != 0) {
        store_word((int32_t *)&view->closed[word], (int32_t)(closed | found));
    }
    uint32_t output = kind == SWEEP_PEEL ? closed | found : found;
    if (view->output != view->closed || found != 0) {
        store_word((int32_t *)&view->output[word], (int32_t)output);
    }
}

coppice_task_function sweep_cuda;

#endif
