// The product on a GPU: the choice of kernels, and the sums of strips that were split.
#include "codelets/sparse/pieces.cuh"

static constexpr int MOST_THREADS = 1024;

static __global__ void __launch_bounds__(MOST_THREADS) join_split_strips(multiplier with)
{
    __shared__ double sums[MOST_THREADS];
    int row_bits = with.shape.row_bits;
    int first = with.pattern.split_starts[blockIdx.x];
    int count = (with.pattern.split_starts[blockIdx.x + 1] - first) << row_bits;
    const double *partial =
        with.partial_sums + ((first - first_split_piece(&with.shape)) << row_bits);
    follow_earlier_kernel();
    // The height of a strip divides the number of threads, so each thread stays with one row.
    double sum = 0;
#pragma unroll 8
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
        sum += partial[i];
    }
    sums[threadIdx.x] = sum;
    __syncthreads();
    int strip = with.pattern.pieces[first].strip;
    if (threadIdx.x < rows_of_strip(&with.shape, strip)) {
        for (int t = threadIdx.x + (1 << row_bits); t < blockDim.x; t += 1 << row_bits) {
            sum += sums[t];
        }
        finish_row(&with, (strip << row_bits) + threadIdx.x, sum);
    }
}

static void launch_pieces(const multiplier &with, piece_range range, cudaStream_t stream)
{
    const piece_counts &count = with.shape.count;
    int regular_end =
        with.shape.is_regular ? min(range.end, first_split_piece(&with.shape)) : range.first;
    if (regular_end < range.end) {
        launch_irregular(with, {regular_end, range.end}, stream);
    }
    if (range.first < regular_end) {
        launch_regular(with, {range.first, regular_end}, stream);
    }
    if (with.partial_sums != nullptr) {
        int threads = count.split > 16 * count.split_strips ? MOST_THREADS : 128;
        launch_early(join_split_strips, count.split_strips, threads, 0, stream, with);
    }
}

void product_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const product_arguments *>(arguments);
    for (int c = 0; c < given.terms.columns; c++) {
        multiplier with = multiplier_of(&given, data, c);
        if (with.halo == nullptr && with.x != nullptr) {
            with.x -= with.shape.columns.halo_below;
        }
        launch_pieces(with, {given.first_piece, given.end_piece}, stream_of(self));
    }
}
