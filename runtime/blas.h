/* What OpenBLAS needs from the runtime. With another BLAS these calls do nothing. */
#ifndef RUNTIME_BLAS_H
#define RUNTIME_BLAS_H

#include <coppice/status.h>

/* Returns the count that it had. */
int set_blas_threads(int count);

/* Before that many threads call BLAS at once. OpenBLAS maps a buffer for each on first use, and
 * tries for ever if the process's limits leave no room. */
coppice_status reserve_blas_buffers(int threads);

#endif
