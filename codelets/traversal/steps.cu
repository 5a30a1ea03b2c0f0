#include "codelets/rule.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

// Add up a warp's followers of one leader. True for the thread that gets them.
[[maybe_unused]] static __device__ bool pool_followers(int leader, int *followers, int *first)
{
    namespace groups = cooperative_groups;
    auto alike = groups::labeled_partition(groups::coalesced_threads(), leader);
    *followers = groups::reduce(alike, *followers, groups::plus<int>());
    *first = groups::reduce(alike, *first, groups::less<int>());
    return alike.thread_rank() == 0;
}

extern "C" {
#include "codelets/traversal/array_rules.h"
#include "codelets/traversal/set_rules.h"
#include "codelets/traversal/strong_rules.h"
}

namespace
{

template <bool RULE(step_view *, int32_t), step_reach REACH>
__global__ void __launch_bounds__(THREADS) run_step(step_view step)
{
    if constexpr (REACH == EVERY_INDEX) {
        apply_rule<RULE>(step);
    } else {
        stride_over(step.given.range, [&](int index) {
            bool is_inside = index < step.given.range.end;
            uint32_t closed = step.at[REACH == MARKING ? 2 : 1][index / 32];
            bool is_marked = is_inside && !(closed & bit_of(index)) && RULE(&step, index);
            uint32_t marked = __ballot_sync(WHOLE_WARP, is_marked);
            if (index % 32 == 0) {
                step.at[1][index / 32] = REACH == CLOSING ? closed | marked : marked;
            }
            step.counts.found += is_marked && REACH == CLOSING;
        });
    }
    __syncwarp();
    record_followers(&step);
    add_block_to_tally(reinterpret_cast<tally *>(step.at[0]), step.counts);
}

} // namespace

void step_cuda(const coppice_worker *self, void *const *data, const void *arguments)
{
    const auto &given = *static_cast<const step_arguments *>(arguments);
#define STEP_KERNEL(kind, rule, reach) run_step<rule, reach>,
    void (*const kernels[])(step_view) = {EACH_STEP(STEP_KERNEL)};
    launch_over_range(self, kernels[given.kind], view_step(&given, data));
}
