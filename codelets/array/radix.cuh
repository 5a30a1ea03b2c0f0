// A stable sort of 32-bit pairs by their keys, within a task's workspace.
#ifndef CODELETS_ARRAY_RADIX_CUH
#define CODELETS_ARRAY_RADIX_CUH

#include "codelets/launch.cuh"

// A workspace of sort_workspace_bytes. Fill `keys` and `values`, and sort.
struct radix_sort {
    int32_t count;
    uint32_t *keys;
    uint32_t *values;
    uint32_t *spare; // room for 8 bytes a pair, before and after

    radix_sort(void *workspace, int32_t pairs);

    // Orders keys of up to `largest`, and moves the three pointers. False after a fault.
    bool run(const coppice_worker *self, uint32_t largest);

  private:
    int64_t stride;
};

#endif
