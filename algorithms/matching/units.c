#include "algorithms/matching/units.h"

/* What so many steps leave is smooth, and so does no harm. */
enum { MOST_STEPS = 100 };

/* Conjugate gradients on the normal equations, over the rows that have no guide. */
typedef struct price_fit {
    magnitudes a;
    int32_t count;
    int32_t *rows;
    /* By row of the matrix. */
    double *entries; /* their number, which is the diagonal of those equations */
    double *prices;
    double *residual;
    double *direction;
    double *product;
} price_fit;

static bool are_far_apart(magnitudes a, const int64_t *prices)
{
    int64_t lowest = -NO_LEVEL;
    int64_t highest = NO_LEVEL;
    for (int32_t i = 0; i < a.rows.count; i++) {
        if (prices[i] > NO_LEVEL / 2) { /* the row is not empty */
            lowest = smaller(lowest, prices[i]);
            highest = larger(highest, prices[i]);
        }
    }
    return 2 * (highest - lowest) > level_of(WIDE_SPREAD);
}

static bool has_no_guide(magnitudes a, int32_t i)
{
    for (int64_t e = a.rows.starts[i]; a.diagonal[i] == NO_LEVEL && e < a.rows.starts[i + 1]; e++) {
        if (a.levels[e] != NO_LEVEL && a.diagonal[a.rows.items[e]] == NO_LEVEL) {
            return true;
        }
    }
    return false;
}

/* Over the entries of row i: v of their row and of their column, less `share` of their level. */
static double sum_over_entries(magnitudes a, int32_t i, const double *v, double share)
{
    double sum = 0;
    for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
        sum += a.levels[e] != NO_LEVEL ? v[i] + v[a.rows.items[e]] - share * a.levels[e] : 0;
    }
    return sum;
}

static void start_fit(price_fit *f, const int64_t *prices)
{
    magnitudes a = f->a;
    for (int32_t i = 0; i < a.rows.count; i++) {
        f->prices[i] = (double)prices[i];
    }
    for (int32_t i = 0; i < a.rows.count; i++) {
        if (has_no_guide(a, i)) {
            f->rows[f->count++] = i;
            f->residual[i] = -sum_over_entries(a, i, f->prices, 1);
            for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
                f->entries[i] += a.levels[e] != NO_LEVEL;
            }
        }
    }
}

static void take_steps(const price_fit *f)
{
    const int32_t *end = f->rows + f->count;
    double before = INFINITY;
    for (int step = 0; step < MOST_STEPS; step++) {
        double squares = 0;
        for (const int32_t *i = f->rows; i < end; i++) {
            squares += f->residual[*i] * f->residual[*i] / f->entries[*i];
        }
        if (squares < 1) { /* the rounding of one level */
            return;
        }
        for (const int32_t *i = f->rows; i < end; i++) {
            f->direction[*i] =
                f->residual[*i] / f->entries[*i] + squares / before * f->direction[*i];
        }
        double curvature = 0;
        for (const int32_t *i = f->rows; i < end; i++) {
            f->product[*i] = sum_over_entries(f->a, *i, f->direction, 0);
            curvature += f->product[*i] * f->direction[*i];
        }
        for (const int32_t *i = f->rows; i < end; i++) {
            f->prices[*i] += squares / curvature * f->direction[*i];
            f->residual[*i] -= squares / curvature * f->product[*i];
        }
        before = squares;
    }
}

coppice_status follow_units(magnitudes a, int64_t *prices)
{
    if (!are_far_apart(a, prices)) {
        return COPPICE_OK;
    }
    int32_t n = a.rows.count;
    arena memory = {0};
    price_fit f = {a,
                   .rows = NEW_UNSET(&memory, int32_t, n),
                   .entries = NEW(&memory, double, n),
                   .prices = NEW_UNSET(&memory, double, n),
                   .residual = NEW_UNSET(&memory, double, n),
                   .direction = NEW(&memory, double, n),
                   .product = NEW_UNSET(&memory, double, n)};
    bool failed = memory.failed;
    if (!failed) {
        start_fit(&f, prices);
        take_steps(&f);
    }
    for (int32_t k = 0; k < f.count; k++) {
        prices[f.rows[k]] = within_range(llrint(f.prices[f.rows[k]]));
    }
    arena_release(&memory);
    return failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}
