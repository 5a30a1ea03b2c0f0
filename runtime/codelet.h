/* What the implementation of a task sees. CUDA sources include it too, as extern "C". */
#ifndef RUNTIME_CODELET_H
#define RUNTIME_CODELET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct worker {
    void *stream; /* cudaStream_t: queue all work on it, and return without waiting */
    void *blas;   /* cublasHandle_t, bound to that stream */
    /* This worker's slot, which its GPU can write too. A failure at `position`, in the algorithm's
     * own order, lowers it to failure_base + position. */
    unsigned long long *failure;
    unsigned long long failure_base;
    struct coppice_context *context;
} worker;

/* `data` has the address of each of the task's blocks in the worker's memory, then NULLs. */
typedef void codelet_function(const worker *self, void *const *data, const void *arguments);

typedef struct codelet {
    const char *name;
    codelet_function *cpu;
    codelet_function *cuda;
    /* It moves callers' data into objects that must stay sound, so no failure skips it. */
    bool never_skipped;
    /* It is a chain of short kernels, which must not queue behind other streams' long ones. */
    bool urgent;
} codelet;

/* Report that the input has no answer at `position`; see open_stage. */
void worker_fail(const worker *self, int64_t position);

/* Report that a call into CUDA or a library failed. */
void worker_fault(const worker *self, const char *cause);

/* For helpers that both implementations call. */
#ifdef __CUDACC__
#define ON_HOST_AND_DEVICE __host__ __device__
#else
#define ON_HOST_AND_DEVICE
#endif

#ifdef HAVE_CUDA
#define IF_CUDA(function) function
#else
#define IF_CUDA(function) NULL
#endif

#endif
