/* The analytic cost of a task, from a worker's speed. Placement never waits for calibration. */
#ifndef RUNTIME_SPEED_COST_H
#define RUNTIME_SPEED_COST_H

#include <coppice/task.h>

/* Of one core or one GPU, in a microsecond; probe.h measures it. */
typedef struct speed {
    double flops;    /* in double precision */
    double integers; /* operations on them */
    double bytes;
} speed;

/* A server's core and a data-centre GPU. They stand in where a measurement would make no
 * difference, or where a plan must not depend on one. */
static const speed TYPICAL_CORE = {35e3, 35e3, 8e3};
static const speed TYPICAL_GPU = {30e6, 30e6, 2e6};

#define GPU_TASK_US 25.0      /* to start a task and see it end */
#define GPU_STEP_US 8.0       /* for each step that waits for the one before */
#define BUS_BYTES_PER_US 25e3 /* between the host and a GPU */

/* Kernels that work in steps do not stream their data, and spend this much on each byte. */
#define OPERATIONS_PER_STEPPED_BYTE 24.0

static inline double core_microseconds(speed core, coppice_cost work)
{
    return 1 + work.flops / core.flops + work.bytes / core.bytes;
}

/* For how long the task would fill the GPU. */
static inline double busy_microseconds(speed gpu, coppice_cost work)
{
    double stepping = work.steps > 0 ? gpu.integers / OPERATIONS_PER_STEPPED_BYTE : gpu.bytes;
    return work.flops / gpu.flops + work.bytes / (stepping < gpu.bytes ? stepping : gpu.bytes);
}

static inline double gpu_microseconds(speed gpu, coppice_cost work)
{
    return GPU_TASK_US + work.steps * GPU_STEP_US + busy_microseconds(gpu, work);
}

#endif
