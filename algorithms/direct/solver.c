/* The public calls that make, factor and free a solver. */
#include "algorithms/direct/solver.h"

#include "runtime/ranks/collective.h"

#include <coppice/cholesky.h>

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_REFINEMENTS = 10 };

static coppice_status read_options(coppice_context *context, const coppice_solver_options *given,
                                   coppice_solver_options *options)
{
    TRY(agree(context, read_sized(options, sizeof *options, given, "coppice_solver_options")));
    /* The permutation's address means nothing elsewhere, but only rank 0 follows it. */
    broadcast(context, 0, options, sizeof *options);
    if ((unsigned)options->ordering > COPPICE_ORDERING_DISSECTION || options->tile_size < 0 ||
        options->subtree_bytes < 0 || options->max_refinements < COPPICE_NONE) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the ordering is unknown, or tile_size, subtree_bytes "
                    "or max_refinements is negative");
    }
    return COPPICE_OK;
}

static coppice_status analyse(coppice_solver *made, coppice_matrix *matrix,
                              const coppice_solver_options *given)
{
    coppice_context *context = matrix->home.context;
    coppice_solver_options options;
    made->plan.home.context = context;
    TRY(read_options(context, given, &options));
    made->plan.asked = (plan_request){
        {options.ordering, options.permutation, options.permutation_bits, matrix->shape.base},
        sizeof(double),
        options.tile_size,
        options.subtree_bytes};
    made->factors = (factorisation){
        {.context = context}, &made->plan, .allows_singular = options.allows_singular != 0};
    made->most_refinements = options.max_refinements == 0 ? DEFAULT_REFINEMENTS
                                                          : (int)larger(options.max_refinements, 0);
    made->backward_error = NAN;
    TRY(require_square(matrix));
    if (!options.allows_singular) {
        TRY(require_room_for_components(context, matrix->shape.rows));
    }
    /* Bad values are found now, not after the long wait for an ordering. */
    TRY(submit_inspection(matrix));
    TRY(settle(context));
    TRY(agree(context, require_host_pattern(matrix)));
    matrix->is_analysed = true;
    TRY(prepare_inspection(matrix));
    TRY(agree(context, fix_pattern(matrix, &made->pattern)));
    TRY(make_plan(&made->plan, &made->pattern, NULL));
    return describe_factors(&made->factors, matrix);
}

coppice_status coppice_solver_analyse(coppice_matrix *matrix, const coppice_solver_options *options,
                                      coppice_solver **solver)
{
    if (solver != NULL) {
        *solver = NULL;
    }
    if (matrix == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL");
    }
    void *memory = NULL;
    TRY(allocate_object(matrix->home.context, solver, sizeof(coppice_solver), &memory));
    coppice_status status = finish_call(matrix->home.context, analyse(memory, matrix, options));
    if (status == COPPICE_OK && solver != NULL) {
        *solver = memory;
    } else {
        coppice_solver_free(memory);
    }
    return status;
}

coppice_status coppice_solver_factor(coppice_solver *solver, coppice_matrix *matrix)
{
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    return finish_call(solver->plan.home.context, factor_matrix(&solver->factors, matrix));
}

void coppice_solver_free(coppice_solver *solver)
{
    if (solver != NULL) {
        coppice_context *context = solver->plan.home.context;
        start_freeing(context);
        /* The larger goes last, because only a large release gives memory back to the system. */
        release_plan(&solver->plan);
        release_pattern(&solver->pattern);
        release_factors(&solver->factors);
        free(solver);
        finish_freeing(context);
    }
}

coppice_status coppice_solver_get_info(const coppice_solver *solver, coppice_solver_info *info)
{
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    const front_plan *plan = &solver->plan;
    coppice_solver_info ours = {.n = plan->n,
                                .ordering = plan->ordering,
                                .factor_entries = plan->entries,
                                .factor_flops = plan->flops,
                                .factor_bytes = solver->factors.bytes.factor,
                                .peak_bytes = solver->factors.bytes.peak,
                                .supernodes = plan->supernodes,
                                .subtrees = plan->subtrees,
                                .tiled_fronts = plan->front_count - plan->subtrees,
                                .owners = plan->busy_owners,
                                .imbalance = plan->imbalance,
                                .failed_column = solver->factors.failed_column,
                                .backward_error = solver->backward_error,
                                .refinements = solver->refinements};
    return write_sized(info, &ours, sizeof *info, "coppice_solver_info");
}

coppice_status coppice_cholesky_analyse(coppice_matrix *matrix,
                                        const coppice_cholesky_options *options,
                                        coppice_cholesky **cholesky)
{
    return coppice_solver_analyse(matrix, options, cholesky);
}
