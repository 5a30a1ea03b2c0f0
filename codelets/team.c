#include "codelets/team.h"

#include "runtime/machine/owners.h"

void add_to_tally(tally *total, tally counts)
{
    __atomic_fetch_add(&total->found, counts.found, __ATOMIC_RELAXED);
    __atomic_fetch_add(&total->work, counts.work, __ATOMIC_RELAXED);
    __atomic_fetch_add(&total->pending, counts.pending, __ATOMIC_RELAXED);
    for (unsigned long long old = 0; old < counts.best;) {
        old = __sync_val_compare_and_swap(&total->best, old, counts.best);
    }
}

void submit_team(coppice_context *context, coppice_task work, team_member *member, int64_t units,
                 int64_t least_units)
{
    member->count =
        team_size(context, coppice_block_owner(work.operands[0].data), units, least_units);
    work.cost.bytes /= member->count;
    for (coppice_operand *use = work.operands;
         use < work.operands + COPPICE_MAX_OPERANDS && use->data; use++) {
        if (use->mode == COPPICE_CONCURRENT) {
            block_fence(use->data);
        }
    }
    for (member->index = 0; member->index < member->count; member->index++) {
        submit_task(context, &work);
    }
}
