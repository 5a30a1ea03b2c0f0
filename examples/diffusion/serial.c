/* The reference: no matrix and no tasks, but Gauss-Seidel sweeps until nothing changes. */
#include "model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double relaxed(int64_t side, int64_t x, int64_t y, const double *old, const double *u)
{
    static const int moves[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    double weights = 1;
    double sum = old[y * side + x];
    for (int m = 0; m < 4; m++) {
        int64_t i = x + moves[m][0];
        int64_t j = y + moves[m][1];
        if (i >= 0 && i < side && j >= 0 && j < side) {
            double face = (old[y * side + x] + old[j * side + i]) / 2;
            double weight = DIFFUSION_NUMBER * (1 + face * face);
            weights += weight;
            sum += weight * u[j * side + i];
        }
    }
    return sum / weights;
}

/* Returns the largest change. */
static double sweep(int64_t side, const double *old, double *u)
{
    double change = 0;
    for (int64_t y = 0; y < side; y++) {
        for (int64_t x = 0; x < side; x++) {
            double next = relaxed(side, x, y, old, u);
            double moved = fabs(next - u[y * side + x]);
            change = moved > change ? moved : change;
            u[y * side + x] = next;
        }
    }
    return change;
}

bool diffuse_serially(int64_t side, int steps, double *u)
{
    size_t bytes = (size_t)(side * side) * sizeof *u;
    double *old = malloc(bytes);
    if (old == NULL) {
        return false;
    }
    for (int step = 0; step < steps; step++) {
        memcpy(old, u, bytes);
        while (sweep(side, old, u) > 1e-14) {
        }
        for (int64_t cell = 0; cell < side * side; cell++) {
            u[cell] += TIME_STEP * u[cell] * (1 - u[cell]);
        }
    }
    free(old);
    return true;
}
