/* The steps of an iteration on one scenario, for a core or for the threads of a GPU. */
#ifndef CODELETS_LOADFLOW_SWEEPS_H
#define CODELETS_LOADFLOW_SWEEPS_H

#include "codelets/loadflow/feeder.h"

#include <math.h>
#include <string.h>

/* The threads that share a scenario. */
typedef struct team {
    int32_t member;
    int32_t size;
    bool is_grid;
} team;

#ifdef __CUDACC__
#define RULE static __device__ __forceinline__
#define WAIT(crew) ((crew).is_grid ? cooperative_groups::this_grid().sync() : __syncthreads())
#else
#define RULE static inline __attribute__((always_inline))
#define WAIT(crew) ((void)0)
#define ALONE ((team){.size = 1})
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
