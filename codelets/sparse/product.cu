#include "codelets/sparse/pieces.cuh"

static constexpr int JOINING_THREADS = 128;

static __global__ void __launch_bounds__(JOINING_THREADS) join_split_strips(multiplier with)
{
    __shared__ double sums[JOINING_THREADS];
    int row_bits = with.shape.row_bits;
    int first = with.pattern.split_starts[blockIdx.x];
    int count = (with.pattern.split_starts[blockIdx.x + 1] - first) << row_bits;
    const double *partial =
        with.partial_sums + ((first - first_split_piece(&with.shape)) << row_bits);
    double sum = 0;
#pragma unroll 4
    for (int i = threadIdx.x; i < count; i += JOINING_THREADS) {
        sum += partial[i];
    }
    sums[threadIdx.x] = sum;
    __syncthreads();
    int strip = with.pattern.pieces[first].strip;
    if (threadIdx.x < rows_of_strip(&with.shape, strip)) {
        for (int t = threadIdx.x + (1 << row_bits); t < JOINING_THREADS; t += 1 << row_bits) {
            sum += sums[t];
        }
        finish_row(&with, (strip << row_bits) + threadIdx.x, sum);
    }
}

void product_cuda(const worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const product_arguments *>(arguments);
    for (int c = 0; c < given.terms.columns; c++) {
        multiplier with = multiplier_of(&given, data, c);
        if (with.halo == nullptr && with.x != nullptr) {
            with.x -= with.shape.columns.halo_below;
        }
        (with.shape.is_regular ? launch_regular : launch_irregular)(
            with, {given.first_piece, given.end_piece}, stream_of(self));
        if (with.partial_sums != nullptr) {
            join_split_strips<<<with.shape.count.split_strips, JOINING_THREADS, 0,
                                stream_of(self)>>>(with);
        }
    }
}
