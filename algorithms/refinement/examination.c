#include "algorithms/refinement/examination.h"

#include "codelets/array/fold.h"
#include "codelets/sparse/verdict.h"
#include "runtime/call.h"

static void submit_total(const part_results *results, int count, coppice_reduction reduction)
{
    if (results->total != results->parts[0]) {
        submit_reduction(results->total, reduction, results->parts, count);
    }
    /* Only their own ranks see them written again. */
    for (int p = 0; p < count; p++) {
        block_drop_copies(results->parts[p]);
    }
}

static coppice_block *total_sizes(const refinement *with, const solved_system *system,
                                  const slab *step)
{
    const part_results *results = &with->blocks->sizes;
    submit_part_sizes(system, step, results->parts);
    submit_total(results, system->x.parts->count, COPPICE_MAX);
    return results->total;
}

const solution_sizes *read_sizes(const refinement *with, const solved_system *system,
                                 const slab *step)
{
    const refinement_blocks *blocks = with->blocks;
    if (system->components.count == 1) {
        measure_solution(system, step, blocks->sizes.parts, blocks->measured);
    } else {
        /* These can be too many for the hosts to gather from every rank. */
        coppice_block *total = total_sizes(with, system, step);
        read_everywhere(total, blocks->measured, (size_t)coppice_block_bytes(total));
    }
    return blocks->measured;
}

static coppice_block *total_energy(const refinement *with, const solved_system *system,
                                   const part_results *results)
{
    submit_part_energies(system, with->blocks->sizes.total, results->parts);
    submit_total(results, system->x.parts->count, COPPICE_SUM);
    return results->total;
}

void submit_examination(const refinement *with, const solved_system *system, const correction *last)
{
    coppice_context *context = with->a->matrix->home.context;
    const refinement_blocks *blocks = with->blocks;
    coppice_block *sizes = total_sizes(with, system, last != NULL ? &last->step : NULL);
    coppice_block *energy = NULL;
    coppice_block *correction_energy = NULL;
    if (last != NULL && !with->allows_singular) {
        for (int rank = 0; rank < coppice_context_ranks(context); rank++) {
            block_transfer(sizes, rank, 0);
        }
        solved_system corrected = *system;
        corrected.b = last->residual;
        corrected.x = last->step;
        energy = total_energy(with, system, &blocks->energy);
        correction_energy = total_energy(with, &corrected, &blocks->correction_energy);
    }
    open_stage(context, explain_verdict, NULL);
    submit_verdict(
        context, sizes, energy, correction_energy,
        (verdict_arguments){system->x.columns, system->components.count, weighs_rows(with)});
}
