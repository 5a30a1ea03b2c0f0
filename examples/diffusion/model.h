/* u_t = div((1 + u^2) grad u) + u (1 - u) on a square of cells with insulated walls. A step solves
 * the diffusion with the conductivity of the step before, and then adds the growth. */
#ifndef DIFFUSION_MODEL_H
#define DIFFUSION_MODEL_H

#include <coppice/task.h>

#ifdef __CUDACC__
#define ANYWHERE extern "C" __host__ __device__ inline
#else
#define ANYWHERE static inline
#endif

#define TIME_STEP 0.05
#define DIFFUSION_NUMBER 2.0 /* the time step over the square of a cell's width */

/* The cells of one part of u, and the rows of the matrix that a task takes among them. */
typedef struct patch {
    int64_t side;
    int64_t first_cell;
    int64_t cells;
    int64_t first_row;
    int64_t rows;
} patch;

/* Row by row a cell has five entries, less one for each wall. */
ANYWHERE int64_t entries_before(int64_t side, int64_t cell)
{
    int64_t top = side * (side - 1);
    return 5 * cell - (cell < side ? cell : side) - (cell > top ? cell - top : 0) -
           (cell + side - 1) / side - cell / side;
}

/* In ascending order, with the cell itself; -1 beyond a wall. */
ANYWHERE int64_t neighbour(int64_t side, int64_t cell, int k)
{
    int64_t x = cell % side + (k == 3) - (k == 1);
    int64_t y = cell / side + (k == 4) - (k == 0);
    return x >= 0 && x < side && y >= 0 && y < side ? y * side + x : -1;
}

/* `below` and `above` hold the line of cells on either side of the part. */
ANYWHERE void assemble_row(patch at, int64_t row, const double *u, const double *below,
                           const double *above, double *values)
{
    double *next = values + entries_before(at.side, row) - entries_before(at.side, at.first_row);
    double *diagonal = next;
    double sum = 1;
    double own = u[row - at.first_cell];
    for (int k = 0; k < 5; k++) {
        int64_t cell = neighbour(at.side, row, k);
        int64_t i = cell - at.first_cell;
        if (cell == row) {
            diagonal = next++;
        } else if (cell >= 0) {
            double other = i < 0 ? below[i + at.side] : i < at.cells ? u[i] : above[i - at.cells];
            double mean = (own + other) / 2;
            double flow = DIFFUSION_NUMBER * (1 + mean * mean);
            *next++ = -flow;
            sum += flow;
        }
    }
    *diagonal = sum;
}

ANYWHERE double grown(double u)
{
    return u + TIME_STEP * u * (1 - u);
}

#ifdef __cplusplus
extern "C" {
#endif

coppice_task_function rims_cuda, assemble_cuda, grow_cuda;

/* The same steps on one core, without the library. False if there is no memory. */
bool diffuse_serially(int64_t side, int steps, double *u);

#ifdef __cplusplus
}
#endif

#endif
