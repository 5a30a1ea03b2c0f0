#include "algorithms/indefinite/delay.h"

#include "codelets/integers.h"

/* Columns. They take a row beyond its window, and going further would only add fill. */
enum { LONGEST_DELAY = 2 * PANEL_WIDTH };

/* A *run* is the consecutive columns that have the same first descendant: a supernode, or a chain
 * of them. `places` gets the column that each would follow. `ancestors` is room for a stack. */
static void find_places(const front_plan *plan, int32_t *places, int32_t *ancestors)
{
    const int32_t *first = plan->first_descendant;
    int32_t depth = 0;
    for (int32_t last = plan->n - 1, start; last >= 0; last = start - 1) {
        for (start = last; start > 0 && first[start - 1] == first[last];) {
            start--;
        }
        while (depth > 0 && first[ancestors[depth - 1]] > first[last]) {
            depth--;
        }
        int32_t in_parent = depth > 0 ? ancestors[depth - 1] : last;
        for (int32_t j = start; j <= last; j++) {
            places[j] = last - j > LONGEST_DELAY ? j + LONGEST_DELAY : in_parent;
        }
        ancestors[depth++] = (int32_t)smaller(last, (int64_t)start + LONGEST_DELAY);
    }
}

coppice_status delay_rows(const front_plan *plan, const row_set *rows, arena *memory,
                          int32_t **order)
{
    int32_t *places = NEW_UNSET(memory, int32_t, plan->n);
    int64_t *starts = NEW(memory, int64_t, plan->n + 1L);
    bool *is_delayed = NEW(memory, bool, plan->n);
    *order = NEW_UNSET(memory, int32_t, plan->n);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t r = 0; r < rows->count; r++) {
        is_delayed[rows->rows[r].row / plan->width] = true;
    }
    find_places(plan, places, *order);
    for (int32_t j = 0; j < plan->n; j++) {
        places[j] = is_delayed[plan->permutation[j]] ? places[j] : j;
        starts[places[j] + 1]++;
    }
    counts_to_cursors(starts, plan->n);
    /* From the last, so that a column comes before the rows that follow it. */
    for (int32_t j = plan->n - 1; j >= 0; j--) {
        (*order)[starts[places[j] + 1]++] = plan->permutation[j];
    }
    return COPPICE_OK;
}
