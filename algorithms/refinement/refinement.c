#include "algorithms/refinement/examination.h"

#include "algorithms/refinement/components.h"
#include "codelets/array/gather.h"
#include "codelets/integers.h"
#include "codelets/sparse/verdict.h"
#include "runtime/collective.h"
#include "runtime/status.h"

/* A step doubles the time of a solve, and is not worth that for the last digit. */
static const double GOOD_ENOUGH = 8e-15;

/* The rows of a mesh differ in scale by about this, which is no reason for a step. */
static const double ROW_SPREAD = 32;

/* Of its diagonal entry. A loose part has less, even if its stiffnesses differ by 1e9. */
static const double DOUBTFUL_PIVOT = 1e-5;

/* The same for a few rows of like stiffness. */
static const double VANISHING_PIVOT = 1e-13;

/* Of all columns together. Any more components share their results. */
enum { MOST_RESULTS = 4096 };

/* When components are judged apart, this keeps their results about as small as the vectors. */
enum { ROWS_PER_RESULT = 16 };

static part_results describe_results(store *home, const partition *parts, int64_t bytes)
{
    part_results results = {.parts = NEW(&home->memory, coppice_block *, parts->count)};
    for (int p = 0; p < parts->count && results.parts != NULL; p++) {
        results.parts[p] = block_create(home, parts->owners[p], bytes);
    }
    results.total = parts->count == 1 && results.parts != NULL
                        ? results.parts[0]
                        : block_create(home, parts->owners[0], bytes);
    return results;
}

static void describe_judging(store *home, const partition *parts, int32_t columns,
                             row_components components, refinement_blocks *blocks)
{
    int64_t results = (int64_t)columns * components.count;
    blocks->components = components;
    blocks->measured = NEW(&home->memory, solution_sizes, results);
    blocks->sizes = describe_results(home, parts, array_bytes(results, SIZE_KINDS));
    blocks->energy = describe_results(home, parts, array_bytes(results, ENERGY_KINDS));
    blocks->correction_energy = describe_results(home, parts, array_bytes(results, ENERGY_KINDS));
}

refinement_blocks describe_refinement(store *home, const partition *parts, int32_t columns,
                                      row_components components)
{
    refinement_blocks blocks = {.right_side = blocks_of_parts(home, parts, columns)};
    blocks.residual = blocks_of_parts(home, parts, columns);
    blocks.correction = blocks_of_parts(home, parts, columns);
    blocks.last_residual = blocks_of_parts(home, parts, columns);
    components.count = (int32_t)smaller(components.count, MOST_RESULTS / columns);
    describe_judging(home, parts, columns, components, &blocks);
    return blocks;
}

static slab shaped_like(slab model, coppice_block *const *blocks)
{
    model.blocks = blocks;
    return model;
}

static void gather_slab(const refinement *with, slab to, gather_mode mode, slab from)
{
    for (int p = 0; p < to.parts->count; p++) {
        if (with->blocks->residual[p] != NULL) {
            submit_gather_all(with->a->matrix->home.context, part_of_slab(to, p), mode,
                              from.blocks[p], (coppice_order){.in_sequence = true});
        }
    }
}

static correction correction_of(const refinement *with, const solved_system *system)
{
    return (correction){system->residual, shaped_like(system->x, with->blocks->correction)};
}

static correction submit_correction(const refinement *with, const solved_system *system)
{
    correction made = correction_of(with, system);
    with->submit_solve(with->factor, made.residual, made.step);
    return made;
}

/* Of all columns. */
typedef struct appraisal {
    double backward_error;
    double distance; /* the same, unless small rows are far worse */
    bool is_suspect;
    bool has_lost_load;
    verdict by_sizes;
} appraisal;

static appraisal appraise(const refinement *with, const solved_system *system)
{
    int32_t count = system->components.count;
    submit_residual(system);
    const solution_sizes *sizes = read_sizes(with, system, NULL);
    appraisal all = {.by_sizes = X_IS_SOUND};
    for (int32_t column = 0; column < system->x.columns; column++, sizes += count) {
        solution_sizes whole = largest_sizes(sizes, count);
        all.backward_error = larger_magnitude(all.backward_error, backward_error_from(&whole));
        all.distance = larger_magnitude(all.distance, scaled_error_from(&whole) / ROW_SPREAD);
        all.has_lost_load |= whole.of[LOST_LOAD] > 0;
        all.by_sizes = (verdict)smaller(all.by_sizes, verdict_by_sizes(whole, weighs_rows(with)));
        for (int32_t c = 0; c < count; c++) {
            all.is_suspect |= is_suspect(&sizes[c]);
        }
    }
    all.distance = larger_magnitude(all.distance, all.backward_error);
    return all;
}

/* Returns the steps taken. */
static int lower_backward_error(const refinement *with, const solved_system *system, appraisal *now)
{
    int steps = 0;
    for (double before = INFINITY;
         steps < with->most_steps && now->distance > GOOD_ENOUGH && now->distance < before / 2;
         steps++) {
        before = now->distance;
        with->submit_solve(with->factor, system->residual, system->residual);
        gather_slab(with, system->x, GATHER_ADD, system->residual);
        *now = appraise(with, system);
    }
    return steps;
}

/* Waits. Relative to x, in the worst component that has grown. */
static double size_of_correction(const refinement *with, const solved_system *system, slab step)
{
    const solution_sizes *sizes = read_sizes(with, system, &step);
    double worst = 0;
    for (int32_t r = 0; r < system->x.columns * system->components.count; r++) {
        if (has_grown(&sizes[r])) {
            worst = larger_magnitude(worst, relative_correction(&sizes[r]));
        }
    }
    return worst;
}

/* The backward error of an x that has grown says nothing of its digits. If it has none, refinement
 * may still converge. Otherwise it is left alone, as the residual's rounding could make it worse.
 * Needs the correction of x, and keeps it up to date. */
static coppice_status examine(const refinement *with, const solved_system *system, appraisal *now,
                              int *steps)
{
    correction next = correction_of(with, system);
    for (double before = 1;; ++*steps) {
        submit_examination(with, system, &next);
        coppice_status status = settle(with->a->matrix->home.context);
        if (status != COPPICE_SINGULAR || *steps >= with->most_steps) {
            return status;
        }
        double size = size_of_correction(with, system, next.step);
        if (!(size > NOTABLE_CORRECTION && size < before / 2)) {
            return status;
        }
        before = size;
        gather_slab(with, system->x, GATHER_ADD, next.step);
        *now = appraise(with, system);
        submit_correction(with, system);
    }
}

/* Waits; after an examination. A loose part shows in a row without right digits. A small one can
 * have a residual that sums to zero by luck, and so no correction; but its pivot shows it. */
static coppice_status may_hide_loose_part(const refinement *with, const solved_system *system,
                                          bool *may)
{
    slab step = correction_of(with, system).step;
    solution_sizes all = largest_sizes(read_sizes(with, system, &step),
                                       system->x.columns * system->components.count);
    double ratio = 1;
    if (all.of[LOST_LOAD] > 0) {
        TRY(with->find_least_pivot(with->factor, &ratio));
    }
    *may = all.of[UNSETTLED] > 0 || ratio < VANISHING_PIVOT;
    return COPPICE_OK;
}

static coppice_status examine_components(refinement with, solved_system system,
                                         component_batch batch, appraisal *now, int *steps)
{
    store home = {.context = with.a->matrix->home.context};
    refinement_blocks blocks = *with.blocks;
    with.blocks = &blocks;
    system.components = select_components(&home, system.x.parts, batch);
    describe_judging(&home, system.x.parts, system.x.columns, system.components, &blocks);
    coppice_status status = agree(home.context, store_status(&home));
    status = status == COPPICE_OK ? examine(&with, &system, now, steps) : status;
    store_release(&home);
    return status;
}

/* A loose part can hide under the error of a sound one with which it was judged, because stored
 * zeros join them or because they shared a result. So each is now judged alone. */
static coppice_status examine_apart(const refinement *with, const solved_system *system,
                                    appraisal *now, int *steps)
{
    bool is_needed = false;
    TRY(may_hide_loose_part(with, system, &is_needed));
    if (!is_needed) {
        return COPPICE_OK;
    }
    const partition *parts = system->x.parts;
    int64_t rows_of_part = parts->starts[parts->count] / parts->count;
    component_batch batch = {
        .most = (int32_t)larger(MOST_RESULTS / system->x.columns, rows_of_part / ROWS_PER_RESULT)};
    arena temporary = {0};
    coppice_status status = number_by_values(with->a, &temporary, &batch.all);
    int32_t count = batch.all.count > 1 ? batch.all.count : 0; /* a lone one was judged alone */
    for (; status == COPPICE_OK && batch.first < count; batch.first += batch.most) {
        status = examine_components(*with, *system, batch, now, steps);
    }
    arena_release(&temporary);
    return status;
}

static coppice_status refine_while_it_helps(refinement *with, const solved_system *system)
{
    appraisal now = appraise(with, system);
    int steps = lower_backward_error(with, system, &now);
    bool is_doubtful = now.is_suspect;
    /* A small loose flap shows only so. But so does any b with tiny entries, which is common. */
    if (now.has_lost_load && !is_doubtful && !with->allows_singular) {
        double ratio = 0;
        TRY(with->find_least_pivot(with->factor, &ratio));
        is_doubtful = ratio < DOUBTFUL_PIVOT;
    }
    coppice_status status = COPPICE_OK;
    if (is_doubtful && !with->allows_singular) {
        submit_correction(with, system);
        status = examine(with, system, &now, &steps);
        status = status == COPPICE_OK ? examine_apart(with, system, &now, &steps) : status;
    } else {
        status = explain_verdict(NULL, now.by_sizes);
    }
    with->backward_error = larger_magnitude(with->backward_error, now.backward_error);
    with->steps = (int)larger(with->steps, steps);
    return status;
}

/* Nothing that is measured can steer the host here. */
static void submit_fixed_steps(refinement *with, solved_system system)
{
    submit_residual(&system);
    if (with->most_steps == 0 && with->allows_singular) {
        submit_examination(with, &system, NULL);
        return;
    }
    /* Even where it is not added: only a correction shows a loose flap with little energy. */
    correction next = submit_correction(with, &system);
    if (with->most_steps > 0) {
        gather_slab(with, system.x, GATHER_ADD, next.step);
        system.residual = shaped_like(system.x, with->blocks->last_residual);
        submit_residual(&system);
        with->steps = 1;
    }
    submit_examination(with, &system, &next);
}

coppice_status solve_and_refine(refinement *with, slab b, slab x)
{
    solved_system system = {with->a, b, x, shaped_like(x, with->blocks->residual),
                            with->blocks->components};
    if (b.blocks == x.blocks) {
        system.b.blocks = with->blocks->right_side;
        gather_slab(with, system.b, GATHER_REPLACE, b);
    }
    with->submit_solve(with->factor, b, x);
    if (only_submitting(with->a->matrix->home.context)) {
        submit_fixed_steps(with, system);
        return COPPICE_OK;
    }
    return refine_while_it_helps(with, &system);
}
