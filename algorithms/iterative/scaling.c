#include "algorithms/iterative/scaling.h"

#include "algorithms/distribution/readback.h"
#include "codelets/cg/scales.h"

/* Binary exponents. */
enum {
    HARMLESS = 300, /* vectors within it need no shift */
    NEAR = 64,      /* nor does a preconditioner that is off by so much */
    HIGHEST = 1000,
    /* Of the factors of r . z at the start. That has much further to fall than to rise. */
    FIRST_FACTOR = 350
};

static double power_of_two(double exponent)
{
    return exp2(fmax(fmin(exponent, HIGHEST), -HIGHEST));
}

/* Centres the magnitudes that the two residuals depend on: b and D^-1 b, and what each of these
 * amounts to in the row with the most extreme diagonal entry. */
static double centring_shift(const double sizes[CG_SIZES])
{
    double b = sizes[CG_SIZE_OF_B];
    double x = sizes[CG_SIZE_OF_B_OVER_D];
    double high = fmax(b, x);
    double low = fmin(fmin(b, x), fmin(b - sizes[CG_SIZE_OF_D], x - sizes[CG_SIZE_OF_1_OVER_D]));
    return high < HARMLESS && low > -HARMLESS ? 0 : fmin(floor(-(high + low) / 2), HIGHEST - high);
}

/* False if v is zero; and after a fault, which leaves the sizes undefined. */
static bool read_sizes(iteration *it, slab v, double sizes[CG_SIZES])
{
    for (int p = 0; p < v.parts->count; p++) {
        if (it->sizes[p] != NULL) {
            submit_cg_sizes(it->home.context, it->sizes[p], part_size(v.parts, p), v.blocks[p],
                            it->divisors[p]);
        }
    }
    read_largest(it->home.context, v.parts, it->sizes, sizes, array_bytes(CG_SIZES, 1));
    for (int kind = 0; kind < CG_SIZES; kind++) {
        sizes[kind] = fmin(sizes[kind] - CG_SIZE_BIAS, CG_SIZE_BIAS);
    }
    return fabs(sizes[CG_SIZE_OF_B]) < CG_SIZE_BIAS;
}

int choose_scales(iteration *it)
{
    double sizes[CG_SIZES];
    if (!read_sizes(it, it->b, sizes)) {
        it->goal.weights = (cg_weights){1, 1, 1};
        return 0;
    }
    double shift = centring_shift(sizes);
    it->goal.weights =
        (cg_weights){power_of_two(FIRST_FACTOR - sizes[CG_SIZE_OF_B_OVER_ROOT_D] - shift),
                     power_of_two(-sizes[CG_SIZE_OF_B] - shift),
                     power_of_two(-sizes[CG_SIZE_OF_B_OVER_D] - shift)};
    return (int)shift;
}

rough_sizes read_rough_sizes(iteration *it, slab v)
{
    double sizes[CG_SIZES];
    if (!read_sizes(it, v, sizes)) {
        return (rough_sizes){0};
    }
    return (rough_sizes){power_of_two(sizes[CG_SIZE_OF_B]),
                         power_of_two(-sizes[CG_SIZE_OF_1_OVER_D])};
}

void submit_shift(const iteration *it, slab v, int exponent)
{
    for (int p = 0; p < v.parts->count && exponent != 0; p++) {
        if (v.blocks[p] != NULL) {
            submit_cg_shift(it->home.context, part_size(v.parts, p), v.blocks[p], exponent);
        }
    }
}

int shift_to_solution(iteration *it, slab r, slab z)
{
    double of_r[CG_SIZES];
    double of_z[CG_SIZES];
    if (!read_sizes(it, r, of_r) || !read_sizes(it, z, of_z)) {
        return 0;
    }
    double shift = of_r[CG_SIZE_OF_B_OVER_D] - of_z[CG_SIZE_OF_B];
    return fabs(shift) > NEAR ? (int)shift : 0;
}
