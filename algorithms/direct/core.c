#include "algorithms/direct/core.h"

#include "algorithms/indefinite/perturbation.h"
#include "runtime/ranks/collective.h"

#include <stdlib.h>

static coppice_status describe_core(symmetric_core *core, const fixed_pattern *whole)
{
    coppice_context *context = core->home.context = core->fit.home.context = whole->home.context;
    coppice_matrix *matrix = core->fixed.core.matrix;
    matrix->is_analysed = true;
    core->filled = blocks_of_parts(&core->home, &whole->entry_parts, 1);
    TRY(agree(context, store_status(&core->home)));
    return agree(context, fix_pattern(matrix, &core->pattern));
}

coppice_status find_core(const coppice_solver *solver, const coppice_matrix *source,
                         coppice_block *const *values, symmetric_core **found)
{
    *found = NULL;
    /* The core's shortest solution is not A's. */
    if (solver->method != COPPICE_METHOD_AUTO || solver->projects) {
        return COPPICE_OK;
    }
    void *memory = NULL;
    TRY(allocate_object(source->home.context, found, sizeof(symmetric_core), &memory));
    symmetric_core *core = memory;
    core->source = source;
    core->source_version = source->version;
    coppice_status status = find_fixed_rows(&solver->pattern, values, &core->fixed);
    if (status == COPPICE_OK && core->fixed.core.matrix != NULL) {
        status = describe_core(core, &solver->pattern);
        *found = status == COPPICE_OK ? core : NULL;
    }
    if (*found == NULL) {
        free_core(core);
    }
    return status;
}

void free_core(symmetric_core *core)
{
    if (core == NULL) {
        return;
    }
    for (int columns = 1; columns <= SLAB_WIDTH; columns++) {
        if (core->workspaces[columns] != NULL) {
            store_release(&core->workspaces[columns]->home);
        }
    }
    store_release(&core->fit.home);
    store_release(&core->home);
    release_pattern(&core->pattern);
    release_fixed_rows(&core->fixed);
    free(core);
}

static coppice_status settle_outside_graph(coppice_context *context)
{
    return only_submitting(context) ? COPPICE_OK : settle(context);
}

coppice_status take_whole_values(coppice_solver *solver, coppice_matrix *matrix,
                                 coppice_block *const **values)
{
    symmetric_core *core = solver->core;
    coppice_context *context = core->home.context;
    TRY(agree(context, check_matrix(solver->plan, matrix)));
    TRY(fit_to_pattern(&solver->pattern, matrix, &core->fit));
    solver->factors.is_factored = false;
    solver->lost_method = COPPICE_METHOD_AUTO;
    TRY(submit_measures(matrix));
    *values = submit_fitted_values(&solver->pattern, &core->fit, matrix->values, core->filled);
    return settle_outside_graph(context);
}

coppice_status take_core_values(coppice_solver *solver, coppice_matrix *matrix)
{
    symmetric_core *core = solver->core;
    coppice_block *const *values = NULL;
    TRY(take_whole_values(solver, matrix, &values));
    TRY(submit_fixed_values(&core->fixed, values));
    if (matrix == core->source && matrix->version == core->source_version) {
        solver->matched_version = core->fixed.core.matrix->version;
    }
    return settle_outside_graph(core->home.context);
}

static coppice_status describe_workspace(symmetric_core *core, int32_t columns)
{
    coppice_context *context = core->home.context;
    const partition *parts = &core->fixed.core.matrix->row_parts;
    TRY(require_memory(context, "the solve",
                       2.0 * (double)array_bytes(core->pattern.local_rows, columns)));
    TRY(prepare_fixed_steps(&core->fixed, columns));
    store_try_again(&core->home);
    core_workspace *work = NEW(&core->home.memory, core_workspace, 1);
    TRY(agree(context, work == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK));
    work->home.context = context;
    work->examiner.home = &work->home;
    work->room = (step_room){describe_slab(&work->home, parts, columns),
                             describe_slab(&work->home, parts, columns)};
    coppice_status status = agree(context, store_status(&work->home));
    if (status != COPPICE_OK) {
        store_release(&work->home);
    }
    core->workspaces[columns] = status == COPPICE_OK ? work : NULL;
    return status;
}

static coppice_status take_room(symmetric_core *core, slab like, step_room *room)
{
    TRY(core->workspaces[like.columns] == NULL ? describe_workspace(core, like.columns)
                                               : COPPICE_OK);
    *room = core->workspaces[like.columns]->room;
    room->load.first_column = room->quotient.first_column = like.first_column;
    submit_slab_fill(core->home.context, room->load, 0);
    submit_slab_fill(core->home.context, room->quotient, 0);
    return COPPICE_OK;
}

/* A row that is joined only to fixed ones is empty in the core, and can bear no load: not even what
 * rounding leaves of theirs. */
static coppice_status flush_load(const coppice_matrix *coupling, step_room room, slab spare)
{
    submit_slab_map(coupling->home.context, room.quotient, MAP_MAGNITUDE, room.quotient, NULL);
    return submit_flush(coupling->values, room.quotient, room.load, spare);
}

coppice_status start_core_solve(coppice_solver *solver, bool is_transposed, slab *b, slab x)
{
    step_room room;
    TRY(take_room(solver->core, *b, &room));
    *b = submit_core_load(&solver->core->fixed, is_transposed, *b, room);
    const coppice_matrix *coupling = coupling_of(&solver->core->fixed, FIXED_ROW, is_transposed);
    return coupling != NULL && nullity_of(&solver->factors) > 0 ? flush_load(coupling, room, x)
                                                                : COPPICE_OK;
}

coppice_status finish_core_solve(symmetric_core *core, bool is_transposed, slab x)
{
    core_workspace *work = core->workspaces[x.columns];
    step_room room;
    TRY(take_room(core, x, &room));
    if (submit_fixed_unknowns(&core->fixed, is_transposed, x, room)) {
        /* That step is stable, but can overflow. With no residual, nothing else is judged. */
        solved_system system = {core->fixed.core.matrix->values, room.quotient, x, room.quotient,
                                .components = ONE_COMPONENT};
        TRY(prepare_results(&work->examiner, &system));
        submit_examination(&work->examiner, &system, NULL, NULL);
    }
    if (x.columns > 1) {
        store_discard(&work->home); /* for other widths to use */
    }
    return COPPICE_OK;
}

coppice_status extend_null_basis(coppice_solver *solver, coppice_vector *basis)
{
    bool has_changed = false;
    for (int s = 0; s < basis->slab_count; s++) {
        step_room room;
        TRY(take_room(solver->core, slab_of(basis, s), &room));
        has_changed = submit_fixed_unknowns(&solver->core->fixed, false, slab_of(basis, s), room);
    }
    return has_changed ? orthonormalise_basis(&solver->factors, basis) : COPPICE_OK;
}
