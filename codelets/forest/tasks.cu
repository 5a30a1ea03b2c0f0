#include "codelets/traversal/team.cuh"

#include <cmath>
#include <cstring>

extern "C" {
#include "codelets/forest/rules.h"
}

namespace
{

template <void RULE(const forest_view *, int32_t)>
__global__ void __launch_bounds__(THREADS) apply_rule(forest_view view)
{
    stride_over(view.given.range, [&](int index) {
        if (index < view.given.range.end) {
            RULE(&view, index);
        }
    });
}

} // namespace

void forest_rule_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
#define RULE_KERNEL(kind, rule, least) apply_rule<rule>,
    void (*const kernels[])(forest_view) = {EACH_FOREST_RULE(RULE_KERNEL)};
    forest_view view = view_forest_step(arguments, data);
    kernels[view.given.kind]<<<strided_blocks(view.given.range.end - view.given.range.first),
                               THREADS, 0, stream_of(self)>>>(view);
}
