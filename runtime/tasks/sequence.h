/* Tasks that would only wait for each other on a lone GPU are joined into one, which spares the
 * 25 us that StarPU takes to see one end and start the next. */
#ifndef RUNTIME_TASKS_SEQUENCE_H
#define RUNTIME_TASKS_SEQUENCE_H

#include "runtime/call.h"
#include "runtime/tasks/task.h"

enum { MOST_JOINED_OPERANDS = 16 };

/* False if the task must be submitted by itself. */
bool join_sequence(coppice_context *context, const coppice_task *work);

/* Hand a task of this rank to StarPU, with `operands` in place of its own. */
void submit_here(coppice_context *context, const coppice_task *work,
                 const coppice_operand *operands, int count);

#endif
