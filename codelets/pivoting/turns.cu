#include "codelets/launch.cuh"

extern "C" {
#include "codelets/pivoting/turns.h"
}

// A thread block takes the windows that start within its share of the rows, so it reaches further.
constexpr int THREADS = 512;
constexpr int SHARE = THREADS - WIDEST_WINDOW;

static __global__ void __launch_bounds__(THREADS)
    turn_vectors(turn_arguments given, const column_turn *turns, scalar *x)
{
    int row = blockIdx.x * SHARE + threadIdx.x;
    bool is_mine = row < given.rows && (row - turns[row].place) / SHARE == blockIdx.x;
    x += int64_t{blockIdx.y} * given.stride + row;
    scalar value = !is_mine ? 0
                   : given.step == APPLY_SIGNS
                       ? sign_of(&turns[row]) * *x
                       : turned(&turns[row], sweep(given.step), ALONG_COLUMN, x, 1);
    __syncthreads();
    if (is_mine) {
        *x = value;
    }
}

void turn_on_gpu(const coppice_worker *self, turn_arguments given, const column_turn *turns,
                 scalar *x)
{
    if (given.rows > 0) {
        turn_vectors<<<dim3(blocks_for(given.rows, SHARE), given.columns), THREADS, 0,
                       stream_of(self)>>>(given, turns, x);
    }
}

void turn_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const turn_task *>(arguments);
    turn_on_gpu(self, given.vectors, static_cast<column_turn *>(data[1]) + given.first_turn,
                static_cast<scalar *>(data[0]));
}
