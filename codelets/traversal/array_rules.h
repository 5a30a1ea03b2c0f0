/* The steps that fill and rearrange arrays of words. */
#ifndef CODELETS_TRAVERSAL_ARRAY_RULES_H
#define CODELETS_TRAVERSAL_ARRAY_RULES_H

#include "codelets/graph/batch.h"
#include "codelets/traversal/steps.h"

/* Blocks: the target. */
SHARED_RULE bool fill_words(step_view *step, int32_t index)
{
    step->at[1][index] = step->given.number;
    return false;
}

/* Blocks: the target. */
SHARED_RULE bool shift_words(step_view *step, int32_t index)
{
    step->at[1][index] += step->given.number;
    return false;
}

/* Blocks: a batch's ends; tails and heads, of which it takes those from the number on. */
SHARED_RULE bool pair_up(step_view *step, int32_t index)
{
    arc_ends arc = {step->at[2][step->given.number + index],
                    step->at[3][step->given.number + index]};
    arcs_in(step->at[1])[index] = arc;
    if (index == 0) {
        *step->at[1] = step->given.range.end;
    }
    return false;
}

/* Blocks: the table, the keys, the words. Those of one key are alike. */
SHARED_RULE bool scatter_words(step_view *step, int32_t index)
{
    store_word(&step->at[1][step->at[2][index]], step->at[3][index]);
    return false;
}

/* Blocks: the results, the keys, the table. */
SHARED_RULE bool look_up(step_view *step, int32_t index)
{
    step->at[1][index] = step->at[3][step->at[2][index]];
    return false;
}

#endif
