#include "codelets/forest/rules.h"
#include "codelets/rule.h"

#define RULE_FUNCTION(kind, rule, least)                                                           \
    RULE_ON_CORES(rule, forest_view, view_forest_step, (least) / 8)
EACH_FOREST_RULE(RULE_FUNCTION)

typedef struct team_codelet {
    coppice_codelet code;
    int64_t least_indices;
} team_codelet;

#define RULE_CODELET(kind, rule, least)                                                            \
    [kind] = {{.name = #rule, rule##_cpu, IF_CUDA(forest_rule_cuda)}, least},
#define LOOP_CODELET(kind, loop, least)                                                            \
    [kind] = {{.name = #loop, loop##_cpu, IF_CUDA(loop##_cuda)}, least},
static const team_codelet codelets[] = {EACH_FOREST_RULE(RULE_CODELET)
                                            EACH_FOREST_LOOP(LOOP_CODELET)};

void submit_forest_step(coppice_context *context, forest_step given,
                        const coppice_operand *operands)
{
    enum { BYTES_WORTH_A_TASK = 1 << 18 };
    const team_codelet *chosen = &codelets[given.kind];
    coppice_task work = {&chosen->code, COPPICE_ARGUMENTS(given), .order.in_sequence = true};
    memcpy(work.operands, operands, sizeof work.operands);
    int64_t indices = given.range.end - given.range.first;
    work.cost.bytes = BYTES_WORTH_A_TASK * (double)indices / (double)chosen->least_indices;
    submit_team(context, work, &given.member, indices, chosen->least_indices);
}
