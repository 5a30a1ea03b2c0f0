/* The life of a factorisation object. */
#include "algorithms/direct/sweeps.h"

#include "runtime/call.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_REFINEMENTS = 10 };

static coppice_status read_options(coppice_context *context, const coppice_cholesky_options *given,
                                   coppice_cholesky_options *options)
{
    TRY(agree(context, read_sized(options, sizeof *options, given, "coppice_cholesky_options")));
    /* The permutation's address means nothing elsewhere, but only rank 0 follows it. */
    broadcast(context, 0, options, sizeof *options);
    if ((unsigned)options->ordering > COPPICE_ORDERING_DISSECTION || options->tile_size < 0 ||
        options->subtree_bytes < 0 || options->max_refinements < COPPICE_NONE) {
        return FAIL(COPPICE_INVALID_ARGUMENT,
                    "the ordering is unknown, or tile_size, subtree_bytes "
                    "or max_refinements is negative");
    }
    if (options->max_refinements == 0) {
        options->max_refinements = DEFAULT_REFINEMENTS;
    }
    return COPPICE_OK;
}

static bool judges_components(const coppice_cholesky *plan)
{
    return plan->front_count > 0 && !plan->options.allows_singular;
}

/* Counted now, for a first solve that is in a task graph. */
static coppice_status find_components(coppice_cholesky *plan, const coppice_matrix *matrix)
{
    TRY(describe_components(&plan->home, &plan->vector_parts, plan->first_descendant,
                            &plan->components));
    return matrix->version > 0 ? update_components(&plan->components, matrix) : COPPICE_OK;
}

static coppice_status analyse(coppice_cholesky *plan, coppice_matrix *matrix,
                              const coppice_cholesky_options *options)
{
    coppice_context *context = matrix->home.context;
    *plan = (coppice_cholesky){.home = {.context = context},
                               .info = {.n = matrix->shape.rows,
                                        .ordering = COPPICE_ORDERING_NATURAL,
                                        .imbalance = 1,
                                        .failed_column = -1,
                                        .backward_error = NAN},
                               .base = matrix->shape.base};
    TRY(read_options(context, options, &plan->options));
    TRY(require_square(matrix));
    if (!plan->options.allows_singular) {
        TRY(require_room_for_components(context, plan->info.n));
    }
    /* Bad values are found now, not after the long wait for an ordering. */
    TRY(submit_inspection(matrix));
    TRY(settle(context));
    TRY(agree(context, require_host_pattern(matrix)));
    TRY(agree(context, fix_pattern(&plan->home, matrix, &plan->pattern)));
    matrix->is_analysed = true;
    TRY(prepare_inspection(matrix));
    rest_workers(context);
    TRY(analyse_pattern(plan, matrix));
    return judges_components(plan) ? find_components(plan, matrix) : COPPICE_OK;
}

coppice_status coppice_cholesky_analyse(coppice_matrix *matrix,
                                        const coppice_cholesky_options *options,
                                        coppice_cholesky **cholesky)
{
    if (cholesky != NULL) {
        *cholesky = NULL;
    }
    if (matrix == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL");
    }
    void *memory = NULL;
    TRY(allocate_object(matrix->home.context, cholesky, sizeof(coppice_cholesky), &memory));
    coppice_status status = finish_call(matrix->home.context, analyse(memory, matrix, options));
    if (status == COPPICE_OK && cholesky != NULL) {
        *cholesky = memory;
    } else {
        coppice_cholesky_free(memory);
    }
    return status;
}

static coppice_status factorisation_outcome(void *factored, int64_t position)
{
    coppice_cholesky *plan = factored;
    plan->is_factored = false;
    forget_components(&plan->components);
    if (position == STAGE_SKIPPED) {
        return COPPICE_OK;
    }
    plan->info.failed_column = plan->permutation[position] + plan->base;
    return FAIL(COPPICE_NOT_POSITIVE_DEFINITE,
                "the matrix is not positive definite: the pivot of column %lld is not positive",
                (long long)plan->info.failed_column);
}

static coppice_status check_matrix(const coppice_cholesky *plan, coppice_matrix *matrix)
{
    if (matrix == NULL || matrix->home.context != plan->home.context) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL or belongs to another context");
    }
    if (matrix->shape.rows != plan->info.n || matrix->shape.columns != plan->info.n) {
        return FAIL(COPPICE_PATTERN_CHANGED,
                    "the matrix is %lld x %lld, and the one that was analysed has %lld rows",
                    (long long)matrix->shape.rows, (long long)matrix->shape.columns,
                    (long long)plan->info.n);
    }
    TRY(require_values(matrix));
    return reserve_spare_values(matrix);
}

/* Solves refine against these values, so they live as long as solves may come. */
static coppice_status hold_factored_values(coppice_cholesky *plan, coppice_matrix *matrix)
{
    matrix_values *before = plan->factored;
    if (before != NULL && before->matrix != matrix && before->matrix->references == 1) {
        TRY(settle(plan->home.context));
    }
    plan->factored = hold_values(matrix);
    release_values(before);
    return COPPICE_OK;
}

static coppice_status factor(coppice_cholesky *plan, coppice_matrix *matrix)
{
    coppice_context *context = plan->home.context;
    TRY(agree(context, check_matrix(plan, matrix)));
    TRY(fit_to_pattern(&plan->pattern, matrix));
    TRY(claim_memory(plan));
    plan->is_factored = false;
    TRY(submit_inspection(matrix));
    TRY(hold_factored_values(plan, matrix));
    open_stage(context, factorisation_outcome, plan);
    plan->is_factored = true;
    plan->has_pivots = false;
    plan->summaries_end = 0;
    plan->info.failed_column = -1;
    if (plan->info.n > 0) {
        submit_factorisation(plan, matrix);
    }
    return judges_components(plan) ? update_components(&plan->components, matrix) : COPPICE_OK;
}

coppice_status coppice_cholesky_factor(coppice_cholesky *cholesky, coppice_matrix *matrix)
{
    if (cholesky == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the factorisation is NULL");
    }
    return finish_call(cholesky->home.context, factor(cholesky, matrix));
}

coppice_status require_factor(const coppice_cholesky *plan)
{
    return plan->is_factored
               ? COPPICE_OK
               : FAIL(COPPICE_NOT_FACTORED, "there is no factor: the matrix has not been "
                                            "factored, or its last factorisation failed");
}

void coppice_cholesky_free(coppice_cholesky *cholesky)
{
    if (cholesky != NULL) {
        coppice_context *context = cholesky->home.context;
        start_freeing(context);
        free_workspaces(cholesky);
        release_pattern(&cholesky->pattern);
        store_release(&cholesky->home);
        release_values(cholesky->factored);
        free(cholesky);
        finish_freeing(context);
    }
}

coppice_status coppice_cholesky_get_info(const coppice_cholesky *cholesky,
                                         coppice_cholesky_info *info)
{
    if (cholesky == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the factorisation is NULL");
    }
    return write_sized(info, &cholesky->info, sizeof *info, "coppice_cholesky_info");
}
