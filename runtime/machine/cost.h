/* The analytic cost of a task. The rates are round figures for a server core and a data-centre
 * GPU: placement needs only their ratio, and so never waits for calibration. */
#ifndef RUNTIME_MACHINE_COST_H
#define RUNTIME_MACHINE_COST_H

#include <coppice/task.h>

#define CORE_FLOPS_PER_US 35e3
#define CORE_BYTES_PER_US 8e3
#define GPU_FLOPS_PER_US 30e6
#define GPU_BYTES_PER_US 2e6
#define GPU_TASK_US 25.0      /* to start a task and see it end */
#define GPU_STEP_US 8.0       /* for each step that waits for the one before */
#define BUS_BYTES_PER_US 10e3 /* between the host and a GPU */

static inline double core_microseconds(coppice_cost work)
{
    return 1 + work.flops / CORE_FLOPS_PER_US + work.bytes / CORE_BYTES_PER_US;
}

static inline double gpu_microseconds(coppice_cost work)
{
    return GPU_TASK_US + work.steps * GPU_STEP_US + work.flops / GPU_FLOPS_PER_US +
           work.bytes / GPU_BYTES_PER_US;
}

#endif
