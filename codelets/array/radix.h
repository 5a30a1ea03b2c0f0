/* The room for a GPU's sort of pairs; see radix.cuh. */
#ifndef CODELETS_ARRAY_RADIX_H
#define CODELETS_ARRAY_RADIX_H

#include <stdint.h>

/* A GPU sorts between two pairs of arrays of this many words, and keeps counts behind them. */
static inline int64_t sort_stride(int64_t arcs)
{
    return (arcs + 63) / 64 * 64;
}

/* The four arrays take 16 bytes a pair; the rest is for the counts. */
static inline int64_t sort_workspace_bytes(int64_t arcs)
{
    return 17 * sort_stride(arcs) + (64 << 10);
}

#endif
