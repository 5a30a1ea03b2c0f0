// Sums take two launches with a fixed shape, so that they round alike on every run.
#include "codelets/launch.cuh"

extern "C" {
#include "codelets/cg/steps.h"
}

#include <cub/block/block_reduce.cuh>

namespace
{

// So that one thread block can add the totals of all.
constexpr int THREADS = CG_THREAD_BLOCKS;

// The result is thread 0's.
__device__ cg_sums block_total(cg_sums mine)
{
    return cub::BlockReduce<cg_sums, THREADS>().Reduce(mine, [](cg_sums a, cg_sums b) {
        return cg_sums{a.product + b.product, a.squares + b.squares,
                       a.scaled_squares + b.scaled_squares, a.steps + b.steps, a.faults + b.faults};
    });
}

__device__ void leave_block_total(cg_sums *sums, cg_sums mine)
{
    mine = block_total(mine);
    if (threadIdx.x == 0) {
        sums[1 + blockIdx.x] = mine;
    }
}

__global__ void __launch_bounds__(THREADS)
    add_block_totals(cg_sums *sums, int count, bool product_only)
{
    cg_sums total = block_total(threadIdx.x < count ? sums[1 + threadIdx.x] : cg_sums{});
    if (threadIdx.x == 0 && product_only) {
        sums->product = total.product;
    } else if (threadIdx.x == 0) {
        *sums = total;
    }
}

__global__ void __launch_bounds__(THREADS)
    dot(int rows, cg_weights weights, const double *a, const double *b, cg_sums *sums)
{
    cg_sums mine{};
#pragma unroll 4
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < rows; i += gridDim.x * THREADS) {
        mine.product += cg_term(&weights, a[i], b[i]);
    }
    leave_block_total(sums, mine);
}

__global__ void __launch_bounds__(THREADS)
    update(cg_arguments given, double *__restrict__ r, const double *__restrict__ q,
           const double *__restrict__ diagonal, const cg_sums *before, const cg_sums *curvature,
           cg_sums *sums)
{
    int first = blockIdx.x * THREADS + threadIdx.x;
    cg_sums mine{};
    // One thread counts the step, since the sums of all are added.
    given.counts_steps = given.counts_steps && first == 0;
    double alpha = cg_step_length(&given, before, curvature, &mine);
#pragma unroll 2
    for (int i = first; i < given.rows; i += gridDim.x * THREADS) {
        // Loads come first, so that all are in flight together.
        double residual = r[i];
        double change = q[i];
        double pivot = diagonal[i];
        r[i] = residual = alpha != 0 ? residual - alpha * change : residual;
        cg_add_row(&mine, &given.goal.weights, residual, pivot);
    }
    leave_block_total(sums, mine);
}

__global__ void direction(cg_arguments given, double *p, double *x, const double *z,
                          const double *diagonal, const cg_sums *before, const cg_sums *curvature,
                          const cg_sums *after)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < given.rows) {
        double old = p[i];
        double solution = x[i];
        double next = z[i];
        double pivot = given.is_jacobi ? diagonal[i] : 1;
        double alpha = cg_step_length(&given, before, curvature, nullptr);
        x[i] = alpha != 0 ? solution + alpha * old : solution;
        p[i] = next / pivot + cg_memory(before, after) * old;
    }
}

int summing_blocks(int rows)
{
    return min(blocks_for(rows, THREADS), int{CG_THREAD_BLOCKS});
}

double *doubles(void *data)
{
    return static_cast<double *>(data);
}

cg_sums *sums_in(void *data)
{
    return static_cast<cg_sums *>(data);
}

} // namespace

void cg_dot_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const cg_arguments *>(arguments);
    int blocks = summing_blocks(given.rows);
    dot<<<blocks, THREADS, 0, stream_of(self)>>>(given.rows, given.goal.weights, doubles(data[1]),
                                                 doubles(data[2]), sums_in(data[0]));
    add_block_totals<<<1, THREADS, 0, stream_of(self)>>>(sums_in(data[0]), blocks, true);
}

void cg_update_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const cg_arguments *>(arguments);
    int blocks = summing_blocks(given.rows);
    update<<<blocks, THREADS, 0, stream_of(self)>>>(
        given, doubles(data[UPDATE_R]), doubles(data[UPDATE_Q]), doubles(data[UPDATE_DIAGONAL]),
        sums_in(data[UPDATE_BEFORE]), sums_in(data[UPDATE_CURVATURE]), sums_in(data[UPDATE_SUMS]));
    add_block_totals<<<1, THREADS, 0, stream_of(self)>>>(sums_in(data[UPDATE_SUMS]), blocks, false);
}

void cg_direction_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const cg_arguments *>(arguments);
    direction<<<blocks_for(given.rows, 256), 256, 0, stream_of(self)>>>(
        given, doubles(data[DIRECTION_P]), doubles(data[DIRECTION_X]), doubles(data[DIRECTION_Z]),
        given.is_jacobi ? doubles(data[DIRECTION_DIAGONAL]) : nullptr,
        sums_in(data[DIRECTION_BEFORE]), sums_in(data[DIRECTION_CURVATURE]),
        sums_in(data[DIRECTION_AFTER]));
}
