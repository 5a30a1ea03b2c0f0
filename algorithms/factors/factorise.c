/* The life of a factorisation, and the way of a matrix's values to its fronts. */
#include "algorithms/caller/description.h"
#include "algorithms/factors/assembly.h"
#include "algorithms/indefinite/perturbation.h"
#include "runtime/data/host_chunks.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <math.h>

static coppice_status describe_tiles(factorisation *factors, const front *of)
{
    store *home = &factors->home;
    stored(factors, of)->tiles = NEW(&home->memory, stored_tile, packed_size(of->segments));
    TRY(store_status(home));
    for (int j = 0; j < of->segments; j++) {
        for (int i = j; i < (of->packed != NULL ? j + 1 : of->segments); i++) {
            stored_at(factors, of, i, j)->data =
                block_create(home, tile_entry(of, i, j)->owner,
                             tile_size(of, i, j) * bytes_of_element(layout_of(factors)));
        }
    }
    return store_status(home);
}

static coppice_status describe_blocks(factorisation *factors)
{
    const front_plan *plan = factors->plan;
    store *home = &factors->home;
    factors->fronts = NEW(&home->memory, stored_front, plan->front_count);
    factors->groups = NEW(&home->memory, coppice_block *, plan->group_count + 1);
    TRY(store_status(home));
    for (int g = 0; g < plan->group_count; g++) {
        factors->groups[g] = block_create(home, plan->groups[g].owner,
                                          array_bytes(plan->groups[g].count, plan->width));
    }
    for (int f = 0, part = 0; f < plan->front_count; f++) {
        TRY(describe_tiles(factors, &plan->fronts[f]));
        factors->fronts[f].first_part = part;
        part += plan->fronts[f].pivot_segments;
    }
    factors->tile_scratch =
        factors->is_float ? block_create(home, EVERY_RANK, scratch_for_tiles(factors)) : NULL;
    TRY(describe_assembly(factors));
    return plan_memory(factors);
}

static void forget_blocks(factorisation *factors)
{
    free_perturbation(factors);
    free_workspaces(factors);
    store_release(&factors->home);
    factors->fronts = NULL;
    factors->summaries = NULL;
    factors->ignores_matching = false;
    factors->signs = (sign_blocks){0};
    factors->bytes = (footprint){0};
}

/* Unless that is done. */
static coppice_status describe_plan(factorisation *factors)
{
    const front_plan *plan = factors->plan;
    coppice_context *context = factors->home.context;
    footprint *bytes = &factors->bytes;
    if (plan->front_count == 0) {
        bytes->factor = (int64_t)fmin((double)plan->entries * plan->asked.element_bytes, 0x1p62);
        bytes->peak = bytes->factor / coppice_owner_count(context);
    }
    if (plan->front_count == 0 || factors->fronts != NULL) {
        return COPPICE_OK;
    }
    coppice_status status = agree(context, describe_blocks(factors));
    if (status != COPPICE_OK) {
        forget_blocks(factors);
        return status;
    }
    bytes->peak = (int64_t)highest_of_all(context, (uint64_t)bytes->peak);
    return COPPICE_OK;
}

coppice_status describe_factors(factorisation *factors, const coppice_matrix *analysed)
{
    const front_plan *plan = factors->plan;
    store *lasting = &factors->lasting;
    lasting->context = factors->fit.home.context = factors->home.context;
    factors->failed_column = -1;
    TRY(describe_plan(factors));
    if (plan->front_count == 0) {
        return COPPICE_OK;
    }
    if (is_lu(factors) && factors->transpose.matrix == NULL) {
        TRY(derive_transpose(plan->pattern, &factors->transpose));
    }
    store_try_again(lasting);
    coppice_block **filled = blocks_of_parts(lasting, &plan->pattern->entry_parts, 1);
    TRY(agree(lasting->context, store_status(lasting)));
    if (!factors->allows_singular) {
        TRY(describe_components(lasting, &plan->vector_parts, plan->width, plan->first_descendant,
                                &factors->components));
    }
    factors->filled = filled;
    /* They are counted now, for a first solve that is in a task graph. */
    return !factors->allows_singular && analysed != NULL && analysed->version > 0
               ? update_components(&factors->components, analysed, is_lu(factors))
               : COPPICE_OK;
}

void start_factors_again(factorisation *factors, front_plan *plan)
{
    coppice_context *context = factors->home.context;
    release_factors(factors);
    *factors = (factorisation){.home.context = context,
                               .plan = plan,
                               .lasting.context = context,
                               .fit.home.context = context,
                               .allows_singular = factors->allows_singular,
                               .failed_column = -1};
}

coppice_status change_plan(factorisation *factors, front_plan *plan)
{
    forget_blocks(factors);
    factors->is_factored = false;
    factors->plan = plan;
    return describe_plan(factors);
}

coppice_status change_precision(factorisation *factors, bool is_float)
{
    if (factors->is_float == is_float) {
        return COPPICE_OK;
    }
    factors->is_float = is_float;
    factors->has_summary = false;
    return change_plan(factors, factors->plan);
}

coppice_status refuse_as_indefinite(factorisation *factors, int64_t column)
{
    factors->is_factored = false;
    factors->failed_column = column;
    return FAIL(COPPICE_NOT_POSITIVE_DEFINITE,
                "the matrix is not positive definite: the pivot of column %lld is not positive",
                (long long)column);
}

static coppice_status factorisation_outcome(void *factored, int64_t position)
{
    factorisation *factors = factored;
    factors->is_factored = false;
    return position == STAGE_SKIPPED
               ? COPPICE_OK
               : refuse_as_indefinite(factors, row_of_column(factors->plan, position));
}

coppice_status check_matrix(const front_plan *plan, coppice_matrix *matrix)
{
    if (matrix == NULL || matrix->home.context != plan->home.context) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL or belongs to another context");
    }
    TRY(check_scalar("the matrix", coppice_matrix_scalar(matrix), plan->width));
    if (coppice_matrix_rows(matrix) != plan->n || coppice_matrix_columns(matrix) != plan->n) {
        return FAIL(COPPICE_PATTERN_CHANGED,
                    "the matrix is %lld x %lld, and the one that was analysed has %lld rows",
                    (long long)coppice_matrix_rows(matrix),
                    (long long)coppice_matrix_columns(matrix), (long long)plan->n);
    }
    TRY(require_values(matrix));
    return reserve_spare_values(matrix);
}

/* Solves refine against these values, so they live as long as solves may come. They are held even
 * if their inspection fails, since that tells the next attempt whether to take LU. */
static coppice_status hold_factored_values(factorisation *factors, coppice_matrix *matrix)
{
    matrix_values *before = factors->factored;
    bool frees = before != NULL && before->matrix != matrix && before->matrix->references == 1;
    coppice_status status = frees ? settle(factors->home.context) : COPPICE_OK;
    factors->factored = hold_values(matrix, factors->is_conjugated);
    release_values(before);
    return status;
}

coppice_status take_values(factorisation *factors, coppice_matrix *matrix, bool may_be_unsymmetric)
{
    const front_plan *plan = factors->plan;
    TRY(agree(factors->home.context, check_matrix(plan, matrix)));
    TRY(fit_to_pattern(plan->pattern, matrix, &factors->fit));
    TRY(factors->filled != NULL ? describe_plan(factors) : describe_factors(factors, NULL));
    TRY(claim_memory(factors));
    free_perturbation(factors);
    factors->is_factored = factors->was_searched = factors->has_warned = false;
    factors->were_triangles_probed = false;
    factors->grounded_count = 0;
    factors->failed_column = -1;
    factors->standing = FACTOR_SUBMITTED;
    /* A task graph can test only one kind of symmetry, so it expects the last. */
    if (matrix->inspected_version != matrix->version) {
        matrix->is_complex_symmetric = factors->is_conjugated;
    }
    TRY(may_be_unsymmetric ? submit_measures(matrix) : submit_inspection(matrix));
    factors->is_conjugated = !may_be_unsymmetric && matrix->is_complex_symmetric;
    return hold_factored_values(factors, matrix);
}

coppice_block *const *submit_pattern_values(const factorisation *factors)
{
    return submit_fitted_values(factors->plan->pattern, &factors->fit, factors->factored,
                                factors->filled);
}

coppice_status submit_transpose(factorisation *factors)
{
    derived_matrix *transpose = &factors->transpose;
    TRY(transpose->matrix == NULL ? derive_transpose(factors->plan->pattern, transpose)
                                  : COPPICE_OK);
    TRY(submit_derived_values(transpose, submit_pattern_values(factors)));
    return submit_measures(transpose->matrix);
}

static void submit_values(const factorisation *factors)
{
    const front_plan *plan = factors->plan;
    coppice_block *const *entries = submit_pattern_values(factors);
    if (plan->to_groups == NULL) {
        factors->groups[0] = entries[0];
        return;
    }
    submit_route(plan->to_groups, entries, factors->groups, 1,
                 (coppice_order){.priority = INT32_MAX / 2, .in_sequence = true});
    for (int p = 0; p < plan->pattern->entry_parts.count && entries == factors->filled; p++) {
        if (entries[p] != NULL) {
            block_discard(entries[p]);
        }
    }
}

static void pin_when_it_pays(factorisation *factors)
{
    const coppice_context *context = factors->home.context;
    if (is_helped(owner_at(context, first_local_owner(context)))) {
        put_off_pinning(!factors->was_factored);
        if (factors->was_factored) {
            pin_host_chunks();
        }
    }
    factors->was_factored = true;
}

coppice_status submit_factorisation(factorisation *factors, const pivot_rule *rule)
{
    free_perturbation(factors);
    factors->is_factored = factors->has_summary = factors->is_well_conditioned = false;
    factors->are_ties_held = false;
    factors->standing = FACTOR_SUBMITTED;
    factors->summaries_end = 0;
    factors->failed_column = -1;
    factors->is_pivoted = rule != NULL;
    if (is_lu(factors) && factors->is_conjugated) {
        conjugate_values(factors->factored);
        factors->is_conjugated = false;
    }
    TRY(describe_plan(factors));
    TRY(claim_memory(factors));
    expect_factoring(factors);
    if (rule != NULL) {
        factors->rule = *rule;
        TRY(submit_scales(factors));
    }
    pin_when_it_pays(factors);
    open_stage(factors->home.context, factorisation_outcome, factors);
    factors->is_factored = true;
    submit_values(factors);
    submit_elimination(factors);
    return COPPICE_OK;
}

coppice_status track_components(factorisation *factors)
{
    return factors->allows_singular
               ? COPPICE_OK
               : update_components(&factors->components, factors->factored->matrix, is_lu(factors));
}

void release_factors(factorisation *factors)
{
    store_release(&factors->fit.home);
    store_release(&factors->lasting);
    forget_blocks(factors);
    release_derived(&factors->transpose);
    release_values(factors->factored);
}
