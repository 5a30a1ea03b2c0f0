#include "algorithms/indefinite/gmres.h"

#include "algorithms/indefinite/perturbation.h"
#include "runtime/ranks/collective.h"

enum { MOST_STEPS = 16 };

/* Of the residual that a cycle starts with. The next cycle does better from the true residual. */
static const double REDUCTION = 1e-10;

typedef struct cycle {
    factorisation *factors;
    slab basis;      /* orthonormal, in the scaled system; zero beyond the steps so far */
    slab directions; /* the solution for each column of that */
    slab v;
    slab z;

    /* Hessenberg's matrix by columns, and the residual, once rotations have made it triangular. */
    double h[MOST_STEPS][MOST_STEPS + 1];
    double g[MOST_STEPS + 1];
    double cosines[MOST_STEPS];
    double sines[MOST_STEPS];
} cycle;

/* As a row or a column of `count` coefficients. */
static void write_unit(const cycle *c, int place, int count, double value)
{
    double unit[SLAB_WIDTH] = {0};
    unit[place] = value;
    write_coefficients(&c->factors->coefficients, unit, count);
}

static void add_to_column(const cycle *c, slab to, int column, double weight, slab vector)
{
    write_unit(c, column, to.columns, weight);
    submit_slab_combination(&c->factors->coefficients, 1, to, 1, vector);
}

static void take_column(const cycle *c, slab vector, slab from, int column)
{
    write_unit(c, column, from.columns, 1);
    submit_slab_combination(&c->factors->coefficients, 0, vector, 1, from);
}

/* Step k of Arnoldi's process. `v` is left to become the next column of the basis. */
static void extend_basis(cycle *c, int k)
{
    const factorisation *factors = c->factors;
    coppice_context *context = factors->home.context;
    take_column(c, c->v, c->basis, k);
    submit_slab_map(context, c->z, MAP_OVER, c->v, factors->scaling.scales.blocks);
    submit_inverse(factors, c->z, c->z);
    add_to_column(c, c->directions, k, 1, c->z);
    submit_matrix_product(1, factors->factored, c->z, 0, c->v, c->v);
    submit_slab_map(context, c->v, MAP_TIMES, c->v, factors->scaling.scales.blocks);
    for (int pass = 0; pass < 2; pass++) {
        double parts[MOST_STEPS];
        submit_removal(&factors->coefficients, c->v, c->basis, c->basis);
        read_coefficients(&factors->coefficients, parts, k + 1);
        for (int i = 0; i <= k; i++) {
            c->h[k][i] = parts[i] + (pass > 0 ? c->h[k][i] : 0);
        }
    }
    c->h[k][k + 1] = slab_norm(&factors->coefficients, c->v);
}

/* False if the column is of no use. */
static bool rotate_column(cycle *c, int k)
{
    double *column = c->h[k];
    for (int i = 0; i < k; i++) {
        double upper = column[i];
        column[i] = c->cosines[i] * upper + c->sines[i] * column[i + 1];
        column[i + 1] = c->cosines[i] * column[i + 1] - c->sines[i] * upper;
    }
    double length = sqrt(column[k] * column[k] + column[k + 1] * column[k + 1]);
    if (!isnormal(length)) {
        return false;
    }
    c->cosines[k] = column[k] / length;
    c->sines[k] = column[k + 1] / length;
    column[k] = length;
    c->g[k + 1] = -c->sines[k] * c->g[k];
    c->g[k] *= c->cosines[k];
    return true;
}

static void improve_column(cycle *c, slab residual, slab x, int column)
{
    coppice_context *context = c->factors->home.context;
    take_column(c, c->v, residual, column);
    submit_slab_map(context, c->v, MAP_TIMES, c->v, c->factors->scaling.scales.blocks);
    submit_slab_fill(context, c->basis, 0);
    submit_slab_fill(context, c->directions, 0);
    double start = c->g[0] = slab_norm(&c->factors->coefficients, c->v);
    int steps = 0;
    for (double length = start;
         steps < c->basis.columns && isnormal(length) && fabs(c->g[steps]) > REDUCTION * start;
         steps++) {
        add_to_column(c, c->basis, steps, 1 / length, c->v);
        extend_basis(c, steps);
        length = c->h[steps][steps + 1];
        if (!rotate_column(c, steps)) {
            return;
        }
    }
    double y[MOST_STEPS] = {0};
    for (int j = steps - 1; j >= 0; j--) {
        y[j] = c->g[j] / c->h[j][j];
        for (int i = 0; i < j; i++) {
            c->g[i] -= c->h[j][i] * y[j];
        }
    }
    write_coefficients(&c->factors->coefficients, y, c->basis.columns);
    submit_slab_combination(&c->factors->coefficients, 0, c->z, 1, c->directions);
    add_to_column(c, x, column, 1, c->z);
}

coppice_status improve_by_gmres(factorisation *factors, slab residual, slab x)
{
    coppice_context *context = factors->home.context;
    int32_t steps = (int32_t)smaller(MOST_STEPS, slab_width(factors->plan->n));
    TRY(prepare_inverse(factors, 1));
    TRY(require_memory(context, "GMRES",
                       (double)array_bytes(factors->plan->n, 2 * steps + 2) /
                           coppice_context_ranks(context)));
    store home = {.context = context};
    cycle c = {factors, describe_slab(&home, x.parts, steps), describe_slab(&home, x.parts, steps),
               describe_slab(&home, x.parts, 1), .z = describe_slab(&home, x.parts, 1)};
    coppice_status status = agree(context, store_status(&home));
    for (int column = 0; column < x.columns && status == COPPICE_OK; column++) {
        improve_column(&c, residual, x, column);
        status = settle(context);
    }
    store_release(&home);
    return status;
}
