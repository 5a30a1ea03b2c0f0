#include "codelets/cg/steps.h"

static void dot_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const cg_arguments *given = arguments;
    const double *a = data[1];
    const double *b = data[2];
    double sum = 0;
    for (int32_t i = 0; i < given->rows; i++) {
        sum += cg_term(&given->goal.weights, a[i], b[i]);
    }
    ((cg_sums *)data[0])->product = sum;
}

static void update_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const cg_arguments *given = arguments;
    double *restrict r = data[UPDATE_R];
    const double *q = data[UPDATE_Q];
    const double *diagonal = data[UPDATE_DIAGONAL];
    const cg_weights weights = given->goal.weights;
    cg_sums sums = {0};
    double alpha = cg_step_length(given, data[UPDATE_BEFORE], data[UPDATE_CURVATURE], &sums);
    for (int32_t i = 0; i < given->rows; i++) {
        /* Without a step r must stay as it is, even if q is not finite. */
        if (alpha != 0) {
            r[i] -= alpha * q[i];
        }
        cg_add_row(&sums, &weights, r[i], diagonal[i]);
    }
    *(cg_sums *)data[UPDATE_SUMS] = sums;
}

static void direction_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const cg_arguments *given = arguments;
    double *restrict p = data[DIRECTION_P];
    double *restrict x = data[DIRECTION_X];
    const double *z = data[DIRECTION_Z];
    const double *diagonal = given->is_jacobi ? data[DIRECTION_DIAGONAL] : NULL;
    double alpha =
        cg_step_length(given, data[DIRECTION_BEFORE], data[DIRECTION_CURVATURE], &(cg_sums){0});
    double beta = cg_memory(data[DIRECTION_BEFORE], data[DIRECTION_AFTER]);
    for (int32_t i = 0; i < given->rows; i++) {
        if (alpha != 0) {
            x[i] += alpha * p[i];
        }
        p[i] = (diagonal != NULL ? z[i] / diagonal[i] : z[i]) + beta * p[i];
    }
}

static const coppice_codelet dot_codelet = {
    .name = "cg dot", .cpu = dot_cpu, .cuda = IF_CUDA(cg_dot_cuda)};
static const coppice_codelet update_codelet = {
    .name = "cg update", .cpu = update_cpu, .cuda = IF_CUDA(cg_update_cuda)};
static const coppice_codelet direction_codelet = {
    .name = "cg direction", .cpu = direction_cpu, .cuda = IF_CUDA(cg_direction_cuda)};

static coppice_cost passes(int count, int32_t rows)
{
    return (coppice_cost){.flops = (double)count * rows, .bytes = (double)array_bytes(rows, count)};
}

void submit_cg_dot(coppice_context *context, coppice_block *sums, int32_t rows, coppice_block *a,
                   coppice_block *b, cg_weights weights)
{
    cg_arguments given = {.rows = rows, .goal.weights = weights};
    submit_task(context,
                &(coppice_task){&dot_codelet,
                                {{sums, COPPICE_READ_WRITE}, {a, COPPICE_READ}, {b, COPPICE_READ}},
                                COPPICE_ARGUMENTS(given),
                                .cost = passes(2, rows),
                                .order = {.in_sequence = true}});
}

void submit_cg_update(coppice_context *context, coppice_block *sums, const cg_part *part,
                      cg_step step)
{
    cg_arguments given = {part->rows, part->counts_steps, .goal = step.goal};
    submit_task(context, &(coppice_task){&update_codelet,
                                         {[UPDATE_SUMS] = {sums, COPPICE_WRITE},
                                          [UPDATE_R] = {part->r, COPPICE_READ_WRITE},
                                          [UPDATE_Q] = {part->q, COPPICE_READ},
                                          [UPDATE_BEFORE] = {step.before, COPPICE_READ},
                                          [UPDATE_CURVATURE] = {step.curvature, COPPICE_READ},
                                          [UPDATE_DIAGONAL] = {part->diagonal, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(given),
                                         .cost = passes(4, part->rows),
                                         .order = {.in_sequence = true}});
}

void submit_cg_direction(coppice_context *context, const cg_part *part, cg_step step,
                         coppice_block *after)
{
    cg_arguments given = {part->rows, .is_jacobi = part->z == NULL, .goal = step.goal};
    submit_task(context, &(coppice_task){
                             &direction_codelet,
                             {[DIRECTION_P] = {part->p, COPPICE_READ_WRITE},
                              [DIRECTION_X] = {part->x, COPPICE_READ_WRITE},
                              [DIRECTION_Z] = {given.is_jacobi ? part->r : part->z, COPPICE_READ},
                              [DIRECTION_BEFORE] = {step.before, COPPICE_READ},
                              [DIRECTION_CURVATURE] = {step.curvature, COPPICE_READ},
                              [DIRECTION_AFTER] = {after, COPPICE_READ},
                              [DIRECTION_DIAGONAL] = {given.is_jacobi ? part->diagonal : NULL,
                                                      COPPICE_READ}},
                             COPPICE_ARGUMENTS(given),
                             .cost = passes(6, part->rows),
                             .order = {.in_sequence = true}});
}
