#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/imaginary.h"
}

namespace
{

constexpr int THREADS = 256;

// A warp takes one piece.
__global__ void pick(decoder band, const double *values, double *imaginary,
                     int64_t first_row_of_part)
{
    int p = blockIdx.x * (THREADS / 32) + threadIdx.x / 32;
    if (p < piece_count(&band.shape)) {
        pick_imaginary(&band, values, imaginary, first_row_of_part, p, threadIdx.x % 32, 32);
    }
}

} // namespace

void imaginary_diagonal_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const imaginary_arguments *>(arguments);
    pick<<<blocks_for(piece_count(&given.band.shape), THREADS / 32), THREADS, 0, stream_of(self)>>>(
        decoder_of(&given.band, data), static_cast<const double *>(data[1]),
        static_cast<double *>(data[0]), given.first_row_of_part);
}
