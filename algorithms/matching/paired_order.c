/* The graph is ordered with each tied pair as one vertex. Then a row that comes too early for its
 * pair moves back, and no other row does. The tasks have no CUDA form: the orderings read their
 * result on the host. */
#include "algorithms/matching/pairs.h"

#include "algorithms/distribution/sort.h"
#include "runtime/ranks/collective.h"

/* Rows with one pattern, which every ordering takes as one vertex of twice the weight. */
typedef struct twin_maker {
    lists graph;
    const row_pairs *pairs;
    lists twins; /* its items are NULL while they are counted */
} twin_maker;

/* The row itself if it has none. */
static int32_t twin_of(const twin_maker *t, int32_t row)
{
    return is_tied(t->pairs, row) ? t->pairs->partners[row] : row;
}

static int64_t add_neighbours(const twin_maker *t, int32_t row, uint64_t *keys, int64_t count)
{
    for (int64_t e = t->graph.starts[row]; e < t->graph.starts[row + 1]; e++) {
        int32_t neighbour = t->graph.items[e];
        keys[count++] = (uint64_t)neighbour;
        keys[count] = (uint64_t)twin_of(t, neighbour);
        count += keys[count] != (uint64_t)neighbour;
    }
    return count;
}

static void list_distinct(lists twins, int32_t row, const uint64_t *keys, int64_t count)
{
    int64_t at = twins.items != NULL ? twins.starts[row + 1] : 0;
    for (int64_t k = 0; k < count; k++) {
        if (keys[k] != (uint64_t)row && (k == 0 || keys[k] != keys[k - 1])) {
            if (twins.items != NULL) {
                twins.items[at] = (int32_t)keys[k];
            }
            at++;
        }
    }
    twins.starts[row + 1] = at;
}

static coppice_status join_patterns(void *object, portion part)
{
    const twin_maker *t = object;
    for (int32_t row = (int32_t)part.first; row < part.end; row++) {
        int32_t twin = twin_of(t, row);
        if (twin < row) {
            continue;
        }
        /* sort_keys needs the second half. */
        int64_t most = 2 * (list_length(t->graph, row) + list_length(t->graph, twin));
        uint64_t *keys = portion_scratch(part, 2 * most + 1, sizeof *keys);
        if (keys == NULL) {
            return COPPICE_OUT_OF_MEMORY;
        }
        int64_t count = add_neighbours(t, row, keys, 0);
        count = twin != row ? add_neighbours(t, twin, keys, count) : count;
        sort_keys(keys, count);
        list_distinct(t->twins, row, keys, count);
        if (twin != row) {
            list_distinct(t->twins, twin, keys, count);
        }
    }
    return COPPICE_OK;
}

static coppice_status make_twins(twin_maker *t, arena *memory)
{
    static const host_loop joining = HOST_LOOP("join patterns", join_patterns);
    lists graph = t->graph;
    int64_t grain = loop_grain(graph.context, graph.count, 8 * graph.starts[graph.count]);
    t->twins =
        (lists){graph.count, NEW(memory, int64_t, graph.count + 1L), .context = graph.context};
    TRY(memory->failed ? COPPICE_OUT_OF_MEMORY
                       : run_loop(graph.context, &joining, t, graph.count, grain));
    t->twins.items = NEW_UNSET(memory, int32_t, counts_to_cursors(t->twins.starts, graph.count));
    return memory->failed ? COPPICE_OUT_OF_MEMORY
                          : run_loop(graph.context, &joining, t, graph.count, grain);
}

static bool partners_come_first(const row_pairs *pairs, const int32_t *position)
{
    for (int32_t i = 0; i < pairs->matched.a.rows.count; i++) {
        if (pairs->roles[i] == FOLLOWS && position[pairs->partners[i]] > position[i]) {
            return false;
        }
    }
    return true;
}

/* From each row's own place to the one that it waits for. A leader stays where it is. */
static void defer_places(const row_pairs *pairs, const int32_t *leaders, int32_t *places)
{
    int32_t n = pairs->matched.a.rows.count;
    for (int32_t i = 0; i < n; i++) {
        if (pairs->roles[i] == FOLLOWS || is_tied(pairs, i)) {
            int32_t other = is_tied(pairs, i) ? pairs->partners[i] : leaders[i];
            places[i] = (int32_t)larger(places[i], places[other]);
        }
    }
    const int32_t *next = pairs->matched.column_of;
    for (int32_t i = 0; i < n; i++) {
        for (int32_t j = next[i]; pairs->roles[i] == CLOSES_CYCLE && j != i; j = next[j]) {
            places[i] = (int32_t)larger(places[i], places[j]);
        }
    }
}

/* Among the rows of one place. */
enum { TURNS = 3 };
static const int TURN_OF_ROLE[] = {[FOLLOWS] = 1, [SECOND_TIED] = 1, [CLOSES_CYCLE] = 2};

static coppice_status defer_rows(const row_pairs *pairs, arena *memory, int32_t *order,
                                 bool *has_changed)
{
    int32_t n = pairs->matched.a.rows.count;
    int32_t *places = NEW_UNSET(memory, int32_t, n);
    int32_t *leaders = NEW_UNSET(memory, int32_t, n);
    int64_t *starts = NEW(memory, int64_t, n + 1L);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t k = 0; k < n; k++) {
        places[order[k]] = k;
    }
    bool keeps_partners = partners_come_first(pairs, places);
    TRY(keeps_partners ? COPPICE_OK : choose_leaders(pairs, places, leaders));
    defer_places(pairs, keeps_partners ? pairs->partners : leaders, places);
    for (int32_t i = 0; i < n; i++) {
        starts[places[i] + 1]++;
    }
    counts_to_cursors(starts, n);
    for (int turn = 0; turn < TURNS; turn++) {
        for (int32_t i = 0; i < n; i++) {
            if (TURN_OF_ROLE[pairs->roles[i]] == turn) {
                int64_t k = starts[places[i] + 1]++;
                *has_changed = *has_changed || order[k] != i;
                order[k] = i;
            }
        }
    }
    return COPPICE_OK;
}

/* A 2 x 2 pivot gives its first column all the rows of its second, which is the parent. */
static coppice_status tie_columns(const row_pairs *pairs, arena *memory, elimination *columns)
{
    columns->joins_parent = NEW(memory, bool, columns->tree.count);
    if (columns->joins_parent == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t j = 0; j < columns->tree.count; j++) {
        if (pairs->roles[columns->vertex[j]] == FIRST_TIED) {
            int64_t before = columns->counts[j];
            int64_t count = columns->counts[j] = columns->counts[columns->tree.parent[j]] + 1;
            columns->joins_parent[j] = true;
            columns->entries += count - before;
            columns->flops += (double)(count * count - before * before);
        }
    }
    return COPPICE_OK;
}

static coppice_status respect_pairs(lists graph, const row_pairs *pairs, arena *temporary,
                                    ordered_graph *result)
{
    bool has_changed = pairs->ties > 0; /* as the columns may be those of the twins */
    TRY(defer_rows(pairs, temporary, result->order, &has_changed));
    if (has_changed) {
        TRY(eliminate(graph, result->order, &result->memory, &result->columns));
    }
    return pairs->ties > 0 ? tie_columns(pairs, &result->memory, &result->columns) : COPPICE_OK;
}

coppice_status order_with_pairs(lists graph, ordering_request asked, const row_pairs *pairs,
                                ordered_graph *result)
{
    if (pairs->count == 0) {
        return find_ordering(graph, asked, result);
    }
    arena memory = {0};
    twin_maker t = {graph, pairs, graph};
    bool reads_graph =
        asked.method != COPPICE_ORDERING_NATURAL && asked.method != COPPICE_ORDERING_GIVEN;
    coppice_status status =
        agree(graph.context, reads_graph && pairs->ties > 0 ? make_twins(&t, &memory) : COPPICE_OK);
    status = status == COPPICE_OK ? find_ordering(t.twins, asked, result) : status;
    if (status == COPPICE_OK) {
        status = agree(graph.context, respect_pairs(graph, pairs, &memory, result));
    }
    arena_release(&memory);
    return status;
}
