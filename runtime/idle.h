/* StarPU's idle workers spin. Where threads outnumber cores, that starves the ones with work. */
#ifndef RUNTIME_IDLE_H
#define RUNTIME_IDLE_H

/* Between these two, a worker that finds nothing to do sleeps for a moment. */
void idle_workers_sleep(void);
void idle_workers_spin(void);

/* Called by a worker that has found a task. */
void note_worker_busy(void);

#endif
