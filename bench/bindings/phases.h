/* What in_c.c and in_petsc.c share: the matrix, and a line of output for each timed phase. */
#ifndef BENCH_BINDINGS_PHASES_H
#define BENCH_BINDINGS_PHASES_H

#include <stdio.h>
#include <time.h>

enum { STENCIL_POINTS = 7, SOLVES = 10, PRODUCTS = 100 };

/* A row of poisson3d:side, with ascending columns. Returns its length. */
static inline int poisson_row(int side, int row, int *columns, double *values)
{
    const int steps[STENCIL_POINTS] = {-side * side, -side, -1, 0, 1, side, side * side};
    int length = 0;
    for (int k = 0; k < STENCIL_POINTS; k++) {
        int at = steps[k] == 0 ? 0 : row / (steps[k] < 0 ? -steps[k] : steps[k]) % side;
        if (steps[k] == 0 || (steps[k] < 0 ? at > 0 : at < side - 1)) {
            columns[length] = row + steps[k];
            values[length++] = steps[k] == 0 ? 6 : -1;
        }
    }
    return length;
}

static inline double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Prints the phase with its wall and CPU seconds since the last call, unless it is NULL. */
static inline void end_phase(const char *name)
{
    static double wall;
    static double cpu;
    if (name != NULL) {
        printf("%s %.6f %.6f\n", name, seconds_on(CLOCK_MONOTONIC) - wall,
               seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu);
    }
    wall = seconds_on(CLOCK_MONOTONIC);
    cpu = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

#endif
