/* How large tasks are. What suits one GPU starves sixteen cores. */
#include "algorithms/fronts/planner.h"

#include "runtime/machine/owners.h"

#include <math.h>

static const double MEBIBYTE = 1 << 20;

/* Subtrees per core, or per GPU of several, for the loads to come out even. */
static const double SUBTREES_PER_WORKER = 6;

/* The shortest task for a GPU, in the time that a core would take. */
static const double SHORTEST_ON_GPU = 1000 * SHORTEST_TASK_US;

subtree_limits choose_subtree_limits(const front_plan *plan, subtree_weight whole)
{
    const coppice_context *context = plan->home.context;
    double total = weight_microseconds(whole);
    double room = (double)task_memory_limit(context);
    double element = plan->asked.element_bytes;
    /* A subtree's part of the widest slab of a vector is one block. This takes the vector's
     * elements to be no larger than the factor's. */
    subtree_limits limits = {INFINITY, fmin(1024 * MEBIBYTE, room * 0.7) / element,
                             fmin(1024 * MEBIBYTE, room / 4) / (element * SLAB_WIDTH)};
    for (int p = 0; p < coppice_owner_count(context); p++) {
        const owner_info *owner = owner_at(context, p);
        bool on_cores = owner->gpu < 0 || is_helped(owner);
        double part =
            owner->share_of_flops * (on_cores ? owner->core.flops / owner_flops(owner) : 1);
        if (part > 0 && part < 1) {
            /* The weights are those of one real plane. */
            double shortest = (on_cores ? SHORTEST_TASK_US : SHORTEST_ON_GPU) /
                              (planes_of(plan) * plan->width * plan->width);
            limits.core_microseconds =
                fmin(limits.core_microseconds, fmax(total * part / SUBTREES_PER_WORKER, shortest));
        }
    }
    if (plan->asked.subtree_bytes > 0) {
        limits.elements = fmin(limits.elements, (double)plan->asked.subtree_bytes / element);
    }
    return limits;
}

int32_t choose_tile_size(const front_plan *plan, const front *of)
{
    const coppice_context *context = plan->home.context;
    bool on_gpu = false;
    bool has_help = false;
    int workers = 0;
    for (int o = 0; o < of->owner_count; o++) {
        on_gpu = on_gpu || owner_at(context, of->owners[o])->gpu >= 0;
        has_help = has_help || is_helped(owner_at(context, of->owners[o]));
        workers += owner_at(context, of->owners[o])->workers;
    }
    double order = (double)of->pivots + of->updates;
    double size = 0;
    if (plan->asked.tile_size > 0) {
        size = plan->asked.tile_size;
    } else if (!on_gpu) {
        /* BLAS is near its peak from 256 or so, and the cores need several tiles each. */
        size =
            64 *
            round(fmin(fmax(order / (2.5 * sqrt(workers)), 192), 512 + 256 * (order > 30000)) / 64);
    } else if (has_help) {
        size = 1024;
    } else {
        size = of->owner_count == 1 ? 3072 : order > 6000 * sqrt(of->owner_count) ? 2048 : 1536;
    }
    /* Small tiles on a huge front would make tasks without number. */
    size = fmax(size, fmax(8, order / 128));
    /* A product holds up to four tiles and their signs, and an assembly a few more. */
    double fitting = sqrt((double)task_memory_limit(context) / 4.5 / plan->asked.element_bytes);
    size = size > fitting ? 64 * floor(fitting / 64) : size;
    return (int32_t)fmin(size, 8192);
}
