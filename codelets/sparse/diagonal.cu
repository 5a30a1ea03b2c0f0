#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/diagonal.h"
}

static __global__ void pick(cmrs_shape shape, const int32_t *offsets, const int32_t *columns,
                            const double *values, double *diagonal)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < shape.rows) {
        pick_diagonal(&shape, row, offsets, columns, values, diagonal);
    }
}

void pick_diagonal_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &shape = *static_cast<const cmrs_shape *>(arguments);
    pick<<<blocks_for(shape.rows, 256), 256, 0, stream_of(self)>>>(
        shape, static_cast<int32_t *>(data[1]), static_cast<int32_t *>(data[2]),
        static_cast<double *>(data[3]), static_cast<double *>(data[0]));
}
