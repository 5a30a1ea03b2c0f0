/* The blocks that LDL^T and LU have beside those of Cholesky, and the way of the scales to them. */
#include "algorithms/factors/factors.h"

#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

static coppice_status describe_blocks(factorisation *factors, sign_blocks *made)
{
    store *home = &factors->home;
    const front_plan *plan = factors->plan;
    const partition *parts = &plan->pivot_parts;
    store_try_again(home);
    made->turns = NEW(&home->memory, coppice_block *, parts->count);
    made->scales = NEW(&home->memory, coppice_block *, parts->count);
    made->permuted = NEW(&home->memory, coppice_block *, plan->sweep_parts.count);
    TRY(store_status(home));
    for (int p = 0, local = 0; p < plan->sweep_parts.count; p++) {
        if (owner_is_local(home->context, plan->sweep_parts.owners[p])) {
            made->permuted[local++] =
                block_create(home, plan->sweep_parts.owners[p],
                             array_bytes(part_size(&plan->sweep_parts, p), plan->width));
        }
    }
    for (int p = 0; p < parts->count; p++) {
        int64_t columns = (int64_t)planes_of(plan) * part_size(parts, p);
        made->turns[p] =
            block_create(home, parts->owners[p], columns * (int64_t)sizeof(column_turn));
        made->scales[p] = block_create(home, parts->owners[p], array_bytes(columns, plan->width));
    }
    if (!factors->is_float) {
        factors->tile_scratch = block_create(home, EVERY_RANK, scratch_for_tiles(factors));
    }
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
    int64_t bytes = pivoting_bytes(factors->plan) + first->workers * scratch_for_tiles(factors);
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

static void permute_scales(const factorisation *factors, int plane, coppice_order order)
{
    const front_plan *plan = factors->plan;
    coppice_block *const *scales = factors->scaling[plane].scales.blocks;
    const branch *whole = whole_branch(plan);
    if (whole == NULL) {
        submit_route(plane == 0 ? plan->rows_to_pivots : plan->to_pivots, scales,
                     factors->signs.permuted, 1, order);
    } else if (whole->schedule != NULL) {
        int32_t rows = (int32_t)vector_rows(plan);
        gather_link link = {scales[0], rows, plan->n,
                            .to = {whole->positions[plane], .is_listed = true},
                            .has_pairs = plan->width == 2};
        submit_gather(factors->home.context, (array){factors->signs.permuted[0], rows, 1},
                      GATHER_REPLACE, whole->schedule, &link, 1, order);
    }
}

static void deal_scales(const factorisation *factors, int plane, coppice_order order)
{
    coppice_context *context = factors->home.context;
    const front_plan *plan = factors->plan;
    const partition *parts = &plan->pivot_parts;
    for (int p = 0, swept = 0, local = -1; p < parts->count; p++) {
        swept = part_holding(&plan->sweep_parts, parts->starts[p], swept);
        if (owner_is_local(context, parts->owners[p])) {
            local += parts->starts[p] == plan->sweep_parts.starts[swept];
            int32_t rows = plan->width * part_size(parts, p);
            int64_t first = plan->width * (parts->starts[p] - plan->sweep_parts.starts[swept]);
            gather_link link = {factors->signs.permuted[local],
                                plan->width * part_size(&plan->sweep_parts, swept), rows,
                                .to.offset = plane * rows, .from.offset = (int32_t)first};
            submit_gather(context, (array){factors->signs.scales[p], planes_of(plan) * rows, 1},
                          plane == 0 ? GATHER_REPLACE : GATHER_OVERWRITE, NULL, &link, 1, order);
        }
    }
}

coppice_status submit_scales(factorisation *factors)
{
    const front_plan *plan = factors->plan;
    coppice_order first = {.priority = INT32_MAX / 2, .in_sequence = true};
    TRY(factors->signs.turns == NULL ? describe_signs(factors) : COPPICE_OK);
    TRY(is_lu(factors) ? submit_transpose(factors) : COPPICE_OK);
    const matrix_values *values[2] = {factors->factored,
                                      is_lu(factors) ? factors->transpose.matrix->values : NULL};
    TRY(submit_scaling(factors->scaling, values, factors->ignores_matching ? NULL : plan->scales));
    for (int plane = 0; plane < planes_of(plan); plane++) {
        permute_scales(factors, plane, first);
        deal_scales(factors, plane, first);
    }
    for (int g = 0; g < factors->grounded_count; g++) {
        mark_grounded(factors, factors->grounded[g]);
    }
    return COPPICE_OK;
}
