#include "algorithms/iterative/weights.h"

#include "algorithms/iterative/scaling.h"
#include "codelets/array/fold.h"
#include "codelets/sparse/imaginary.h"

#include <float.h>

/* Of the sum of its row. A diagonal entry under the first counts as zero. One under the second may
 * be what rounding has left of a zero. */
static const double NEGLIGIBLE = 0x1p-400;
static const double TINY = 0x1p-46;

/* The length of A D^-1 v over that of v. */
static const double HARMLESS_GROWTH = 0x1p20;

/* Rows that differ less cost a loose tolerance no more digits than any ill-conditioning does. */
static const double LEAST_PENALTY = 1e5;

/* Over the softest row. */
static const double FIRST_STEP = 1e3;

/* It takes the least relative difference of two doubles beyond 1. */
static const double STEEP = 0x1p60;

static void submit_extreme(slab to, coppice_reduction which, slab one, slab other)
{
    for (int p = 0; p < to.parts->count; p++) {
        if (to.blocks[p] != NULL) {
            submit_reduction(to.blocks[p], which,
                             (coppice_block *[]){one.blocks[p], other.blocks[p]}, 2);
        }
    }
}

static void submit_clamp(const iteration *it, slab v, double low, double high)
{
    submit_slab_fill(it->home.context, it->p, low);
    submit_extreme(it->q, COPPICE_MAX, v, it->p);
    submit_slab_fill(it->home.context, it->p, high);
    submit_extreme(v, COPPICE_MIN, it->q, it->p);
}

static void submit_multiple(const iteration *it, slab to, double factor, slab from)
{
    submit_slab_fill(it->home.context, it->p, factor);
    submit_slab_map(it->home.context, to, MAP_TIMES, from, it->p.blocks);
}

static slab column_of(const iteration *it, coppice_block *const *blocks)
{
    return (slab){it->x.parts, blocks, .columns = 1};
}

/* Half the nearest power of two is less than any sum but zero, for which it is 1/2. */
void submit_row_divisors(const iteration *it, slab divisors)
{
    slab sums = column_of(it, it->a->values->row_sums);
    submit_slab_map(it->home.context, it->q, MAP_POWER_OF_TWO, sums, NULL);
    submit_multiple(it, it->q, 0.5, it->q);
    submit_extreme(divisors, COPPICE_MAX, sums, it->q);
    submit_clamp(it, divisors, 0, DBL_MAX);
}

/* v, which is not negative, becomes 1 where it is under the bound, and 0 elsewhere. */
static void submit_marks(const iteration *it, slab v, double bound)
{
    submit_multiple(it, v, -STEEP / bound, v);
    submit_slab_fill(it->home.context, it->p, STEEP);
    submit_slab_sum(it->home.context, v, GATHER_ADD, it->p);
    submit_clamp(it, v, 0, 1);
}

void submit_imaginary_parts(const iteration *it, slab imaginary)
{
    submit_slab_fill(it->home.context, imaginary, 0);
    for (const band *of = it->a->bands; of < it->a->bands + it->a->band_count; of++) {
        submit_imaginary_diagonal(it->home.context, imaginary.blocks[of->part],
                                  imaginary.parts->starts[of->part], &of->rows);
    }
}

/* Of a diagonal with these real parts; for a complex entry, within the root of 2. */
static void submit_magnitudes(const iteration *it, slab to, slab real)
{
    coppice_context *context = it->home.context;
    submit_slab_map(context, to, MAP_MAGNITUDE, real, NULL);
    if (it->imaginary != NULL) {
        submit_slab_map(context, it->p, MAP_MAGNITUDE, column_of(it, it->imaginary), NULL);
        submit_slab_sum(context, to, GATHER_ADD, it->p);
    }
}

/* Entries under `least` times their divisor are replaced. */
static void submit_diagonal(const iteration *it, double least, slab pivots)
{
    coppice_context *context = it->home.context;
    slab diagonal = column_of(it, it->a->diagonal);
    submit_magnitudes(it, pivots, diagonal);
    submit_slab_map(context, pivots, MAP_OVER, pivots, it->divisors);
    submit_marks(it, pivots, least);
    /* The sign that most entries lack puts the eigenvalues of a saddle point in one half-plane. */
    diagonal_signs signs = signs_of_diagonal(it->a);
    submit_multiple(it, pivots, signs.positive > signs.negative ? -1 : 1, pivots);
    submit_slab_map(context, pivots, MAP_TIMES, pivots, it->divisors);
    submit_slab_sum(context, pivots, GATHER_ADD, diagonal);
}

/* An entry whose column is as tiny only shows the unit of its unknown, and Jacobi must undo that.
 */
void choose_pivots(const iteration *it, const part_results *coefficients, slab pivots)
{
    coppice_context *context = it->home.context;
    submit_diagonal(it, NEGLIGIBLE, pivots);
    submit_magnitudes(it, it->q, pivots);
    submit_slab_map(context, it->p, MAP_RANDOM, it->p, NULL);
    submit_slab_map(context, it->p, MAP_OVER, it->p, it->q.blocks);
    submit_matrix_product(1, it->a->values, it->p, 0, it->q, it->q);
    if (!(slab_norm(coefficients, it->q) <= HARMLESS_GROWTH * sqrt((double)it->a->shape.rows))) {
        submit_diagonal(it, TINY, pivots);
    }
}

/* The force of the rows under that share of the largest on the others. Rows that are only scaled up
 * have large entries in those columns too. */
static double force_of_soft_rows(iteration *it, double largest, double share)
{
    coppice_context *context = it->home.context;
    slab is_soft = it->z;
    submit_multiple(it, is_soft, 1 / largest, column_of(it, it->divisors));
    submit_marks(it, is_soft, share);
    submit_slab_map(context, it->p, MAP_RANDOM, it->p, NULL);
    submit_slab_map(context, it->p, MAP_TIMES, it->p, is_soft.blocks);
    submit_matrix_product(1, it->a->values, it->p, 0, it->q, it->q);
    submit_slab_fill(context, it->p, -1);
    submit_slab_sum(context, it->p, GATHER_ADD, is_soft);
    submit_slab_map(context, it->q, MAP_TIMES, it->q, it->p.blocks);
    return read_rough_sizes(it, it->q).largest;
}

/* A tie that stiffens in steps is held only as firmly as by the first. */
double find_soft_support(iteration *it)
{
    rough_sizes sizes = read_rough_sizes(it, column_of(it, it->divisors));
    if (sizes.least_divisor >= sizes.largest / LEAST_PENALTY) {
        return 0;
    }
    double soft = sqrt(it->options.tolerance);
    double softest = fmax(FIRST_STEP * sizes.least_divisor / sizes.largest, NEGLIGIBLE);
    double support = force_of_soft_rows(it, sizes.largest, soft);
    double first = softest < soft ? force_of_soft_rows(it, sizes.largest, softest) : 0;
    return first > 0 ? fmin(first, support) : support;
}

/* q is near |A| |v|, as random factors keep the terms from cancelling. */
static void submit_terms(const iteration *it, slab v)
{
    coppice_context *context = it->home.context;
    submit_slab_map(context, it->p, MAP_RANDOM, it->p, NULL);
    submit_slab_map(context, it->p, MAP_TIMES, it->p, v.blocks);
    submit_matrix_product(1, it->a->values, it->p, 0, it->q, it->q);
    submit_slab_map(context, it->q, MAP_MAGNITUDE, it->q, NULL);
}

/* An unknown counts with the size that the terms of its own row suggest, for it may be zero by
 * chance. A solution may also die away, so an error is allowed that stays small beside the largest
 * unknown, even once a row has amplified it. */
double imbalance_of_terms(iteration *it, double largest_x)
{
    coppice_context *context = it->home.context;
    slab scales = it->z;
    submit_diagonal(it, NEGLIGIBLE, scales);
    submit_magnitudes(it, scales, scales);
    submit_slab_map(context, it->q, MAP_OVER, column_of(it, it->divisors), scales.blocks);
    double amplification = read_rough_sizes(it, it->q).largest;
    submit_terms(it, it->x);
    submit_slab_map(context, it->q, MAP_OVER, it->q, scales.blocks);
    submit_slab_fill(context, it->p, largest_x / amplification);
    submit_slab_sum(context, it->p, GATHER_ADD, it->q);
    submit_slab_map(context, scales, MAP_TIMES, scales, it->p.blocks);
    submit_terms(it, it->q);
    submit_slab_sum(context, scales, GATHER_ADD, it->q);
    submit_slab_map(context, it->q, MAP_OVER, it->r, scales.blocks);
    return read_rough_sizes(it, it->q).largest;
}

void submit_allowances(const iteration *it, const cg_sums *right_side, slab allowances)
{
    const cg_weights *weights = &it->goal.weights;
    submit_multiple(it, allowances, sqrt(right_side->scaled_squares) / weights->scaled_squares,
                    column_of(it, it->divisors));
    submit_clamp(it, allowances, DBL_TRUE_MIN, sqrt(right_side->squares) / weights->squares);
}
