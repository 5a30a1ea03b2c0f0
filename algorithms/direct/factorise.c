/* The life of a factorisation, and the way of a matrix's values to its fronts. */
#include "algorithms/direct/assembly.h"
#include "algorithms/direct/sweeps.h"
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
                             tile_size(of, i, j) * factors->plan->asked.element_bytes);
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
    factors->filled = blocks_of_parts(home, &plan->pattern->entry_parts, 1);
    TRY(store_status(home));
    for (int g = 0; g < plan->group_count; g++) {
        factors->groups[g] =
            block_create(home, plan->groups[g].owner, array_bytes(plan->groups[g].count, 1));
    }
    for (int f = 0; f < plan->front_count; f++) {
        TRY(describe_tiles(factors, &plan->fronts[f]));
    }
    TRY(describe_assembly(factors));
    return plan_memory(factors);
}

coppice_status describe_factors(factorisation *factors, const coppice_matrix *analysed)
{
    const front_plan *plan = factors->plan;
    coppice_context *context = factors->fit.home.context = factors->home.context;
    footprint *bytes = &factors->bytes;
    factors->failed_column = -1;
    if (plan->front_count == 0) {
        bytes->factor = (int64_t)fmin((double)plan->entries * plan->asked.element_bytes, 0x1p62);
        bytes->peak = bytes->factor / coppice_owner_count(context);
        return COPPICE_OK;
    }
    TRY(agree(context, describe_blocks(factors)));
    bytes->peak = (int64_t)highest_of_all(context, (uint64_t)bytes->peak);
    if (factors->allows_singular) {
        return COPPICE_OK;
    }
    /* They are counted now, for a first solve that is in a task graph. */
    TRY(describe_components(&factors->home, &plan->vector_parts, plan->first_descendant,
                            &factors->components));
    return analysed->version > 0 ? update_components(&factors->components, analysed) : COPPICE_OK;
}

static coppice_status factorisation_outcome(void *factored, int64_t position)
{
    factorisation *factors = factored;
    factors->is_factored = false;
    forget_components(&factors->components);
    if (position == STAGE_SKIPPED) {
        return COPPICE_OK;
    }
    factors->failed_column = row_of_column(factors->plan, position);
    return FAIL(COPPICE_NOT_POSITIVE_DEFINITE,
                "the matrix is not positive definite: the pivot of column %lld is not positive",
                (long long)factors->failed_column);
}

static coppice_status check_matrix(const front_plan *plan, coppice_matrix *matrix)
{
    if (matrix == NULL || matrix->home.context != plan->home.context) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the matrix is NULL or belongs to another context");
    }
    if (matrix->shape.rows != plan->n || matrix->shape.columns != plan->n) {
        return FAIL(COPPICE_PATTERN_CHANGED,
                    "the matrix is %lld x %lld, and the one that was analysed has %lld rows",
                    (long long)matrix->shape.rows, (long long)matrix->shape.columns,
                    (long long)plan->n);
    }
    TRY(require_values(matrix));
    return reserve_spare_values(matrix);
}

/* Solves refine against these values, so they live as long as solves may come. */
static coppice_status hold_factored_values(factorisation *factors, coppice_matrix *matrix)
{
    matrix_values *before = factors->factored;
    if (before != NULL && before->matrix != matrix && before->matrix->references == 1) {
        TRY(settle(factors->home.context));
    }
    factors->factored = hold_values(matrix);
    release_values(before);
    return COPPICE_OK;
}

static void submit_values(const factorisation *factors)
{
    const front_plan *plan = factors->plan;
    const partition *parts = &plan->pattern->entry_parts;
    coppice_order first = {.priority = INT32_MAX / 2};
    coppice_block *const *entries = factors->factored->entries;
    if (factors->factored->matrix->fingerprint != plan->pattern->fingerprint) {
        submit_route(factors->fit.filling, entries,
                     factors->filled + first_local_part(plan->home.context, parts), 1, first);
        entries = factors->filled;
    }
    if (plan->to_groups == NULL) {
        factors->groups[0] = entries[0];
        return;
    }
    submit_route(plan->to_groups, entries, factors->groups, 1, first);
    for (int p = 0; p < parts->count && entries == factors->filled; p++) {
        if (entries[p] != NULL) {
            block_discard(entries[p]);
        }
    }
}

coppice_status factor_matrix(factorisation *factors, coppice_matrix *matrix)
{
    const front_plan *plan = factors->plan;
    coppice_context *context = factors->home.context;
    TRY(agree(context, check_matrix(plan, matrix)));
    TRY(fit_to_pattern(plan->pattern, matrix, &factors->fit));
    TRY(claim_memory(factors));
    factors->is_factored = false;
    TRY(submit_inspection(matrix));
    TRY(hold_factored_values(factors, matrix));
    open_stage(context, factorisation_outcome, factors);
    factors->is_factored = true;
    factors->has_pivots = false;
    factors->summaries_end = 0;
    factors->failed_column = -1;
    if (plan->n == 0) {
        return COPPICE_OK;
    }
    submit_values(factors);
    submit_cholesky(factors);
    return factors->allows_singular ? COPPICE_OK : update_components(&factors->components, matrix);
}

void release_factors(factorisation *factors)
{
    free_workspaces(factors);
    store_release(&factors->fit.home);
    store_release(&factors->home);
    release_values(factors->factored);
}
