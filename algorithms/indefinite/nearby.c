/* Solves with the matrix F that was factored, to its full accuracy. */
#include "algorithms/indefinite/perturbation.h"

#include "runtime/ranks/collective.h"

#include <float.h>
#include <string.h>

enum { MOST_STEPS = 10 };

static const row_set *rows_of(const factorisation *factors, int plane)
{
    static const row_set none = {0};
    return factors->perturbation != NULL ? &factors->perturbation->sides[plane].all : &none;
}

coppice_status start_nearby_solver(factorisation *factors, int64_t wanted, nearby_solver *made)
{
    /* Few widths, because each keeps a workspace. */
    int32_t columns = (int32_t)smaller(wanted <= 1   ? 1
                                       : wanted <= 8 ? 8
                                                     : SLAB_WIDTH,
                                       slab_width(vector_rows(factors->plan)));
    int64_t count = (int64_t)rows_of(factors, 0)->count * columns;
    *made = (nearby_solver){factors, .columns = columns};
    TRY(prepare_inverse(factors, columns));
    TRY(prepare_row_set(rows_of(factors, 0), columns));
    TRY(prepare_row_set(rows_of(factors, 1), columns));
    const solve_workspace *work = factors->workspaces[columns];
    made->v = work->correction;
    made->residual = work->residual;
    made->free = work->last_residual;
    made->loads = NEW(&made->memory, double, count);
    made->picked = NEW(&made->memory, double, count);
    made->spare = NEW(&made->memory, double, count);
    return agree(factors->home.context, made->memory.failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
}

void end_nearby_solver(nearby_solver *made)
{
    if (made->columns > 1 && made->v.blocks != NULL) {
        store_discard(&made->factors->workspaces[made->columns]->home);
    }
    arena_release(&made->memory);
}

void submit_nearby_residual(const nearby_solver *with, bool is_loaded, slab x)
{
    const factorisation *factors = with->factors;
    const row_set *set = rows_of(factors, load_plane(factors));
    if (set->count > 0) {
        pick_scaled(&solution_side(factors)->all, x, with->spare);
        for (int64_t e = 0; e < (int64_t)set->count * with->columns; e++) {
            with->spare[e] =
                (is_loaded ? with->loads[e] : 0) - set->rows[e % set->count].added * with->spare[e];
        }
        place_scaled(set, with->spare, with->residual);
    }
    submit_matrix_product(-1, solved_values(factors), x, set->count > 0, with->residual,
                          with->residual);
}

/* Of `picked`, against what `spare` holds of the step before. */
static double relative_change(const nearby_solver *with)
{
    int64_t count = rows_of(with->factors, 0)->count;
    double worst = 0;
    for (int64_t first = 0; first < count * with->columns; first += count) {
        double change = 0;
        double size = DBL_MIN;
        for (int64_t e = first; e < first + count; e++) {
            change = fmax(change, fabs(with->picked[e] - with->spare[e]));
            size = fmax(size, fmax(fabs(with->picked[e]), fabs(with->loads[e])));
        }
        worst = fmax(worst, change / size);
    }
    return worst;
}

coppice_status solve_for_loads(const nearby_solver *with)
{
    const factorisation *factors = with->factors;
    const row_set *set = &solution_side(factors)->all;
    size_t bytes = (size_t)array_bytes(set->count, with->columns);
    place_scaled(&load_side(factors)->all, memcpy(with->spare, with->loads, bytes), with->v);
    submit_sweeps(factors, with->v, with->v);
    pick_scaled(set, with->v, with->picked);
    double before = 1;
    for (int step = 0; step < MOST_STEPS; step++) {
        submit_nearby_residual(with, true, with->v);
        submit_sweeps(factors, with->residual, with->residual);
        submit_slab_sum(factors->home.context, with->v, GATHER_ADD, with->residual);
        memcpy(with->spare, with->picked, bytes);
        pick_scaled(set, with->v, with->picked);
        double change = relative_change(with);
        if (change < 64 * DBL_EPSILON || !(change < before / 2)) {
            break;
        }
        before = change;
    }
    return settle(factors->home.context);
}

void submit_inverse_iteration(const nearby_solver *with)
{
    factorisation *factors = with->factors;
    for (int times = 0; times < 2; times++) {
        submit_slab_map(factors->home.context, with->v, MAP_OVER, with->v,
                        solution_scales(factors));
    }
    transpose_solves(factors);
    submit_sweeps(factors, with->v, with->v);
    transpose_solves(factors);
}
