/* A program that runs StarPU itself. */
#ifndef TESTS_RUNTIME_HOST_H
#define TESTS_RUNTIME_HOST_H

#include <stdbool.h>

#define HOST_POLICY "eager"
enum { HOST_WORKERS = 3 };

/* Collective. */
void start_host_starpu(void);

/* A task that occupies a worker until it is released. It gives up after some seconds, so that a
 * call that waits for it fails its test instead of hanging. */
void hold_host_task(void);

/* Waits for it. False if it had given up. */
bool release_host_task(void);

#endif
