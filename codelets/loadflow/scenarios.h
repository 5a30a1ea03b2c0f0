/* Solving a batch of scenarios, each from its loads to its results. */
#ifndef CODELETS_LOADFLOW_SCENARIOS_H
#define CODELETS_LOADFLOW_SCENARIOS_H

#include "codelets/loadflow/feeder.h"

#include <coppice/loadflow.h>

#include <math.h>
#include <string.h>

/* The arrays that have a row for each scenario. */
enum {
    LOADS_KW,
    LOADS_KVAR,
    SCALES,
    SLACK_VOLTAGES,
    START_VOLTAGES,
    FIRST_RESULT,
    VOLTAGES = FIRST_RESULT,
    CURRENTS,
    LOSSES,
    GENERATOR_KVAR,
    SUMMARIES,
    GENERATOR_SIDES, /* last, since its rows would leave staged doubles unaligned */
    FLOW_ARRAYS
};

typedef struct flow_array {
    int64_t row_bytes; /* 0 if there is none */
    char *caller;      /* on rank 0, the batch's first row */
    coppice_memory memory;
    int64_t staged_at; /* in the batch's inputs or results; -1 if its task reaches the caller's */
} flow_array;

typedef struct flow_batch {
    feeder_shape shape;
    double tolerance;
    int32_t most_iterations;
    int32_t count;
    flow_array arrays[FLOW_ARRAYS];
    int64_t scratch_bytes;
    bool has_inputs;
    bool has_columns;
    bool has_extremes;
    bool starts_extremes;
} flow_batch;

/* `change` and `before` are the widest changes of a voltage in the last two iterations, as in
 * note_change; `before` is 0 in the first. Changes that shrink slowly, as they do near collapse,
 * add up to far more than the last one, so the rest of their geometric series must be small too. */
ON_HOST_AND_DEVICE static inline bool has_converged(int64_t change, int64_t before,
                                                    double tolerance)
{
    double last = 0;
    double earlier = 0;
    memcpy(&last, &change, sizeof last);
    memcpy(&earlier, &before, sizeof earlier);
    if (!(last <= tolerance * tolerance)) {
        return false;
    }
    double step = sqrt(last);
    bool may_be_rounding = step <= 1e-14 || step <= 1e-4 * tolerance; /* which does not shrink */
    return may_be_rounding || last <= tolerance * (sqrt(earlier) - step);
}

/* Of squares, as bits, and the lowest inverted: so both only rise, from zero. */
typedef struct extreme_bits {
    unsigned long long lowest;
    unsigned long long highest;
    unsigned long long outside;
} extreme_bits;

/* By position, and then by line. */
static inline int64_t extremes_bytes(feeder_shape shape)
{
    return ((int64_t)shape.buses + shape.branches) * (int64_t)sizeof(extreme_bits);
}

typedef struct flow_blocks {
    coppice_block *results;
    coppice_block *network;
    coppice_block *scratch;
    /* These may be NULL. */
    coppice_block *inputs;
    coppice_block
        *columns; /* int32 for each supplied position: its column of kW and of kvar, or -1 */
    coppice_block *extremes;
} flow_blocks;

/* What a task sees. */
typedef struct flow_job {
    feeder net;
    flow_batch batch;
    char *rows[FLOW_ARRAYS];
    char *scratch;
    const int32_t *columns;
    extreme_bits *extremes;
} flow_job;

flow_job view_flow_job(const flow_batch *batch, void *const *data);

/* A task on the blocks that view_flow_job expects. */
coppice_task flow_task(const coppice_codelet *kind, flow_blocks blocks, const flow_batch *batch);

/* For batches of up to `count`, on a core alone or on either kind of worker. */
int64_t flow_scratch_bytes(feeder_shape shape, int64_t count, bool on_gpu, int64_t limit);

coppice_cost flow_cost(feeder_shape shape, int64_t count);

/* `on_cores` keeps it from its owner's GPU. */
void submit_scenarios(coppice_context *context, flow_blocks blocks, const flow_batch *batch,
                      bool on_cores);

/* A thread block keeps a state of up to this size in shared memory. That is about 2,000 buses. */
enum { LARGEST_SHARED_STATE = 96 << 10 };

/* A network whose levels are worth sharing among all threads or cores. */
static inline bool is_wide(feeder_shape shape)
{
    return shape.supplied >= 1 << 16 && shape.supplied / shape.levels >= 512;
}

/* After the states in the scratch block, for what thread blocks tell each other. */
enum { GRID_SPACE_BYTES = 128 << 10 };

coppice_task_function scenarios_cuda;

#endif
