#include "runtime/machine/blas.h"

#include "runtime/machine/host_memory.h"
#include "runtime/status.h"

#include <starpu.h>
#include <stdatomic.h>

#ifdef HAVE_OPENBLAS_THREADS
int openblas_get_num_threads(void);
void openblas_set_num_threads(int count);
int openblas_get_parallel(void);
#endif

/* Not every build of OpenBLAS exports them. */
void *blas_memory_alloc(int position) __attribute__((weak));
void blas_memory_free(void *buffer) __attribute__((weak));

/* Of the BLAS or the program, if either has OpenMP. */
int omp_get_max_threads(void) __attribute__((weak));
void omp_set_num_threads(int count) __attribute__((weak));

enum { BUFFER_BYTES = 129 << 20, OPENBLAS_WITH_OPENMP = 2 };

int set_blas_threads(int count)
{
#ifdef HAVE_OPENBLAS_THREADS
    int old = openblas_get_num_threads();
    /* With OpenMP it would set only the calling thread's count, which is the program's. */
    if (old != count && openblas_get_parallel() != OPENBLAS_WITH_OPENMP) {
        openblas_set_num_threads(count);
    }
    return old;
#else
    return count;
#endif
}

int set_openmp_threads(int count)
{
    int old = omp_get_max_threads != NULL ? omp_get_max_threads() : count;
    if (old != count) {
        omp_set_num_threads(count);
    }
    return old;
}

coppice_status reserve_blas_buffers(int threads)
{
    static atomic_int reserved; /* a buffer that is freed stays mapped, for any thread */
    if (threads <= reserved || blas_memory_alloc == NULL || blas_memory_free == NULL) {
        return COPPICE_OK;
    }
    int64_t room = room_under_limits();
    if (room == INT64_MAX) {
        return COPPICE_OK;
    }
    int64_t needed = (int64_t)(threads - reserved) * BUFFER_BYTES;
    if (needed > room) {
        return FAIL(COPPICE_OUT_OF_MEMORY,
                    "OpenBLAS needs %lld bytes of host memory for %d threads, and the process's "
                    "limits leave %lld (STARPU_NCPU sets fewer workers)",
                    (long long)needed, threads, (long long)room);
    }
    void *buffers[STARPU_MAXCPUS];
    for (int b = 0; b < threads; b++) {
        buffers[b] = blas_memory_alloc(0);
    }
    for (int b = 0; b < threads; b++) {
        if (buffers[b] != NULL) {
            blas_memory_free(buffers[b]);
        }
    }
    reserved = threads;
    return COPPICE_OK;
}
