// Labels and keys that other threads of the kernel are lowering.
#ifndef CODELETS_PATHS_LABELS_CUH
#define CODELETS_PATHS_LABELS_CUH

#include "codelets/launch.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

extern "C" {
#include "codelets/paths/labels.h"
}

// Keys are not negative, so their bits order as they do.
constexpr unsigned NO_KEY = 0x7f800000U;

template <label_rule RULE> using cell_type = std::conditional_t<RULE == NARROW, unsigned, label>;

// Past the first-level cache, which atomic operations do not update.
template <label_rule RULE> __device__ cell_type<RULE> fresh_label(const void *cells, int cell)
{
    return __ldcg(static_cast<const cell_type<RULE> *>(cells) + cell);
}

template <label_rule RULE> __device__ void lower_label(void *cells, int64_t cell, label value)
{
    atomicMin(static_cast<cell_type<RULE> *>(cells) + cell, static_cast<cell_type<RULE>>(value));
}

__device__ inline unsigned least_of_warp(unsigned value)
{
    namespace cg = cooperative_groups;
    return cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), value,
                      cg::less<unsigned>());
}

#endif
