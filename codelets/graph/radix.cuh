// A stable sort of 32-bit pairs by some bits of their keys, within a task's workspace.
#ifndef CODELETS_GRAPH_RADIX_CUH
#define CODELETS_GRAPH_RADIX_CUH

#include "codelets/launch.cuh"

// A workspace of sort_workspace_bytes. Fill `keys` and `values`, and sort.
struct radix_sort {
    int32_t count;
    uint32_t *keys;
    uint32_t *values;
    uint32_t *spare; // room for 8 bytes a pair, before and after

    radix_sort(void *workspace, int32_t pairs);

    // Orders by the lowest `bits`, and moves the three pointers. False after a fault.
    bool run(const coppice_worker *self, int bits);

  private:
    int64_t stride;
};

inline int bits_of(uint32_t value)
{
    return value == 0 ? 1 : 32 - __builtin_clz(value);
}

#endif
