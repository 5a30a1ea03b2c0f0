/* The CPU workers that a host's lead keeps on the other ranks' cores; see ranks/leads.h. The policy
 * gives them nothing. They run only the members of host teams that are pinned to them, and block
 * between those, so that they cost the other ranks no time. */
#ifndef RUNTIME_MACHINE_BORROWED_H
#define RUNTIME_MACHINE_BORROWED_H

#include <stdbool.h>

/* The last so many of StarPU's CPU workers, once it has started; and 0 before it stops. */
void set_workers_aside(int workers);
int borrowed_worker_count(void);
bool is_borrowed_worker(int worker);

/* With 1 before a task is submitted to such a worker, and with -1 when that has ended. */
void count_borrowed_task(int worker, int change);

/* For an idle one: blocks unless a task is on its way. */
void await_borrowed_task(int worker);

#endif
