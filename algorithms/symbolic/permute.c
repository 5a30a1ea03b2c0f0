#include "algorithms/symbolic/permute.h"

#include "codelets/integers.h"
#include "runtime/tasks/pages.h"

#include <string.h>

typedef struct permuter {
    whole_pattern pattern;
    const int32_t *later_neighbours;
    const int32_t *permutation;
    const int32_t *position;
    int64_t *totals; /* by portion, from 1: its entries, then those before it */
    permuted_matrix lower;
} permuter;

static coppice_status measure_columns(void *object, portion part)
{
    const permuter *p = object;
    int64_t total = 0;
    for (int64_t k = part.first; k < part.end; k++) {
        total += 1 + p->later_neighbours[p->permutation[k]];
        p->lower.columns.starts[k + 1] = total;
    }
    p->totals[part.number + 1] = total;
    return COPPICE_OK;
}

/* The matrix's lower triangle is the one that is factored. */
static void take_lower_sources(const permuter *p, int32_t vertex, int64_t first, int64_t end)
{
    const whole_pattern *pattern = &p->pattern;
    for (int64_t *source = p->lower.sources + first; source < p->lower.sources + end; source++) {
        int32_t other = pattern->symmetric.items[*source];
        if (other > vertex) {
            *source = find_item(pattern->stored, other, vertex);
        } else if (pattern->symmetric.items != pattern->stored.items) {
            *source = find_item(pattern->stored, vertex, other);
        }
    }
}

static void take_places(const permuter *p, int32_t vertex, int64_t first, int64_t end)
{
    for (int64_t e = first; e < end; e++) {
        uint64_t row = (uint64_t)p->permutation[p->lower.columns.items[e]];
        p->lower.sources[e] = (int64_t)(row << 32U | (uint32_t)vertex);
    }
}

/* Whether the column before is of the row before, has its pattern, and lists it. */
static bool follows_twin(const permuter *p, int32_t k)
{
    lists rows = p->pattern.symmetric;
    int32_t vertex = p->permutation[k];
    int64_t length = list_length(rows, vertex);
    const int32_t *items = rows.items + rows.starts[vertex];
    return p->permutation[k - 1] == vertex - 1 && list_length(rows, vertex - 1) == length &&
           p->later_neighbours[vertex - 1] == p->later_neighbours[vertex] + 1 &&
           memcmp(items, items - length, (size_t)length * sizeof *items) == 0;
}

/* The entries under the diagonal of column k, which are [first, end), from its twin's. Those have
 * row k too. */
static void copy_twin(const permuter *p, int32_t k, int64_t first, int64_t end)
{
    int64_t length = list_length(p->pattern.symmetric, p->permutation[k]);
    int32_t *items = p->lower.columns.items;
    int64_t *sources = p->lower.sources;
    int64_t back = end - first + 2;
    for (int64_t e = first; e < end; e++) {
        if (items[e - back] == k) {
            back--;
        }
        items[e] = items[e - back];
        sources[e] = sources[e - back] + length;
    }
}

static coppice_status permute_columns(void *object, portion part)
{
    const permuter p = *(const permuter *)object;
    lists rows = p.pattern.symmetric;
    int32_t *items = p.lower.columns.items;
    bool keeps_sources = !has_places(&p.pattern) && !p.pattern.mirrors_may_differ;
    int64_t at = p.totals[part.number + 1];
    for (int32_t k = (int32_t)part.first; k < part.end; k++) {
        int32_t vertex = p.permutation[k];
        int64_t first = at;
        int64_t end = p.lower.columns.starts[k + 1] += p.totals[part.number + 1];
        items[at] = k;
        p.lower.sources[at++] = find_item(p.pattern.stored, vertex, vertex);
        fetch_lists_ahead(rows, p.permutation, k, part.end);
        if (keeps_sources && k > part.first && follows_twin(&p, k)) {
            copy_twin(&p, k, at, end);
            at = end;
        }
        /* An earlier neighbour is written too, and then overwritten. */
        for (int64_t e = rows.starts[vertex]; at < end; e++) {
            int32_t row = items[at] = p.position[rows.items[e]];
            p.lower.sources[at] = e;
            at += row > k;
        }
        if (has_places(&p.pattern)) {
            take_places(&p, vertex, first, end);
        } else if (p.pattern.mirrors_may_differ) {
            take_lower_sources(&p, vertex, first + 1, end);
        }
    }
    return COPPICE_OK;
}

coppice_status permute_pattern(const whole_pattern *pattern, const elimination *columns,
                               const int32_t *permutation, const int32_t *position, arena *memory,
                               permuted_matrix *lower)
{
    static const host_loop measuring = HOST_LOOP("measure columns", measure_columns);
    static const host_loop permuting = HOST_LOOP("permute columns", permute_columns);
    lists rows = pattern->symmetric;
    int64_t grain = grain_of_rows(rows);
    int64_t portions = divide_up(rows.count, grain);
    permuter p = {*pattern,
                  columns->later_neighbours,
                  permutation,
                  position,
                  NEW(memory, int64_t, portions + 1),
                  .lower.columns = {rows.count, NEW_UNSET(memory, int64_t, rows.count + 1L),
                                    .context = rows.context}};
    TRY(CLAIM_PAGES(rows.context, memory));
    TRY(run_loop(rows.context, &measuring, &p, rows.count, grain));
    int64_t count = counts_to_cursors(p.totals, portions);
    p.lower.columns.starts[0] = 0;
    p.lower.columns.items = NEW_UNSET(memory, int32_t, count);
    p.lower.sources = NEW_UNSET(memory, int64_t, count);
    *lower = p.lower;
    TRY(CLAIM_PAGES(rows.context, memory));
    return run_loop(rows.context, &permuting, &p, rows.count, grain);
}
