/* A core takes four scenarios in the lanes of its vectors, and gives a lane the next as soon as its
 * own has ended. Each lane computes the same bits as a scenario on its own. */
#include "codelets/loadflow/ends.h"

#include "codelets/vectorised.h"

enum { LANES = 4, MOST_BUSES_IN_LANES = 1 << 18, USUAL_ITERATIONS = 8, MOST_BLOCKS = 2048 };

typedef double lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double))));
typedef int64_t lane_bits __attribute__((vector_size(LANES * sizeof(double))));

typedef struct phasor_lanes {
    lanes re;
    lanes im;
} phasor_lanes;

#define REAL lanes
#define WIDTH LANES
#define BITS lane_bits
#define LARGER(a, b) (((a) & ((a) > (b))) | ((b) & ~((a) > (b))))
#define PAIR phasor_lanes
#define NAMED(name) four_##name
#include "codelets/loadflow/sweep_rules.h"

/* Both widths iterate alike: backwards through the levels, then forwards. */
#define ITERATE(width, job, widest)                                                                \
    do {                                                                                           \
        const feeder net = (job)->net;                                                             \
        const width##_state at = width##_view_state(&net.shape, (job)->scratch);                   \
        for (int32_t p = net.shape.supplied - 1; p >= 0; p--) {                                    \
            width##_draw_current(&net, &at, p);                                                    \
            width##_collect_currents(&net, &at, p);                                                \
        }                                                                                          \
        width##_compensate(&net, &at, ALONE, net.shape.held > 0, widest);                          \
        for (int32_t p = net.shape.slacks; p < net.shape.supplied; p++) {                          \
            width##_drop_voltage(&net, &at, p, widest);                                            \
        }                                                                                          \
    } while (0)

/* These give each lane's widest change. */
VECTORISED static void iterate_four(const flow_job *job, int64_t *changes)
{
    lane_bits widest = {0};
    ITERATE(four, job, &widest);
    memcpy(changes, &widest, sizeof widest);
}

static void iterate_one(const flow_job *job, int64_t *changes)
{
    int64_t widest = 0;
    ITERATE(one, job, &widest);
    *changes = widest;
}

RULE regulation regulation_in(const flow_job *job, lane at)
{
    const one_state one = one_view_state(&job->net.shape, job->scratch);
    const four_state four = four_view_state(&job->net.shape, job->scratch);
    return at.width == 1
               ? one_regulation_of(&job->net, &one, 0)
               : four_regulation_of(&job->net, &four, (int)(at.start - (double *)job->scratch));
}

/* The job is passed by value, which tells the compiler that no result overwrites it. */
VECTORISED static void start_scenario(flow_job job, lane at)
{
    start_regulation(&job.net, regulation_in(&job, at), ALONE);
    for (int32_t p = 0; p < job.net.shape.supplied; p++) {
        start_bus(&job, at, p);
    }
}

VECTORISED static void report_scenario(flow_job job, lane at, bool converged, int32_t iterations)
{
    flow_tally tally = empty_tally();
    for (int32_t p = 0; p < job.net.shape.buses; p++) {
        report_bus(&job, at, converged, p, &tally);
    }
    for (int32_t k = 0; k < job.net.shape.branches; k++) {
        report_line(&job, at, converged, k, &tally);
    }
    for (int32_t g = 0; g < job.net.shape.generators; g++) {
        report_generator(&job, at, regulation_in(&job, at), converged, g);
    }
    write_summary(&job, at.scenario, tally, converged, iterations);
}

static int lanes_for(feeder_shape shape, int64_t count)
{
    return count >= LANES && shape.supplied <= MOST_BUSES_IN_LANES ? LANES : 1;
}

static void scenarios_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    flow_job job = view_flow_job(arguments, data);
    if (job.batch.starts_extremes) {
        memset(job.extremes, 0, (size_t)extremes_bytes(job.net.shape));
    }
    int width = lanes_for(job.net.shape, job.batch.count);
    lane at[LANES];
    int32_t iterations[LANES] = {0};
    int64_t before[LANES] = {0};
    int32_t started = 0;
    for (; started < width; started++) {
        at[started] = (lane){(double *)job.scratch + started, width, started};
        start_scenario(job, at[started]);
    }
    for (int32_t ended = 0; ended < job.batch.count;) {
        int64_t changes[LANES];
        (width == LANES ? iterate_four : iterate_one)(&job, changes);
        for (int l = 0; l < width; l++) {
            bool converged = has_converged(changes[l], before[l], job.batch.tolerance);
            before[l] = changes[l];
            /* A lane that has no scenario left goes on iterating its last, and is ignored. */
            if (at[l].scenario >= job.batch.count ||
                (++iterations[l] < job.batch.most_iterations && !converged)) {
                continue;
            }
            report_scenario(job, at[l], converged, iterations[l]);
            ended++;
            before[l] = iterations[l] = 0;
            at[l].scenario = started++;
            if (at[l].scenario < job.batch.count) {
                start_scenario(job, at[l]);
            }
        }
    }
}

flow_job view_flow_job(const flow_batch *batch, void *const *data)
{
    flow_job job = {view_feeder(batch->shape, data[1]), *batch, .scratch = data[2]};
    int next = 3;
    char *inputs = batch->has_inputs ? data[next++] : NULL;
    job.columns = batch->has_columns ? data[next++] : NULL;
    job.extremes = batch->has_extremes ? data[next] : NULL;
    for (int a = 0; a < FLOW_ARRAYS; a++) {
        const flow_array *array = &batch->arrays[a];
        char *staged = a < FIRST_RESULT ? inputs : data[0];
        job.rows[a] = array->row_bytes == 0  ? NULL
                      : array->staged_at < 0 ? array->caller
                                             : staged + array->staged_at;
    }
    return job;
}

coppice_task flow_task(const coppice_codelet *kind, flow_blocks blocks, const flow_batch *batch)
{
    coppice_task work = {kind, .operands = {{blocks.results, COPPICE_WRITE},
                                            {blocks.network, COPPICE_READ},
                                            {blocks.scratch, COPPICE_SCRATCH}}};
    int next = 3;
    if (batch->has_inputs) {
        work.operands[next++] = (coppice_operand){blocks.inputs, COPPICE_READ};
    }
    if (batch->has_columns) {
        work.operands[next++] = (coppice_operand){blocks.columns, COPPICE_READ};
    }
    if (batch->has_extremes) {
        work.operands[next] = (coppice_operand){
            blocks.extremes, batch->starts_extremes ? COPPICE_WRITE : COPPICE_READ_WRITE};
    }
    return work;
}

int64_t flow_scratch_bytes(feeder_shape shape, int64_t count, bool on_gpu, int64_t limit)
{
    int64_t one = state_phasors(shape) * (int64_t)sizeof(phasor);
    int64_t states = lanes_for(shape, count);
    if (on_gpu && one > LARGEST_SHARED_STATE) {
        states = (int64_t)fmax((double)states, fmin(fmin((double)count, MOST_BLOCKS),
                                                    floor((double)limit / (double)one)));
    }
    return states * one + (on_gpu ? GRID_SPACE_BYTES : 0);
}

coppice_cost flow_cost(feeder_shape shape, int64_t count)
{
    double steps = (double)count * shape.supplied * USUAL_ITERATIONS;
    /* A barrier between levels takes a fiftieth of a launch. */
    return (coppice_cost){60 * steps, 8 * steps, shape.levels * 2.0 * USUAL_ITERATIONS / 50};
}

static const coppice_codelet anywhere = {
    .name = "load flow", .cpu = scenarios_cpu, .cuda = IF_CUDA(scenarios_cuda)};
static const coppice_codelet on_a_core = {.name = "load flow", .cpu = scenarios_cpu};

void submit_scenarios(coppice_context *context, flow_blocks blocks, const flow_batch *batch,
                      bool on_cores)
{
    coppice_task work = flow_task(on_cores ? &on_a_core : &anywhere, blocks, batch);
    work.arguments = batch;
    work.argument_bytes = sizeof *batch;
    work.cost = flow_cost(batch->shape, batch->count);
    for (int a = 0; a < FLOW_ARRAYS; a++) {
        work.order.stays_at_owner |=
            batch->arrays[a].row_bytes > 0 && batch->arrays[a].staged_at < 0;
    }
    submit_task(context, &work);
}
