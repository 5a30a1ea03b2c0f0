#include "codelets/launch.cuh"

extern "C" {
#include "codelets/vectors/map.h"
}

constexpr int THREADS = 256;

static __global__ void map_elements(map_arguments given, double *target, const double *source,
                                    const double *weights)
{
    int row = blockIdx.x * THREADS + threadIdx.x;
    if (row < given.rows) {
        target[int64_t{blockIdx.y} * given.rows + row] =
            mapped(&given, source, weights, row, blockIdx.y);
    }
}

void map_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const map_arguments *>(arguments);
    if (given.rows > 0) {
        map_elements<<<dim3(blocks_for(given.rows, THREADS), given.columns), THREADS, 0,
                       stream_of(self)>>>(given, static_cast<double *>(data[0]),
                                          static_cast<double *>(data[given.source]),
                                          static_cast<double *>(data[given.source + 1]));
    }
}
