#include "algorithms/matching/matching.h"

typedef struct matcher {
    magnitudes whole;
    magnitudes kept; /* without the rows that cannot be matched */
    assignment found;
    int32_t *drafts; /* of the heights */
    int32_t *heights;
    double *scales;
} matcher;

static coppice_status visit_rows(const host_loop *loop, matcher *m)
{
    lists rows = m->whole.rows;
    return run_loop(rows.context, loop, m, rows.count, grain_of_rows(rows));
}

static coppice_status drop_unmatched(void *object, portion part)
{
    const matcher *m = object;
    const int32_t *column_of = m->found.column_of;
    lists rows = m->whole.rows;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        bool is_kept = column_of[i] != UNMATCHED;
        m->kept.diagonal[i] = is_kept ? m->whole.diagonal[i] : NO_LEVEL;
        for (int64_t e = rows.starts[i]; e < rows.starts[i + 1]; e++) {
            m->kept.levels[e] =
                is_kept && column_of[rows.items[e]] != UNMATCHED ? m->whole.levels[e] : NO_LEVEL;
        }
    }
    return COPPICE_OK;
}

/* The rows of a largest matching, with the same columns, have a perfect one. */
static coppice_status match_again(matcher *m, arena *memory, arena *temporary)
{
    static const host_loop dropping = HOST_LOOP("drop unmatched rows", drop_unmatched);
    lists rows = m->whole.rows;
    m->kept = (magnitudes){rows, NEW_UNSET(temporary, int32_t, rows.starts[rows.count]),
                           .diagonal = NEW_UNSET(temporary, int32_t, rows.count),
                           .wants_fit = m->whole.wants_fit};
    m->kept.mirrored = m->kept.levels;
    TRY(temporary->failed ? COPPICE_OUT_OF_MEMORY : visit_rows(&dropping, m));
    return find_assignment(m->kept, false, memory, &m->found);
}

static int32_t mean_price(const assignment *found, int32_t i)
{
    return within_range((found->row_prices[i] + found->column_prices[i]) / 2);
}

/* It gets a largest entry of 1. */
static int32_t unmatched_height(const matcher *m, int32_t i)
{
    const magnitudes a = m->whole;
    int64_t height = a.diagonal[i] == NO_LEVEL ? INT32_MIN : a.diagonal[i] / 2;
    for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
        int32_t j = a.rows.items[e];
        if (a.levels[e] != NO_LEVEL) {
            height = larger(height, m->found.column_of[j] == UNMATCHED
                                        ? a.levels[e] / 2
                                        : a.levels[e] - mean_price(&m->found, j));
        }
    }
    return height == INT32_MIN ? 0 : within_range(height);
}

static coppice_status draft_heights(void *object, portion part)
{
    const matcher *m = object;
    const int32_t *column_of = m->found.column_of;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        m->drafts[i] = column_of == NULL           ? within_range(m->whole.diagonal[i] / 2)
                       : column_of[i] == UNMATCHED ? unmatched_height(m, i)
                                                   : mean_price(&m->found, i);
    }
    return COPPICE_OK;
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
    TRY(temporary->failed ? COPPICE_OUT_OF_MEMORY
                          : find_assignment(m->whole, false, memory, &m->found));
    TRY(m->found.hopeless > 0 ? match_again(m, memory, temporary) : COPPICE_OK);
    TRY(visit_rows(&drafting, m));
    return visit_rows(&finishing, m);
}

coppice_status find_matching(magnitudes a, arena *memory, matched_matrix *result, double *scales)
{
    arena temporary = {0};
    matcher m = {.whole = a,
                 .drafts = NEW_UNSET(&temporary, int32_t, a.rows.count),
                 .heights = NEW_UNSET(memory, int32_t, a.rows.count)};
    m.scales = scales;
    coppice_status status = match_and_scale(&m, memory, &temporary);
    *result = (matched_matrix){a, m.found.column_of, m.found.row_of, m.heights};
    arena_release(&temporary);
    return status;
}
