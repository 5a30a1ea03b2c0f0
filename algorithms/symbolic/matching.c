#include "algorithms/symbolic/matching.h"

/* The product of two scales is then a finite double. */
enum { HIGHEST = 511 * LEVELS_PER_BIT };

typedef struct matcher {
    assignment found;
    magnitudes whole; /* `found` may lack some of its rows */
    int64_t *excesses;
    atomic_bool has_excess;
    int32_t *drafts; /* of the heights */
    int32_t *heights;
    double *scales;
} matcher;

static coppice_status visit_rows(const host_loop *loop, matcher *m)
{
    lists rows = m->whole.rows;
    return run_loop(rows.context, loop, m, rows.count, grain_of_rows(rows));
}

static int32_t within_range(int64_t height)
{
    return (int32_t)larger(-HIGHEST, smaller(height, HIGHEST));
}

/* An entry's level once the diagonal is scaled to 1. No scaling of the matrix changes it. */
static inline int32_t excess_of(const magnitudes *a, int32_t i, int64_t e)
{
    return a->levels[e] == NO_LEVEL
               ? 0
               : a->levels[e] - (a->diagonal[i] + a->diagonal[a->rows.items[e]]) / 2;
}

static coppice_status sum_excesses(void *object, portion part)
{
    matcher *m = object;
    const magnitudes a = m->found.a;
    bool has_excess = false;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        int64_t sum = 0;
        for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
            sum += larger(excess_of(&a, i, e) - TIGHT_SLACK, 0);
        }
        m->excesses[i] = a.diagonal[i] == NO_LEVEL ? INT64_MAX / 4 : sum;
        m->drafts[i] = within_range(a.diagonal[i] / 2);
        has_excess = has_excess || m->excesses[i] > 0;
    }
    if (has_excess) {
        m->has_excess = true;
    }
    return COPPICE_OK;
}

/* A row with clearly more excess than its neighbour is taken for the one with the small diagonal,
 * and pays for their entry alone. For a saddle point that comes near the final prices. */
static coppice_status guess_prices(void *object, portion part)
{
    const matcher *m = object;
    const magnitudes a = m->found.a;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        int64_t own = m->excesses[i];
        int64_t rise = 0;
        for (int64_t e = a.rows.starts[i]; own > 0 && e < a.rows.starts[i + 1]; e++) {
            int64_t other = m->excesses[a.rows.items[e]];
            int halves = own > other + other / 4 ? 2 : other > own + own / 4 ? 0 : 1;
            rise = larger(rise, excess_of(&a, i, e) * halves / 2);
        }
        m->found.column_prices[i] = a.diagonal[i] / 2 + rise;
    }
    return COPPICE_OK;
}

/* To the least that leave no slack negative. The matrix is symmetric, so a row serves as a column.
 */
static void lower_prices(magnitudes a, const int64_t *others, int64_t *prices, portion part)
{
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        int64_t price = a.diagonal[i] == NO_LEVEL ? INT32_MIN : a.diagonal[i] - others[i];
        for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
            price = larger(price,
                           a.levels[e] == NO_LEVEL ? price : a.levels[e] - others[a.rows.items[e]]);
        }
        prices[i] = price;
    }
}

static coppice_status price_rows(void *object, portion part)
{
    const assignment *found = &((matcher *)object)->found;
    lower_prices(found->a, found->column_prices, found->row_prices, part);
    return COPPICE_OK;
}

static coppice_status price_columns(void *object, portion part)
{
    const assignment *found = &((matcher *)object)->found;
    lower_prices(found->a, found->row_prices, found->column_prices, part);
    return COPPICE_OK;
}

static const host_loop summing = HOST_LOOP("sum excesses", sum_excesses);

static coppice_status price_and_assign(matcher *m)
{
    static const host_loop pricing[] = {HOST_LOOP("guess prices", guess_prices),
                                        HOST_LOOP("price rows", price_rows),
                                        HOST_LOOP("price columns", price_columns)};
    for (size_t k = 0; k < sizeof pricing / sizeof *pricing; k++) {
        TRY(visit_rows(&pricing[k], m));
    }
    return assign_columns(&m->found);
}

static coppice_status drop_unmatched(void *object, portion part)
{
    const matcher *m = object;
    const int32_t *column_of = m->found.column_of;
    lists rows = m->whole.rows;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        bool is_kept = column_of[i] != UNMATCHED;
        m->found.a.diagonal[i] = is_kept ? m->whole.diagonal[i] : NO_LEVEL;
        for (int64_t e = rows.starts[i]; e < rows.starts[i + 1]; e++) {
            m->found.a.levels[e] =
                is_kept && column_of[rows.items[e]] != UNMATCHED ? m->whole.levels[e] : NO_LEVEL;
        }
    }
    return COPPICE_OK;
}

/* The rows of a largest matching, with the same columns, have a perfect one. */
static coppice_status match_again(matcher *m, arena *memory)
{
    static const host_loop dropping = HOST_LOOP("drop unmatched rows", drop_unmatched);
    lists rows = m->whole.rows;
    m->found.a.levels = NEW_UNSET(memory, int32_t, rows.starts[rows.count]);
    m->found.a.diagonal = NEW_UNSET(memory, int32_t, rows.count);
    TRY(memory->failed ? COPPICE_OUT_OF_MEMORY : visit_rows(&dropping, m));
    TRY(visit_rows(&summing, m));
    return price_and_assign(m);
}

static int32_t mean_price(const assignment *found, int32_t i)
{
    return within_range((found->row_prices[i] + found->column_prices[i]) / 2);
}

/* An unmatched row gets a largest entry of 1. */
static coppice_status draft_heights(void *object, portion part)
{
    const matcher *m = object;
    const magnitudes a = m->whole;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        if (m->found.column_of[i] != UNMATCHED) {
            m->drafts[i] = mean_price(&m->found, i);
            continue;
        }
        int64_t height = a.diagonal[i] == NO_LEVEL ? INT32_MIN : a.diagonal[i] / 2;
        for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
            int32_t j = a.rows.items[e];
            if (a.levels[e] != NO_LEVEL) {
                height = larger(height, m->found.column_of[j] == UNMATCHED
                                            ? a.levels[e] / 2
                                            : a.levels[e] - mean_price(&m->found, j));
            }
        }
        m->drafts[i] = height == INT32_MIN ? 0 : within_range(height);
    }
    return COPPICE_OK;
}

/* To 0.3%, by arithmetic that every host rounds alike. */
static double magnitude_of(int32_t level)
{
    double bits = floor((double)level / LEVELS_PER_BIT);
    double rest = (double)level / LEVELS_PER_BIT - bits;
    return ldexp(1 + rest * (0.65625 + 0.34375 * rest), (int)bits);
}

/* Both rows share what a limited range or a singular pattern has left above 1. */
static coppice_status finish_scales(void *object, portion part)
{
    const matcher *m = object;
    const magnitudes a = m->whole;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        int64_t needed = larger(m->drafts[i], a.diagonal[i] - m->drafts[i]);
        for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
            needed = larger(needed, a.levels[e] - m->drafts[a.rows.items[e]]);
        }
        m->heights[i] = m->drafts[i] + (int32_t)(needed - m->drafts[i]) / 2;
        m->scales[i] = magnitude_of(-m->heights[i]);
    }
    return COPPICE_OK;
}

static coppice_status match_and_scale(matcher *m, arena *memory, arena *temporary)
{
    static const host_loop drafting = HOST_LOOP("draft heights", draft_heights);
    static const host_loop finishing = HOST_LOOP("finish scales", finish_scales);
    int32_t n = m->whole.rows.count;
    assignment *found = &m->found;
    TRY(memory->failed || temporary->failed ? COPPICE_OUT_OF_MEMORY : visit_rows(&summing, m));
    if (m->has_excess) {
        found->row_prices = NEW_UNSET(temporary, int64_t, n);
        found->column_prices = NEW_UNSET(temporary, int64_t, n);
        found->column_of = NEW_UNSET(memory, int32_t, n);
        found->row_of = NEW_UNSET(memory, int32_t, n);
        TRY(memory->failed || temporary->failed ? COPPICE_OUT_OF_MEMORY : price_and_assign(m));
        TRY(found->hopeless > 0 ? match_again(m, temporary) : COPPICE_OK);
        TRY(visit_rows(&drafting, m));
    }
    return visit_rows(&finishing, m);
}

coppice_status find_matching(magnitudes a, arena *memory, matched_matrix *result, double *scales)
{
    arena temporary = {0};
    matcher m = {.found.a = a,
                 .whole = a,
                 .excesses = NEW_UNSET(&temporary, int64_t, a.rows.count),
                 .drafts = NEW_UNSET(&temporary, int32_t, a.rows.count),
                 .heights = NEW_UNSET(memory, int32_t, a.rows.count)};
    m.scales = scales;
    coppice_status status = match_and_scale(&m, memory, &temporary);
    *result = (matched_matrix){a, m.found.column_of, m.found.row_of, m.heights};
    arena_release(&temporary);
    return status;
}
