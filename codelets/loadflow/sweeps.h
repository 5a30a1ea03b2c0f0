/* The steps of an iteration on one scenario, for a core or for the threads of a GPU. */
#ifndef CODELETS_LOADFLOW_SWEEPS_H
#define CODELETS_LOADFLOW_SWEEPS_H

#include "codelets/loadflow/feeder.h"

#include <math.h>
#include <string.h>

/* The threads that share a scenario: a thread block, a grid, or on cores the members of a team. */
typedef struct thread_set {
    int32_t member;
    int32_t size;
    bool is_grid;
} thread_set;

#ifdef __CUDACC__
#define RULE static __device__ __forceinline__
#define WAIT(threads) ((threads).is_grid ? cooperative_groups::this_grid().sync() : __syncthreads())
#else
#define RULE static inline __attribute__((always_inline))
#define WAIT(threads) ((void)0)
#define ALONE ((thread_set){.size = 1})
#endif

#include "codelets/loadflow/regulation.h"

#define REAL double
#define WIDTH 1
#define BITS int64_t
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define PAIR phasor
#define NAMED(name) one_##name
#include "codelets/loadflow/sweep_rules.h"

#endif
