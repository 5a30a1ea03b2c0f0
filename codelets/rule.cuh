// The rules of rule.h on a GPU.
#ifndef CODELETS_RULE_CUH
#define CODELETS_RULE_CUH

#include "codelets/team.cuh"

template <auto RULE, typename View> __device__ void apply_rule(View &view)
{
    stride_over(view.given.range, [&](int index) {
        if (index < view.given.range.end) {
            RULE(&view, index);
        }
    });
}

template <auto RULE, typename View>
__global__ void __launch_bounds__(THREADS) rule_kernel(View view)
{
    apply_rule<RULE>(view);
}

// Any kernel that strides over the view's range.
template <typename View>
void launch_over_range(const coppice_worker *self, void (*kernel)(View), const View &view)
{
    kernel<<<strided_blocks(view.given.range.end - view.given.range.first), THREADS, 0,
             stream_of(self)>>>(view);
}

#endif
