// A set of threads takes a scenario through all its iterations, a level at a time. The set is a
// thread block, with its state in shared memory if that fits; for a wide network it is the grid.
#include "codelets/launch.cuh"

#include <cmath>
#include <cooperative_groups.h>
#include <cstring>
#include <cub/block/block_reduce.cuh>

extern "C" {
#include "codelets/loadflow/ends.h"
}

namespace
{

constexpr int BLOCK_THREADS = 128;
constexpr int GRID_THREADS = 512;
constexpr int MOST_GRID_BLOCKS = 1024;
constexpr int FEW_SCENARIOS = 32;

struct grid_space {
    long long widest_change[2]; // by the parity of the iteration
    flow_tally tallies[MOST_GRID_BLOCKS];
};
static_assert(sizeof(grid_space) <= GRID_SPACE_BYTES);

// Returns the widest change that this thread has seen.
template <bool HAS_HELD>
__device__ __forceinline__ int64_t iterate(const flow_job &job, const one_state &at,
                                           thread_set threads)
{
    const feeder *net = &job.net;
    // A block waits for each level's latency, so its divisions come first. A grid waits for memory.
    for (int p = threads.member; p < net->shape.supplied && !threads.is_grid; p += threads.size) {
        one_draw_current(net, &at, p);
    }
    for (int level = net->shape.levels - 1; level >= 0; level--) {
        WAIT(threads);
        for (int p = net->level_starts[level] + threads.member; p < net->level_starts[level + 1];
             p += threads.size) {
            if (threads.is_grid) {
                one_draw_current(net, &at, p);
            }
            one_collect_currents(net, &at, p);
        }
    }
    WAIT(threads);
    int64_t widest = 0;
    one_compensate(net, &at, threads, HAS_HELD, &widest);
    for (int level = 1; level < net->shape.levels; level++) {
        for (int p = net->level_starts[level] + threads.member; p < net->level_starts[level + 1];
             p += threads.size) {
            one_drop_voltage(net, &at, p, &widest);
        }
        WAIT(threads);
    }
    return widest;
}

// Every member gets it. The barriers of an iteration lie between two calls.
template <int THREADS>
__device__ __forceinline__ int64_t widest_of(long long mine, thread_set threads, grid_space *grid,
                                             int iteration)
{
    __shared__ long long by_warp[THREADS / 32];
    for (int step = 16; step > 0; step /= 2) {
        mine = max(mine, __shfl_xor_sync(WHOLE_WARP, mine, step));
    }
    if (threadIdx.x % 32 == 0) {
        by_warp[threadIdx.x / 32] = mine;
    }
    __syncthreads();
    for (int warp = 0; warp < THREADS / 32; warp++) {
        mine = max(mine, by_warp[warp]);
    }
    if (!threads.is_grid) {
        return mine;
    }
    if (threadIdx.x == 0) {
        atomicMax(&grid->widest_change[iteration % 2], mine);
    }
    // The other word is cleared for the next iteration, so no barrier is spent on that.
    if (threads.member == 0) {
        grid->widest_change[(iteration + 1) % 2] = 0;
    }
    WAIT(threads);
    return __ldcg(&grid->widest_change[iteration % 2]);
}

// The first member gets it.
template <int THREADS>
__device__ __forceinline__ flow_tally total_of(flow_tally mine, thread_set threads,
                                               grid_space *grid)
{
    using reduction = cub::BlockReduce<flow_tally, THREADS>;
    __shared__ typename reduction::TempStorage space;
    auto merge = [](flow_tally a, flow_tally b) { return merged_tallies(a, b); };
    mine = reduction(space).Reduce(mine, merge);
    if (threads.is_grid) {
        if (threadIdx.x == 0) {
            grid->tallies[blockIdx.x] = mine;
        }
        WAIT(threads);
        mine = empty_tally();
        for (int b = threadIdx.x; b < gridDim.x && blockIdx.x == 0; b += THREADS) {
            mine = merge(mine, grid->tallies[b]);
        }
        mine = reduction(space).Reduce(mine, merge);
    }
    return mine;
}

template <int THREADS, bool HAS_HELD>
__device__ __forceinline__ void solve(const flow_job &job, int64_t scenario, phasor *state,
                                      thread_set threads, grid_space *grid)
{
    const feeder_shape &shape = job.net.shape;
    lane own = {&state->re, 1, scenario};
    one_state at = one_view_state(&shape, state);
    for (int p = threads.member; p < shape.supplied; p += threads.size) {
        start_bus(&job, own, p);
    }
    if (HAS_HELD) {
        start_regulation(&job.net, one_regulation_of(&job.net, &at, 0), threads);
    }
    if (threads.is_grid && threads.member == 0) {
        grid->widest_change[0] = 0;
    }
    int iterations = 0;
    bool converged = false;
    for (int64_t before = 0; !converged && iterations < job.batch.most_iterations; iterations++) {
        int64_t change =
            widest_of<THREADS>(iterate<HAS_HELD>(job, at, threads), threads, grid, iterations);
        converged = has_converged(change, before, job.batch.tolerance);
        before = change;
    }
    for (int g = threads.member; g < shape.generators; g += threads.size) {
        report_generator(&job, own, one_regulation_of(&job.net, &at, 0), converged, g);
    }
    flow_tally tally = empty_tally();
    for (int p = threads.member; p < shape.buses; p += threads.size) {
        report_bus(&job, own, converged, p, &tally);
    }
    for (int k = threads.member; k < shape.branches; k += threads.size) {
        report_line(&job, own, converged, k, &tally);
    }
    tally = total_of<THREADS>(tally, threads, grid);
    if (threads.member == 0) {
        write_summary(&job, scenario, tally, converged, iterations);
    }
    WAIT(threads);
}

template <bool IN_SHARED_MEMORY, bool HAS_HELD>
__global__ void __launch_bounds__(BLOCK_THREADS)
    solve_by_blocks(const __grid_constant__ flow_job job)
{
    extern __shared__ phasor shared_state[];
    phasor *state = IN_SHARED_MEMORY ? shared_state
                                     : reinterpret_cast<phasor *>(job.scratch) +
                                           blockIdx.x * state_phasors(job.net.shape);
    for (int64_t scenario = blockIdx.x; scenario < job.batch.count; scenario += gridDim.x) {
        solve<BLOCK_THREADS, HAS_HELD>(
            job, scenario, state, {static_cast<int>(threadIdx.x), BLOCK_THREADS, false}, nullptr);
    }
}

template <bool HAS_HELD>
__global__ void __launch_bounds__(GRID_THREADS, 2)
    solve_by_grid(const __grid_constant__ flow_job job)
{
    auto *grid =
        reinterpret_cast<grid_space *>(job.scratch + job.batch.scratch_bytes - GRID_SPACE_BYTES);
    thread_set threads = {static_cast<int>(blockIdx.x * GRID_THREADS + threadIdx.x),
                          static_cast<int>(gridDim.x * GRID_THREADS), true};
    for (int64_t scenario = 0; scenario < job.batch.count; scenario++) {
        solve<GRID_THREADS, HAS_HELD>(job, scenario, reinterpret_cast<phasor *>(job.scratch),
                                      threads, grid);
    }
}

template <bool HAS_HELD> void launch_grid(flow_job job, cudaStream_t stream)
{
    // Before CUDA 12.5 a cooperative launch takes no pointer to a function.
    const void *kernel = reinterpret_cast<const void *>(solve_by_grid<HAS_HELD>);
    // A barrier over the grid needs all its thread blocks to be resident at once.
    int processors = device_attribute(cudaDevAttrMultiProcessorCount);
    int resident = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, GRID_THREADS, 0);
    void *arguments[] = {&job};
    cudaLaunchCooperativeKernel(kernel, min(processors * resident, MOST_GRID_BLOCKS), GRID_THREADS,
                                arguments, 0, stream);
}

template <bool HAS_HELD> void launch(const flow_job &job, cudaStream_t stream)
{
    int64_t state_bytes = state_phasors(job.net.shape) * sizeof(phasor);
    int64_t teams =
        min(int64_t{job.batch.count}, (job.batch.scratch_bytes - GRID_SPACE_BYTES) / state_bytes);
    if (state_bytes <= LARGEST_SHARED_STATE) {
        // A kernel must ask for more than 48 KiB of shared memory.
        cudaFuncSetAttribute(solve_by_blocks<true, HAS_HELD>,
                             cudaFuncAttributeMaxDynamicSharedMemorySize, LARGEST_SHARED_STATE);
        solve_by_blocks<true, HAS_HELD>
            <<<job.batch.count, BLOCK_THREADS, state_bytes, stream>>>(job);
    } else if (is_wide(job.net.shape) && teams < FEW_SCENARIOS) {
        // With a thread block each, so few scenarios would leave most of the GPU idle.
        launch_grid<HAS_HELD>(job, stream);
    } else {
        solve_by_blocks<false, HAS_HELD><<<teams, BLOCK_THREADS, 0, stream>>>(job);
    }
}

} // namespace

void scenarios_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    flow_job job = view_flow_job(static_cast<const flow_batch *>(arguments), data);
    cudaStream_t stream = stream_of(self);
    if (job.batch.starts_extremes) {
        cudaMemsetAsync(job.extremes, 0, extremes_bytes(job.net.shape), stream);
    }
    (job.net.shape.held > 0 ? launch<true> : launch<false>)(job, stream);
}
