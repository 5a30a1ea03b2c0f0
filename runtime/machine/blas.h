/* What the BLAS needs from the runtime: one thread in a task, and room for OpenBLAS's buffers. The
 * tasks already fill the cores, so more threads would only compete with them. */
#ifndef RUNTIME_MACHINE_BLAS_H
#define RUNTIME_MACHINE_BLAS_H

#include <coppice/status.h>

/* Both return the count that there was. The first is OpenBLAS's, for the whole process. The second
 * is the calling thread's, which any BLAS that is built on OpenMP follows. */
int set_blas_threads(int count);
int set_openmp_threads(int count);

/* Before that many threads call BLAS at once. OpenBLAS maps a buffer for each on first use, and
 * tries for ever if the process's limits leave no room. */
coppice_status reserve_blas_buffers(int threads);

#endif
