#include "algorithms/matrix/ties.h"

#include "codelets/verdict/ties.h"
#include "runtime/call.h"
#include "runtime/status.h"
#include "runtime/tasks/task.h"

static void submit_step(const matrix_values *a, tie_arguments given, coppice_block *least_pivot,
                        slab from, slab to)
{
    submit_matrix_product(1, a, from, 0, to, to);
    for (int p = 0; p < to.parts->count; p++) {
        given.first_row = to.parts->starts[p];
        given.rows = part_size(to.parts, p);
        if (to.blocks[p] != NULL) {
            submit_tie_step(a->matrix->home.context,
                            &(tie_blocks){to.blocks[p], a->row_sums[p], least_pivot}, given);
        }
    }
}

void submit_tie_load(const matrix_values *a, double ratio, coppice_block *least_pivot, slab load,
                     slab spare)
{
    submit_slab_fill(a->matrix->home.context, spare, 1);
    submit_step(a, (tie_arguments){.step = WEIGH_TIES}, NULL, spare, load);
    submit_step(a, (tie_arguments){MARK_SWAMPED, .ratio = ratio}, NULL, load, spare);
    submit_step(a, (tie_arguments){LOAD_TIES, .ratio = ratio}, least_pivot, spare, load);
}

bool has_support(const solved_system *system, coppice_block *const *results)
{
    solution_sizes sizes;
    submit_slab_fill(system->a->matrix->home.context, system->x, 1);
    submit_slab_fill(system->a->matrix->home.context, system->b, 0);
    submit_residual(system);
    measure_solution(system, NULL, results, &sizes);
    return sizes.of[SCALED_RESIDUAL] > 1e-13;
}

coppice_status refuse_loose_tie(coppice_context *context)
{
    coppice_status status =
        FAIL(COPPICE_SINGULAR,
             "the matrix is singular to working precision: some unknowns are tied so stiffly that "
             "rounding has lost what joins them to the rest. Use a smaller penalty or contrast, or "
             "Lagrange multipliers");
    return only_submitting(context) ? refuse_submission(context, status) : status;
}
