#include "algorithms/indefinite/gmres.h"

#include "algorithms/indefinite/perturbation.h"
#include "algorithms/iterative/arnoldi.h"
#include "algorithms/vector/algebra.h"
#include "runtime/call.h"

enum { MOST_STEPS = 16 };

/* Of the residual that a cycle starts with. The next cycle does better from the true residual. */
static const double REDUCTION = 1e-10;

static void submit_row_scales(const factorisation *factors, element_map map, slab v)
{
    submit_slab_map(factors->home.context, v, map, v, load_scales(factors));
}

static coppice_status solve_with_factor(void *factors, slab v, slab z)
{
    submit_row_scales(factors, MAP_OVER, v);
    submit_inverse(factors, v, z);
    return COPPICE_OK;
}

static void submit_scaled_product(void *object, slab z, slab product)
{
    const factorisation *factors = object;
    submit_matrix_product(1, solved_values(factors), z, 0, product, product);
    submit_row_scales(factors, MAP_TIMES, product);
}

static coppice_status improve_column(arnoldi *cycle, slab residual, slab x, int32_t column)
{
    coppice_context *context = cycle->home.context;
    submit_column(context, cycle->residual, 0, GATHER_REPLACE, residual, column);
    submit_row_scales(cycle->system.object, MAP_TIMES, cycle->residual);
    cycle_outcome outcome;
    TRY(run_cycle(cycle, (cycle_goal){MOST_STEPS, .reduction = REDUCTION}, &outcome));
    submit_column(context, x, column, GATHER_ADD, cycle->correction, 0);
    return settle(context);
}

coppice_status improve_by_gmres(factorisation *factors, slab residual, slab x)
{
    TRY(prepare_inverse(factors, 1));
    arnoldi cycle;
    coppice_status status = start_arnoldi(
        factors->home.context, x.parts,
        (int)smaller(MOST_STEPS, slab_width(vector_rows(factors->plan))),
        (arnoldi_system){factors, solve_with_factor, submit_scaled_product, .is_complex = false},
        &cycle);
    for (int32_t column = 0; column < x.columns && status == COPPICE_OK; column++) {
        status = improve_column(&cycle, residual, x, column);
    }
    end_arnoldi(&cycle);
    return status;
}
