// A sweep's product with a tile, for a float factor and double vectors, which cuBLAS cannot mix.
#include "codelets/launch.cuh"

extern "C" {
#include "codelets/factor/solve/solve_tile.h"
}

namespace
{

constexpr int WARPS = 16;
constexpr int LOADS = 8; // that a thread has in flight

// y -= L x, or the same with L^T. Forward, a thread block takes 32 rows, and its warps share the
// columns. Backward, a warp takes a column. Either way a warp reads neighbouring elements.
template <sweep DIRECTION, int SIDES>
__global__ void __launch_bounds__(32 * WARPS)
    subtract_widened(solve_tile_arguments given, const float *l, const double *x, double *y)
{
    constexpr bool IS_FORWARD = DIRECTION == FORWARD;
    constexpr int STEP = IS_FORWARD ? WARPS : 32;
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32;
    int stride = tile_stride(given.l.rows);
    int y_rows = IS_FORWARD ? given.l.rows : given.l.columns;
    int x_rows = IS_FORWARD ? given.l.columns : given.l.rows;
    int own = IS_FORWARD ? blockIdx.x * 32 + lane : blockIdx.x * WARPS + warp;
    int first_side = blockIdx.y * SIDES;
    double sums[SIDES] = {};
    for (int first = IS_FORWARD ? warp : lane; first < x_rows && own < y_rows;
         first += LOADS * STEP) {
        float values[LOADS];
#pragma unroll
        for (int e = 0; e < LOADS; e++) {
            int k = first + e * STEP;
            values[e] = k < x_rows ? l[IS_FORWARD ? k * stride + own : own * stride + k] : 0;
        }
#pragma unroll
        for (int e = 0; e < LOADS * SIDES; e++) {
            int k = first + e / SIDES * STEP;
            int side = first_side + e % SIDES;
            sums[e % SIDES] +=
                k < x_rows && side < given.columns ? values[e / SIDES] * x[side * x_rows + k] : 0;
        }
    }
    __shared__ double partial[WARPS][32];
#pragma unroll
    for (int s = 0; s < SIDES; s++) {
        double sum = IS_FORWARD ? 0 : sum_of_lanes<32>(sums[s]);
        if (IS_FORWARD) {
            partial[warp][lane] = sums[s];
            __syncthreads();
            for (int w = 0; w < WARPS && warp == 0; w++) {
                sum += partial[w][lane];
            }
            __syncthreads();
        }
        if ((IS_FORWARD ? warp : lane) == 0 && own < y_rows && first_side + s < given.columns) {
            double *result = y + (first_side + s) * y_rows + own;
            *result = (given.keeps_y ? *result : 0) - sum;
        }
    }
}

template <int SIDES>
void launch(const coppice_worker *self, const solve_tile_arguments &given, void *const *data)
{
    bool is_forward = given.direction == FORWARD;
    dim3 grid(is_forward ? blocks_for(given.l.rows, 32) : blocks_for(given.l.columns, WARPS),
              blocks_for(given.columns, SIDES));
    auto *kernel =
        is_forward ? subtract_widened<FORWARD, SIDES> : subtract_widened<BACKWARD, SIDES>;
    kernel<<<grid, 32 * WARPS, 0, stream_of(self)>>>(given, tile_to_sweep(&given, data),
                                                     static_cast<const double *>(data[2]),
                                                     static_cast<double *>(data[0]));
}

} // namespace

void solve_update_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const solve_tile_arguments *>(arguments);
    (given.columns == 1 ? launch<1> : launch<8>)(self, given, data);
}
