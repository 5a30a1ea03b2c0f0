#include "algorithms/matrix/ties.h"

#include "codelets/verdict/ties.h"
#include "runtime/status.h"

static void submit_step(const matrix_values *a, tie_step step, double ratio,
                        coppice_block *least_pivot, slab v)
{
    for (int p = 0; p < v.parts->count; p++) {
        if (v.blocks[p] != NULL) {
            submit_tie_step(
                a->matrix->home.context,
                &(tie_blocks){v.blocks[p], a->diagonal[p], a->row_sums[p], least_pivot},
                (tie_arguments){step, ratio, v.parts->starts[p], part_size(v.parts, p)});
        }
    }
}

void submit_tie_load(const matrix_values *a, double ratio, coppice_block *least_pivot, slab load,
                     slab spare)
{
    submit_step(a, WEIGH_TIES, ratio, NULL, load);
    submit_matrix_product(1, a, load, 0, spare, spare);
    submit_step(a, MARK_SWAMPED, ratio, NULL, spare);
    submit_matrix_product(1, a, spare, 0, load, load);
    submit_step(a, LOAD_TIES, ratio, least_pivot, load);
}

coppice_status refuse_loose_tie(void)
{
    return FAIL(COPPICE_SINGULAR,
                "the matrix is singular to working precision: some unknowns are tied so stiffly "
                "that rounding has lost what joins them to the rest. Use a smaller penalty, or "
                "Lagrange multipliers");
}
