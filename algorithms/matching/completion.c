/* Plain augmenting paths. In each phase all unmatched rows search at once, breadth first, and a
 * column belongs to the first that reaches it. So the paths are short, and do not meet. */
#include "algorithms/matching/assignment.h"

#include <string.h>

typedef struct search_forest {
    const assignment *m;
    lists rows;
    const int32_t *levels; /* NULL if every entry will do */
    int64_t most_slack;
    int32_t *queue; /* of rows */
    int32_t *roots; /* by row */
    int32_t *from;  /* by column: the row that reached it, or UNMATCHED */
} search_forest;

static void augment(const search_forest *f, int32_t column)
{
    while (column != UNMATCHED) {
        int32_t freed = f->m->column_of[f->from[column]];
        assign(f->m, f->from[column], column);
        column = freed;
    }
}

/* Returns whether it served any row. */
static bool search_once(const search_forest *f)
{
    const assignment *m = f->m;
    int32_t count = 0;
    bool has_served = false;
    memset(f->from, UNMATCHED, (size_t)f->rows.count * sizeof *f->from);
    for (int32_t i = 0; i < f->rows.count; i++) {
        if (m->column_of[i] == UNMATCHED) {
            f->roots[i] = f->queue[count++] = i;
        }
    }
    for (int32_t k = 0; k < count; k++) {
        int32_t i = f->queue[k];
        for (int64_t e = f->rows.starts[i];
             e < f->rows.starts[i + 1] && m->column_of[f->roots[i]] == UNMATCHED; e++) {
            int32_t j = f->rows.items[e];
            if (f->from[j] != UNMATCHED ||
                (f->levels != NULL && slack_of(m, i, j, f->levels[e]) > f->most_slack)) {
                continue;
            }
            f->from[j] = i;
            if (m->row_of[j] == UNMATCHED) {
                augment(f, j);
                has_served = true;
            } else {
                f->queue[count++] = m->row_of[j];
                f->roots[m->row_of[j]] = f->roots[i];
            }
        }
    }
    return has_served;
}

coppice_status complete_assignment(const assignment *m, lists stored)
{
    static const int64_t slacks[] = {4L * LEVELS_PER_BIT, 12L * LEVELS_PER_BIT,
                                     32L * LEVELS_PER_BIT, INT64_MAX - 1};
    enum { ROUNDS = sizeof slacks / sizeof *slacks };
    arena memory = {0};
    search_forest f = {m, .queue = NEW_UNSET(&memory, int32_t, stored.count),
                       .roots = NEW_UNSET(&memory, int32_t, stored.count),
                       .from = NEW_UNSET(&memory, int32_t, stored.count)};
    bool failed = memory.failed;
    for (int round = 0; round <= ROUNDS && !failed; round++) {
        f.rows = round < ROUNDS ? m->a.rows : stored;
        f.levels = round < ROUNDS ? m->a.levels : NULL;
        f.most_slack = round < ROUNDS ? slacks[round] : 0;
        while (search_once(&f)) {
        }
    }
    arena_release(&memory);
    return failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}
