#include "algorithms/factors/examination.h"

#include "codelets/verdict/verdict.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

static window_results *results_for(examiner *with, const solved_system *system)
{
    return &with->results[bits_for((uint64_t)system->components.window.count) - 1];
}

coppice_status prepare_results(examiner *with, const solved_system *system)
{
    if (results_for(with, system)->measured != NULL) {
        return COPPICE_OK;
    }
    store *home = with->home;
    const partition *parts = system->x.parts;
    int64_t count = (int64_t)system->x.columns * system->components.window.count;
    store_try_again(home);
    window_results made = {.measured = NEW(&home->memory, solution_sizes, count)};
    made.sizes = describe_results(home, parts, array_bytes(count, SIZE_KINDS));
    made.energy = describe_results(home, parts, array_bytes(count, ENERGY_KINDS));
    made.correction_energy = describe_results(home, parts, array_bytes(count, ENERGY_KINDS));
    TRY(agree(home->context, store_status(home)));
    *results_for(with, system) = made;
    return COPPICE_OK;
}

coppice_block *submit_total_sizes(examiner *with, const solved_system *system, const slab *step)
{
    const part_results *results = &results_for(with, system)->sizes;
    submit_part_sizes(system, step, results->parts);
    return submit_results_total(results, COPPICE_MAX);
}

const solution_sizes *read_sizes(examiner *with, const solved_system *system, const slab *step)
{
    const window_results *blocks = results_for(with, system);
    if (system->components.window.count == 1) {
        measure_solution(system, step, blocks->sizes.parts, blocks->measured);
    } else {
        /* These can be too many for the hosts to gather from every rank. */
        coppice_block *total = submit_total_sizes(with, system, step);
        read_everywhere(total, blocks->measured, (size_t)coppice_block_bytes(total));
    }
    return blocks->measured;
}

coppice_status add_where_needed(examiner *with, solved_system system, slab step)
{
    system.components = ONE_COMPONENT;
    TRY(prepare_results(with, &system));
    coppice_block *sizes = submit_total_sizes(with, &system, &step);
    share_with_all(sizes);
    for (int p = 0; p < system.x.parts->count; p++) {
        if (owner_is_local(with->home->context, system.x.parts->owners[p])) {
            submit_needed_step(with->home->context, part_of_slab(system.x, p), step.blocks[p],
                               sizes);
        }
    }
    return COPPICE_OK;
}

static coppice_block *total_energy(examiner *with, const solved_system *system,
                                   const part_results *results)
{
    submit_part_energies(system, results_for(with, system)->sizes.total, results->parts);
    return submit_results_total(results, COPPICE_SUM);
}

static coppice_status examination_outcome(void *has_failed, int64_t found)
{
    if (has_failed != NULL) {
        *(bool *)has_failed = true;
    }
    return explain_verdict(NULL, found);
}

void submit_examination(examiner *with, const solved_system *system, const correction *last,
                        coppice_block *least_pivot)
{
    coppice_context *context = with->home->context;
    const window_results *results = results_for(with, system);
    coppice_block *sizes = submit_total_sizes(with, system, with->has_energy ? &last->step : NULL);
    coppice_block *stand_in = least_pivot != NULL ? sizes : NULL;
    verdict_blocks totals = {sizes,       with->drift != NULL ? with->drift : sizes,
                             stand_in,    stand_in,
                             least_pivot, with->component_count};
    if (with->has_energy) {
        share_with_all(totals.sizes);
        solved_system corrected = *system;
        corrected.b = last->residual;
        corrected.x = last->step;
        totals.energy = total_energy(with, system, &results->energy);
        totals.correction_energy = total_energy(with, &corrected, &results->correction_energy);
    }
    /* The windows of a graph share one, since a graph waits when it has too many. */
    if (system->components.window.first == 0 || !only_submitting(context)) {
        open_stage(context, examination_outcome, with->has_failed);
    }
    submit_verdict(context, &totals, verdict_arguments_of(with, system));
}
