/* The way in for a program's own tasks. */
#include "runtime/call.h"
#include "runtime/context.h"
#include "runtime/ranks/lockstep.h"
#include "runtime/tasks/task.h"

coppice_status coppice_submit(coppice_context *context, const coppice_task *task)
{
    if (context == NULL) {
        return refuse_without_context("the context of a task is NULL");
    }
    if (context->ranks == 1) {
        return submit_task(context, task);
    }
    TRY(check_task(context, task));
    return hold_task(context, task);
}
