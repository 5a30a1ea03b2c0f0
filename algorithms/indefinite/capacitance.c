/* Making T and V^T V of perturbation.h by solves, and reading the correction from their modes. */
#include "algorithms/indefinite/complex_modes.h"
#include "algorithms/indefinite/perturbation.h"

#include "runtime/machine/blas.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <float.h>
#include <string.h>

/* The errors of T grow with the columns of V. Where a mode cancels them by more than this, in their
 * squares, T is made again in the basis of the modes. */
static const double MOST_CANCELLATION = 16;
enum { MOST_PASSES = 3 };

/* `t` and `gram` become T Z and V^T V Z, for the modes Z so far in the plane of the loads. */
static coppice_status apply_to_modes(const perturbation *made, const nearby_solver *with, pencil *p)
{
    const perturbed_side *side = load_side(with->factors);
    double *gram = p->sides[load_plane(with->factors)].gram;
    int64_t k = p->order;
    int64_t all = side->all.count;
    for (int64_t first = 0; first < k; first += with->columns) {
        int64_t count = k * smaller(with->columns, k - first);
        memset(with->loads, 0, (size_t)array_bytes(all, with->columns));
        for (int64_t e = 0; e < count; e++) {
            with->loads[e / k * all + made->places[e % k]] = side->modes[first * k + e];
        }
        TRY(solve_for_loads(with));
        submit_inverse_iteration(with);
        pick_scaled(&side->all, with->v, with->spare);
        for (int64_t e = 0; e < count; e++) {
            int64_t at = e / k * all + made->places[e % k];
            p->t[first * k + e] = with->loads[at] / side->live.rows[e % k].added - with->picked[at];
            gram[first * k + e] = with->spare[at];
        }
    }
    return settle(made->home.context);
}

/* The first plane goes last, as `t` is to be its own. */
static coppice_status fill_pencil(const perturbation *made, const nearby_solver *with, pencil *p)
{
    coppice_status status = COPPICE_OK;
    for (int plane = p->planes - 1; plane >= 0; plane--) {
        with->factors->is_transposed = plane == 1;
        status = status == COPPICE_OK ? apply_to_modes(made, with, p) : status;
    }
    return status;
}

/* Rank 0 works for all, so that they agree to the bit. */
static coppice_status find_modes(perturbation *made, const nearby_solver *with, pencil *p)
{
    coppice_context *context = made->home.context;
    bool is_first = coppice_context_rank(context) == 0;
    int64_t k = p->order;
    double cancellation = INFINITY;
    for (int pass = 0; pass < MOST_PASSES && cancellation > MOST_CANCELLATION; pass++) {
        TRY(fill_pencil(made, with, p));
        if (is_first && with->factors->plan->width == 2) {
            made->angle = angle_of_pencil(p, with->factors->is_conjugated);
        }
        cancellation = is_first ? improve_modes(p) : 0;
        broadcast(context, 0, &cancellation, sizeof cancellation);
        for (int plane = 0; plane < p->planes; plane++) {
            broadcast(context, 0, p->sides[plane].modes, array_bytes(k, k));
        }
    }
    made->log_determinant = p->log_scale;
    made->negative = is_first && modes_flip_sign(p);
    broadcast(context, 0, made->eigenvalues, array_bytes(k, 1));
    broadcast(context, 0, &made->log_determinant, sizeof made->log_determinant);
    broadcast(context, 0, &made->negative, sizeof made->negative);
    return isnan(cancellation)
               ? FAIL(COPPICE_NO_CONVERGENCE, "the perturbed pivots could not be corrected")
               : COPPICE_OK;
}

static coppice_status find_complex_modes(perturbation *made, const pencil *p)
{
    coppice_context *context = made->home.context;
    const row_set *live = &made->sides->live;
    for (int32_t j = 0; j < live->count; j += 2) {
        made->angle += live->rows[j].added < 0 ? M_PI : 0;
    }
    broadcast(context, 0, &made->angle, sizeof made->angle);
    even_out_null_modes(p, ZERO_TOLERANCE);
    for (perturbed_side *side = made->sides; side < made->sides + p->planes; side++) {
        side->null_modes = NEW(&made->home.memory, double, (int64_t)p->order * p->order);
        TRY(agree(context, store_status(&made->home)));
        if (coppice_context_rank(context) == 0) {
            pair_null_modes(p, side->modes, ZERO_TOLERANCE, side->null_modes);
        }
        broadcast(context, 0, side->null_modes, array_bytes(p->order, p->order));
    }
    return COPPICE_OK;
}

static void count_signs(perturbation *made, bool allows_singular)
{
    const row_set *all = &made->sides->all;
    int32_t live = made->sides->live.count;
    int32_t null_modes = 0;
    made->smallest = INFINITY;
    for (int32_t j = 0; j < live; j++) {
        double lambda = made->eigenvalues[j];
        if (is_null_mode(made, j)) {
            null_modes++;
        } else {
            made->smallest = fmin(made->smallest, fabs(lambda));
            made->negative += lambda < 0;
        }
        made->log_determinant += log(fabs(lambda));
    }
    made->nullity = all->count - live + null_modes;
    made->inverts_null_modes = allows_singular || made->smallest < CLEAR_OF_ZERO;
    made->corrected = live - (made->inverts_null_modes ? 0 : null_modes);
    for (int32_t j = 0; j < all->count; j++) {
        made->negative -= all->rows[j].added < 0;
        made->log_determinant += log(fabs(all->rows[j].added));
    }
}

static coppice_status make_inverse(perturbation *made, const pencil *p, int plane)
{
    perturbed_side *own = &made->sides[plane];
    const perturbed_side *across = &made->sides[p->planes - 1 - plane];
    int64_t k = p->order;
    int owner = coppice_block_owner(own->live.picked);
    if (made->corrected == 0 || !owner_is_local(made->home.context, owner)) {
        return COPPICE_OK;
    }
    double *unscaled = p->sides->vectors;
    for (int64_t e = 0; e < k * k; e++) {
        double lambda = made->eigenvalues[e / k];
        lambda = copysign(fmax(fabs(lambda), DBL_EPSILON / 2), lambda);
        bool is_left_out = is_null_mode(made, (int32_t)(e / k)) && !made->inverts_null_modes;
        unscaled[e] = across->modes[e] / across->live.rows[e % k].scale;
        p->spare[e] = is_left_out ? 0 : own->modes[e] / own->live.rows[e % k].scale / lambda;
    }
    multiply_by_transpose(p, p->spare, unscaled, p->t);
    own->inverse = block_create_filled(&made->home, owner, p->t, array_bytes(k, k));
    return store_status(&made->home);
}

static coppice_status solve_pencil(perturbation *made, nearby_solver *with)
{
    coppice_context *context = made->home.context;
    int order = made->sides->live.count;
    int planes = planes_of(with->factors->plan);
    TRY(require_memory(context, "the perturbed pivots", pencil_bytes(order, planes)));
    pencil p = new_pencil(order, planes, &made->home.memory, &with->memory);
    made->sides[0].modes = made->sides[0].null_modes = p.sides[0].modes;
    made->sides[1].modes = made->sides[1].null_modes = p.sides[1].modes;
    made->eigenvalues = p.eigenvalues;
    TRY(agree(context, with->memory.failed ? COPPICE_OUT_OF_MEMORY : store_status(&made->home)));
    TRY(find_modes(made, with, &p));
    TRY(with->factors->plan->width == 2 ? find_complex_modes(made, &p) : COPPICE_OK);
    count_signs(made, with->factors->allows_singular);
    for (int plane = 0; plane < planes; plane++) {
        TRY(agree(context, make_inverse(made, &p, plane)));
    }
    return COPPICE_OK;
}

coppice_status solve_capacitance(factorisation *factors)
{
    perturbation *made = factors->perturbation;
    if (made->sides->live.count == 0) {
        count_signs(made, factors->allows_singular);
        return COPPICE_OK;
    }
    nearby_solver with;
    coppice_status status = start_nearby_solver(factors, made->sides->live.count, &with);
    int threads = set_openmp_threads(1);
    status = status == COPPICE_OK ? solve_pencil(made, &with) : status;
    set_openmp_threads(threads);
    end_nearby_solver(&with);
    return status;
}
