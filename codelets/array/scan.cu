#include "codelets/launch.cuh"

extern "C" {
#include "codelets/array/scan.h"
}

#include <cub/device/device_scan.cuh>

bool scan_on_gpu(const coppice_worker *self, int32_t *words, int32_t count, void *scratch)
{
    // One word more than `count` is scanned, so that the last becomes the total.
    size_t bytes = scan_scratch_bytes(count);
    return succeeded(
        self, cub::DeviceScan::ExclusiveSum(scratch, bytes, words, count + 1, stream_of(self)),
        "a scan on the GPU failed");
}

static __global__ void find_total(tally *counts, const int32_t *total)
{
    counts->found += *total;
}

void scan_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    int count = *static_cast<const int32_t *>(arguments);
    auto *words = static_cast<int32_t *>(data[1]);
    scan_on_gpu(self, words, count, data[2]);
    find_total<<<1, 1, 0, stream_of(self)>>>(static_cast<tally *>(data[0]), words + count);
}
