/* Bases of the null space, from the null pivots and the null modes of perturbation.h. */
#include "algorithms/indefinite/perturbation.h"

#include "algorithms/vector/algebra.h"
#include "runtime/ranks/collective.h"

#include <float.h>
#include <lapacke.h>
#include <string.h>

/* One pass mends columns that agree to about seven digits, and the last leaves only rounding. */
enum { MOST_PASSES = 12, ALWAYS_REFINED = 3 };

/* The loads of the null vectors from `first` on: those of the modes, then of the null pivots. */
static void list_loads(const perturbation *of, const nearby_solver *with, int64_t first)
{
    const perturbed_side *side = load_side(with->factors);
    int64_t live = side->live.count;
    memset(with->loads, 0, (size_t)array_bytes(side->all.count, with->columns));
    for (int64_t j = 0, column = -first; j < side->all.count && column < with->columns; j++) {
        if (j < live && !is_null_mode(of, (int32_t)j)) {
            continue;
        }
        for (int64_t i = j < live ? 0 : j; column >= 0 && i < larger(live, j + 1); i++) {
            with->loads[column * side->all.count + of->places[i]] =
                j < live ? side->null_modes[j * live + i] : 1;
        }
        column++;
    }
}

/* Turns the inner products of some columns into coefficients that make them orthonormal. Returns
 * whether the columns nearly were. Cholesky's factor mixes none that have no row in common, so the
 * rounding of one component stays out of the others. */
static bool invert_root(double *gram, int order)
{
    double root[SLAB_WIDTH * SLAB_WIDTH];
    bool is_done = true;
    for (int e = 0; e < order * order; e++) {
        is_done = is_done && fabs(gram[e] - (e % order == e / order)) < 0.1 / order;
    }
    /* Columns that are nearly dependent need a larger diagonal. */
    for (int exponent = -54, failed = 1; failed != 0 && exponent <= 0; exponent += 6) {
        for (int e = 0; e < order * order; e++) {
            root[e] = e % order > e / order
                          ? 0
                          : gram[e] * (e % order == e / order ? 1 + ldexp(1, exponent) : 1);
        }
        failed = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', order, root, order);
    }
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', order, root, order);
    memcpy(gram, root, (size_t)array_bytes(order, order));
    return is_done;
}

/* D^-2 y, which measures a part along y as the scaled system does. */
static void submit_duals(const factorisation *factors, slab duals, slab y)
{
    submit_slab_map(factors->home.context, duals, MAP_OVER, y, solution_scales(factors));
    submit_slab_map(factors->home.context, duals, MAP_OVER, duals, solution_scales(factors));
}

/* Of the first `count` slabs of an orthonormal basis. Twice, as most of y may lie along them. */
static void submit_removals(const part_results *coefficients, slab y, const coppice_vector *basis,
                            int count)
{
    for (int s = 0; s < 2 * count; s++) {
        slab along = slab_of(basis, s % count);
        submit_removal(coefficients, y, along, along);
    }
}

/* Waits. `product` becomes -A y. Returns its size over that of A, for columns of unit length. */
static double measure_product(const factorisation *factors, slab y, slab product)
{
    submit_matrix_product(-1, solved_values(factors), y, 0, product, product);
    double size = slab_norm(&factors->coefficients, product);
    slab row_sums = {y.parts, solved_values(factors)->row_sums, 1, 0};
    return size == 0 ? 0 : size / slab_norm(&factors->coefficients, row_sums);
}

/* A complex basis has each vector and then i times that, which rounding would drive apart. */
static void submit_twins(coppice_context *context, slab y, slab spare)
{
    submit_slab_map(context, spare, MAP_TIMES_I, y, NULL);
    for (int32_t c = 1; c < y.columns; c += 2) {
        submit_column(context, y, c, GATHER_OVERWRITE, spare, c - 1);
    }
}

/* Waits. `product` is -A y, and loses what is only rounding. That takes it out of the range, and a
 * solve would spread the difference over the small rows too. With one null vector, the rows get it
 * back in proportion to their terms. */
static coppice_status keep_unsettled_rows(const factorisation *factors, slab y, slab product)
{
    coppice_context *context = factors->home.context;
    const part_results *coefficients = &factors->coefficients;
    slab shares = factors->workspaces[y.columns]->spare;
    slab terms = factors->workspaces[y.columns]->residual;
    submit_slab_map(context, shares, MAP_MAGNITUDE, y, NULL);
    TRY(submit_flush(solved_values(factors), shares, product, terms));
    if (nullity_of(factors) > 1 || !has_null_bases(factors)) {
        return COPPICE_OK;
    }
    slab left = load_side(factors)->null_vectors;
    double missed = 0;
    submit_slab_products(coefficients, left, product);
    read_coefficients(coefficients, &missed, 1);
    /* So little does no harm, and may come from the rounding in `left`. */
    submit_slab_map(context, shares, MAP_TIMES, product, load_scales(factors));
    if (!(fabs(missed) > sqrt(DBL_EPSILON) * slab_norm(coefficients, shares))) {
        return COPPICE_OK;
    }
    submit_slab_map(context, shares, MAP_TIMES, left, terms.blocks);
    double length = slab_norm(coefficients, shares);
    missed = missed / length / length;
    if (isfinite(missed)) {
        write_coefficients(coefficients, &missed, 1);
        submit_slab_map(context, shares, MAP_TIMES, shares, terms.blocks);
        submit_slab_combination(coefficients, 1, product, -1, shares);
    }
    return COPPICE_OK;
}

/* Within itself, and against the slabs of `basis` before it; without a basis, in the scaled system.
 * What cancels in a pass leaves its rounding, so for null vectors of the factor the next starts
 * with a step of refinement. */
static coppice_status orthonormalise(factorisation *factors, slab y, const coppice_vector *basis,
                                     bool refines)
{
    coppice_context *context = factors->home.context;
    const part_results *coefficients = &factors->coefficients;
    TRY(prepare_inverse(factors, y.columns));
    slab copy = factors->workspaces[y.columns]->last_residual;
    copy.first_column = y.first_column;
    /* As for the small rows of a solution. */
    int for_small_rows =
        refines && basis != NULL ? (int)fmin(spread_of_scales(factors) / log(WIDE_SPREAD), 4) : 0;
    int earlier = basis != NULL ? (int)(y.first_column / basis->slab_width) : 0;
    bool is_done = false;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        double error = refines && pass > 0 ? measure_product(factors, y, copy) : 0;
        if (is_done && pass > 1 + for_small_rows &&
            (basis == NULL || !(error > 10 * ZERO_TOLERANCE))) {
            submit_removals(coefficients, y, basis, earlier); /* the last step may have been huge */
            return COPPICE_OK;
        }
        /* Where the scales are wild, a step can undo what the pass before has done. */
        bool is_spared =
            basis != NULL && pass >= ALWAYS_REFINED + for_small_rows && error < DBL_EPSILON;
        if (refines && pass > 0 && !is_spared && leaves_out_null_space(factors)) {
            TRY(for_small_rows > 0 ? keep_unsettled_rows(factors, y, copy) : COPPICE_OK);
            submit_inverse(factors, copy, copy);
            submit_slab_sum(context, y, GATHER_ADD, copy);
        }
        submit_removals(coefficients, y, basis, earlier);
        if (basis == NULL) {
            submit_duals(factors, copy, y);
        } else if (factors->plan->width == 2) {
            submit_twins(context, y, copy);
        }
        double gram[SLAB_WIDTH * SLAB_WIDTH];
        submit_slab_products(coefficients, basis == NULL ? copy : y, y);
        read_coefficients(coefficients, gram, y.columns * y.columns);
        TRY(settle(context));
        is_done = invert_root(gram, y.columns);
        broadcast(context, 0, &is_done, sizeof is_done);
        write_coefficients(coefficients, gram, y.columns * y.columns);
        submit_slab_sum(context, copy, GATHER_REPLACE, y);
        submit_slab_combination(coefficients, 0, y, 1, copy);
    }
    return FAIL(COPPICE_NO_CONVERGENCE,
                "the null vectors could not be made orthonormal: scale the rows more alike");
}

/* y becomes the null vectors from `first` on. */
static coppice_status fill_slab(const nearby_solver *with, slab y, int64_t first)
{
    list_loads(with->factors->perturbation, with, first);
    TRY(solve_for_loads(with));
    submit_slab_sum(with->factors->home.context, y, GATHER_REPLACE, with->v);
    return COPPICE_OK;
}

static coppice_status fill_dual_bases(perturbation *made, const nearby_solver *with)
{
    coppice_context *context = made->home.context;
    slab y = describe_slab(&made->home, with->v.parts, (int32_t)made->nullity);
    slab duals = describe_slab(&made->home, with->v.parts, y.columns);
    TRY(require_memory(context, "the null space",
                       2.0 * (double)array_bytes(vector_rows(with->factors->plan), y.columns) /
                           coppice_context_ranks(context)));
    TRY(agree(context, store_status(&made->home)));
    TRY(fill_slab(with, y, 0));
    TRY(orthonormalise(with->factors, y, NULL, true));
    submit_duals(with->factors, duals, y);
    solution_side(with->factors)->null_vectors = y;
    solution_side(with->factors)->duals = duals;
    return COPPICE_OK;
}

coppice_status find_null_vectors(factorisation *factors)
{
    perturbation *made = factors->perturbation;
    if (!leaves_out_null_space(factors) || made->nullity > slab_width(vector_rows(factors->plan))) {
        return COPPICE_OK;
    }
    nearby_solver with;
    coppice_status status = start_nearby_solver(factors, made->nullity, &with);
    for (int plane = 0; plane < planes_of(factors->plan) && status == COPPICE_OK; plane++) {
        factors->is_transposed = plane == 1;
        status = fill_dual_bases(made, &with);
    }
    factors->is_transposed = false;
    end_nearby_solver(&with);
    return status == COPPICE_NO_CONVERGENCE ? COPPICE_OK : status; /* solves can do without */
}

coppice_status fill_null_basis(factorisation *factors, coppice_vector *basis)
{
    nearby_solver with;
    coppice_status status = start_nearby_solver(factors, basis->columns, &with);
    for (int s = 0; s < basis->slab_count && status == COPPICE_OK; s++) {
        slab y = slab_of(basis, s);
        status = fill_slab(&with, y, y.first_column);
        status = status == COPPICE_OK ? orthonormalise(factors, y, basis, true) : status;
    }
    end_nearby_solver(&with);
    return status;
}

static coppice_status find_orthonormal_basis(factorisation *factors)
{
    coppice_vector *basis = NULL;
    TRY(new_vector(factors->home.context, vector_rows(factors->plan), nullity_of(factors),
                   factors->plan->width, &basis));
    coppice_status status = fill_null_basis(factors, basis);
    if (status == COPPICE_OK) {
        solution_side(factors)->orthonormal = basis;
    } else {
        coppice_vector_free(basis);
    }
    return status;
}

coppice_status orthonormalise_basis(factorisation *factors, coppice_vector *basis)
{
    for (int s = 0; s < basis->slab_count; s++) {
        TRY(orthonormalise(factors, slab_of(basis, s), basis, false));
    }
    return COPPICE_OK;
}

coppice_status prepare_projection(factorisation *factors)
{
    coppice_status status = COPPICE_OK;
    for (int plane = 0; plane < planes_of(factors->plan) && status == COPPICE_OK; plane++) {
        factors->is_transposed = plane == 1;
        status = solution_side(factors)->orthonormal == NULL ? find_orthonormal_basis(factors)
                                                             : COPPICE_OK;
    }
    factors->is_transposed = false;
    return status;
}

void submit_projection(const factorisation *factors, int plane, slab x)
{
    const coppice_vector *basis = factors->perturbation->sides[plane].orthonormal;
    submit_removals(&factors->coefficients, x, basis, basis->slab_count);
}
