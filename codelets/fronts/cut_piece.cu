#include "codelets/fronts/planes.cuh"

extern "C" {
#include "codelets/fronts/cut_piece.h"
}

constexpr int THREADS = 256;
constexpr int COLUMNS = 8; // per thread

template <int PLANES>
static __global__ void cut_piece(const __grid_constant__ cut_piece_arguments cut,
                                 const scalar *__restrict__ source, scalar *__restrict__ target)
{
    source += own_plane<PLANES>() * cut.from.plane_size;
    target += own_plane<PLANES>() * cut.to.plane_size;
    int i = cut.from.rows.begin + blockIdx.x * THREADS + threadIdx.x;
#pragma unroll
    for (int c = 0; c < COLUMNS; c++) {
        int j = cut.from.columns.begin + blockIdx.y * COLUMNS + c;
        if (i < cut.from.rows.end && j < cut.from.columns.end && i >= j) {
            target[piece_column(&cut.to, j) + i] = source[piece_column(&cut.from, j) + i];
        }
    }
}

void cut_piece_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &cut = *static_cast<const cut_piece_arguments *>(arguments);
    dim3 grid(blocks_for(cut.from.rows.end - cut.from.rows.begin, THREADS),
              blocks_for(cut.from.columns.end - cut.from.columns.begin, COLUMNS), cut.planes);
    auto *kernel = cut.planes == 1 ? cut_piece<1> : cut_piece<2>;
    kernel<<<grid, THREADS, 0, stream_of(self)>>>(cut, static_cast<scalar *>(data[1]),
                                                  static_cast<scalar *>(data[0]));
}
