// find_windows for a warp.
#ifndef CODELETS_SPARSE_WINDOWS_CUH
#define CODELETS_SPARSE_WINDOWS_CUH

#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/measure.h"
}

constexpr int NO_WINDOW = INT32_MAX;

// Whether they suffice. Lane w gets the first column of window w, or NO_WINDOW.
__device__ inline bool find_windows_in_warp(const csr_arrays &a, int row_bits, int first, int end,
                                            int *window)
{
    // Every window looks at all columns, so each lane keeps its first few.
    constexpr int KEPT = 12;
    int lane = threadIdx.x % 32;
    unsigned kept[KEPT];
#pragma unroll
    for (int k = 0; k < KEPT; k++) {
        kept[k] = column_at(&a, min(first + lane + 32 * k, end - 1));
    }
    *window = NO_WINDOW;
    unsigned covered = 0;
    for (int found = 0; found <= window_count(row_bits); found++) {
        unsigned nearest = UINT32_MAX;
#pragma unroll
        for (unsigned column : kept) {
            nearest = min(nearest, column - covered);
        }
        for (int e = first + lane + 32 * KEPT; e < end; e += 32) {
            nearest = min(nearest, static_cast<unsigned>(column_at(&a, e)) - covered);
        }
        nearest = __reduce_min_sync(WHOLE_WARP, nearest);
        if (uint64_t{covered} + nearest >= INT32_MAX) {
            return true;
        }
        *window = lane == found ? covered + nearest : *window;
        covered += nearest + (1U << offset_bits(row_bits));
    }
    return false;
}

#endif
