#include "codelets/launch.cuh"

extern "C" {
#include "codelets/verdict/verdict.h"
}

static __global__ void judge(evidence with, failure_report failure)
{
    verdict found = verdict_on(&with, threadIdx.x);
    if (found != X_IS_SOUND) {
        failure.at(found);
    }
}

void verdict_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const verdict_arguments *>(arguments);
    judge<<<1, given.columns, 0, stream_of(self)>>>(evidence_of(&given, data),
                                                    failure_report(self, 0));
}
