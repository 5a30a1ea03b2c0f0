#include "codelets/launch.cuh"

extern "C" {
#include "codelets/paths/report.h"
}

namespace
{

constexpr int THREADS = 128;

// Neighbouring threads take neighbouring rows, whose cells a group keeps together.
__global__ void total_pieces(report_job job)
{
    int64_t i = int64_t{blockIdx.x} * THREADS + threadIdx.x;
    int rows = job.given.rows;
    if (i < int64_t{rows} * piece_count(job.given.target_count)) {
        job.pieces[i] = total_of_piece(&job, int(i % rows), int(i / rows), nullptr);
    }
}

// A warp fetches 32 pieces of its row at once, and adds them in order.
__global__ void total_rows(report_job job)
{
    int row = blockIdx.x * (THREADS / 32) + threadIdx.x / 32;
    int lane = threadIdx.x % 32;
    int pieces = piece_count(job.given.target_count);
    if (row >= job.given.rows) {
        return;
    }
    row_total total = empty_total();
    for (int first = 0; first < pieces; first += 32) {
        row_total mine = first + lane < pieces
                             ? job.pieces[int64_t{first + lane} * job.given.rows + row]
                             : empty_total();
        for (int k = 0; k < 32; k++) {
            add_total(&total, __shfl_sync(WHOLE_WARP, int(mine.pairs), k),
                      __shfl_sync(WHOLE_WARP, mine.sum, k),
                      __shfl_sync(WHOLE_WARP, mine.greatest, k));
        }
    }
    if (lane == 0) {
        job.totals[row] = total;
    }
}

__device__ void read_cell(const report_job &job, int row, int column, double &distance)
{
    distance = reported_distance(&job, row, vertex_in(job.given.sources, job.listed, row),
                                 vertex_in(job.given.targets, job.listed, column));
}

__device__ void read_cell(const report_job &job, int row, int column, int32_t &predecessor)
{
    predecessor = reported_predecessor(&job, row, column);
}

// A tile of 32 by 32 is read as the table has it, and written by rows.
template <typename Value> __global__ void write_rows(report_job job, int columns)
{
    // The extra column keeps the cells of one column in different banks.
    __shared__ Value tile[32][33];
    int across = blocks_for(columns, 32);
    int top = blockIdx.x / across * 32;
    int left = blockIdx.x % across * 32;
    int lane = threadIdx.x % 32;
    for (int k = threadIdx.x / 32; k < 32; k += THREADS / 32) {
        int row = job.given.table.lanes == 1 ? k : lane;
        int column = job.given.table.lanes == 1 ? lane : k;
        if (top + row < job.given.rows && left + column < columns) {
            read_cell(job, top + row, left + column, tile[row][column]);
        }
    }
    __syncthreads();
    auto *output = static_cast<Value *>(job.given.output);
    for (int row = threadIdx.x / 32; row < 32; row += THREADS / 32) {
        if (top + row < job.given.rows && left + lane < columns) {
            output[int64_t{top + row} * columns + left + lane] = tile[row][lane];
        }
    }
}

template <typename Value> void launch_rows(const report_job &job, int columns, cudaStream_t stream)
{
    int tiles = blocks_for(job.given.rows, 32) * blocks_for(columns, 32);
    if (job.given.output != nullptr && tiles > 0) {
        write_rows<Value><<<tiles, THREADS, 0, stream>>>(job, columns);
    }
}

} // namespace

void report_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    report_job job = view_report(data, arguments);
    cudaStream_t stream = stream_of(self);
    if (is_tree(job.given.table.rule)) {
        launch_rows<int32_t>(job, job.given.vertices, stream);
        return;
    }
    int64_t pieces = int64_t{job.given.rows} * piece_count(job.given.target_count);
    total_pieces<<<max(1, blocks_for(pieces, THREADS)), THREADS, 0, stream>>>(job);
    total_rows<<<blocks_for(job.given.rows, THREADS / 32), THREADS, 0, stream>>>(job);
    launch_rows<double>(job, job.given.target_count, stream);
}
