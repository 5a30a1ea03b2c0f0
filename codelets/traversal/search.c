#include "codelets/traversal/search.h"

/* view_search takes the blocks in this order, and by the same tests. */
void set_search_operands(coppice_task *work, const search_state *state, coppice_operand other)
{
    coppice_operand *next = work->operands;
    *next++ = (coppice_operand){state->tally, COPPICE_CONCURRENT};
    *next++ = other;
    *next++ = (coppice_operand){state->pending, COPPICE_CONCURRENT};
    if (state->rule <= RULE_LEVEL) {
        *next++ = (coppice_operand){state->closed, COPPICE_CONCURRENT};
    }
    if (state->rule != RULE_REACH) {
        *next++ = (coppice_operand){state->value, COPPICE_CONCURRENT};
    }
    if (state->rule == RULE_LEVEL || state->rule == RULE_COLOUR) {
        *next = (coppice_operand){state->extra,
                                  state->rule == RULE_LEVEL ? COPPICE_CONCURRENT : COPPICE_READ};
    }
}
