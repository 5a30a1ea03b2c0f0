#include "codelets/rule.cuh"

#include <cmath>
#include <cstring>

extern "C" {
#include "codelets/forest/rules.h"
}

void forest_rule_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
#define RULE_KERNEL(kind, rule, least) rule_kernel<rule, forest_view>,
    // The rules come first in forest_step_kind, so the kind is an index here.
    void (*const kernels[])(forest_view) = {EACH_FOREST_RULE(RULE_KERNEL)};
    forest_view view = view_forest_step(arguments, data);
    launch_over_range(self, kernels[view.given.kind], view);
}
