/* The blocks that LDL^T and LU have beside those of Cholesky, and the way of the scales to them. */
#include "algorithms/factors/factors.h"

#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

static int64_t largest_shared_tile(const factorisation *factors)
{
    int64_t largest = 0;
    const front_plan *plan = factors->plan;
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count && !is_lu(factors);
         of++) {
        for (int j = 0; j < of->pivot_segments && of->packed == NULL; j++) {
            for (int i = j + 1; i < of->segments; i++) {
                largest = larger(largest, tile_size(of, i, j));
            }
        }
    }
    return array_bytes(largest, plan->width);
}

static coppice_status describe_blocks(factorisation *factors, sign_blocks *made)
{
    store *home = &factors->home;
    const front_plan *plan = factors->plan;
    const partition *parts = &plan->pivot_parts;
    store_try_again(home);
    made->turns = NEW(&home->memory, coppice_block *, parts->count);
    made->scales = NEW(&home->memory, coppice_block *, parts->count);
    made->local_scales = NEW(&home->memory, coppice_block *, parts->count);
    made->column_scales = NEW(&home->memory, coppice_block *, parts->count);
    TRY(store_status(home));
    for (int p = 0, local = 0; p < parts->count; p++) {
        int64_t columns = (int64_t)planes_of(plan) * part_size(parts, p);
        made->turns[p] =
            block_create(home, parts->owners[p], columns * (int64_t)sizeof(column_turn));
        made->scales[p] = block_create(home, parts->owners[p], array_bytes(columns, plan->width));
        if (owner_is_local(home->context, parts->owners[p])) {
            made->column_scales[local] =
                is_lu(factors) ? block_create(home, parts->owners[p],
                                              array_bytes(part_size(parts, p), plan->width))
                               : NULL;
            made->local_scales[local++] = made->scales[p];
        }
    }
    made->scratch = block_create(home, EVERY_RANK, largest_shared_tile(factors));
    factors->coefficients = describe_coefficients(home, &plan->vector_parts);
    for (int plane = 0; plane < planes_of(plan); plane++) {
        factors->scaling[plane] = describe_scaling(home, &plan->vector_parts, planes_of(plan));
    }
    return store_status(home);
}

/* For each plane: the turns and scales, four vectors of the scaling, and the magnitudes of the
 * entries. LU also has the transpose. */
int64_t pivoting_bytes(const front_plan *plan)
{
    int64_t entries = pattern_entries(plan->pattern);
    int64_t of_plane =
        (int64_t)sizeof(column_turn) * plan->n + array_bytes(5 * vector_rows(plan) + entries, 1);
    int64_t of_transpose =
        plan->asked.is_unsymmetric ? 16 * entries + array_bytes(vector_rows(plan), 6) : 0;
    return (planes_of(plan) * of_plane + of_transpose) / coppice_owner_count(plan->home.context);
}

static coppice_status describe_signs(factorisation *factors)
{
    coppice_context *context = factors->home.context;
    const owner_info *first = owner_at(context, first_local_owner(context));
    int64_t bytes = pivoting_bytes(factors->plan) + first->workers * largest_shared_tile(factors);
    TRY(require_memory(context, "pivoting", first->gpu < 0 ? (double)bytes : 0));
    sign_blocks made;
    TRY(agree(context, describe_blocks(factors, &made)));
    factors->signs = made;
    return COPPICE_OK;
}

static void mark_grounded(const factorisation *factors, int64_t row)
{
    const front_plan *plan = factors->plan;
    int64_t column = 0;
    while (plan->permutation[column] != row) {
        column++;
    }
    int p = part_holding(&plan->pivot_parts, column, 0);
    if (owner_is_local(factors->home.context, plan->pivot_parts.owners[p])) {
        double *scale = block_open(factors->signs.scales[p], COPPICE_READ_WRITE);
        scale += plan->width * (column - plan->pivot_parts.starts[p]);
        *scale = -fabs(*scale);
        block_close(factors->signs.scales[p]);
    }
}

static void submit_column_scales(const factorisation *factors, coppice_order order)
{
    coppice_context *context = factors->home.context;
    const sign_blocks *signs = &factors->signs;
    submit_route(factors->plan->to_pivots, factors->scaling[1].scales.blocks, signs->column_scales,
                 1, order);
    const partition *parts = &factors->plan->pivot_parts;
    for (int p = 0, local = 0; p < parts->count; p++) {
        if (owner_is_local(context, parts->owners[p])) {
            int32_t rows = factors->plan->width * part_size(parts, p);
            gather_link link = {signs->column_scales[local++], rows, rows, .to = {.offset = rows}};
            submit_gather(context, (array){signs->scales[p], 2 * rows, 1}, GATHER_OVERWRITE, NULL,
                          &link, 1, order);
        }
    }
}

coppice_status submit_scales(factorisation *factors)
{
    const front_plan *plan = factors->plan;
    coppice_order first = {.priority = INT32_MAX / 2};
    TRY(factors->signs.turns == NULL ? describe_signs(factors) : COPPICE_OK);
    TRY(is_lu(factors) ? submit_transpose(factors) : COPPICE_OK);
    const matrix_values *values[2] = {factors->factored,
                                      is_lu(factors) ? factors->transpose.matrix->values : NULL};
    TRY(submit_scaling(factors->scaling, values, factors->ignores_matching ? NULL : plan->scales));
    submit_route(plan->rows_to_pivots, factors->scaling[0].scales.blocks,
                 factors->signs.local_scales, 1, first);
    if (is_lu(factors)) {
        submit_column_scales(factors, first);
    }
    for (int g = 0; g < factors->grounded_count; g++) {
        mark_grounded(factors, factors->grounded[g]);
    }
    return COPPICE_OK;
}
