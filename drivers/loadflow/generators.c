/* What the generators gave, gathered over the scenarios. */
#include "drivers/loadflow/study.h"

#include <math.h>
#include <stdlib.h>

coppice_status make_room_for_generators(study *job, size_t scenarios)
{
    size_t count = (size_t)job->network.generators;
    job->generators = calloc(count + 1, sizeof *job->generators);
    job->results.generator_kvar = calloc(count * scenarios + 1, sizeof(double));
    job->results.generator_at_limit = calloc(count * scenarios + 1, sizeof(int32_t));
    if (job->generators == NULL || job->results.generator_kvar == NULL ||
        job->results.generator_at_limit == NULL) {
        return MEMORY_ERROR(&job->run->report);
    }
    for (size_t g = 0; g < count; g++) {
        job->generators[g] = (generator_record){.least_kvar = NAN, .most_kvar = NAN};
    }
    return COPPICE_OK;
}

void note_generators(study *job, int64_t scenario)
{
    int64_t row = scenario * job->network.generators;
    for (int64_t g = 0; g < job->network.generators; g++) {
        generator_record *seen = &job->generators[g];
        seen->least_kvar = fmin(seen->least_kvar, job->results.generator_kvar[row + g]);
        seen->most_kvar = fmax(seen->most_kvar, job->results.generator_kvar[row + g]);
        seen->times_at_lowest += job->results.generator_at_limit[row + g] < 0;
        seen->times_at_highest += job->results.generator_at_limit[row + g] > 0;
    }
}

const char *state_of_generator(const study *job, int64_t g)
{
    const coppice_network *net = &job->network;
    const generator_record *seen = &job->generators[g];
    return net->generator_is_off != NULL && net->generator_is_off[g] ? "off"
           : job->levels[net->generator_bus[g]] < 0                  ? "unsupplied"
           : seen->times_at_lowest > 0 && seen->times_at_highest > 0 ? "at_min_and_max"
           : seen->times_at_lowest > 0                               ? "at_min"
           : seen->times_at_highest > 0                              ? "at_max"
           : isnan(seen->most_kvar)                                  ? ""
                                                                     : "ok";
}
