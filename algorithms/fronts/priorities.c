/* The order in which a factorisation's ready tasks run. */
#include "algorithms/fronts/planner.h"

#include "codelets/integers.h"
#include "runtime/machine/owners.h"

/* Priorities that one front's tasks spread over. */
static int priority_span(const front *of)
{
    return 3 * of->pivot_segments + 2;
}

/* The postorder keeps the fewest updates alive. Assembly comes first, since it frees them. */
static void order_for_memory(front *of, int last)
{
    of->priority = last;
    for (int j = 0; j < of->segments; j++) {
        int left = (int)larger(of->pivot_segments - j, 0);
        of->priorities[j] = (column_priority){.update = last + (left > 0 ? 3 * left - 2 : 0),
                                              .assembly = last + priority_span(of) - 1};
    }
}

/* Several workers go by the longest way to the root. A column of a front's update is as pressing as
 * the parent's column that it first lands in, so a parent starts while its children finish. */
static void order_for_time(front *of)
{
    for (int s = of->parent != NULL ? of->parent->segments - 1 : -1; s >= 0; s--) {
        for (int o = of->first_overlap[s]; o < of->first_overlap[s + 1]; o++) {
            int pressing = of->parent->priorities[s].assembly + 1;
            of->priorities[of->overlaps[o].segment] = (column_priority){pressing, pressing + 1};
            of->priority = pressing + 1;
        }
    }
    for (int j = 0; j < of->pivot_segments; j++) {
        int pressing = of->priority + 3 * (of->pivot_segments - j) - 2;
        of->priorities[j] = (column_priority){pressing, pressing + 2};
    }
}

/* A lone GPU is busy in any order, and several may be short of memory. */
static bool saves_memory(const front_plan *plan)
{
    const owner_info *first = owner_at(plan->home.context, plan->fronts->owners[0]);
    double bytes = (double)plan->entries * plan->asked.element_bytes * first->share_of_flops;
    return first->gpu >= 0 &&
           ((plan->busy_owners <= 1 && !is_helped(first)) || 3 * bytes > (double)first->memory);
}

void set_priorities(front_plan *plan)
{
    bool is_in_postorder = saves_memory(plan);
    int last = 0;
    for (front *of = plan->fronts + plan->front_count; of-- > plan->fronts;) {
        if (is_in_postorder) {
            order_for_memory(of, last);
            last += priority_span(of);
        } else {
            order_for_time(of);
        }
    }
}
