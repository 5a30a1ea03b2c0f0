#include "codelets/rule.h"
#include "codelets/traversal/array_rules.h"
#include "codelets/traversal/set_rules.h"
#include "codelets/traversal/strong_rules.h"

_Static_assert((COLOUR_MULTIPLIER * COLOUR_INVERSE) == 1, "colours can be unscrambled");

enum { PIECE = 1 << 13, LEAST_INDICES = 1 << 16 };

typedef bool step_rule(step_view *step, int32_t index);

SHARED_RULE void visit_open(step_view *step, step_rule *rule, step_reach reach, index_range words)
{
    uint32_t *marks = (uint32_t *)step->at[1];
    const uint32_t *closed = (uint32_t *)step->at[reach == MARKING ? 2 : 1];
    for (int32_t word = words.first; word < words.end; word++) {
        uint32_t marked = 0;
        for (uint32_t open = ~closed[word] & bits_below(step->given.range.end, word); open != 0;
             open &= open - 1) {
            int bit = __builtin_ctz(open);
            bool is_marked = rule(step, 32 * word + bit);
            marked |= (uint32_t)is_marked << bit;
            step->counts.found += is_marked && reach == CLOSING;
        }
        marks[word] = reach == CLOSING ? marks[word] | marked : marked;
    }
}

SHARED_RULE void run_step(step_view step, step_rule *rule, step_reach reach)
{
    if (reach == EVERY_INDEX) {
        APPLY_RULE(rule, step, PIECE)
    } else {
        for (index_range piece = {0};
             next_piece(step.given.range, step.given.member, PIECE, &piece);) {
            visit_open(&step, rule, reach, words_of(piece));
        }
    }
    record_followers(&step);
    add_to_tally((tally *)step.at[0], step.counts);
}

#define STEP_FUNCTION(kind, rule, reach)                                                           \
    static void rule##_cpu(const coppice_worker *self, void *const *data, const void *arguments)   \
    {                                                                                              \
        (void)self;                                                                                \
        run_step(view_step(arguments, data), rule, reach);                                         \
    }
EACH_STEP(STEP_FUNCTION)

#define STEP_CODELET(kind, rule, reach) [kind] = {.name = #rule, rule##_cpu, IF_CUDA(step_cuda)},
static const coppice_codelet step_codelets[] = {EACH_STEP(STEP_CODELET)};

void submit_step_task(coppice_context *context, step_arguments given,
                      const coppice_operand *operands)
{
    coppice_task work = {&step_codelets[given.kind], COPPICE_ARGUMENTS(given)};
    memcpy(work.operands, operands, sizeof work.operands);
    int32_t indices = given.range.end - given.range.first;
    work.cost.bytes = 12.0 * indices;
    submit_team(context, work, &given.member, indices, LEAST_INDICES);
}
