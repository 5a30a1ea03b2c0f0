/* Weak components. Each holder unites the ends of its own arcs, and their forests are merged in
 * pairs, so depth costs nothing. */
#include "algorithms/components/components.h"

#include "algorithms/traversal/search.h"
#include "runtime/status.h"

static void submit_merges(traversal *walk, const search *sets)
{
    step_arguments merge = {STEP_MERGE_SETS, .range = {0, walk->graph->vertices}};
    for (int gap = 1; gap < walk->holder_count; gap *= 2) {
        for (int h = 0; h + gap < walk->holder_count; h += 2 * gap) {
            operand operands[MAX_OPERANDS] = {{sets->tally[h], CONCURRENT},
                                              {sets->value[h], CONCURRENT},
                                              {sets->value[h + gap], READ}};
            submit_step_task(walk->context, merge, operands);
            block_drop_copies(sets->value[h + gap]);
        }
    }
}

coppice_status find_weak_leaders(traversal *walk, replicas leaders)
{
    search *sets = &walk->ways[FORWARD];
    sets->rule = RULE_JOIN;
    submit_step_for(walk, FORWARD,
                    (step){STEP_START_SETS, EVERYWHERE, .operands = {{sets->value, CONCURRENT}}});
    submit_fill_all(walk, FORWARD, sets->pending, BITS, 0);
    submit_step_for(
        walk, FORWARD,
        (step){STEP_FILL, AT_HOME, {{sets->pending, CONCURRENT}}, ~0, .by_bitmap_words = true});
    assume_pending(walk, sets, walk->graph->vertices);
    TRY(run_searches(walk, 1));
    submit_merges(walk, sets);
    submit_step_for(walk, FORWARD,
                    (step){STEP_FIND_ROOTS, AT_ROOT,
                           .operands = {{leaders, CONCURRENT}, {sets->value, CONCURRENT}}});
    return COPPICE_OK;
}
