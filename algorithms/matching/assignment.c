/* Duff and Koster's method: a greedy start, then shortest augmenting paths. */
#include "algorithms/matching/assignment.h"

#include "algorithms/matching/heap.h"

#include <string.h>

/* Up to so many rows without a tight entry, it is quick to find the very best for them. */
enum { FEW_ROWS = 2048 };

/* With more, an entry that is half of what its prices allow will do. */
enum { LOOSE_SLACK = LEVELS_PER_BIT };

/* A step looks at one entry. Every row may take a short search; those that are left try again in
 * rounds, each with longer ones, until the budget is spent. With each of its first *shares* the
 * slack that passes for tight is doubled, which makes paths shorter. */
enum { SHORT_SEARCH = 512, LONGER = 8, DOUBLINGS = 8, SHARES = 256, LEAST_SHARE = 200 * 1000 };

/* The best free entry, with its mirror image. Taking the first of equals in the order of the rows
 * tends to give a triangular submatrix, which no cancellation can make singular. */
static bool take_pair(const assignment *m, int32_t i, int64_t most_slack)
{
    lists rows = m->a.rows;
    int32_t best = UNMATCHED;
    for (int64_t e = rows.starts[i]; e < rows.starts[i + 1] && most_slack >= 0; e++) {
        int32_t j = rows.items[e];
        int64_t slack = slack_of(m, i, j, m->a.levels[e]);
        if (slack <= most_slack && m->row_of[j] == UNMATCHED) {
            slack = larger(slack, slack_of(m, j, i, m->a.mirrored[e]));
            best = slack <= most_slack ? j : best;
            most_slack = slack <= most_slack ? slack - TIGHT_SLACK - 1 : most_slack;
        }
    }
    if (best != UNMATCHED) {
        assign(m, i, best);
        assign(m, best, i);
    }
    return best != UNMATCHED;
}

/* For the rows that cannot have their diagonal entry. Returns how many found none. */
static int32_t take_pairs(const assignment *m, int64_t most_slack)
{
    int32_t left = 0;
    for (int32_t i = 0; i < m->a.rows.count; i++) {
        left += m->column_of[i] == UNMATCHED && slack_of(m, i, i, m->a.diagonal[i]) > most_slack &&
                !take_pair(m, i, most_slack);
    }
    return left;
}

/* For the rows that are left, any free entry that is tight. Returns how many found none. */
static int32_t take_entries(const assignment *m)
{
    lists rows = m->a.rows;
    int32_t left = 0;
    for (int32_t i = 0; i < rows.count; i++) {
        for (int64_t e = rows.starts[i]; e < rows.starts[i + 1] && m->column_of[i] == UNMATCHED;
             e++) {
            int32_t j = rows.items[e];
            if (m->row_of[j] == UNMATCHED && slack_of(m, i, j, m->a.levels[e]) <= TIGHT_SLACK) {
                assign(m, i, j);
            }
        }
        left += m->column_of[i] == UNMATCHED;
    }
    return left;
}

int32_t assign_greedily(const assignment *m)
{
    int32_t n = m->a.rows.count;
    memset(m->column_of, UNMATCHED, (size_t)n * sizeof *m->column_of);
    memset(m->row_of, UNMATCHED, (size_t)n * sizeof *m->row_of);
    /* Tight entries go first, or a row that took another's best could set off a chain of losses. */
    int64_t most_slack =
        take_pairs(m, TIGHT_SLACK) > FEW_ROWS && !m->is_strict ? LOOSE_SLACK : TIGHT_SLACK;
    int32_t left = take_pairs(m, most_slack);
    for (int32_t i = 0; i < n; i++) {
        if (m->column_of[i] == UNMATCHED && slack_of(m, i, i, m->a.diagonal[i]) <= most_slack) {
            assign(m, i, i);
        }
    }
    return is_symmetric(&m->a) ? left : take_entries(m);
}

typedef struct reached_column {
    int32_t column;
    int32_t from; /* a row */
    int32_t distance;
} reached_column;

/* In place of a number among the reached columns. A failed search leaves dead ends: no path can
 * ever pass through them. */
enum { UNREACHED = -1, DEAD_END = -2 };

typedef struct search {
    assignment *m;
    int32_t *numbers; /* by column */
    reached_column *reached;
    int32_t count;
    item_heap frontier; /* of numbers, so that equal distances are searched breadth first */
    int32_t goal;       /* the nearest free column so far, or UNMATCHED */
    int32_t goal_distance;
    int64_t steps;  /* of all searches */
    int64_t wasted; /* by those that gave up, since one last had no limit */
    int64_t share;
    int32_t free_slack;
} search;

/* `distance` is the row's plus its price. */
static inline void reach(search *s, int32_t row, int64_t distance, int32_t column, int32_t level)
{
    int64_t own = distance - s->m->row_prices[row];
    distance = larger(own, distance + s->m->column_prices[column] - level - s->free_slack);
    if (level == NO_LEVEL || distance >= s->goal_distance) {
        return;
    }
    int32_t number = s->numbers[column];
    if (number == UNREACHED) {
        number = s->numbers[column] = s->count++;
    } else if (number == DEAD_END || distance >= s->reached[number].distance) {
        return;
    }
    s->reached[number] = (reached_column){column, row, (int32_t)distance};
    if (s->m->row_of[column] == UNMATCHED) {
        s->goal = column;
        s->goal_distance = (int32_t)distance;
    } else {
        push_item(&s->frontier, (int32_t)distance, number);
    }
}

static void scan_row(search *s, int32_t row, int32_t own_distance)
{
    const magnitudes *a = &s->m->a;
    int64_t distance = own_distance + s->m->row_prices[row];
    reach(s, row, distance, row, a->diagonal[row]);
    for (int64_t e = a->rows.starts[row]; e < a->rows.starts[row + 1]; e++) {
        reach(s, row, distance, a->rows.items[e], a->levels[e]);
    }
    s->steps += 1 + list_length(a->rows, row);
}

/* Dijkstra's search. Returns false if it gave up. */
static bool find_goal(search *s, int32_t root, int64_t allowed_steps)
{
    int64_t end = s->steps + allowed_steps;
    s->free_slack = TIGHT_SLACK << smaller(s->steps / s->share, DOUBLINGS);
    s->count = 0;
    s->frontier.count = 0;
    s->goal = UNMATCHED;
    s->goal_distance = INT32_MAX;
    scan_row(s, root, 0);
    while (s->frontier.count > 0) {
        keyed_item next = pop_item(&s->frontier);
        if (next.key >= s->goal_distance) {
            break;
        }
        if (next.key == s->reached[next.item].distance) {
            int32_t row = s->m->row_of[s->reached[next.item].column];
            if (s->steps + list_length(s->m->a.rows, row) > end) {
                return false;
            }
            scan_row(s, row, next.key);
        }
    }
    return true;
}

/* The new prices make the path tight. */
static void follow_path(const search *s, int32_t root)
{
    const assignment *m = s->m;
    m->row_prices[root] -= s->goal_distance;
    for (const reached_column *at = s->reached; at < s->reached + s->count; at++) {
        if (at->distance < s->goal_distance) {
            m->column_prices[at->column] += s->goal_distance - at->distance;
            m->row_prices[m->row_of[at->column]] -= s->goal_distance - at->distance;
        }
    }
    for (int32_t column = s->goal; column != UNMATCHED;) {
        int32_t row = s->reached[s->numbers[column]].from;
        int32_t freed = m->column_of[row];
        assign(m, row, column);
        column = freed;
    }
}

/* Returns false if the row is left for a longer search. Once searches have wasted as many steps as
 * a whole one takes, one goes to its end: they may all have been lost in the same dead end. */
static bool settle_row(search *s, int32_t root, int64_t allowed_steps)
{
    lists rows = s->m->a.rows;
    int64_t whole = rows.count + rows.starts[rows.count];
    int64_t before = s->steps;
    bool has_limit = s->wasted < whole;
    bool has_ended = find_goal(s, root, has_limit ? allowed_steps : 2 * whole);
    s->wasted = !has_limit ? 0 : s->wasted + (has_ended ? 0 : s->steps - before);
    bool is_hopeless = has_ended && s->goal == UNMATCHED;
    if (has_ended && !is_hopeless) {
        follow_path(s, root);
    }
    s->m->hopeless += is_hopeless;
    for (int32_t k = 0; k < s->count; k++) {
        s->numbers[s->reached[k].column] = is_hopeless ? DEAD_END : UNREACHED;
    }
    return has_ended;
}

static void search_in_rounds(search *s, int32_t *roots)
{
    assignment *m = s->m;
    lists rows = m->a.rows;
    for (int32_t i = 0; i < rows.count; i++) {
        s->numbers[i] = UNREACHED;
        if (m->column_of[i] == UNMATCHED) {
            roots[m->abandoned++] = i;
        }
    }
    int64_t budget = SHARES * s->share;
    for (int64_t allowed = SHORT_SEARCH; m->abandoned > 0 && s->steps < budget; allowed *= LONGER) {
        int32_t left = 0;
        for (int32_t k = 0; k < m->abandoned; k++) {
            if ((allowed > SHORT_SEARCH && s->steps >= budget) ||
                !settle_row(s, roots[k], allowed)) {
                roots[left++] = roots[k];
            }
        }
        m->abandoned = left;
    }
}

coppice_status assign_by_paths(assignment *matching)
{
    lists rows = matching->a.rows;
    arena memory = {0};
    int32_t *roots = NEW_UNSET(&memory, int32_t, rows.count);
    search s = {matching, NEW_UNSET(&memory, int32_t, rows.count),
                NEW_UNSET(&memory, reached_column, rows.count),
                .frontier.words =
                    NEW_UNSET(&memory, uint64_t, rows.count + rows.starts[rows.count]),
                .share = LEAST_SHARE + rows.starts[rows.count] / 32};
    bool failed = memory.failed;
    if (!failed) {
        search_in_rounds(&s, roots);
    }
    arena_release(&memory);
    return failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}
