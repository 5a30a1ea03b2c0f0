#include "algorithms/cg/scaling.h"

#include "algorithms/distribution/readback.h"
#include "codelets/cg/scales.h"

/* Binary exponents. */
enum {
    HARMLESS = 300, /* vectors within it need no shift */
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

int choose_scales(cg_iteration *cg)
{
    double sizes[CG_SIZES];
    const partition *parts = cg->b.parts;
    for (int p = 0; p < parts->count; p++) {
        if (cg->sizes[p] != NULL) {
            submit_cg_sizes(cg->home.context, cg->sizes[p], part_size(parts, p), cg->b.blocks[p],
                            cg->a->diagonal[p]);
        }
    }
    read_largest(cg->home.context, parts, cg->sizes, sizes, sizeof sizes);
    /* After a fault the sizes are undefined. */
    if (!(sizes[CG_SIZE_OF_B] > 0 && sizes[CG_SIZE_OF_B] < 2 * CG_SIZE_BIAS)) {
        cg->goal.weights = (cg_weights){1, 1, 1};
        return 0;
    }
    for (int kind = 0; kind < CG_SIZES; kind++) {
        sizes[kind] = fmin(sizes[kind] - CG_SIZE_BIAS, CG_SIZE_BIAS);
    }
    double shift = centring_shift(sizes);
    cg->goal.weights =
        (cg_weights){power_of_two(FIRST_FACTOR - sizes[CG_SIZE_OF_B_OVER_ROOT_D] - shift),
                     power_of_two(-sizes[CG_SIZE_OF_B] - shift),
                     power_of_two(-sizes[CG_SIZE_OF_B_OVER_D] - shift)};
    return (int)shift;
}

void submit_shift(const cg_iteration *cg, slab v, int exponent)
{
    for (int p = 0; p < v.parts->count && exponent != 0; p++) {
        if (v.blocks[p] != NULL) {
            submit_cg_shift(cg->home.context, part_size(v.parts, p), v.blocks[p], exponent);
        }
    }
}

void submit_diagonal_product(const cg_iteration *cg, int exponent, slab v, slab product)
{
    for (int p = 0; p < v.parts->count; p++) {
        if (v.blocks[p] != NULL) {
            submit_cg_diagonal_product(cg->home.context, part_size(v.parts, p), product.blocks[p],
                                       cg->a->diagonal[p], exponent, v.blocks[p]);
        }
    }
}
