#include "codelets/launch.cuh"

extern "C" {
#include "codelets/sparse/product.h"
}

static __global__ void product(product_arguments p, int lanes, const int32_t *offsets,
                               const double *values, const double *x, const double *z, double *y)
{
    const int32_t *columns = offsets + p.a.rows + 1;
    int row = blockIdx.x * (blockDim.x / lanes) + threadIdx.x / lanes;
    int lane = threadIdx.x % lanes;
    x += int64_t{blockIdx.y} * p.a.halo_size;
    double sum = 0;
    if (row < p.a.rows) {
        for (int e = offsets[row] + lane; e < offsets[row + 1]; e += lanes) {
            sum += values[e] * x[columns[e]];
        }
    }
    for (int step = lanes / 2; step > 0; step /= 2) {
        sum += __shfl_down_sync(WHOLE_WARP, sum, step, lanes);
    }
    if (row < p.a.rows && lane == 0) {
        int64_t i = int64_t{blockIdx.y} * p.y_rows + p.first + row;
        y[i] = p.beta == 0 ? p.alpha * sum : p.alpha * sum + p.beta * z[i];
    }
}

void product_cuda(const worker *self, void *const *data, const void *arguments)
{
    const auto &p = *static_cast<const product_arguments *>(arguments);
    int lanes = lanes_per_row(&p.a);
    product<<<dim3(blocks_for(p.a.rows, 256 / lanes), p.columns), 256, 0, stream_of(self)>>>(
        p, lanes, static_cast<int32_t *>(data[1]), static_cast<double *>(data[2]),
        static_cast<double *>(data[3]), static_cast<double *>(data[p.z_is_y ? 0 : 4]),
        static_cast<double *>(data[0]));
}
