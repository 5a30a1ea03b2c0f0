#include "codelets/traversal/search.h"

void set_search_operands(task *work, const search_state *state, operand other)
{
    operand *next = work->operands;
    *next++ = (operand){state->tally, CONCURRENT};
    *next++ = other;
    *next++ = (operand){state->pending, CONCURRENT};
    if (state->rule <= RULE_LEVEL) {
        *next++ = (operand){state->closed, CONCURRENT};
    }
    if (state->rule != RULE_REACH) {
        *next++ = (operand){state->value, CONCURRENT};
    }
    if (state->rule == RULE_LEVEL || state->rule == RULE_COLOUR) {
        *next = (operand){state->extra, state->rule == RULE_LEVEL ? CONCURRENT : READ};
    }
}
