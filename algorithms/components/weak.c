#include "algorithms/components/weak.h"

#include "algorithms/traversal/search.h"
#include "runtime/status.h"

void submit_roots(traversal *walk, replicas parents, replicas roots)
{
    step_arguments merge = {STEP_MERGE_SETS, .range = {0, walk->graph->vertices}};
    for (int gap = 1; gap < walk->holder_count; gap *= 2) {
        for (int h = 0; h + gap < walk->holder_count; h += 2 * gap) {
            coppice_operand operands[COPPICE_MAX_OPERANDS] = {
                {walk->ways[FORWARD].tally[h], COPPICE_CONCURRENT},
                {parents[h], COPPICE_CONCURRENT},
                {parents[h + gap], COPPICE_READ}};
            submit_step_task(walk->context, merge, operands);
            block_drop_copies(parents[h + gap]);
        }
    }
    submit_step_for(
        walk, FORWARD,
        (holder_step){STEP_FIND_ROOTS, AT_ROOT,
                      .operands = {{roots, COPPICE_CONCURRENT}, {parents, COPPICE_CONCURRENT}}});
}

coppice_status find_weak_leaders(traversal *walk, replicas leaders, coppice_components_info *known)
{
    (void)known;
    search *sets = &walk->ways[FORWARD];
    sets->rule = RULE_JOIN;
    submit_step_for(walk, FORWARD,
                    (holder_step){STEP_START_SETS, EVERYWHERE,
                                  .operands = {{sets->value, COPPICE_CONCURRENT}}});
    submit_fill_step(walk, FORWARD, EVERYWHERE, sets->pending, BITS, 0);
    /* Only its own vertices are pending at a holder. A union makes none pending, so no letter is
     * ever sent. */
    submit_fill_step(walk, FORWARD, AT_HOME, sets->pending, BITS, ~0);
    assume_pending(walk, sets, walk->graph->vertices);
    TRY(run_searches(walk, 1));
    submit_roots(walk, sets->value, leaders);
    return COPPICE_OK;
}
