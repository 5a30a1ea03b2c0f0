#include "codelets/cg/steps.h"

static void dot_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const cg_arguments *given = arguments;
    const double *a = data[1];
    const double *b = data[given->is_square ? 1 : 2];
    double sum = 0;
    for (int32_t i = 0; i < given->rows; i++) {
        sum += a[i] * b[i];
    }
    ((cg_sums *)data[0])->product = sum;
}

static void update_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const cg_arguments *given = arguments;
    double *restrict r = data[UPDATE_R];
    const double *q = data[UPDATE_Q];
    const double *diagonal = given->has_diagonal ? data[UPDATE_DIAGONAL] : NULL;
    cg_sums sums = {0};
    double alpha = cg_step_length(given, data[UPDATE_BEFORE], data[UPDATE_CURVATURE], &sums);
    for (int32_t i = 0; i < given->rows; i++) {
        if (alpha != 0) {
            r[i] -= alpha * q[i];
        }
        sums.squares += r[i] * r[i];
        if (diagonal != NULL) {
            sums.product += r[i] * r[i] / diagonal[i];
            sums.faults += diagonal[i] <= 0;
        }
    }
    *(cg_sums *)data[UPDATE_SUMS] = sums;
}

static void direction_cpu(const worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const cg_arguments *given = arguments;
    double *restrict p = data[DIRECTION_P];
    double *restrict x = data[DIRECTION_X];
    const double *z = data[DIRECTION_Z];
    const double *diagonal = given->has_diagonal ? data[DIRECTION_DIAGONAL] : NULL;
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

static const codelet dot_codelet = {.name = "cg dot", .cpu = dot_cpu, .cuda = IF_CUDA(cg_dot_cuda)};
static const codelet update_codelet = {
    .name = "cg update", .cpu = update_cpu, .cuda = IF_CUDA(cg_update_cuda)};
static const codelet direction_codelet = {
    .name = "cg direction", .cpu = direction_cpu, .cuda = IF_CUDA(cg_direction_cuda)};

static cost passes(int count, int32_t rows)
{
    return (cost){.flops = (double)count * rows, .bytes = (double)array_bytes(rows, count)};
}

void submit_cg_dot(coppice_context *context, block *sums, int32_t rows, block *a, block *b)
{
    cg_arguments given = {.rows = rows, .is_square = a == b};
    submit(context, &(task){&dot_codelet,
                            {{sums, READ_WRITE}, {a, READ}, {a == b ? NULL : b, READ}},
                            ARGUMENTS(given),
                            .cost = passes(2, rows),
                            .order = {.in_sequence = true}});
}

void submit_cg_update(coppice_context *context, block *sums, const cg_part *part, cg_step step)
{
    cg_arguments given = {part->rows, part->counts_steps, part->diagonal != NULL,
                          .enough = step.enough};
    submit(context, &(task){&update_codelet,
                            {[UPDATE_SUMS] = {sums, WRITE},
                             [UPDATE_R] = {part->r, READ_WRITE},
                             [UPDATE_Q] = {part->q, READ},
                             [UPDATE_BEFORE] = {step.before, READ},
                             [UPDATE_CURVATURE] = {step.curvature, READ},
                             [UPDATE_DIAGONAL] = {part->diagonal, READ}},
                            ARGUMENTS(given),
                            .cost = passes(4, part->rows),
                            .order = {.in_sequence = true}});
}

void submit_cg_direction(coppice_context *context, const cg_part *part, cg_step step, block *after)
{
    cg_arguments given = {part->rows, .has_diagonal = part->diagonal != NULL,
                          .enough = step.enough};
    submit(context, &(task){&direction_codelet,
                            {[DIRECTION_P] = {part->p, READ_WRITE},
                             [DIRECTION_X] = {part->x, READ_WRITE},
                             [DIRECTION_Z] = {given.has_diagonal ? part->r : part->z, READ},
                             [DIRECTION_BEFORE] = {step.before, READ},
                             [DIRECTION_CURVATURE] = {step.curvature, READ},
                             [DIRECTION_AFTER] = {after, READ},
                             [DIRECTION_DIAGONAL] = {part->diagonal, READ}},
                            ARGUMENTS(given),
                            .cost = passes(6, part->rows),
                            .order = {.in_sequence = true}});
}
