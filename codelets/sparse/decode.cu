#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/decode.h"
}

static constexpr int WARPS = 8;

static __global__ void decode(decoder with)
{
    int p = blockIdx.x * WARPS + threadIdx.x / 32;
    if (p < piece_count(&with.shape)) {
        decode_piece(&with, p, threadIdx.x % 32, 32);
    }
}

void decode_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    decoder with = decoder_of(static_cast<const csr_arguments *>(arguments), data);
    decode<<<blocks_for(piece_count(&with.shape), WARPS), 32 * WARPS, 0, stream_of(self)>>>(with);
}
