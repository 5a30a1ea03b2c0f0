#include "algorithms/indefinite/probe.h"

#include "algorithms/indefinite/perturbation.h"
#include "algorithms/matrix/magnitudes.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"

#include <float.h>

/* Leaves v / D in `free`. */
static double scaled_norm(const nearby_solver *with)
{
    const factorisation *factors = with->factors;
    submit_slab_map(factors->home.context, with->free, MAP_OVER, with->v, solution_scales(factors));
    return slab_norm(&factors->coefficients, with->free);
}

static double solve_at_random(const nearby_solver *with)
{
    coppice_context *context = with->factors->home.context;
    submit_slab_map(context, with->v, MAP_RANDOM, with->v, NULL);
    submit_slab_map(context, with->v, MAP_OVER, with->v, load_scales(with->factors));
    submit_sweeps(with->factors, with->v, with->v);
    return scaled_norm(with);
}

/* The residual of v has about this rounding, with random signs. */
static coppice_status measure_rounding_gain(const nearby_solver *with, double size, double *gain)
{
    factorisation *factors = with->factors;
    coppice_context *context = factors->home.context;
    submit_slab_map(context, with->free, MAP_MAGNITUDE, with->v, NULL);
    TRY(submit_magnitude_product(factors->factored, with->free, 1, 0, with->residual));
    submit_slab_map(context, with->free, MAP_RANDOM, with->free, NULL);
    submit_slab_map(context, with->free, MAP_TIMES, with->free, with->residual.blocks);
    submit_sweeps(factors, with->free, with->free);
    submit_slab_map(context, with->free, MAP_OVER, with->free, solution_scales(factors));
    *gain = DBL_EPSILON * slab_norm(&factors->coefficients, with->free) / size;
    return COPPICE_OK;
}

static coppice_status take_steps(const nearby_solver *with, probe_result *found)
{
    coppice_context *context = with->factors->home.context;
    transpose_solves(with->factors);
    double before = solve_at_random(with);
    submit_inverse_iteration(with);
    transpose_solves(with->factors);
    double size = scaled_norm(with);
    *found = (probe_result){before / size, 0, INFINITY};
    if (is_lu(with->factors)) {
        TRY(measure_rounding_gain(with, size, &found->rounding_gain));
    }
    /* Refinement of the solution v of F v = 0. The second step starts where the first did worst. */
    for (int step = 0; step < 2 && size != 0; step++) {
        submit_nearby_residual(with, false, with->v);
        submit_sweeps(with->factors, with->residual, with->residual);
        submit_slab_sum(context, with->v, GATHER_ADD, with->residual);
        before = size;
        size = scaled_norm(with);
        found->contraction = larger_magnitude(found->contraction, size / before);
    }
    return settle(context);
}

coppice_status probe_factor(factorisation *factors, probe_result *found)
{
    nearby_solver with;
    coppice_status status = start_nearby_solver(factors, 1, &with);
    status = status == COPPICE_OK ? take_steps(&with, found) : status;
    end_nearby_solver(&with);
    return status;
}

/* Waits. NaN counts as largest. */
static int64_t row_of_largest(coppice_context *context, slab x, double *magnitude)
{
    int64_t best = 0;
    int64_t largest = -1; /* as bits, which order as the magnitudes do */
    for (int p = 0; p < x.parts->count; p++) {
        if (owner_is_local(context, x.parts->owners[p])) {
            const double *values = block_open(x.blocks[p], COPPICE_READ);
            for (int32_t i = 0; i < part_size(x.parts, p); i++) {
                int64_t bits = bits_of_double(fabs(values[i]));
                best = bits > largest ? x.parts->starts[p] + i : best;
                largest = larger(largest, bits);
            }
            block_close(x.blocks[p]);
        }
    }
    int64_t of_all = (int64_t)(highest_of_all(context, (uint64_t)largest + 1) - 1);
    bool is_ours = of_all == largest;
    memcpy(magnitude, &of_all, sizeof of_all);
    return (int64_t)lowest_of_all(context, is_ours ? (uint64_t)best : UINT64_MAX);
}

/* Leaves `x` divided by the scales, which are in `free`. */
static double norm_as_balanced(const nearby_solver *with, const part_results *sums, slab x)
{
    submit_slab_map(with->factors->home.context, x, MAP_OVER, x, with->free.blocks);
    return slab_norm(sums, x);
}

static double inner_product(const part_results *sums, slab x, slab y)
{
    double product = 0;
    submit_slab_products(sums, x, y);
    read_coefficients(sums, &product, 1);
    return product;
}

static void submit_scaled_random(const nearby_solver *with, element_map map)
{
    submit_slab_map(with->factors->home.context, with->v, MAP_RANDOM, with->v, NULL);
    submit_slab_map(with->factors->home.context, with->v, map, with->v, with->free.blocks);
}

/* A test of the triangles. `free` has the scales, since Cholesky has none of its own. */
typedef coppice_status comparison(const nearby_solver *with, const part_results *sums,
                                  bool *differ);

/* x^T A y against y^T A x, as scaled, for a random x and the squares y of its elements. */
static coppice_status compare_products(const nearby_solver *with, const part_results *sums,
                                       bool *differ)
{
    const factorisation *factors = with->factors;
    coppice_context *context = factors->home.context;
    slab v = with->v;
    slab product = with->residual;
    submit_scaled_random(with, MAP_TIMES);
    submit_slab_map(context, product, MAP_RANDOM, product, NULL);
    submit_slab_map(context, v, MAP_TIMES, v, product.blocks);
    submit_matrix_product(1, factors->factored, v, 0, product, product);
    submit_scaled_random(with, MAP_TIMES);
    double one_way = inner_product(sums, v, product);
    submit_matrix_product(1, factors->factored, v, 0, product, product);
    submit_slab_map(context, product, MAP_TIMES, product, v.blocks);
    submit_slab_map(context, product, MAP_OVER, product, with->free.blocks);
    double rows = (double)vector_rows(factors->plan);
    *differ =
        fabs(one_way - inner_product(sums, v, product)) > DBL_EPSILON * (32 * sqrt(rows) + rows);
    return settle(context);
}

static bool is_slow_to_refine(const nearby_solver *with, const part_results *sums)
{
    static const double HARMLESS_CONTRACTION = 1e-3;
    const factorisation *factors = with->factors;
    slab v = with->v;
    slab left = with->residual;
    submit_scaled_random(with, MAP_OVER);
    submit_inverse(factors, v, v);
    submit_matrix_product(-1, factors->factored, v, 0, left, left);
    submit_inverse(factors, left, left);
    submit_slab_sum(factors->home.context, left, GATHER_ADD, v);
    double error = norm_as_balanced(with, sums, left);
    return !(error <= HARMLESS_CONTRACTION * norm_as_balanced(with, sums, v));
}

static coppice_status compare_by_refinement(const nearby_solver *with, const part_results *sums,
                                            bool *differ)
{
    static const double ROUNDING = 2e-13;
    factorisation *factors = with->factors;
    coppice_context *context = factors->home.context;
    slab left = with->residual;
    if (!is_slow_to_refine(with, sums)) {
        return settle(context);
    }
    /* A singular matrix leaves an error too. */
    TRY(submit_transpose(factors));
    TRY(prepare_inverse(factors, 1));
    submit_scaled_random(with, MAP_TIMES);
    submit_matrix_product(1, factors->factored, with->v, 0, left, left);
    submit_matrix_product(-1, factors->transpose.matrix->values, with->v, 1, left, left);
    submit_slab_map(context, left, MAP_TIMES, left, with->free.blocks);
    TRY(settle(context));
    double largest = 0;
    row_of_largest(context, left, &largest);
    *differ = largest > ROUNDING;
    return COPPICE_OK;
}

static coppice_status compare_triangles(factorisation *factors, comparison *compare, bool *differ)
{
    store home = {.context = factors->home.context};
    part_results sums = describe_coefficients(&home, &factors->plan->vector_parts);
    nearby_solver with = {0};
    coppice_status status = agree(home.context, store_status(&home));
    *differ = false;
    status = status == COPPICE_OK ? start_nearby_solver(factors, 1, &with) : status;
    if (status == COPPICE_OK) {
        submit_rough_scales(factors->factored, with.free);
        status = compare(&with, &sums, differ);
    }
    end_nearby_solver(&with);
    wait_for_tasks(home.context);
    store_release(&home);
    return status;
}

coppice_status probe_triangles(factorisation *factors, bool *is_misleading)
{
    return compare_triangles(factors, compare_by_refinement, is_misleading);
}

coppice_status glance_at_triangles(factorisation *factors, bool *differ)
{
    return compare_triangles(factors, compare_products, differ);
}

coppice_status find_loosest_row(factorisation *factors, int64_t *row)
{
    nearby_solver with;
    coppice_status status = start_nearby_solver(factors, 1, &with);
    if (status == COPPICE_OK) {
        solve_at_random(&with);
        double magnitude = 0;
        *row = row_of_largest(factors->home.context, with.free, &magnitude) / factors->plan->width;
        status = settle(factors->home.context);
    }
    end_nearby_solver(&with);
    return status;
}
