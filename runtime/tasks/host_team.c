#include "runtime/tasks/host_team.h"

#include "runtime/data/block_handle.h"
#include "runtime/machine/owners.h"
#include "runtime/tasks/task.h"

/* For a step whose tasks have ended, or could not be submitted. */
static bool was_done(const team_step *step)
{
    return step == NULL || (step->taken >= step->items && was_done(step->before));
}

void do_chores(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    (void)data;
    team_step *step = *(team_step *const *)arguments;
    for (int item; was_done(step->before) && (item = step->taken++) < step->items;) {
        step->chore(step->object, item);
    }
}

coppice_status host_team_open(host_team *team, coppice_context *context, double item_bytes)
{
    *team = (host_team){
        .blocks.context = context, .cores = host_worker_count(context), .item_bytes = item_bytes};
    team->turn = block_create(&team->blocks, first_local_owner(context), 0);
    return store_status(&team->blocks);
}

void host_team_close(host_team *team)
{
    (void)host_team_wait(team);
    store_recycle(&team->blocks);
}

void host_team_submit(host_team *team, const coppice_codelet *kind, team_chore *chore, void *object,
                      int items)
{
    team_step *step = &team->steps[team->step_count];
    *step = (team_step){chore, object, items, 0, team->step_count > 0 ? step - 1 : NULL};
    team->step_count++;
    if (team->cores == 0) {
        do_chores(NULL, NULL, (const void *)&step);
        return;
    }
    team->turn->orders_host_team = true;
    block_fence(team->turn);
    int tasks = items < team->cores ? items : team->cores;
    for (int k = 0; k < tasks; k++) {
        submit_task(team->blocks.context,
                    &(coppice_task){.codelet = kind,
                                    .operands = {{team->turn, COPPICE_CONCURRENT}},
                                    .arguments = (const void *)&step,
                                    .argument_bytes = sizeof(team_step *),
                                    .cost.bytes = team->item_bytes * items / tasks});
    }
}

coppice_status host_team_wait(host_team *team)
{
    const team_step *last = team->step_count > 0 ? &team->steps[team->step_count - 1] : NULL;
    team->step_count = 0;
    if (team->cores > 0 && last != NULL) {
        block_wait(team->turn);
    }
    return was_done(last) ? COPPICE_OK
                          : FAIL(COPPICE_RUNTIME_FAULT, "a team of host tasks did not run");
}
