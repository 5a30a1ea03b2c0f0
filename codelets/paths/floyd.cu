#include "codelets/paths/labels.cuh"

extern "C" {
#include "codelets/paths/floyd.h"
}

namespace
{

// A thread block for each row.
template <label_rule RULE>
__global__ void start(floyd_arguments given, void *cells, arc_lists lists, const void *weights)
{
    int tail = given.first + blockIdx.x;
    int64_t row = cell_of(&given.strip, blockIdx.x, 0);
    for (int head = threadIdx.x; head < given.strip.pitch; head += blockDim.x) {
        set_label(RULE, cells, row + head, head == tail ? source_label(RULE) : given.strip.beyond);
    }
    if (tail >= given.vertices) {
        return;
    }
    __syncthreads();
    for (int arc = lists.offsets[tail] + threadIdx.x; arc < lists.offsets[tail + 1];
         arc += blockDim.x) {
        lower_label<RULE>(cells, row + lists.neighbours[arc],
                          length_at(RULE, weights, given.type, arc));
    }
}

// NARROW cells are unsigned, WIDE ones double, and SIGNED ones labels.
template <typename Cell> __device__ Cell sum_of(Cell first, Cell second)
{
    return first + second;
}

template <> __device__ label sum_of<label>(label first, label second)
{
    return extend(SIGNED, first, second);
}

template <typename Cell> __device__ void lower(Cell &best, Cell first, Cell second)
{
    Cell offer = sum_of(first, second);
    best = offer < best ? offer : best;
}

constexpr int PIVOT_THREADS = 1024;
constexpr int PIVOT_ROWS = TILE * TILE / PIVOT_THREADS; // of a thread

// A thread block for each tile. Each closes the stops' own tile for itself, which saves a launch.
template <typename Cell>
__global__ void __launch_bounds__(PIVOT_THREADS)
    make_pivot(floyd_arguments given, Cell *pivot, const Cell *cells)
{
    __shared__ Cell among[TILE][TILE];
    int64_t pitch = given.strip.pitch;
    const Cell *rows = cells + (given.stop - given.first) * pitch;
    int column = threadIdx.x % TILE;
    int top = threadIdx.x / TILE * PIVOT_ROWS;
    for (int row = top; row < top + PIVOT_ROWS; row++) {
        among[row][column] = rows[row * pitch + given.stop + column];
    }
    __syncthreads();
    for (int k = 0; k < TILE; k++) {
        // Row k and column k, which all read, do not change.
        for (int row = top; row < top + PIVOT_ROWS; row++) {
            Cell offer = sum_of(among[row][k], among[k][column]);
            if (offer < among[row][column]) {
                among[row][column] = offer;
            }
        }
        __syncthreads();
    }
    const Cell *onward = rows + blockIdx.x * TILE + column;
    Cell best[PIVOT_ROWS];
    for (int i = 0; i < PIVOT_ROWS; i++) {
        best[i] = onward[(top + i) * pitch];
    }
#pragma unroll 8
    for (int k = 0; k < TILE; k++) {
        Cell next = onward[k * pitch];
        for (int i = 0; i < PIVOT_ROWS; i++) {
            lower(best[i], among[top + i][k], next);
        }
    }
    for (int i = 0; i < PIVOT_ROWS; i++) {
        pivot[(int64_t{blockIdx.x} * TILE + top + i) * TILE + column] = best[i];
    }
}

// The stops' columns, transposed tile by tile. The update changes them while other thread blocks
// still need them as they were.
template <typename Cell>
__global__ void copy_columns(floyd_arguments given, Cell *copy, const Cell *cells)
{
    for (int i = threadIdx.x; i < TILE * TILE; i += blockDim.x) {
        copy[int64_t{blockIdx.x} * TILE * TILE + i] =
            cells[cell_of(&given.strip, blockIdx.x * TILE + i % TILE, given.stop + i / TILE)];
    }
}

template <typename Cell> struct alignas(16) four {
    Cell at[4];
};

constexpr int UPDATE_THREADS = 128;
constexpr int OWN_ROWS = 8; // by four columns, in a thread's registers
constexpr int DEPTH = 32;   // stops in shared memory

// A thread block for each tile. The stops come DEPTH at a time, and all threads must be done with
// those before the next replace them.
template <typename Cell>
__global__ void __launch_bounds__(UPDATE_THREADS)
    update(int64_t pitch, Cell *cells, const four<Cell> *columns, const four<Cell> *pivot)
{
    constexpr int ACROSS = TILE / 4;
    __shared__ four<Cell> to_stops[DEPTH * ACROSS];
    __shared__ four<Cell> onward[DEPTH * ACROSS];
    int left = threadIdx.x % ACROSS;
    int top = threadIdx.x / ACROSS * OWN_ROWS;
    auto *own = reinterpret_cast<four<Cell> *>(cells + (blockIdx.y * TILE + top) * pitch +
                                               blockIdx.x * TILE) +
                left;
    four<Cell> best[OWN_ROWS];
#pragma unroll
    for (int i = 0; i < OWN_ROWS; i++) {
        best[i] = own[i * pitch / 4];
    }
    for (int first = 0; first < TILE; first += DEPTH) {
        __syncthreads();
#pragma unroll
        for (int i = 0; i < DEPTH * ACROSS; i += UPDATE_THREADS) {
            int at = i + threadIdx.x;
            to_stops[at] = columns[(blockIdx.y * TILE + first) * ACROSS + at];
            onward[at] = pivot[(blockIdx.x * TILE + first) * ACROSS + at];
        }
        __syncthreads();
#pragma unroll 8
        for (int k = 0; k < DEPTH; k++) {
            four<Cell> next = onward[k * ACROSS + left];
            four<Cell> first_legs[] = {to_stops[k * ACROSS + top / 4],
                                       to_stops[k * ACROSS + top / 4 + 1]};
#pragma unroll
            for (int i = 0; i < 4 * OWN_ROWS; i++) {
                lower(best[i / 4].at[i % 4], first_legs[i / 16].at[i / 4 % 4], next.at[i % 4]);
            }
        }
    }
#pragma unroll
    for (int i = 0; i < OWN_ROWS; i++) {
        own[i * pitch / 4] = best[i];
    }
}

template <typename Cell>
void launch_pivot(const floyd_arguments &given, void *const *data, cudaStream_t stream)
{
    make_pivot<<<given.strip.pitch / TILE, PIVOT_THREADS, 0, stream>>>(
        given, static_cast<Cell *>(data[0]), static_cast<const Cell *>(data[1]));
}

template <typename Cell>
void launch_update(const floyd_arguments &given, void *const *data, cudaStream_t stream)
{
    auto *cells = static_cast<Cell *>(data[0]);
    Cell *columns = cells + int64_t{given.strip.rows} * given.strip.pitch;
    dim3 tiles(given.strip.pitch / TILE, given.strip.rows / TILE);
    copy_columns<<<tiles.y, 1024, 0, stream>>>(given, columns, cells);
    update<<<tiles, UPDATE_THREADS, 0, stream>>>(given.strip.pitch, cells,
                                                 reinterpret_cast<const four<Cell> *>(columns),
                                                 static_cast<const four<Cell> *>(data[1]));
}

} // namespace

void floyd_start_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const floyd_arguments *>(arguments);
    label_rule rule = given.strip.rule;
    auto kernel = rule == NARROW ? start<NARROW> : rule == WIDE ? start<WIDE> : start<SIGNED>;
    kernel<<<given.strip.rows, 256, 0, stream_of(self)>>>(
        given, data[0], lists_in(data[1], given.vertices), data[2]);
}

void floyd_pivot_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const floyd_arguments *>(arguments);
    label_rule rule = given.strip.rule;
    auto launch = rule == NARROW ? launch_pivot<unsigned>
                  : rule == WIDE ? launch_pivot<double>
                                 : launch_pivot<label>;
    launch(given, data, stream_of(self));
}

void floyd_update_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const floyd_arguments *>(arguments);
    label_rule rule = given.strip.rule;
    auto launch = rule == NARROW ? launch_update<unsigned>
                  : rule == WIDE ? launch_update<double>
                                 : launch_update<label>;
    launch(given, data, stream_of(self));
}
