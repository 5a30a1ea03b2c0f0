#include "codelets/graph/survey.h"

/* Past the position of any arc. A bad arc thus skips the surveys, which would read a half-filled
 * batch. */
static const int64_t AFTER_ALL_ARCS = INT64_C(1) << 47;

static void survey_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const survey_arguments a = *(const survey_arguments *)arguments;
    memset(data[0], 0, (size_t)survey_bytes(a.buckets));
    int32_t *tails = (int32_t *)((survey *)data[0] + 1);
    int32_t *heads = tails + a.buckets.count;
    const arc_ends *arcs = arcs_in(data[1]);
    survey found = {.arcs = *(const int32_t *)data[1]};
    for (int32_t i = 0; i < found.arcs; i++) {
        arc_ends arc = arcs[i];
        tails[arc.from >> a.buckets.shift]++;
        heads[arc.to >> a.buckets.shift] += !a.is_symmetric || arc.from != arc.to;
    }
    for (int32_t i = 0; i < found.arcs && a.type != WEIGHTS_ONE; i++) {
        note_weight(&found, weight_at(data[2], a.type, i));
    }
    *(survey *)data[0] = found;
}

static const coppice_codelet survey_codelet = {
    .name = "survey arcs", survey_cpu, IF_CUDA(survey_cuda)};

void submit_survey(coppice_context *context, coppice_block *result, const arc_batch *batch,
                   bucketing buckets, bool is_symmetric)
{
    survey_arguments a = {buckets, is_symmetric, batch->type};
    submit_task(context, &(coppice_task){&survey_codelet,
                                         {{result, COPPICE_WRITE},
                                          {batch->ends, COPPICE_READ},
                                          {batch->weights, COPPICE_READ}},
                                         COPPICE_ARGUMENTS(a),
                                         .cost = {.bytes = 16.0 * batch->capacity},
                                         .order = {.priority = 1, .position = AFTER_ALL_ARCS}});
}
