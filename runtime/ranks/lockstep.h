/* Keeping the ranks' programs in step. Transfers between ranks match by their order, so ranks that
 * submit different tasks would swap data or wait for ever, and a transfer cannot be withdrawn. With
 * several ranks a program's tasks are therefore held until the ranks have compared them: at the
 * next collective call, or when MOST_HELD_TASKS have gathered. */
#ifndef RUNTIME_RANKS_LOCKSTEP_H
#define RUNTIME_RANKS_LOCKSTEP_H

#include <coppice/task.h>

enum { MOST_HELD_TASKS = 4096 };

/* For a task that has passed check_task. It is copied, with its arguments. */
coppice_status hold_task(coppice_context *context, const coppice_task *work);

/* Collective. Submit the held tasks if all ranks hold the same; else the difference is the fault.
 */
void release_held_tasks(coppice_context *context);

#endif
