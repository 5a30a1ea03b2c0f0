#include "algorithms/symbolic/augment.h"

#include "algorithms/symbolic/heap.h"

#include <string.h>

/* A step looks at one entry. Every row may take a short search. Those that are left try again in
 * rounds, each with longer searches, until all rounds together have spent the budget. */
enum { SHORT_SEARCH = 512, LONGER = 16, BUDGET_PER_ENTRY = 4, LEAST_BUDGET = 20 * 1000 * 1000 };

static bool is_tight(const assignment *m, int32_t row, int32_t column, int32_t level)
{
    return level != NO_LEVEL &&
           m->row_prices[row] + m->column_prices[column] - level <= TIGHT_SLACK;
}

static void assign(const assignment *m, int32_t row, int32_t column)
{
    m->column_of[row] = column;
    m->row_of[column] = row;
}

/* Best together with its mirror image. Taking the first of equals in the order of the rows tends to
 * give a triangular submatrix, which no cancellation can make singular. */
static void take_tight_entry(const assignment *m, int32_t i)
{
    lists rows = m->a.rows;
    for (int64_t e = rows.starts[i]; e < rows.starts[i + 1]; e++) {
        int32_t j = rows.items[e];
        if (j != i && m->row_of[j] == UNMATCHED && is_tight(m, i, j, m->a.levels[e])) {
            if (m->row_of[i] == UNMATCHED && m->column_of[j] == UNMATCHED &&
                is_tight(m, j, i, m->a.levels[e])) {
                assign(m, j, i);
                assign(m, i, j);
                return;
            }
            if (m->column_of[i] == UNMATCHED) {
                m->column_of[i] = j;
            }
        }
    }
    if (m->column_of[i] != UNMATCHED) {
        assign(m, i, m->column_of[i]);
    }
}

/* Rows that cannot have their diagonal entry choose first. Returns how many rows are left. */
static int32_t assign_greedily(const assignment *m)
{
    int32_t n = m->a.rows.count;
    memset(m->column_of, UNMATCHED, (size_t)n * sizeof *m->column_of);
    memset(m->row_of, UNMATCHED, (size_t)n * sizeof *m->row_of);
    for (int32_t i = 0; i < n; i++) {
        if (m->column_of[i] == UNMATCHED && !is_tight(m, i, i, m->a.diagonal[i])) {
            take_tight_entry(m, i);
        }
    }
    int32_t left = 0;
    for (int32_t i = 0; i < n; i++) {
        if (m->column_of[i] == UNMATCHED && m->row_of[i] == UNMATCHED &&
            is_tight(m, i, i, m->a.diagonal[i])) {
            assign(m, i, i);
        }
        left += m->column_of[i] == UNMATCHED;
    }
    return left;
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
    int64_t steps; /* of all searches */
} search;

/* `distance` is the row's plus its price. */
static inline void reach(search *s, int32_t row, int64_t distance, int32_t column, int32_t level)
{
    int64_t own = distance - s->m->row_prices[row];
    distance = larger(own, distance + s->m->column_prices[column] - level - TIGHT_SLACK);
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

/* Returns false if the row is left for a longer search. */
static bool settle_row(search *s, int32_t root, int64_t allowed_steps)
{
    bool has_ended = find_goal(s, root, allowed_steps);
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
    int64_t budget = LEAST_BUDGET + BUDGET_PER_ENTRY * rows.starts[rows.count];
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

coppice_status assign_columns(assignment *matching)
{
    lists rows = matching->a.rows;
    matching->hopeless = matching->abandoned = 0;
    int32_t left = assign_greedily(matching);
    if (left == 0) {
        return COPPICE_OK;
    }
    arena memory = {0};
    int32_t *roots = NEW_UNSET(&memory, int32_t, left);
    search s = {matching, NEW_UNSET(&memory, int32_t, rows.count),
                NEW_UNSET(&memory, reached_column, rows.count),
                .frontier = {NEW_UNSET(&memory, uint64_t, rows.count + rows.starts[rows.count])}};
    bool failed = memory.failed;
    if (!failed) {
        search_in_rounds(&s, roots);
    }
    arena_release(&memory);
    return failed ? COPPICE_OUT_OF_MEMORY : COPPICE_OK;
}
