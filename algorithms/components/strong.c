/* Strong components. A search forward and backward from a hub takes the giant component, if there
 * is one. Trimming takes what hangs between cycles. Then all that is left is searched at once. */
#include "algorithms/components/components.h"

#include "algorithms/traversal/remainder.h"
#include "algorithms/traversal/search.h"
#include "runtime/status.h"

static coppice_status find_pivot(traversal *walk, int32_t *pivot)
{
    search *forward = &walk->ways[FORWARD];
    for (int p = 0; p < walk->graph->part_count; p++) {
        const graph_part *part = &walk->graph->parts[p];
        operand operands[MAX_OPERANDS] = {
            {forward->tally[walk->holder_of[p]], CONCURRENT}, {part->out, READ}, {part->in, READ}};
        submit_step_task(walk->context,
                         (step_arguments){STEP_CHOOSE_PIVOT, .range = vertices_of(part->shape)},
                         operands);
    }
    TRY(await_round(walk, 1));
    *pivot = pivot_of(forward->total.best);
    return COPPICE_OK;
}

/* Wait for a step that settles vertices. */
static coppice_status await_closing(traversal *walk)
{
    TRY(await_round(walk, 1));
    note_settled(walk, (int64_t)walk->ways[FORWARD].gained.found);
    return COPPICE_OK;
}

/* Every other vertex becomes its own leader for now. */
static coppice_status take_pivots_component(traversal *walk, replicas leaders)
{
    search *forward = &walk->ways[FORWARD];
    search *backward = &walk->ways[BACKWARD];
    for (search *way = forward; way <= backward; way++) {
        way->rule = RULE_REACH;
        way->closed = new_replicas(walk, BITS);
    }
    TRY(agree_on_blocks(walk, &walk->home));
    int32_t pivot = 0;
    TRY(find_pivot(walk, &pivot));
    submit_step_for(walk, FORWARD,
                    (step){STEP_PLANT_PIVOT,
                           EVERYWHERE,
                           {{forward->closed, CONCURRENT},
                            {forward->pending, CONCURRENT},
                            {backward->closed, CONCURRENT},
                            {backward->pending, CONCURRENT},
                            {walk->settled, CONCURRENT}},
                           pivot,
                           .by_bitmap_words = true});
    assume_pending(walk, forward, 1);
    assume_pending(walk, backward, 1);
    TRY(run_searches(walk, DIRECTIONS));
    if (walk->remainder.lists != NULL) {
        return COPPICE_OK;
    }
    submit_step_for(walk, FORWARD,
                    (step){STEP_CLOSE_REACHED,
                           AT_HOME,
                           {{walk->settled, CONCURRENT},
                            {forward->closed, READ},
                            {backward->closed, READ},
                            {leaders, CONCURRENT}},
                           .number = pivot});
    share(walk, walk->settled, BITS);
    return await_closing(walk);
}

/* Each vertex takes the lowest colour that reaches it, and the lowest that it reaches. Where the
 * two agree it has found its component. Elsewhere they split its piece, since a component has one
 * pair.
 */
static coppice_status colour_pieces(traversal *walk, replicas pieces, replicas leaders)
{
    for (int w = FORWARD; w <= BACKWARD; w++) {
        search *way = &walk->ways[w];
        way->rule = RULE_COLOUR;
        way->extra = pieces;
        submit_step_for(walk, w,
                        (step){STEP_START_COLOURS, EVERYWHERE,
                               .operands = {{way->pending, CONCURRENT},
                                            {walk->settled, READ},
                                            {way->value, CONCURRENT}}});
        assume_pending(walk, way, walk->open);
    }
    TRY(run_searches(walk, DIRECTIONS));
    if (walk->remainder.lists != NULL) {
        return COPPICE_OK;
    }
    submit_step_for(walk, FORWARD,
                    (step){STEP_CLOSE_COLOURED, AT_HOME,
                           .operands = {{walk->settled, CONCURRENT},
                                        {walk->ways[FORWARD].value, READ},
                                        {walk->ways[BACKWARD].value, READ},
                                        {pieces, CONCURRENT},
                                        {leaders, CONCURRENT}}});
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

coppice_status find_strong_leaders(traversal *walk, replicas leaders)
{
    replicas pieces = new_replicas(walk, WORDS);
    TRY(take_pivots_component(walk, leaders));
    bool has_leaders = walk->remainder.lists == NULL;
    TRY(goes_on(walk) ? peel(walk, NULL, NULL) : COPPICE_OK);
    if (goes_on(walk)) {
        submit_step_for(walk, FORWARD,
                        (step){STEP_START_PIECES, EVERYWHERE,
                               .operands = {{pieces, CONCURRENT}, {walk->settled, READ}}});
    }
    while (goes_on(walk)) {
        TRY(colour_pieces(walk, pieces, leaders));
    }
    if (has_leaders) {
        gather_at_root(walk, leaders, WORDS);
    }
    if (walk->remainder.lists != NULL) {
        block *scratch[] = {walk->ways[FORWARD].value[0], walk->ways[BACKWARD].value[0], pieces[0]};
        submit_tarjan(walk->context, leaders[0], walk->settled[0], walk->remainder, scratch);
    }
    return COPPICE_OK;
}
