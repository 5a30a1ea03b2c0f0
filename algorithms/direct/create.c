/* The public calls that make, factor and free a solver. */
#include "algorithms/direct/core.h"
#include "algorithms/direct/ladder.h"
#include "algorithms/direct/planning.h"
#include "algorithms/direct/precision.h"
#include "algorithms/ties/stiff_rows.h"
#include "runtime/ranks/collective.h"

#include <coppice/cholesky.h>

#include <math.h>
#include <stdlib.h>

static coppice_status read_options(coppice_context *context, const coppice_solver_options *given,
                                   bool is_cholesky, coppice_solver_options *options)
{
    TRY(agree(context, read_sized(options, sizeof *options, given, "coppice_solver_options")));
    /* The permutation's address means nothing elsewhere, but only rank 0 follows it. */
    broadcast(context, 0, options, sizeof *options);
    options->method = is_cholesky ? COPPICE_METHOD_CHOLESKY : options->method;
    if ((unsigned)options->method > COPPICE_METHOD_LU) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the method is unknown");
    }
    if ((unsigned)options->precision > COPPICE_PRECISION_MIXED) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the precision is unknown");
    }
    /* Its users count on a determinant that costs no second factorisation. */
    if (is_cholesky && options->precision == COPPICE_PRECISION_AUTO) {
        options->precision = COPPICE_PRECISION_DOUBLE;
    }
    if ((unsigned)options->ordering > COPPICE_ORDERING_DISSECTION || options->tile_size < 0 ||
        options->subtree_bytes < 0 || options->expected_factorisations < 0 ||
        options->max_refinements < COPPICE_NONE) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the ordering is unknown, or tile_size, subtree_bytes, expected_factorisations "
                    "or max_refinements is negative");
    }
    return COPPICE_OK;
}

/* Bad values are found now, not after the long wait for an ordering. */
static coppice_status inspect(const coppice_solver *made, coppice_matrix *matrix, bool *needs_lu)
{
    *needs_lu = made->method == COPPICE_METHOD_LU;
    if (!*needs_lu) {
        coppice_status status = submit_inspection(matrix);
        status = status == COPPICE_OK ? settle(matrix->home.context) : status;
        TRY(status == COPPICE_OK && matrix->version > 0
                ? check_method(made, matrix->is_complex_symmetric)
                : COPPICE_OK);
        if (!calls_for_lu(made, status)) {
            return status;
        }
        *needs_lu = true;
    }
    TRY(submit_measures(matrix));
    return settle(matrix->home.context);
}

static coppice_status analyse(coppice_solver *made, coppice_matrix *matrix,
                              const coppice_solver_options *given, bool is_cholesky)
{
    coppice_context *context = made->factors.home.context = matrix->home.context;
    coppice_solver_options options;
    TRY(read_options(context, given, is_cholesky, &options));
    made->method = options.method;
    made->is_quasi_definite = options.is_quasi_definite != 0;
    made->projects = options.projects != 0;
    made->factors.allows_singular = options.allows_singular != 0;
    made->most_refinements = options.max_refinements == 0 ? DEFAULT_REFINEMENTS
                                                          : (int)larger(options.max_refinements, 0);
    made->backward_error = NAN;
    TRY(require_square(matrix));
    if (!options.allows_singular) {
        TRY(require_room_for_components(context, coppice_matrix_rows(matrix)));
    }
    bool needs_lu = false;
    TRY(inspect(made, matrix, &needs_lu));
    if (matrix->version > 0 && coppice_matrix_rows(matrix) > 0 && !options.allows_singular &&
        !options.projects) {
        TRY(find_stiff_rows(matrix->values, &made->factors.expects_ties));
    }
    TRY(agree(context, require_host_pattern(matrix)));
    matrix->is_analysed = true;
    TRY(needs_lu ? COPPICE_OK : prepare_inspection(matrix));
    TRY(agree(context, fix_pattern(matrix, &made->pattern)));
    plan_request asked = {{options.ordering, options.permutation, options.permutation_bits,
                           matrix->shape.base, options.expected_factorisations},
                          .tile_size = options.tile_size,
                          .subtree_bytes = options.subtree_bytes,
                          .is_unsymmetric = needs_lu,
                          .expects_float = options.precision == COPPICE_PRECISION_MIXED};
    TRY(make_first_plan(made, asked, matrix));
    return choose_precision(made, options.precision);
}

static coppice_status make_solver(coppice_matrix *matrix, const coppice_solver_options *options,
                                  bool is_cholesky, coppice_solver **solver)
{
    if (solver != NULL) {
        *solver = NULL;
    }
    if (matrix == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL");
    }
    void *memory = NULL;
    TRY(allocate_object(matrix->home.context, solver, sizeof(coppice_solver), &memory));
    coppice_status status =
        finish_call(matrix->home.context, analyse(memory, matrix, options, is_cholesky));
    if (status == COPPICE_OK && solver != NULL) {
        *solver = memory;
    } else {
        coppice_solver_free(memory);
    }
    return status;
}

coppice_status coppice_solver_analyse(coppice_matrix *matrix, const coppice_solver_options *options,
                                      coppice_solver **solver)
{
    return make_solver(matrix, options, false, solver);
}

coppice_status coppice_cholesky_analyse(coppice_matrix *matrix,
                                        const coppice_cholesky_options *options,
                                        coppice_cholesky **cholesky)
{
    return make_solver(matrix, options, true, cholesky);
}

coppice_status coppice_solver_factor(coppice_solver *solver, coppice_matrix *matrix)
{
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    expect_factoring(&solver->factors); /* so that workers wake while the values are inspected */
    return finish_call(solver->factors.home.context, factor_matrix(solver, matrix));
}

void coppice_solver_free(coppice_solver *solver)
{
    if (solver != NULL) {
        coppice_context *context = solver->factors.home.context;
        start_freeing(context);
        /* The larger goes last, because only a large release gives memory back to the system. */
        free_plan(solver->plan);
        release_pattern(&solver->pattern);
        release_factors(&solver->factors);
        free_core(solver->core);
        free(solver);
        finish_freeing(context);
    }
}

/* Cholesky takes LDL^T only to find null pivots. */
static coppice_method method_used(const coppice_solver *solver)
{
    if (is_lu(&solver->factors)) {
        return COPPICE_METHOD_LU;
    }
    return solver->factors.is_pivoted && solver->method != COPPICE_METHOD_CHOLESKY
               ? COPPICE_METHOD_LDLT
               : COPPICE_METHOD_CHOLESKY;
}

coppice_status coppice_solver_get_info(const coppice_solver *solver, coppice_solver_info *info)
{
    if (solver == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the solver is NULL");
    }
    const front_plan *plan = solver->plan;
    const factorisation *factors = &solver->factors;
    coppice_solver_info ours = {
        .n = plan->n,
        .ordering = plan->ordering,
        .factor_entries = is_lu(factors) ? 2 * plan->entries - plan->n : plan->entries,
        .factor_flops = work_in(layout_of(factors)) * plan->flops,
        .factor_bytes = factors->bytes.factor,
        .peak_bytes = factors->bytes.peak + (factors->is_pivoted ? pivoting_bytes(plan) : 0),
        .supernodes = plan->supernodes,
        .subtrees = plan->subtrees,
        .tiled_fronts = plan->front_count - plan->subtrees,
        .owners = plan->busy_owners,
        .imbalance = plan->imbalance,
        .failed_column = factors->failed_column,
        .backward_error = solver->backward_error,
        .refinements = solver->refinements,
        .method = method_used(solver),
        .perturbed_pivots =
            factors->has_summary ? (int64_t)factors->summary.perturbed / plan->width : 0,
        .analyses = solver->analyses,
        .precision = factors->is_float ? COPPICE_PRECISION_MIXED : COPPICE_PRECISION_DOUBLE};
    return write_sized(info, &ours, sizeof *info, "coppice_solver_info");
}
