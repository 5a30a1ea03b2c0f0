#include "algorithms/matching/transversal.h"

#include "runtime/status.h"

#include <string.h>

/* A diagonal entry counts as this much larger than it is. A row that moves spoils a symmetric
 * pattern, which costs more than a slightly smaller pivot. */
enum { DIAGONAL_BONUS = 3 * LEVELS_PER_BIT };

/* For a diagonal that is kept: above any double's. */
enum { KEPT_LEVEL = 1100 * LEVELS_PER_BIT };

/* What some row has shown. The first two: an entry that beats the diagonal one of its line. */
enum { BEATEN_IN_ROW = 1, BEATEN_IN_COLUMN = 2, VALUE_BELOW = 4, VALUE_ABOVE = 8 };

typedef struct seeker {
    transversal_request asked;
    magnitudes favoured; /* with a higher diagonal */
    atomic_uint findings;
    assignment found;
    int64_t *row_heights; /* what the scaling takes off the levels */
    int64_t *column_heights;
    double *scales;
} seeker;

static coppice_status visit_rows(const host_loop *loop, seeker *s)
{
    lists rows = s->asked.a.rows;
    return run_loop(rows.context, loop, s, rows.count, grain_of_rows(rows));
}

static int32_t favoured_level(const transversal_request *asked, int32_t i)
{
    int32_t own = asked->a.diagonal[i];
    if (asked->rule == KEEPS_DIAGONAL) {
        return find_item(asked->stored, i, i) != NO_SOURCE ? KEPT_LEVEL : NO_LEVEL;
    }
    return own != NO_LEVEL && asked->rule == FAVOURS_DIAGONAL ? own + DIAGONAL_BONUS : own;
}

static coppice_status survey_rows(void *object, portion part)
{
    seeker *s = object;
    const magnitudes a = s->asked.a;
    unsigned findings = 0;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        int32_t own = s->favoured.diagonal[i] = favoured_level(&s->asked, i);
        findings |= own == NO_LEVEL ? BEATEN_IN_ROW | BEATEN_IN_COLUMN : 0;
        for (int64_t e = a.rows.starts[i]; e < a.rows.starts[i + 1]; e++) {
            int32_t j = a.rows.items[e];
            findings |= a.levels[e] > own ? BEATEN_IN_ROW : 0;
            findings |= a.mirrored[e] > own ? BEATEN_IN_COLUMN : 0;
            findings |= a.levels[e] == NO_LEVEL || j == i ? 0 : j < i ? VALUE_BELOW : VALUE_ABOVE;
        }
    }
    s->findings |= findings;
    return COPPICE_OK;
}

/* The first column without entries, or UNMATCHED. */
static int32_t empty_column(lists stored, bool *is_seen)
{
    for (int64_t e = 0; e < stored.starts[stored.count]; e++) {
        is_seen[stored.items[e]] = true;
    }
    const bool *first = memchr(is_seen, false, (size_t)stored.count);
    return first != NULL ? (int32_t)(first - is_seen) : UNMATCHED;
}

static coppice_status refuse_pattern(const seeker *s, int32_t unmatched, bool *is_seen)
{
    lists stored = s->asked.stored;
    long long base = s->asked.base;
    for (int32_t i = 0; i < stored.count; i++) {
        if (list_length(stored, i) == 0) {
            return FAIL(COPPICE_SINGULAR,
                        "the matrix is structurally singular: row %lld has no entries", i + base);
        }
    }
    int32_t column = empty_column(stored, is_seen);
    if (column != UNMATCHED) {
        return FAIL(COPPICE_SINGULAR,
                    "the matrix is structurally singular: column %lld has no entries, which leaves "
                    "row %lld without a pivot",
                    column + base, unmatched + base);
    }
    return FAIL(COPPICE_SINGULAR,
                "the matrix is structurally singular: row %lld is one of a set of rows whose "
                "entries lie in fewer columns than the set has rows",
                unmatched + base);
}

/* A cycle of k rows takes k - 1 exchanges. */
static int32_t count_exchanges(const int32_t *row_of, int32_t n, bool *is_seen)
{
    int32_t exchanges = 0;
    for (int32_t j = 0; j < n; j++) {
        for (int32_t k = j; !is_seen[k]; k = row_of[k]) {
            is_seen[k] = true;
            exchanges += k != j;
        }
    }
    return exchanges;
}

static coppice_status search(seeker *s, arena *memory, transversal *result)
{
    assignment *found = &s->found;
    int32_t n = s->asked.stored.count;
    TRY(find_assignment(s->favoured, s->asked.rule == IGNORES_DIAGONAL, memory, found));
    if (found->row_of == NULL) {
        return COPPICE_OK;
    }
    TRY(found->hopeless + found->abandoned > 0 ? complete_assignment(found, s->asked.stored)
                                               : COPPICE_OK);
    bool *is_seen = NEW(memory, bool, n);
    if (is_seen == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t i = 0; i < n; i++) {
        if (found->column_of[i] == UNMATCHED) {
            return refuse_pattern(s, i, is_seen);
        }
    }
    int32_t exchanges = count_exchanges(found->row_of, n, is_seen);
    result->row_of = exchanges > 0 ? found->row_of : NULL;
    result->is_odd = exchanges % 2 != 0;
    return COPPICE_OK;
}

static void widen(int64_t range[2], int64_t level)
{
    if (level != NO_PRICE && level != -(int64_t)NO_PRICE) {
        range[0] = smaller(range[0], level);
        range[1] = larger(range[1], level);
    }
}

/* The columns' prices, or where there was no search, those that showed the diagonal to be best. */
static void draft_columns(const seeker *s)
{
    int32_t n = s->asked.stored.count;
    unsigned findings = s->findings;
    int halves = (findings & BEATEN_IN_ROW) == 0 ? 0 : (findings & BEATEN_IN_COLUMN) == 0 ? 2 : 1;
    const int32_t *diagonal = s->asked.a.diagonal;
    const assignment *found = &s->found;
    int64_t *heights = s->column_heights;
    int64_t range[2] = {INT64_MAX / 2, -(INT64_MAX / 2)};
    for (int32_t j = 0; j < n; j++) {
        if (s->asked.rule == KEEPS_DIAGONAL) {
            heights[j] = 0;
        } else if (found->column_prices != NULL) {
            heights[j] = found->column_prices[j];
            widen(range, -found->row_prices[j]);
        } else {
            heights[j] = diagonal[j] * halves / 2;
            widen(range, heights[j] - diagonal[j]);
        }
        widen(range, heights[j]);
    }
    /* Rows and columns can trade any constant, and this one makes the most of the range. */
    for (int32_t j = 0; j < n; j++) {
        heights[j] = within_range(heights[j] - (range[0] + range[1]) / 2);
    }
}

static void scale_lines(magnitudes a, const int64_t *others, int64_t *heights, double *scales,
                        portion part)
{
    lower_prices(a, others, heights, part);
    for (int64_t i = part.first; i < part.end; i++) {
        heights[i] = heights[i] != NO_PRICE ? within_range(heights[i]) : 0;
        scales[i] = magnitude_of((int32_t)-heights[i]);
    }
}

static coppice_status scale_rows(void *object, portion part)
{
    const seeker *s = object;
    scale_lines(s->asked.a, s->column_heights, s->row_heights, s->scales, part);
    return COPPICE_OK;
}

static coppice_status scale_columns(void *object, portion part)
{
    const seeker *s = object;
    scale_lines(transposed(s->asked.a), s->row_heights, s->column_heights,
                s->scales + s->asked.stored.count, part);
    return COPPICE_OK;
}

coppice_status find_transversal(transversal_request asked, arena *memory, transversal *result,
                                double *scales)
{
    static const host_loop surveying = HOST_LOOP("survey rows", survey_rows);
    static const host_loop rows = HOST_LOOP("scale rows", scale_rows);
    static const host_loop columns = HOST_LOOP("scale columns", scale_columns);
    int32_t n = asked.stored.count;
    seeker s = {asked, asked.a, .row_heights = NEW_UNSET(memory, int64_t, n),
                .column_heights = NEW_UNSET(memory, int64_t, n)};
    s.scales = scales;
    s.favoured.diagonal = NEW_UNSET(memory, int32_t, n);
    TRY(memory->failed ? COPPICE_OUT_OF_MEMORY : visit_rows(&surveying, &s));
    unsigned findings = s.findings;
    *result = (transversal){.is_triangular =
                                ((findings & VALUE_BELOW) != 0) != ((findings & VALUE_ABOVE) != 0)};
    bool is_beaten = (findings & BEATEN_IN_ROW) != 0 && (findings & BEATEN_IN_COLUMN) != 0;
    TRY(is_beaten ? search(&s, memory, result) : COPPICE_OK);
    draft_columns(&s);
    TRY(visit_rows(&rows, &s));
    return visit_rows(&columns, &s);
}
