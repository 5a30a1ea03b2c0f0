#include "algorithms/components/strong.h"

#include "algorithms/traversal/peel.h"
#include "algorithms/traversal/remainder.h"
#include "codelets/array/slice.h"
#include "codelets/traversal/strong_rules.h"
#include "codelets/traversal/tarjan.h"
#include "runtime/status.h"

/* A search from the pivot that has not grown wide by then is in a deep or a shattered graph. */
enum { TRIAL_ROUNDS = 5, SMALLEST_CONTRACTION = 1 << 10 };

/* Wait for a step that settles vertices. */
static coppice_status await_closing(traversal *walk)
{
    TRY(await_round(walk, 1));
    note_settled(walk, (int64_t)walk->ways[FORWARD].gained.found);
    return COPPICE_OK;
}

static coppice_status plant_in_hub(traversal *walk)
{
    search *forward = &walk->ways[FORWARD];
    search *backward = &walk->ways[BACKWARD];
    for (search *way = forward; way <= backward; way++) {
        way->rule = RULE_REACH;
        way->closed = new_replicas(walk, BITS);
    }
    TRY(agree_on_blocks(walk, &walk->home));
    submit_step_on_lists(walk, STEP_CHOOSE_PIVOT, NULL);
    TRY(await_round(walk, 1));

    submit_step_for(walk, FORWARD,
                    (holder_step){STEP_PLANT_PIVOT,
                                  EVERYWHERE,
                                  {{forward->closed, COPPICE_CONCURRENT},
                                   {forward->pending, COPPICE_CONCURRENT},
                                   {backward->closed, COPPICE_CONCURRENT},
                                   {backward->pending, COPPICE_CONCURRENT},
                                   {walk->settled, COPPICE_CONCURRENT}},
                                  best_vertex(forward->total.best),
                                  .by_bitmap_words = true});
    assume_pending(walk, forward, 1);
    assume_pending(walk, backward, 1);
    return COPPICE_OK;
}

typedef struct giant {
    replicas members; /* a bitmap */
    int32_t first;
    int64_t size;
} giant;

static coppice_status take_pivots_component(traversal *walk, giant *found)
{
    search *forward = &walk->ways[FORWARD];
    *found = (giant){.members = forward->closed};
    TRY(run_searches(walk, DIRECTIONS));
    if (walk->remainder.lists != NULL) {
        return COPPICE_OK;
    }
    submit_step_for(walk, FORWARD,
                    (holder_step){STEP_CLOSE_REACHED,
                                  AT_HOME,
                                  {{walk->settled, COPPICE_CONCURRENT},
                                   {forward->closed, COPPICE_READ},
                                   {walk->ways[BACKWARD].closed, COPPICE_READ}},
                                  .by_bitmap_words = true});
    share(walk, walk->settled, BITS);
    /* Peeling will add to `settled`, so the component is kept in the forward search's bitmap. */
    for (int h = 0; h < walk->holder_count; h++) {
        submit_slice(walk->context, found->members[h], walk->settled[h], 0,
                     coppice_block_bytes(walk->settled[h]));
    }
    TRY(await_closing(walk));
    found->first = best_vertex(forward->total.best);
    found->size = (int64_t)forward->gained.found;
    return COPPICE_OK;
}

/* Each vertex takes the lowest colour that reaches it, and the lowest that it reaches. Where the
 * two agree it has found its component. Else they split its piece, but never a component. */
static coppice_status colour_pieces(traversal *walk, replicas pieces, replicas leaders)
{
    for (int w = FORWARD; w <= BACKWARD; w++) {
        search *way = &walk->ways[w];
        way->rule = RULE_COLOUR;
        way->extra = pieces;
        submit_step_for(walk, w,
                        (holder_step){STEP_START_COLOURS, EVERYWHERE,
                                      .operands = {{way->pending, COPPICE_CONCURRENT},
                                                   {walk->settled, COPPICE_READ},
                                                   {way->value, COPPICE_CONCURRENT}}});
        assume_pending(walk, way, walk->open);
    }
    TRY(run_searches(walk, DIRECTIONS));
    if (walk->remainder.lists != NULL) {
        return COPPICE_OK;
    }
    submit_step_for(walk, FORWARD,
                    (holder_step){STEP_CLOSE_COLOURED, AT_HOME,
                                  .operands = {{walk->settled, COPPICE_CONCURRENT},
                                               {walk->ways[FORWARD].value, COPPICE_READ},
                                               {walk->ways[BACKWARD].value, COPPICE_READ},
                                               {pieces, COPPICE_CONCURRENT},
                                               {leaders, COPPICE_CONCURRENT}}});
    TRY(await_closing(walk));
    if (walk->open > 0) {
        share(walk, walk->settled, BITS);
        share(walk, pieces, WORDS);
    }
    return COPPICE_OK;
}

static bool goes_on(const traversal *walk)
{
    return walk->open > 0 && walk->remainder.lists == NULL;
}

static void submit_pieces(traversal *walk, step_scope scope, replicas pieces)
{
    submit_step_for(
        walk, FORWARD,
        (holder_step){STEP_START_PIECES, scope,
                      .operands = {{pieces, COPPICE_CONCURRENT}, {walk->settled, COPPICE_READ}}});
}

static coppice_status colour_all(traversal *walk, replicas pieces, replicas leaders)
{
    submit_pieces(walk, EVERYWHERE, pieces);
    while (goes_on(walk)) {
        TRY(colour_pieces(walk, pieces, leaders));
    }
    gather_at_root(walk, leaders, WORDS);
    return COPPICE_OK;
}

coppice_status start_strong_search(traversal *walk, bool *should_contract)
{
    bool is_wide = false;
    TRY(plant_in_hub(walk));
    TRY(start_searches(walk, DIRECTIONS, TRIAL_ROUNDS, &is_wide));
    *should_contract = !is_wide && goes_on(walk) && walk->open >= SMALLEST_CONTRACTION;
    return COPPICE_OK;
}

coppice_status finish_strong_search(traversal *walk, replicas leaders,
                                    coppice_components_info *known)
{
    replicas pieces = new_replicas(walk, WORDS);
    TRY(agree_on_blocks(walk, &walk->home));
    giant first;
    TRY(take_pivots_component(walk, &first));
    TRY(goes_on(walk) ? peel(walk, NULL, NULL) : COPPICE_OK);
    /* Trimming took all the rest, so each of those is a component alone. */
    if (walk->open == 0) {
        known->count = walk->graph->vertices - first.size + 1;
        known->largest = first.size;
    }
    if (first.size > 0) {
        submit_step_for(
            walk, FORWARD,
            (holder_step){STEP_START_LEADERS,
                          goes_on(walk) ? AT_HOME : AT_ROOT,
                          {{leaders, COPPICE_CONCURRENT}, {first.members, COPPICE_READ}},
                          .number = first.first});
    }
    TRY(goes_on(walk) ? colour_all(walk, pieces, leaders) : COPPICE_OK);
    if (walk->remainder.lists != NULL) {
        submit_pieces(walk, AT_ROOT, pieces);
        tarjan_blocks blocks = {
            walk->ways[FORWARD].tally[0], walk->remainder.lists,        leaders[0], pieces[0],
            walk->ways[FORWARD].value[0], walk->ways[BACKWARD].value[0]};
        submit_tarjan(walk->context, blocks, (index_range){0, walk->graph->vertices}, false);
    }
    return COPPICE_OK;
}
