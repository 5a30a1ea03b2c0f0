/* What the library's codelets use besides coppice/task.h. A *codelet* is one kind of task, with a
 * function for a core and one for a GPU. CUDA sources include this header too, as extern "C". */
#ifndef RUNTIME_TASKS_CODELET_H
#define RUNTIME_TASKS_CODELET_H

#include <coppice/task.h>

static inline int operand_count(const coppice_task *work)
{
    int count = 0;
    while (count < COPPICE_MAX_OPERANDS && work->operands[count].data != NULL) {
        count++;
    }
    return count;
}

/* Report that the input has no answer at `position`; see open_stage. A kernel lowers the
 * worker's slot to failure_key + position. */
void worker_fail(const coppice_worker *self, int64_t position);

/* Report that a call into CUDA or a library failed. */
void worker_fault(const coppice_worker *self, const char *cause);

/* For helpers that both implementations call. */
#ifdef __CUDACC__
#define ON_HOST_AND_DEVICE __host__ __device__
#else
#define ON_HOST_AND_DEVICE
#endif

/* For a codelet's `cuda` field: a build without CUDA has no .cu file to define the function. */
#ifdef HAVE_CUDA
#define IF_CUDA(function) function
#else
#define IF_CUDA(function) NULL
#endif

#endif
