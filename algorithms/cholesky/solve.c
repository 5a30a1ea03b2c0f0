/* Solving with iterative refinement. */
#include "algorithms/cholesky/sweeps.h"

#include "codelets/array/largest.h"
#include "runtime/call.h"
#include "runtime/collective.h"
#include "runtime/status.h"

/* A step doubles the time of a solve, and is not worth that for the last digit. */
static const double GOOD_ENOUGH = 8e-15;

typedef struct refinement {
    coppice_cholesky *plan;
    const solve_workspace *work;
    slab b;
    slab x;
    slab residual;
} refinement;

/* The workspace has blocks only for the local parts. */
static void gather_slab(const refinement *r, slab to, gather_mode mode, slab from)
{
    for (int p = 0; p < to.parts->count; p++) {
        if (r->work->norms[p] != NULL) {
            submit_gather_all(r->plan->home.context, part_of_slab(to, p), mode, from.blocks[p],
                              (coppice_order){0});
        }
    }
}

static coppice_status measure_error(const refinement *r, double *error)
{
    return measure_backward_error(r->plan->matrix, r->b, r->x, r->residual, r->work->norms, error);
}

static void submit_correction(const refinement *r)
{
    submit_sweeps(r->plan, r->residual, r->residual);
    gather_slab(r, r->x, GATHER_ADD, r->residual);
}

static coppice_status refine(const refinement *r)
{
    coppice_cholesky_info *info = &r->plan->info;
    double error = 0;
    double before = INFINITY;
    int steps = 0;
    TRY(measure_error(r, &error));
    for (; steps < r->plan->options.max_refinements && error > GOOD_ENOUGH && error < before / 2;
         steps++) {
        before = error;
        submit_correction(r);
        TRY(measure_error(r, &error));
    }
    info->backward_error = larger_magnitude(info->backward_error, error);
    info->refinements = steps > info->refinements ? steps : info->refinements;
    return COPPICE_OK;
}

static coppice_status solve_slab(coppice_cholesky *plan, slab b, slab x, bool refines)
{
    const solve_workspace *work = plan->workspaces[b.columns];
    refinement r = {plan, work, b, x, {b.parts, work->residual, b.columns, b.first_column}};
    if (refines && b.blocks == x.blocks) {
        r.b.blocks = work->right_side;
        gather_slab(&r, r.b, GATHER_REPLACE, b);
    }
    submit_sweeps(plan, b, x);
    if (refines && only_submitting(plan->home.context)) {
        submit_matrix_product(-1, plan->matrix, x, 1, r.b, r.residual);
        submit_correction(&r);
        plan->info.refinements = 1;
        return COPPICE_OK;
    }
    return refines ? refine(&r) : COPPICE_OK;
}

static coppice_status check_arguments(const coppice_cholesky *plan, const coppice_vector *b,
                                      const coppice_vector *x)
{
    int64_t columns = coppice_vector_columns(b);
    TRY(require_factor(plan));
    TRY(check_vector(b, "the right-hand side", plan->home.context, plan->info.n, columns));
    return check_vector(x, "the solution", plan->home.context, plan->info.n, columns);
}

static coppice_status prepare(coppice_cholesky *plan, const coppice_vector *b,
                              const coppice_vector *x)
{
    TRY(agree(plan->home.context, check_arguments(plan, b, x)));
    for (int last = 0; last < 2 && plan->info.n > 0 && last < b->slab_count; last++) {
        int32_t width = slab_of(b, last * (b->slab_count - 1)).columns;
        TRY(prepare_workspace(plan, width));
        TRY(agree(plan->home.context, prepare_product(plan->matrix, width)));
    }
    return COPPICE_OK;
}

coppice_status coppice_cholesky_solve(coppice_cholesky *cholesky, coppice_vector *b,
                                      coppice_vector *x)
{
    if (cholesky == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the factorisation is NULL");
    }
    coppice_context *context = cholesky->home.context;
    TRY(prepare(cholesky, b, x));
    bool refines = cholesky->options.max_refinements > 0 &&
                   cholesky->matrix->version == cholesky->factored_version;
    cholesky->info.backward_error = refines && !only_submitting(context) ? 0 : NAN;
    cholesky->info.refinements = 0;
    coppice_status status = COPPICE_OK;
    for (int s = 0; s < b->slab_count && cholesky->info.n > 0 && status == COPPICE_OK; s++) {
        slab columns = slab_of(b, s);
        status = solve_slab(cholesky, columns, slab_of(x, s), refines);
        if (columns.columns > 1) {
            store_discard(
                &cholesky->workspaces[columns.columns]->home); /* for other widths to use */
        }
    }
    if (status != COPPICE_OK) {
        cholesky->info.backward_error = NAN;
    }
    return finish_call(context, status);
}
