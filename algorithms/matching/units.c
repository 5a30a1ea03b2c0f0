#include "algorithms/matching/units.h"

/* What so many steps leave is smooth, and so does no harm. Nor does so small a mean error in a
 * line. */
enum { MOST_STEPS = 100, SETTLED = LEVELS_PER_BIT / 16 };

/* Conjugate gradients on the normal equations. A *line* is a column; or, from `first_row` on, a
 * row. In a symmetric matrix they are one. */
typedef struct price_fit {
    magnitudes a;
    int64_t first_row;
    int64_t count;
    int64_t *lines; /* without a guide */

    /* By line. */
    double *entries; /* their number, which is the diagonal of those equations */
    double *prices;
    double *residual;
    double *direction;
    double *product;
} price_fit;

typedef struct line_sums {
    double entries;
    double levels;
    double both; /* of v, in each entry's row and in its column */
} line_sums;

static line_sums sum_line(const price_fit *f, int64_t line, const double *v)
{
    magnitudes a = f->a;
    bool is_row = line >= f->first_row;
    int64_t i = line - is_row * f->first_row;
    const int32_t *levels = is_row ? a.levels : a.mirrored;
    const double *across = is_row ? v : v + f->first_row;
    line_sums sums = {0};
    if (a.diagonal[i] != NO_LEVEL) {
        sums = (line_sums){1, a.diagonal[i], v[line] + across[i]};
    }
    for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
        if (levels[e] != NO_LEVEL && a.rows.items[e] != i) {
            sums.entries++;
            sums.levels += levels[e];
            sums.both += v[line] + across[a.rows.items[e]];
        }
    }
    return sums;
}

static void start_fit(price_fit *f, const int64_t *prices)
{
    int32_t n = f->a.rows.count;
    for (int32_t i = 0; i < n; i++) {
        f->prices[i] = f->prices[f->first_row + i] = (double)prices[i];
    }
    for (int64_t line = 0; line < f->first_row + n; line++) {
        line_sums sums = sum_line(f, line, f->prices);
        if (sums.entries > 0 && !has_guide(f->a, line)) {
            f->lines[f->count++] = line;
            f->entries[line] = sums.entries;
            f->residual[line] = sums.levels - sums.both;
        }
    }
}

static void take_steps(const price_fit *f)
{
    const int64_t *end = f->lines + f->count;
    double before = INFINITY;
    for (int step = 0; step < MOST_STEPS; step++) {
        double squares = 0;
        bool is_settled = true;
        for (const int64_t *i = f->lines; i < end; i++) {
            squares += f->residual[*i] * f->residual[*i] / f->entries[*i];
            is_settled &= fabs(f->residual[*i]) < SETTLED * f->entries[*i];
        }
        if (is_settled) {
            return;
        }
        for (const int64_t *i = f->lines; i < end; i++) {
            f->direction[*i] =
                f->residual[*i] / f->entries[*i] + squares / before * f->direction[*i];
        }
        double curvature = 0;
        for (const int64_t *i = f->lines; i < end; i++) {
            f->product[*i] = sum_line(f, *i, f->direction).both;
            curvature += f->product[*i] * f->direction[*i];
        }
        for (const int64_t *i = f->lines; i < end; i++) {
            f->prices[*i] += squares / curvature * f->direction[*i];
            f->residual[*i] -= squares / curvature * f->product[*i];
        }
        before = squares;
    }
}

coppice_status fit_prices(magnitudes a, int64_t *prices)
{
    int64_t first_row = is_symmetric(&a) ? 0 : a.rows.count;
    int64_t lines = first_row + a.rows.count;
    arena memory = {0};
    price_fit f = {a,
                   first_row,
                   .lines = NEW_UNSET(&memory, int64_t, lines),
                   .entries = NEW_UNSET(&memory, double, lines),
                   .prices = NEW_UNSET(&memory, double, lines),
                   .residual = NEW_UNSET(&memory, double, lines),
                   .direction = NEW(&memory, double, lines),
                   .product = NEW_UNSET(&memory, double, lines)};
    bool failed = memory.failed;
    if (!failed) {
        start_fit(&f, prices);
        take_steps(&f);
    }
    for (int64_t k = 0; k < f.count && f.lines[k] < a.rows.count; k++) {
        prices[f.lines[k]] = within_range(llrint(f.prices[f.lines[k]]));
    }
    arena_release(&memory);
    return failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}
