#include "codelets/array/radix.cuh"

extern "C" {
#include "codelets/array/radix.h"
#include "codelets/integers.h"
}

#include <cub/device/device_radix_sort.cuh>

radix_sort::radix_sort(void *workspace, int32_t pairs) : count(pairs), stride(sort_stride(pairs))
{
    keys = static_cast<uint32_t *>(workspace);
    values = keys + stride;
    spare = values + stride;
}

bool radix_sort::run(const coppice_worker *self, uint32_t largest)
{
    cub::DoubleBuffer<uint32_t> key_buffers(keys, spare);
    cub::DoubleBuffer<uint32_t> value_buffers(values, spare + stride);
    size_t bytes = sort_workspace_bytes(count) - 4 * stride * sizeof(uint32_t);
    cudaError_t error =
        cub::DeviceRadixSort::SortPairs(spare + 2 * stride, bytes, key_buffers, value_buffers,
                                        count, 0, bits_for(largest | 1), stream_of(self));
    if (!succeeded(self, error, "a sort on the GPU failed")) {
        return false;
    }
    keys = key_buffers.Current();
    values = value_buffers.Current();
    spare = key_buffers.Alternate();
    return true;
}
