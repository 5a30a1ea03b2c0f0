/* Multifrontal Cholesky or LDL^T: subtrees whole, and the fronts above them tile by tile. */
#include "algorithms/factors/assembly.h"

#include "codelets/factor/factor_subtree.h"
#include "codelets/factor/factor_tile.h"
#include "runtime/machine/owners.h"

enum step_kind { UPDATE_STEP, SOLVE_STEP, FACTOR_STEP };

int64_t scratch_for_tiles(const factorisation *factors)
{
    int64_t largest = 0;
    const front_plan *plan = factors->plan;
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        for (int j = 0; j < of->pivot_segments && of->packed == NULL; j++) {
            /* The solve with a diagonal tile splits its parts too. */
            for (int i = j + !factors->is_float; i < of->segments; i++) {
                largest =
                    larger(largest, tile_scratch_bytes(layout_of(factors), segment_size(of, i),
                                                       segment_size(of, j)));
            }
        }
    }
    return largest;
}

static tile_step step_of(const factorisation *factors, const front *of, int target_column,
                         enum step_kind kind, int pivot_column)
{
    coppice_order order = {of->priorities[target_column].update + (int)kind,
                           .position = of->first_column + of->starts[pivot_column]};
    return (tile_step){factors->home.context, signs_of(factors, of, pivot_column),
                       factors->tile_scratch, order};
}

static void finish_column(const factorisation *factors, const front *of, int column)
{
    if (factors->is_pivoted) {
        block_drop_copies(signs_of(factors, of, column).turns);
    }
    for (int i = column; i < factor_rows(of); i++) {
        const stored_tile *finished = stored_at(factors, of, i, column);
        block_drop_copies(finished->data);
        if (finished->retires) {
            block_retire(finished->data);
        }
    }
}

static void factor_front(const factorisation *f, const front *of)
{
    for (int k = 0; k < of->pivot_segments; k++) {
        submit_potrf(step_of(f, of, k, FACTOR_STEP, k), tile_at(f, of, k, k));
        for (int i = k + 1; i < of->segments; i++) {
            submit_trsm(step_of(f, of, k, SOLVE_STEP, k), tile_at(f, of, i, k),
                        tile_at(f, of, k, k));
        }
        for (int j = k + 1; j < of->segments; j++) {
            tile_step update = step_of(f, of, j, UPDATE_STEP, k);
            submit_syrk(update, tile_at(f, of, j, j), tile_at(f, of, j, k));
            for (int i = j + 1; i < of->segments; i++) {
                submit_gemm(update, tile_at(f, of, i, j), tile_at(f, of, i, k),
                            tile_at(f, of, j, k));
            }
        }
        finish_column(f, of, k);
    }
}

static void factor_subtree(const factorisation *factors, const front *of)
{
    subtree_blocks blocks = {
        tile_at(factors, of, 0, 0).data, values_of(factors, tile_entry(of, 0, 0)),
        tile_at(factors, of, 1, 1).data, stored(factors, of)->scratch, signs_of(factors, of, 0)};
    submit_factor_subtree(factors->home.context, of->packed, blocks, of->priority);
    block_discard(blocks.scratch.data);
    finish_column(factors, of, 0);
}

/* The updates can then use the memory of the columns that are still to come. */
static void discard_old_factor(const factorisation *factors, const front *of)
{
    for (int j = 0; j < of->pivot_segments; j++) {
        for (int i = j; i < factor_rows(of); i++) {
            if (owner_at(factors->home.context, tile_entry(of, i, j)->owner)->gpu >= 0) {
                block_discard(tile_at(factors, of, i, j).data);
            }
        }
    }
}

void submit_elimination(const factorisation *factors)
{
    const front_plan *plan = factors->plan;
    for (int f = 0; f < plan->front_count && plan->front_count > 1; f++) {
        discard_old_factor(factors, &plan->fronts[f]);
    }
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        if (of->indices != NULL) {
            submit_assembly(factors, of);
        }
        if (of->has_local_tiles) {
            (of->packed != NULL ? factor_subtree : factor_front)(factors, of);
        }
    }
}
