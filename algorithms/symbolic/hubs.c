/* A row's spread is its length over the entries that it shares with a typical neighbour: the number
 * of separate places that it ties. That is 2 to 4 in a mesh, whatever its elements and unknowns,
 * where a length alone says nothing. A hub spreads much further than its neighbours do. A short row
 * cannot, so if it is long for its surroundings, a search tells how far apart its ties are. */
#include "algorithms/symbolic/hubs.h"

#include "codelets/integers.h"

enum {
    SAMPLED_NEIGHBOURS = 4,
    SAMPLED_ENTRIES = 128,
    LONGEST_SEARCHED = 512,
    /* Two neighbours always share their own two entries. */
    LEAST_SHARED = 2,
    /* Large hubs can hide smaller ones until they are gone. */
    MOST_ROUNDS = 4
};

static const float LEAST_SPREAD = 8;
static const float SPREAD_OF_DISTANT_TIES = 16;
static const float OVER_NEIGHBOURS = 1.5F;

/* A hub harms a dissection by its ties times the distance that each spans. That is taken as half
 * the spread, or as this for scattered ties. Irregular meshes have some wide rows of their own, so
 * hubs count only from some harm for each row of the graph. */
static const float SPAN_OF_SCATTERED_TIES = 64;
static const double LEAST_HARM = 1.0 / 16;

typedef struct hub_search {
    lists graph; /* of this round */
    hub_set *hubs;
    float *spreads;
    atomic_bool has_wide_rows;
    atomic_int found;
    atomic_int linked;
    atomic_llong harm;
} hub_search;

typedef struct row_sample {
    float spread;
    bool is_scattered; /* it has little of any neighbour's surroundings */
} row_sample;

static inline bool is_marked(const uint32_t *bits, int32_t v)
{
    return bits[(uint32_t)v / 32] >> (uint32_t)v % 32 & 1;
}

static inline void toggle_mark(uint32_t *bits, int32_t v)
{
    bits[(uint32_t)v / 32] ^= 1U << (uint32_t)v % 32;
}

static void mark_neighbours(lists graph, int32_t v, uint32_t *bits)
{
    for (int64_t e = graph.starts[v]; e < graph.starts[v + 1]; e++) {
        toggle_mark(bits, graph.items[e]);
    }
}

/* Whole words, as only v's neighbours are marked. The bits are then all zero for the next row. */
static void clear_marks(lists graph, int32_t v, uint32_t *bits)
{
    for (int64_t e = graph.starts[v]; e < graph.starts[v + 1]; e++) {
        bits[(uint32_t)graph.items[e] / 32] = 0;
    }
}

/* An estimate, if the list is long. */
static int64_t count_marked_neighbours(lists graph, int32_t v, const uint32_t *bits)
{
    int64_t stride = 1 + list_length(graph, v) / SAMPLED_ENTRIES;
    int64_t count = 0;
    for (int64_t e = graph.starts[v]; e < graph.starts[v + 1]; e += stride) {
        count += is_marked(bits, graph.items[e]);
    }
    return count * stride;
}

/* Whether a few hops from one marked neighbour to the next leave a third of them out, as along a
 * line or in two patches. Around a node of a mesh they do not. It takes the marks that it meets. */
static bool has_distant_ties(lists graph, int32_t v, uint32_t *bits)
{
    enum { HOPS = 4 };
    int32_t queue[LONGEST_SEARCHED];
    int64_t enough = 2 * list_length(graph, v) / 3;
    toggle_mark(bits, queue[0] = graph.items[graph.starts[v] + list_length(graph, v) / 2]);
    int reached = 1;
    for (int hop = 0, taken = 0; hop < HOPS; hop++) {
        for (int end = reached; taken < end && reached <= enough; taken++) {
            const int64_t *range = &graph.starts[queue[taken]];
            for (int64_t e = range[0]; e < range[1]; e++) {
                if (is_marked(bits, graph.items[e])) {
                    toggle_mark(bits, queue[reached++] = graph.items[e]);
                }
            }
        }
    }
    return reached <= enough;
}

/* A shorter row cannot reach LEAST_SPREAD, however little it shares. */
static inline bool is_worth_sampling(int64_t length)
{
    return (float)(length + 1) >= LEAST_SHARED * LEAST_SPREAD;
}

/* It stops as soon as the row cannot be a hub, which in a mesh is after a neighbour or two. */
static inline row_sample sample_row(lists graph, int32_t v, uint32_t *bits)
{
    enum { LITTLE = 6 };
    int64_t length = list_length(graph, v);
    float entries = (float)(length + 1);
    float enough = SAMPLED_NEIGHBOURS * (entries / LEAST_SPREAD - LEAST_SHARED);
    if (!is_worth_sampling(length)) {
        return (row_sample){entries / LEAST_SHARED, false};
    }
    mark_neighbours(graph, v, bits);
    int64_t marked = 0;
    int64_t lengths = 0;
    int64_t taken = 0;
    bool is_scattered = true;
    bool is_long = true;
    while (taken < SAMPLED_NEIGHBOURS && (is_long || (float)marked <= enough)) {
        /* From the middle of the list on, as those lists are the likeliest to be in the cache. */
        int64_t place =
            (taken + SAMPLED_NEIGHBOURS / 2) % SAMPLED_NEIGHBOURS * length / SAMPLED_NEIGHBOURS;
        int32_t neighbour = graph.items[graph.starts[v] + place];
        int64_t shared = count_marked_neighbours(graph, neighbour, bits);
        is_scattered &= LITTLE * shared < list_length(graph, neighbour);
        marked += shared;
        lengths += list_length(graph, neighbour);
        is_long = ++taken * length >= 2 * lengths;
    }
    float spread = entries / (LEAST_SHARED + (float)marked / (float)taken);
    if (spread < LEAST_SPREAD && is_long && marked > 0 && length <= LONGEST_SEARCHED &&
        has_distant_ties(graph, v, bits)) {
        spread = SPREAD_OF_DISTANT_TIES;
    }
    clear_marks(graph, v, bits);
    return (row_sample){spread, is_scattered};
}

static uint32_t *bit_for_each_row(lists graph, portion part)
{
    return portion_scratch(part, divide_up(graph.count, 32), sizeof(uint32_t));
}

/* The unknowns of a node list each other, and else the same, so one sample serves them all. Runs
 * are cut short, since a portion must go back to the start of its first. */
static bool repeats_row_before(lists graph, int32_t v)
{
    enum { LONGEST_RUN = 48 };
    int64_t length = list_length(graph, v);
    if (!is_worth_sampling(length) || v % LONGEST_RUN == 0 || length != list_length(graph, v - 1)) {
        return false;
    }
    const int32_t *items = graph.items + graph.starts[v];
    int differences = 0;
    for (int64_t k = 0; k < length; k++) {
        differences += items[k] != items[k - length];
    }
    return differences <= 1;
}

static coppice_status measure_spreads(void *object, portion part)
{
    hub_search *search = object;
    const lists graph = search->graph;
    uint32_t *bits = bit_for_each_row(graph, part);
    if (bits == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    bool has_wide_rows = false;
    int32_t start = (int32_t)part.first;
    while (repeats_row_before(graph, start)) {
        start--;
    }
    float spread = sample_row(graph, start, bits).spread;
    for (int32_t v = (int32_t)part.first; v < part.end; v++) {
        spread = repeats_row_before(graph, v) ? spread : sample_row(graph, v, bits).spread;
        search->spreads[v] = spread;
        has_wide_rows |= spread >= LEAST_SPREAD;
    }
    if (has_wide_rows) {
        search->has_wide_rows = true;
    }
    return COPPICE_OK;
}

static bool outspreads_most_neighbours(const hub_search *search, int32_t v)
{
    lists graph = search->graph;
    int64_t rivals = 0;
    for (int64_t e = graph.starts[v]; e < graph.starts[v + 1]; e++) {
        rivals += OVER_NEIGHBOURS * search->spreads[graph.items[e]] > search->spreads[v];
    }
    return 4 * rivals <= list_length(graph, v);
}

static coppice_status number_hubs(void *object, portion part)
{
    hub_search *search = object;
    uint32_t *bits = bit_for_each_row(search->graph, part);
    if (bits == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t v = (int32_t)part.first; v < part.end; v++) {
        if (search->spreads[v] >= LEAST_SPREAD && outspreads_most_neighbours(search, v)) {
            search->hubs->numbers[v] = ++search->found;
            row_sample row = sample_row(search->graph, v, bits);
            /* An integer, so that the sum does not depend on the order of the portions. */
            search->harm += (int64_t)(row.spread *
                                      (row.is_scattered ? SPAN_OF_SCATTERED_TIES : row.spread / 2));
        }
    }
    return COPPICE_OK;
}

/* Counts on the first pass, while the items are NULL, and places on the second. */
static coppice_status keep_other_edges(void *object, portion part)
{
    const hub_search *search = object;
    const lists graph = search->graph;
    const hub_set hubs = *search->hubs;
    for (int64_t v = part.first; v < part.end; v++) {
        int64_t next = hubs.rest.items != NULL ? hubs.rest.starts[v + 1] : 0;
        /* A hub's range is empty. */
        for (int64_t e = graph.starts[v], end = graph.starts[v + !is_hub(&hubs, v)]; e < end; e++) {
            bool is_kept = !is_hub(&hubs, graph.items[e]);
            if (is_kept && hubs.rest.items != NULL) {
                hubs.rest.items[next] = graph.items[e];
            }
            next += is_kept;
        }
        hubs.rest.starts[v + 1] = next;
    }
    return COPPICE_OK;
}

static coppice_status remove_hubs(hub_search *search, arena *memory)
{
    static const host_loop keeping = HOST_LOOP("remove hubs", keep_other_edges);
    lists graph = search->graph;
    lists *rest = &search->hubs->rest;
    *rest = (lists){graph.count, NEW_UNSET(memory, int64_t, graph.count + 1L), NULL, graph.context,
                    graph.weights};
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    rest->starts[0] = 0;
    TRY(run_loop(graph.context, &keeping, search, graph.count, grain_of_rows(graph)));
    rest->items = NEW_UNSET(memory, int32_t, counts_to_cursors(rest->starts, graph.count));
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    return run_loop(graph.context, &keeping, search, graph.count, grain_of_rows(graph));
}

/* `latest` holds the last rest that was made. */
static coppice_status search_in_rounds(hub_search *search, arena *memory, arena *latest)
{
    static const host_loop measuring = HOST_LOOP("measure spreads", measure_spreads);
    static const host_loop numbering = HOST_LOOP("number hubs", number_hubs);
    hub_set *hubs = search->hubs;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        lists graph = search->graph = hubs->rest;
        search->has_wide_rows = false;
        TRY(run_loop(graph.context, &measuring, search, graph.count, grain_of_rows(graph)));
        if (!search->has_wide_rows) {
            break;
        }
        if (round == 0 && (hubs->numbers = NEW(memory, int32_t, graph.count)) == NULL) {
            return COPPICE_OUT_OF_MEMORY;
        }
        TRY(run_loop(graph.context, &numbering, search, graph.count, grain_of_rows(graph)));
        if (search->found == hubs->count || (double)search->harm < LEAST_HARM * graph.count) {
            break;
        }
        hubs->count = search->found;
        /* The new rest is made from the one before, which must last until then. */
        arena earlier = *latest;
        *latest = (arena){0};
        coppice_status status = remove_hubs(search, latest);
        arena_release(&earlier);
        TRY(status);
    }
    return COPPICE_OK;
}

static coppice_status count_linked_hubs(void *object, portion part)
{
    hub_search *search = object;
    const lists graph = search->graph;
    for (int64_t v = part.first; v < part.end; v++) {
        int64_t e = graph.starts[v];
        int64_t end = graph.starts[v + is_hub(search->hubs, v)];
        while (e < end && !is_hub(search->hubs, graph.items[e])) {
            e++;
        }
        if (e < end) {
            search->linked++;
        }
    }
    return COPPICE_OK;
}

coppice_status find_hubs(lists graph, arena *memory, hub_set *hubs)
{
    static const host_loop linking = HOST_LOOP("count linked hubs", count_linked_hubs);
    *hubs = (hub_set){.rest = graph};
    arena temporary = {0};
    arena latest = {0};
    hub_search search = {.hubs = hubs, .spreads = NEW_UNSET(&temporary, float, graph.count)};
    coppice_status status =
        temporary.failed ? COPPICE_OUT_OF_MEMORY : search_in_rounds(&search, memory, &latest);
    if (status == COPPICE_OK && hubs->count > 0) {
        search.graph = graph;
        status = run_loop(graph.context, &linking, &search, graph.count, grain_of_rows(graph));
        hubs->linked = search.linked;
    }
    arena_adopt(memory, &latest);
    arena_release(&temporary);
    return status;
}
