/* Measures the speed of this rank's workers, in a few milliseconds for each kind. */
#ifndef RUNTIME_SPEED_PROBE_H
#define RUNTIME_SPEED_PROBE_H

#include "runtime/speed/cost.h"

/* On the calling thread, while the BLAS has one thread. What cannot be measured for want of memory
 * is typical. */
speed probe_core(void);

/* On a worker of that GPU, while no other is probed: they may share their memory. */
speed probe_gpu(void);

#endif
