/* Tasks that would only wait for each other on a GPU are joined into one, which spares the
 * 25 us that StarPU takes to see one end and start the next.
 *
 * A GPU has at most one open *sequence*. It is submitted when it is full, when the context has
 * nothing else to run, or before a task of another GPU that depends on it. Any other use of a block
 * submits them all. So open sequences never depend on each other, and no dependency is lost. */
#ifndef RUNTIME_TASKS_SEQUENCE_H
#define RUNTIME_TASKS_SEQUENCE_H

#include <coppice/task.h>

/* False if the task must be submitted by itself. */
bool join_sequence(coppice_context *context, const coppice_task *work);

#endif
