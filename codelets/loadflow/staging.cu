#include "codelets/launch.cuh"

#include <cmath>
#include <cstring>

extern "C" {
#include "codelets/loadflow/staging.h"
}

void stage_rows_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    for (int a = 0; a < FLOW_ARRAYS; a++) {
        copy_on_gpu(self, copy_of_rows(static_cast<const flow_batch *>(arguments), data, a));
    }
}
