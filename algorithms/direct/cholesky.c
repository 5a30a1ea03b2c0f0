/* The multifrontal factorisation: subtrees whole, and the fronts above them tile by tile. */
#include "algorithms/direct/assembly.h"

#include "codelets/cholesky/factor_subtree.h"
#include "codelets/cholesky/factor_tile.h"
#include "codelets/fronts/cut_piece.h"

enum step_kind { UPDATE_STEP, SOLVE_STEP, FACTOR_STEP };

/* Tasks on earlier columns of tiles go first, so that the next panel is ready when needed. */
static coppice_order order_of(const front *of, int target_column, enum step_kind kind,
                              int pivot_column)
{
    int columns_left = target_column < of->pivot_segments ? of->pivot_segments - target_column : 0;
    return (coppice_order){of->priority + (columns_left > 0 ? 3 * columns_left - 2 + (int)kind : 0),
                           .position = of->first_column + of->starts[pivot_column]};
}

/* Returns the next of the front's cuttings. */
static coppice_block **assemble_tile(coppice_cholesky *plan, const front *of, int row, int column,
                                     coppice_block **cuttings)
{
    coppice_context *context = plan->home.context;
    const front_tile *target = tile_entry(of, row, column);
    /* Before the front's other tasks, because it frees the children's updates. */
    coppice_order order = {of->priority + priority_span(of) - 1, .position = of->first_column};
    int count = list_pieces(plan, of, row, column);
    coppice_block **next = cuttings;
    for (update_piece *piece = plan->pieces; piece < plan->pieces + count; piece++) {
        if (is_cut_out(plan, piece, target->owner)) {
            *piece = submit_cut_piece(context, piece, *next++, order);
        }
    }
    tile_assembly assembly = {tile_at(of, row, column),
                              of->starts[row],
                              of->starts[column],
                              of->indices,
                              values_of(plan, &target->entries),
                              target->entries.count,
                              target->entries.places};
    submit_assemble_tile(context, &assembly, plan->pieces, count, order);
    for (; cuttings < next; cuttings++) {
        block_discard(*cuttings);
    }
    return next;
}

static void assemble_front(coppice_cholesky *plan, const front *of)
{
    coppice_block **cuttings = of->cuttings;
    for (int j = 0; j < of->segments; j++) {
        for (int i = j; i < of->segments; i++) {
            cuttings = assemble_tile(plan, of, i, j, cuttings);
        }
    }
}

static void finish_column(const front *of, int column)
{
    for (int i = column; i < factor_rows(of); i++) {
        const front_tile *finished = tile_entry(of, i, column);
        block_drop_copies(finished->data);
        if (finished->retires) {
            block_retire(finished->data);
        }
    }
}

static void factor_front(coppice_context *context, const front *of)
{
    for (int k = 0; k < of->pivot_segments; k++) {
        submit_potrf(context, tile_at(of, k, k), order_of(of, k, FACTOR_STEP, k));
        for (int i = k + 1; i < of->segments; i++) {
            submit_trsm(context, tile_at(of, i, k), tile_at(of, k, k),
                        order_of(of, k, SOLVE_STEP, k));
        }
        for (int j = k + 1; j < of->segments; j++) {
            coppice_order order = order_of(of, j, UPDATE_STEP, k);
            submit_syrk(context, tile_at(of, j, j), tile_at(of, j, k), order);
            for (int i = j + 1; i < of->segments; i++) {
                submit_gemm(context, tile_at(of, i, j), tile_at(of, i, k), tile_at(of, j, k),
                            order);
            }
        }
        finish_column(of, k);
    }
}

static void discard_update(const front *of)
{
    for (int i = of->pivot_segments; i < of->segments; i++) {
        for (int j = of->pivot_segments; j <= i; j++) {
            block_discard(tile_at(of, i, j).data);
        }
    }
}

void submit_factorisation(coppice_cholesky *plan, const coppice_matrix *matrix)
{
    coppice_context *context = plan->home.context;
    submit_fitted_route(&plan->pattern, matrix, plan->to_values, plan->values,
                        (coppice_order){.priority = INT32_MAX / 2});
    for (const front *of = plan->fronts; of < plan->fronts + plan->front_count; of++) {
        if (of->packed != NULL && of->has_local_tiles) {
            submit_factor_subtree(context, of->packed,
                                  values_of(plan, &tile_entry(of, 0, 0)->entries),
                                  tile_at(of, 1, 1).data, of->scratch, of->priority);
            block_discard(of->scratch.data);
            finish_column(of, 0);
        } else if (of->indices != NULL) {
            assemble_front(plan, of);
            for (const front *child = of->first_child; child != NULL; child = child->next_sibling) {
                discard_update(child);
            }
            if (of->has_local_tiles) {
                factor_front(context, of);
            }
        }
    }
}
