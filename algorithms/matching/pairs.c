#include "algorithms/matching/pairs.h"

typedef struct splitter {
    row_pairs *pairs;
    int32_t weak; /* levels */
    int32_t tied;
    bool *is_seen;
    int32_t *walk; /* a cycle or a path of the matching */
} splitter;

static void pair_if_weak(const splitter *s, int32_t first, int32_t second)
{
    row_pairs *pairs = s->pairs;
    if (scaled_diagonal(&pairs->matched, first) < scaled_diagonal(&pairs->matched, second)) {
        int32_t stronger = second;
        second = first;
        first = stronger;
    }
    if (scaled_diagonal(&pairs->matched, second) < s->weak) {
        bool ties = scaled_diagonal(&pairs->matched, first) < s->tied;
        pairs->roles[first] = ties ? FIRST_TIED : LEADS;
        pairs->roles[second] = ties ? SECOND_TIED : FOLLOWS;
        pairs->partners[first] = second;
        pairs->partners[second] = first;
        pairs->count++;
        pairs->ties += ties;
    }
}

/* Of the two ways to split an even cycle, the one with the larger product: 0 or 1. */
static int32_t better_start(const splitter *s, int32_t length)
{
    int64_t sums[2] = {0, 0};
    for (int32_t k = 0; k < length && length > 2; k++) {
        sums[k % 2] += level_at(&s->pairs->matched.a, s->walk[k], s->walk[(k + 1) % length]);
    }
    return sums[1] > sums[0];
}

/* A path can spare only a row at an even place. */
static int32_t strongest_place(const splitter *s, int32_t length, bool is_cycle)
{
    const matched_matrix *matched = &s->pairs->matched;
    int32_t best = 0;
    for (int32_t k = 0; k < length; k += is_cycle ? 1 : 2) {
        if (scaled_diagonal(matched, s->walk[k]) > scaled_diagonal(matched, s->walk[best])) {
            best = k;
        }
    }
    return best;
}

static void split_walk(const splitter *s, int32_t from)
{
    row_pairs *pairs = s->pairs;
    int32_t length = 0;
    int32_t next = from;
    for (; next != UNMATCHED && !s->is_seen[next]; next = pairs->matched.column_of[next]) {
        s->is_seen[next] = true;
        s->walk[length++] = next;
    }
    bool is_cycle = next == from;
    int64_t start = 0;
    if (length % 2 == 1) {
        start = strongest_place(s, length, is_cycle);
        int32_t single = s->walk[start++];
        if (is_cycle && scaled_diagonal(&pairs->matched, single) < s->weak) {
            pairs->roles[single] = CLOSES_CYCLE;
            pairs->count++;
        }
    } else if (is_cycle) {
        start = better_start(s, length);
    }
    for (int64_t k = start; k + 1 < start + length; k += 2) {
        pair_if_weak(s, s->walk[k % length], s->walk[(k + 1) % length]);
    }
}

coppice_status find_pairs(row_pairs *pairs, arena *memory)
{
    const matched_matrix *matched = &pairs->matched;
    int32_t n = matched->a.rows.count;
    if (matched->column_of == NULL) {
        return COPPICE_OK;
    }
    pairs->roles = NEW(memory, uint8_t, n);
    pairs->partners = NEW_UNSET(memory, int32_t, n);
    splitter s = {pairs, level_of(WEAK_DIAGONAL), level_of(TIED_DIAGONAL), NEW(memory, bool, n),
                  NEW_UNSET(memory, int32_t, n)};
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    /* Paths go first, so that each is walked from its start. */
    for (int32_t i = 0; i < n; i++) {
        if (matched->row_of[i] == UNMATCHED) {
            split_walk(&s, i);
        }
    }
    for (int32_t i = 0; i < n; i++) {
        if (!s.is_seen[i] && matched->column_of[i] != i) {
            split_walk(&s, i);
        }
    }
    return COPPICE_OK;
}

typedef struct aligner {
    const row_pairs *pairs;
    const assembly_tree *tree;
    int32_t *later_neighbours;
    int32_t *permutation;
    int32_t *position;
} aligner;

/* The other pivots keep their order, and go in twos. So one may wait behind some tied pairs, but
 * none overtakes a row that it follows. No pivot is written before it has been read. */
static coppice_status arrange_pivots(void *object, portion part)
{
    const aligner *a = object;
    const tree_node *nodes = a->tree->nodes;
    for (const tree_node *node = nodes + part.first; node < nodes + part.end; node++) {
        int32_t end = node->first_column + node->pivots;
        int32_t at = node->first_column;
        int32_t waiting = NO_NODE;
        for (int32_t k = at; k < end; k++) {
            int32_t row = a->permutation[k];
            if (a->pairs->roles[row] == SECOND_TIED) {
                a->permutation[at++] = a->pairs->partners[row];
                a->permutation[at++] = row;
            } else if (a->pairs->roles[row] != FIRST_TIED && waiting == NO_NODE) {
                waiting = row;
            } else if (a->pairs->roles[row] != FIRST_TIED) {
                a->permutation[at++] = waiting;
                a->permutation[at++] = row;
                waiting = NO_NODE;
            }
        }
        if (waiting != NO_NODE) {
            a->permutation[at] = waiting;
        }
        for (int32_t k = node->first_column; k < end; k++) {
            a->position[a->permutation[k]] = k;
        }
    }
    return COPPICE_OK;
}

static coppice_status count_later_neighbours(void *object, portion part)
{
    const aligner *a = object;
    lists rows = a->pairs->matched.a.rows;
    for (int32_t i = (int32_t)part.first; i < part.end; i++) {
        int32_t later = 0;
        for (int64_t e = rows.starts[i]; e < rows.starts[i + 1]; e++) {
            later += a->position[rows.items[e]] > a->position[i];
        }
        a->later_neighbours[i] = later;
    }
    return COPPICE_OK;
}

coppice_status align_ties(const row_pairs *pairs, const assembly_tree *tree, elimination *columns,
                          int32_t *permutation, int32_t *position)
{
    static const host_loop arranging = HOST_LOOP("arrange pivots", arrange_pivots);
    static const host_loop counting = HOST_LOOP("count later neighbours", count_later_neighbours);
    if (pairs->ties == 0) {
        return COPPICE_OK;
    }
    aligner a = {.pairs = pairs, .tree = tree, .later_neighbours = columns->later_neighbours};
    a.permutation = permutation;
    a.position = position;
    TRY(run_loop(tree->context, &arranging, &a, tree->count,
                 loop_grain(tree->context, tree->count, 4L * tree->n)));
    return run_loop(tree->context, &counting, &a, tree->n, grain_of_rows(pairs->matched.a.rows));
}
