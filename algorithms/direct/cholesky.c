/* Multifrontal Cholesky: subtrees whole, and the fronts above them tile by tile. */
#include "algorithms/direct/assembly.h"

#include "codelets/cholesky/factor_subtree.h"
#include "codelets/cholesky/factor_tile.h"

enum step_kind { UPDATE_STEP, SOLVE_STEP, FACTOR_STEP };

/* Tasks on earlier columns of tiles go first, so that the next panel is ready when needed. */
static coppice_order order_of(const front *of, int target_column, enum step_kind kind,
                              int pivot_column)
{
    int columns_left = target_column < of->pivot_segments ? of->pivot_segments - target_column : 0;
    return (coppice_order){of->priority + (columns_left > 0 ? 3 * columns_left - 2 + (int)kind : 0),
                           .position = of->first_column + of->starts[pivot_column]};
}

static void finish_column(const factorisation *factors, const front *of, int column)
{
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
    coppice_context *context = f->home.context;
    for (int k = 0; k < of->pivot_segments; k++) {
        submit_potrf(context, tile_at(f, of, k, k), order_of(of, k, FACTOR_STEP, k));
        for (int i = k + 1; i < of->segments; i++) {
            submit_trsm(context, tile_at(f, of, i, k), tile_at(f, of, k, k),
                        order_of(of, k, SOLVE_STEP, k));
        }
        for (int j = k + 1; j < of->segments; j++) {
            coppice_order order = order_of(of, j, UPDATE_STEP, k);
            submit_syrk(context, tile_at(f, of, j, j), tile_at(f, of, j, k), order);
            for (int i = j + 1; i < of->segments; i++) {
                submit_gemm(context, tile_at(f, of, i, j), tile_at(f, of, i, k),
                            tile_at(f, of, j, k), order);
            }
        }
        finish_column(f, of, k);
    }
}

static void factor_subtree(const factorisation *factors, const front *of)
{
    subtree_blocks blocks = {tile_at(factors, of, 0, 0).data,
                             values_of(factors, tile_entry(of, 0, 0)),
                             tile_at(factors, of, 1, 1).data, stored(factors, of)->scratch};
    submit_factor_subtree(factors->home.context, of->packed, blocks, of->priority);
    block_discard(blocks.scratch.data);
    finish_column(factors, of, 0);
}

void submit_cholesky(const factorisation *factors)
{
    const front_plan *plan = factors->plan;
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        if (of->indices != NULL) {
            submit_assembly(factors, of);
        }
        if (of->has_local_tiles) {
            (of->packed != NULL ? factor_subtree : factor_front)(factors, of);
        }
    }
}
